/* Threads that share a context while everything is being recorded. */
#include <pthread.h>
#include <stdlib.h>

#include "capture.h"

enum { THREADS = 3, ROUNDS = 40 };

static void ignore(MirroredActivity activity, bool begins, const char *name, size_t bytes,
                   void *user) {
  (void)user, (void)activity, (void)begins, (void)name, (void)bytes;
}

static void *bounce(void *row) {
  for (int round = 0; round < ROUNDS; round++) {
    ASSERT_OK(mirrored_trace_add_listener(ignore, row));
    ASSERT_OK(mirrored_trace_begin("round"));
    add_to(row, row);
    touch_rows(row, 0, 1, MIRRORED_HOST, MIRRORED_READ_WRITE);
    ASSERT_OK(mirrored_trace_end());
    ASSERT_OK(mirrored_trace_remove_listener(ignore, row));
  }
  return NULL;
}

TEST(no_line_and_no_count_is_lost_among_threads, TWO_BUFFERS) {
  capture_log("copies,summary");
  setenv("MIRRORED_TRACE", "/dev/null", 1);
  MirroredContext *context = test_open("zero_copy=off");
  MirroredArray *x = named_ones(context, "x", THREADS);
  MirroredArray *rows[THREADS];
  pthread_t threads[THREADS];
  for (size_t i = 0; i < THREADS; i++) {
    ASSERT_OK(mirrored_array_view(x, i, 1, &rows[i]));
    ck_assert_int_eq(pthread_create(&threads[i], NULL, bounce, rows[i]), 0);
  }
  for (size_t i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    mirrored_array_destroy(rows[i]);
  }
  mirrored_array_destroy(x);
  mirrored_context_destroy(context);
  const char *text = captured();
  ck_assert_uint_eq(count_in(text,
                             "for a host pointer (READ_WRITE) in region \"round\"; written on the "
                             "device by mirrored_array_axpy in region \"round\"\n"),
                    120);
  ASSERT_HAS(text, "        120      960 B        120      960 B ");
  ASSERT_LACKS(text, "not known");
}
