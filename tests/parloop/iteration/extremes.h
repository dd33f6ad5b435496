/* One loop over a subset, for the tests of located reductions. It finds the least of each of two
 * components and the greatest of the first, and marks the elements that it takes with their index.
 */
#ifndef TESTS_ITERATION_EXTREMES_H
#define TESTS_ITERATION_EXTREMES_H

#include "making.h"

#define EXTREMES_SOURCE                                                                      \
  KERNEL(void extremes(const int64_t *element, const int64_t *first, const double *x,        \
                       double *mark, double *least, int32_t *least_at, float *most,          \
                       uint64_t *most_at) {                                                  \
    for (int c = 0; c < 2; c++) least[c] = x[c], least_at[c] = (int32_t)(*first + *element); \
    *most = (float)x[0], *most_at = (uint64_t)(*first + *element);                           \
    *mark = (double)*element;                                                                \
  })

typedef struct {
  MirroredDat *marks; /* zeros at first */
  MirroredArray *least, *least_at, *most, *most_at;
  MirroredParloop *loop;
} Extremes;

/* Places count from `first`. The old values are 500, 500 and -500, all at place 777. */
static inline Extremes extremes_over(MirroredSet *subset, MirroredSet *base, MirroredDat *x,
                                     int64_t first) {
  Extremes e = {test_dat("marks", base, MIRRORED_FLOAT64, 1, NULL),
                TEST_DOUBLES(500, 500),
                test_array(MIRRORED_INT32, 2, (int32_t[]){777, 777}),
                test_array(MIRRORED_FLOAT32, 1, (float[]){-500}),
                test_array(MIRRORED_UINT64, 1, (uint64_t[]){777}),
                test_new_loop(subset, "extremes", EXTREMES_SOURCE)};
  ASSERT_OK(mirrored_parloop_add_index(e.loop, MIRRORED_INDEX_ELEMENT, MIRRORED_INT64));
  ASSERT_OK(
      mirrored_parloop_add_global(e.loop, test_array(MIRRORED_INT64, 1, &first), MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_dat(e.loop, x, NULL, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_dat(e.loop, e.marks, NULL, MIRRORED_WRITE));
  ASSERT_OK(mirrored_parloop_add_located(e.loop, e.least, e.least_at, MIRRORED_MIN));
  ASSERT_OK(mirrored_parloop_add_located(e.loop, e.most, e.most_at, MIRRORED_MAX));
  return e;
}

#define ASSERT_EXTREMES(e, a, a_at, b, b_at, c, c_at) \
  do {                                                \
    ASSERT_VALUES((e).least, a, b);                   \
    ASSERT_VALUES((e).least_at, a_at, b_at);          \
    ASSERT_VALUES((e).most, c);                       \
    ASSERT_VALUES((e).most_at, c_at);                 \
  } while (0)

#endif
