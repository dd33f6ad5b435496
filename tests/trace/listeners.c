/* Listeners and regions. */
#include <stdio.h>

#include "capture.h"

typedef struct {
  char text[1000];
} Notes;

/* Builds and waits depend on the cache and the device. */
static void take_notes(MirroredActivity activity, bool begins, const char *name, size_t bytes,
                       void *user) {
  if (activity == MIRRORED_ACTIVITY_BUILD || activity == MIRRORED_ACTIVITY_WAIT) return;
  Notes *notes = user;
  size_t length = strlen(notes->text);
  (void)snprintf(notes->text + length, sizeof notes->text - length, "%c%d %s %zu;",
                 begins ? '+' : '-', (int)activity, name, bytes);
}

TEST(a_listener_hears_nested_activities_by_their_own_names, DEBUG_ONLY) {
  MirroredArray *x = named_ones(test_context(), "x\n", 3);
  TEST_DEFER(x);
  Notes notes = {0};
  ASSERT_OK(mirrored_trace_add_listener(take_notes, &notes));
  ASSERT_OK(mirrored_trace_begin("\"step\""));
  add_to(x, x);
  ASSERT_OK(mirrored_trace_end());
  ASSERT_OK(mirrored_trace_remove_listener(take_notes, &notes));
  ASSERT_VALUES(x, 2, 2, 2);
  ck_assert_str_eq(notes.text, "+0 \"step\" 0;+4 mirrored_array_axpy 0;+1 x\n 24;-1 x\n 24;"
                               "-4 mirrored_array_axpy 0;-0 \"step\" 0;");
}

TEST(a_listener_hears_no_end_whose_beginning_it_missed, HOST_ONLY) {
  Notes early = {0}, late = {0};
  ASSERT_OK(mirrored_trace_begin("a"));
  ASSERT_OK(mirrored_trace_add_listener(take_notes, &early));
  ASSERT_OK(mirrored_trace_begin("b"));
  ASSERT_OK(mirrored_trace_add_listener(take_notes, &late));
  ASSERT_OK(mirrored_trace_begin("c"));
  for (int i = 0; i < 3; i++) ASSERT_OK(mirrored_trace_end());
  ASSERT_OK(mirrored_trace_remove_listener(take_notes, &early));
  ASSERT_OK(mirrored_trace_remove_listener(take_notes, &late));
  ck_assert_str_eq(early.text, "+0 b 0;+0 c 0;-0 c 0;-0 b 0;");
  ck_assert_str_eq(late.text, "+0 c 0;-0 c 0;");
}

TEST(a_call_that_fails_ends_and_keeps_its_message, HOST_ONLY) {
  MirroredArray *x = TEST_DOUBLES(1), *y = TEST_DOUBLES(1, 2);
  Notes notes = {0};
  ASSERT_OK(mirrored_trace_add_listener(take_notes, &notes));
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_array_copy(x, y), "has 2 elements");
  ASSERT_OK(mirrored_trace_remove_listener(take_notes, &notes));
  ck_assert_str_eq(notes.text, "+4 mirrored_array_copy 0;-4 mirrored_array_copy 0;");
}

TEST(misuse_of_regions_and_listeners_is_refused, HOST_ONLY) {
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_trace_begin(NULL), "name is NULL");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_trace_end(), "in no region");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_trace_add_listener(NULL, NULL),
               "listener is NULL");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_trace_remove_listener(take_notes, NULL),
               "no such");
}
