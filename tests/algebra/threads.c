/* Threads that share arrays and built-in kernels. */
#include <pthread.h>

#include "values.h"

enum { THREADS = 3, ROUNDS = 40, SHARED_COUNT = 20000 };

/* Each thread's dot may see any number of the others' additions, but never part of one. */
static void *add_and_measure(void *argument) {
  MirroredArray **arrays = argument;
  for (int round = 1; round <= ROUNDS; round++) {
    ASSERT_OK(mirrored_array_axpy(REAL(1), arrays[0], arrays[1]));
    double additions = dotted(arrays[0], arrays[1]).real / SHARED_COUNT;
    ASSERT_THAT(additions >= round && additions == floor(additions), "saw %g additions", additions);
  }
  return NULL;
}

TEST(threads_may_update_and_reduce_one_array, FAST_DEVICES) {
  MirroredArray *arrays[] = {zeros(MIRRORED_FLOAT64, SHARED_COUNT),
                             zeros(MIRRORED_FLOAT64, SHARED_COUNT)};
  ASSERT_OK(mirrored_array_fill(REAL(1), arrays[0]));
  pthread_t threads[THREADS];
  for (size_t i = 0; i < THREADS; i++)
    ck_assert_int_eq(pthread_create(&threads[i], NULL, add_and_measure, arrays), 0);
  for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  ASSERT_SAME(dotted(arrays[0], arrays[1]).real, THREADS * ROUNDS * SHARED_COUNT);
}
