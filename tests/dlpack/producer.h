/* Another library's tensors. They and their memory are freed after the test. */
#ifndef TESTS_DLPACK_PRODUCER_H
#define TESTS_DLPACK_PRODUCER_H

#include "../../src/dlpack/abi.h"
#include "support/harness.h"

enum { PRODUCED = 10 };

typedef struct {
  VersionedTensor versioned;
  int64_t shape[4], strides[4];
  MirroredSide side;
  int deletions;
  uint64_t left, returned;
  double at_deletion[PRODUCED]; /* of a tensor on the host */
} Producer;

/* The doubles 0 to 9, with no strides, on that side of test_context(). The device of "host" and
 * "debug" has no tensors of its own, so there it is the host. */
Producer *producer_create(MirroredSide side);

/* The same over other bytes. */
Producer *producer_over(MirroredSide side, size_t bytes, const void *data);

void producer_reshape(Producer *producer, int ndim, const int64_t *shape, const int64_t *strides);

/* The producer's own use of its ten doubles. */
void producer_load(const Producer *producer, double *values);
void producer_store(const Producer *producer, const double *values);

/* The caller destroys the array. */
MirroredArray *producer_import(Producer *producer, unsigned flags);

/* A tensor's first element as a pointer that test_pointer_load and test_pointer_store take. */
MirroredPointer pointer_to(const Tensor *tensor);

#define ASSERT_PRODUCED(producer, ...)                                                     \
  do {                                                                                     \
    double found[PRODUCED];                                                                \
    const double expected[PRODUCED] = {__VA_ARGS__};                                       \
    producer_load(producer, found);                                                        \
    for (size_t at = 0; at < PRODUCED; at++) ck_assert_double_eq(found[at], expected[at]); \
  } while (0)

#define SIDE_OF(i) ((i) % 2 ? MIRRORED_DEVICE : MIRRORED_HOST)
#define OTHER_SIDE(side) ((side) == MIRRORED_HOST ? MIRRORED_DEVICE : MIRRORED_HOST)

/* So many bytes have left the tensor's side since the last such check, and so many have come back.
 * A device's tensor has separate memory even where the context has one buffer. */
#define ASSERT_TRAFFIC(producer, away, home) check_traffic(__FILE__, __LINE__, producer, away, home)

void check_traffic(const char *file, int line, Producer *producer, uint64_t away, uint64_t home);

#endif
