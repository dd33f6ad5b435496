/* MIRRORED_LOG=summary */
#include <stdio.h>
#include <stdlib.h>

#include "capture.h"
#include "support/heap.h"
#include "support/turkish.h"

typedef void (*Story)(MirroredArray *x, MirroredArray *y);

/* What a context prints after the story has been told so many times. */
static const char *summary_of(const char *options, size_t count, Story story, int times) {
  capture_log("summary");
  MirroredContext *context = test_open(options);
  MirroredArray *x = named_ones(context, "x", count), *y = named_ones(context, "y", count);
  for (int i = 0; i < times; i++) story(x, y);
  mirrored_array_destroy(x);
  mirrored_context_destroy(context);
  ck_assert_str_eq(captured(), ""); /* y keeps it alive */
  mirrored_array_destroy(y);
  return captured();
}

static void add_and_edit(MirroredArray *x, MirroredArray *y) {
  add_to(y, x);
  touch(y, MIRRORED_HOST, MIRRORED_READ_WRITE);
}

TEST(the_tables_hold_the_totals_and_a_bouncing_array_is_pointed_out, ANY_DEVICE) {
  const char *text =
      summary_of(test_runs_on(ANY_OPENCL) ? "zero_copy=off" : NULL, 128, add_and_edit, 4);
  char heading[300];
  unsetenv("MIRRORED_LOG");
  (void)snprintf(heading, sizeof heading, "Mirrored %s on %s, \"%s\"\n", mirrored_version(),
                 mirrored_context_resource(test_context()),
                 mirrored_context_device_name(test_context()));
  ASSERT_HAS(text, heading);
  ASSERT_HAS(text, "bandwidth  name\n          4 ");
  ASSERT_HAS(text, " 12.0 KiB "); /* x read, and y read and written */
  ASSERT_HAS(text, "B/s  mirrored_array_axpy\n");
  ASSERT_HAS(text, "Never destroyed: nothing\n");
  ASSERT_LACKS(text, "not known");
  if (test_runs_on(HOST_ONLY)) {
    ASSERT_HAS(text, "Copies: none\n  The sides share one buffer");
    ASSERT_LACKS(text, "Advice");
    return;
  }
  ASSERT_HAS(text, "array\n          4   4.00 KiB          4   4.00 KiB ");
  ASSERT_HAS(text, "B/s  \"y\"\n          1   1.00 KiB          0        0 B ");
  ASSERT_HAS(text, "          2   2.00 KiB        0 B   2.00 KiB  device\n");
  ASSERT_HAS(text,
             "  \"y\" bounces: 7 copies (7.00 KiB) took bytes back where they had come from.\n"
             "    To the host for a host pointer (READ_WRITE).\n"
             "    To the device for mirrored_array_axpy.\n    Do both on one side.");
  ASSERT_LACKS(text, "\"x\" bounces");
}

/* The first row only goes up, and the last only comes down. */
static void feed_and_watch(MirroredArray *x, MirroredArray *y) {
  touch(x, MIRRORED_HOST, MIRRORED_WRITE);
  touch_rows(y, 0, 1, MIRRORED_HOST, MIRRORED_WRITE);
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_DEVICE));
  add_to(y, x);
  touch_rows(y, 3, 1, MIRRORED_HOST, MIRRORED_READ);
}

TEST(copies_that_are_needed_get_no_advice, DEBUG_ONLY) {
  const char *text = summary_of(NULL, 4, feed_and_watch, 6);
  ASSERT_HAS(text, "          6       72 B          6       48 B ");
  ASSERT_LACKS(text, "Advice");
}

static void prefetch_in_vain(MirroredArray *x, MirroredArray *y) {
  (void)y;
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_DEVICE));
  touch_rows(x, 0, 1, MIRRORED_DEVICE, MIRRORED_READ);
  touch_rows(x, 0, 3, MIRRORED_DEVICE, MIRRORED_WRITE);
  touch(x, MIRRORED_HOST, MIRRORED_WRITE);
}

TEST(only_the_bytes_that_nothing_read_count_as_overwritten, DEBUG_ONLY) {
  const char *text = summary_of(NULL, 4, prefetch_in_vain, 2);
  ASSERT_HAS(text,
             "  \"x\" was overwritten unread: 48 B went to the device, and nothing there read "
             "them.\n    Overwritten by a device pointer (WRITE).\n    Prefetch after");
}

static void add(MirroredArray *x, MirroredArray *y) {
  add_to(y, x);
}

TEST(a_streamed_array_is_not_said_to_bounce, DEBUG_ONLY) {
  const char *text = summary_of("memory=16K", 4096, add, 4);
  ASSERT_HAS(text, "\"x\" is streamed: ");
  ASSERT_HAS(text, "(96.0 KiB) were of blocks");
  ASSERT_HAS(text, "(192 KiB) were of blocks");
  ASSERT_HAS(text, "bandwidth  name\n          4 ");
  ASSERT_HAS(text, " 384 KiB ");
  ASSERT_LACKS(text, "bounces");
  ASSERT_LACKS(text, "unread");
  ASSERT_LACKS(text, "internal data");
}

static void take_turns(MirroredArray *x, MirroredArray *y) {
  touch(x, MIRRORED_DEVICE, MIRRORED_READ_WRITE);
  touch(y, MIRRORED_DEVICE, MIRRORED_READ_WRITE);
}

TEST(an_evicted_array_is_not_said_to_bounce, DEBUG_ONLY) {
  const char *text = summary_of("memory=1K", 128, take_turns, 4);
  ASSERT_HAS(text, "\"x\" keeps being evicted: 7 copies (7.00 KiB)");
  ASSERT_HAS(text, "Evictions: 7\n");
  ASSERT_LACKS(text, "bounces");
  ASSERT_LACKS(text, "unread");
}

TEST(both_logs_work_at_once_in_any_locale, DEBUG_ONLY) {
  test_use_turkish_locale();
  capture_log(" COPIES, Summary ");
  MirroredContext *context = test_open(NULL);
  MirroredArray *x = named_ones(context, "x", 192);
  touch(x, MIRRORED_DEVICE, MIRRORED_READ);
  mirrored_array_destroy(x);
  mirrored_context_destroy(context);
  const char *text = captured();
  ASSERT_HAS(text, "1536 bytes to the device");
  ASSERT_HAS(text, " 1.50 KiB ");
}

/* ---- A long run ---- */

static void invent_names(MirroredArray *lasting, size_t first, size_t end) {
  for (size_t i = first; i < end; i++) {
    char name[32];
    (void)snprintf(name, sizeof name, "name %zu", i);
    MirroredArray *x = NULL;
    ASSERT_OK(mirrored_trace_begin(name));
    ASSERT_OK(
        mirrored_array_create_from(test_context(), MIRRORED_FLOAT64, 0, NULL, &(double){1}, &x));
    if (i % 2) ASSERT_OK(mirrored_array_set_name(x, name));
    touch(x, MIRRORED_DEVICE, MIRRORED_READ);
    touch_rows(lasting, i % 7, 1, i % 2 ? MIRRORED_HOST : MIRRORED_DEVICE, MIRRORED_READ_WRITE);
    ASSERT_OK(mirrored_array_destroy(x));
    ASSERT_OK(mirrored_trace_end());
  }
}

TEST(memory_stays_flat_when_every_name_is_new, DEBUG_ONLY) {
  capture_log("copies,summary");
  setenv("MIRRORED_TRACE", "/dev/null", 1);
  MirroredArray *lasting = TEST_DOUBLES(1, 2, 3, 4, 5, 6, 7);
  invent_names(lasting, 0, 1500);
  size_t before = heap_in_use();
  invent_names(lasting, 1500, 4500);
  ck_assert_uint_gt(before, 0);
  ck_assert_uint_lt(heap_in_use(), before + 3000);
}
