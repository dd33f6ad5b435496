/* Stories of timers and listeners, and of a log that must never make a call fail. */
#include "story.h"
#include "trace/capture.h"

static MirroredStatus test_destroy_timer(void *timer) {
  return mirrored_timer_destroy(timer);
}

static void count_depth(MirroredActivity activity, bool begins, const char *name, size_t bytes,
                        void *depth) {
  (void)activity, (void)name, (void)bytes;
  *(int *)depth += begins ? 1 : -1;
}

static void tell_of_a_watched_run(void) {
  int depth = 0;
  double seconds = 0;
  MirroredTimer *timer = NULL;
  story_open(test_resource(NULL));
  MirroredArray *x = STORY_DOUBLES(1, 2, 3), *middle = story_view(x, 1, 1);
  STEP(mirrored_array_set_name(x, "x"));
  MAKE(timer, timer, mirrored_timer_create(story_context, &timer));
  STEP(mirrored_trace_add_listener(count_depth, &depth));
  STEP(mirrored_trace_begin("step"));
  STEP(mirrored_timer_start(timer));
  for (int round = 0; round < 3; round++) {
    STEP(mirrored_array_prefetch(x, MIRRORED_DEVICE));
    STEP(mirrored_array_write(middle, sizeof(double), &(double){round}));
  }
  STEP(mirrored_timer_stop(timer));
  STEP(mirrored_timer_seconds(timer, &seconds));
  STEP(mirrored_trace_end());
  STEP(mirrored_trace_remove_listener(count_depth, &depth));
  EXPECT(depth == 0 && seconds > 0);
  EXPECT_VALUES(x, 1, 2, 3);
}

TEST(a_watched_run_survives_any_fault, DEBUG_ONLY | CUDA_DOUBLE_ONLY) {
  capture_log("copies,summary");
  story_tell(tell_of_a_watched_run, USUAL_FAULTS & ~(ONLY(BUILD) | ONLY(LAUNCH)), NULL);
  const char *text = captured();
  ASSERT_HAS(text, "there was no memory to note why");
  ASSERT_HAS(text, "\"x\" was overwritten unread: 24 B");
}
