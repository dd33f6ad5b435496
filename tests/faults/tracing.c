/* A story that is logged, summed up, traced, heard and timed. Watching must never spoil the work.
 */
#include <stdlib.h>

#include "story.h"
#include "support/folders.h"
#include "trace/capture.h"

static void count_depth(void *depth, MirroredActivity activity, bool begins, const char *name,
                        size_t bytes) {
  (void)activity, (void)name, (void)bytes;
  *(int *)depth += begins ? 1 : -1;
}

static MirroredStatus destroy_timer(void *timer) {
  return mirrored_timer_destroy(timer);
}

static void work_in_plain_sight(void) {
  int depth = 0;
  double seconds = -1;
  MirroredTimer *timer = NULL;
  story_open(test_resource("threads=1"));
  STEP(mirrored_trace_add_listener(count_depth, &depth));
  STEP(mirrored_timer_create(story_context, &timer));
  story_keep(timer, destroy_timer, NULL);
  MirroredArray *x = STORY_DOUBLES(1, 2), *y = STORY_DOUBLES(10, 20);
  STEP(mirrored_array_set_name(y, "y"));
  STEP(mirrored_trace_begin("a step"));
  STEP(mirrored_timer_start(timer));
  for (int turn = 0; turn < 2; turn++) {
    STEP(mirrored_array_axpy(REAL(1), x, y));
    STEP(mirrored_array_drop(y, MIRRORED_DEVICE));
  }
  STEP(mirrored_timer_stop(timer));
  STEP(mirrored_timer_seconds(timer, &seconds));
  STEP(mirrored_trace_end());
  STEP(mirrored_trace_remove_listener(count_depth, &depth));
  EXPECT(depth == 0 && seconds >= 0);
  EXPECT_VALUES(y, 12, 24);
}

TEST(work_that_is_watched_survives_any_fault, FAST_DEVICES) {
  capture_log("copies,summary");
  setenv("MIRRORED_TRACE", test_path(test_folder(), "trace.json"), 1);
  story_tell(work_in_plain_sight, ONLY(HOST_MEMORY) | ONLY(COPY) | ONLY(LAUNCH), NULL);
  ASSERT_HAS(captured(), "\"y\"");
}
