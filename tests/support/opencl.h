/* An application's own OpenCL work, beside the library's. Only where TEST_WITH_OPENCL is defined.
 */
#ifndef SUPPORT_OPENCL_H
#define SUPPORT_OPENCL_H

#include <CL/cl.h>
#include <pthread.h>

#include "support/harness.h"

#define ASSERT_CL(call)                                               \
  do {                                                                \
    cl_int outcome = (call);                                          \
    ASSERT_THAT(outcome == CL_SUCCESS, "%s gave %d", #call, outcome); \
  } while (0)

/* A native handle of test_context(). */
void *test_native(MirroredNative which);

/* A buffer of test_context() that starts as a copy of data, and is released after the test. */
cl_mem test_buffer(size_t bytes, const void *data);

/* A queue in a new OpenCL context on this run's device. The caller releases the queue. */
cl_command_queue test_foreign_queue(cl_command_queue_properties properties);

/* Queues setting every double of a device pointer, on test_context()'s queue, and does not wait. */
void test_queue_fill(const MirroredPointer *pointer, double value);

/* Stands for a slow kernel: nothing that is queued behind a gate starts until it opens. A call that
 * wrongly waits for it hangs, and one that wrongly does not sees old values. Not for Oclgrind. */
typedef struct {
  cl_event event;
  pthread_t opener;
  bool has_opener;
} Gate;

/* On test_context()'s queue. */
void gate_close(Gate *gate);

/* Opens it from another thread after a pause, for a test that is about to wait. */
void gate_open_soon(Gate *gate);

bool gate_is_open(const Gate *gate);

/* Opens it, unless gate_open_soon() does, and frees it. */
void gate_remove(Gate *gate);

#endif
