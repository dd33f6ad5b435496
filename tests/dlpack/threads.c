/* Threads that use one tensor's memory at once. Ending a hold on it unlocks its storage. */
#include "support/threads.h"

#include "producer.h"

enum { ROUNDS = 40 };

/* Each counts up in an element of its own, on each side in turn, and all read the last ones. */
static void count_up(size_t thread, void *views) {
  MirroredArray *own = ((MirroredArray **)views)[thread];
  MirroredArray *rest = ((MirroredArray **)views)[THREADS];
  for (size_t round = 0; round < ROUNDS; round++) {
    double value = 0, last[2];
    test_load(own, SIDE_OF(round + thread), &value);
    test_store(own, SIDE_OF(round / 2), &(double){value + 1});
    test_load(rest, SIDE_OF(round), last);
    ASSERT_THAT(last[0] == 8 && last[1] == 9, "read %g and %g", last[0], last[1]);
  }
  ASSERT_OK(mirrored_array_destroy(own));
  ASSERT_OK(mirrored_array_destroy(rest));
}

TEST_LOOP(threads_share_a_tensor_and_the_last_gives_it_back, ANY_DEVICE, 4) {
  Producer *producer = producer_create(SIDE_OF(_i));
  MirroredArray *x = producer_import(producer, _i < 2 ? 0 : MIRRORED_DLPACK_EXCLUSIVE);
  MirroredArray *views[THREADS + 1];
  for (size_t i = 0; i < THREADS; i++) ASSERT_OK(mirrored_array_view(x, i, 1, &views[i]));
  ASSERT_OK(mirrored_array_view(x, 8, 2, &views[THREADS]));
  for (size_t i = 1; i < THREADS; i++) ASSERT_OK(mirrored_array_retain(views[THREADS]));
  ASSERT_OK(mirrored_array_destroy(x));
  run_in_threads(count_up, views);
  ck_assert_int_eq(producer->deletions, 1);
  ASSERT_PRODUCED(producer, ROUNDS, ROUNDS + 1, ROUNDS + 2, ROUNDS + 3, 4, 5, 6, 7, 8, 9);
}
