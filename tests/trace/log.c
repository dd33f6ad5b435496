/* MIRRORED_LOG=copies */
#include <stdio.h>
#include <stdlib.h>

#include "capture.h"
#include "mesh/objects.h"

static MirroredArray *ones(const char *name, size_t count) {
  MirroredArray *array = named_ones(test_context(), name, count);
  TEST_DEFER(array);
  return array;
}

TEST(a_line_says_who_asked_and_who_wrote, TWO_BUFFERS) {
  capture_log("copies");
  test_use_options("zero_copy=off");
  MirroredArray *x = ones("x", 4), *y = ones("y", 4);
  ASSERT_OK(mirrored_trace_begin("step"));
  add_to(y, x);
  add_to(y, x);
  ASSERT_OK(mirrored_trace_end());
  ASSERT_VALUES(test_view(y, 1, 2), 3, 3);
  ASSERT_LOGGED("32 bytes to the device: \"x\" bytes 0 to 32, for mirrored_array_axpy in region "
                "\"step\"; written on the host by mirrored_array_create_from",
                "32 bytes to the device: \"y\" bytes 0 to 32, for mirrored_array_axpy in region "
                "\"step\"; written on the host by mirrored_array_create_from",
                "16 bytes to the host: \"y\" bytes 8 to 24, for a host pointer (READ); written on "
                "the device by mirrored_array_axpy in region \"step\"");
  ASSERT_COPIED(64, 16);
}

static void write_in(const char *region, MirroredArray *x, size_t first, size_t rows,
                     MirroredSide side) {
  ASSERT_OK(mirrored_trace_begin(region));
  touch_rows(x, first, rows, side, MIRRORED_WRITE);
  ASSERT_OK(mirrored_trace_end());
}

#define BY "written on the host by a host pointer (WRITE) in region "

TEST(a_copy_of_several_writes_gives_the_first_three, DEBUG_ONLY) {
  capture_log("copies");
  MirroredArray *x = ones("x", 6);
  const char *regions[] = {"a", "a", "b", "c", "d", "e"};
  for (size_t row = 0; row < 6; row++) write_in(regions[row], x, row, 1, MIRRORED_HOST);
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_DEVICE));
  ASSERT_LOGGED("48 bytes to the device: \"x\" bytes 0 to 48, for mirrored_array_prefetch; "
                "bytes 0 to 16 " BY "\"a\"; bytes 16 to 24 " BY "\"b\"; bytes 24 to 32 " BY
                "\"c\"; and 2 more");
}

TEST(each_byte_is_blamed_on_its_own_last_write, DEBUG_ONLY) {
  enum { ROWS = 24, STEPS = 600 };
  capture_log("copies");
  MirroredArray *x = ones("x", ROWS);
  size_t writers[ROWS] = {0};
  MirroredSide only_on[ROWS] = {0};
  uint64_t seed = 5;
  for (size_t step = 0; step < STEPS; step++) {
    MirroredSide side = test_random(&seed, 2) ? MIRRORED_HOST : MIRRORED_DEVICE;
    size_t first = step ? test_random(&seed, ROWS) : 0;
    char text[200];
    if (!step || test_random(&seed, 3) == 0) {
      size_t rows = step ? 1 + test_random(&seed, ROWS - first) : ROWS;
      (void)snprintf(text, sizeof text, "%zu", step);
      write_in(text, x, first, rows, side);
      for (size_t row = first; row < first + rows; row++) writers[row] = step, only_on[row] = side;
      continue;
    }
    touch_rows(x, first, 1, side, MIRRORED_READ);
    const char *to = side == MIRRORED_HOST ? "host" : "device";
    const char *from = side == MIRRORED_HOST ? "device" : "host";
    (void)snprintf(text, sizeof text,
                   "8 bytes to the %s: \"x\" bytes %zu to %zu, for a %s pointer (READ); written on "
                   "the %s by a %s pointer (WRITE) in region \"%zu\"",
                   to, 8 * first, 8 * first + 8, to, from, from, writers[first]);
    bool is_stale = only_on[first] && only_on[first] != side;
    ASSERT_LOGGED(is_stale ? text : NULL);
    if (is_stale) only_on[first] = 0;
  }
}

TEST(the_narrowest_name_is_used_and_the_unnamed_are_numbered, DEBUG_ONLY) {
  capture_log("copies");
  MirroredArray *first = TEST_DOUBLES(1), *mixed = TEST_DOUBLES(1, 2, 3, 4);
  MirroredArray *pressure = test_view(mixed, 2, 2);
  ASSERT_OK(mirrored_array_set_name(pressure, "pressure"));
  touch(first, MIRRORED_DEVICE, MIRRORED_READ);
  touch_rows(mixed, 3, 1, MIRRORED_DEVICE, MIRRORED_READ);
  touch(mixed, MIRRORED_DEVICE, MIRRORED_READ);
  const char *text = captured();
  ASSERT_HAS(text, ": unnamed array 1 bytes 0 to 8,");
  ASSERT_HAS(text, ": \"pressure\" bytes 8 to 16,");
  ASSERT_HAS(text, ": unnamed array 2 bytes 0 to 24,");
}

TEST(a_base_keeps_its_name_however_many_views_are_named, DEBUG_ONLY) {
  capture_log("copies");
  MirroredArray *x = ones("x", 200);
  for (size_t row = 0; row < 200; row++)
    ASSERT_OK(mirrored_array_set_name(test_view(x, row, 1), "row"));
  touch(x, MIRRORED_DEVICE, MIRRORED_READ);
  const char *text = captured();
  ASSERT_HAS(text, ": \"x\" bytes 0 to 1600,");
}

TEST(a_borrow_and_a_drop_are_causes, DEBUG_ONLY) {
  capture_log("copies");
  double values[2] = {1, 2};
  MirroredArray *x = NULL;
  ASSERT_OK(
      mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){2}, values, &x));
  ASSERT_OK(mirrored_array_set_name(x, "x"));
  touch(x, MIRRORED_DEVICE, MIRRORED_READ);
  ASSERT_OK(mirrored_array_drop(x, MIRRORED_DEVICE));
  touch(x, MIRRORED_DEVICE, MIRRORED_READ_WRITE);
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_LOGGED("16 bytes to the device: \"x\" bytes 0 to 16, for a device pointer (READ); given "
                "on the host at the start",
                "16 bytes to the device: \"x\" bytes 0 to 16, for a device pointer (READ_WRITE); "
                "taken off the device by mirrored_array_drop",
                "16 bytes to the host: \"x\" bytes 0 to 16, for mirrored_array_destroy; written on "
                "the device by a device pointer (READ_WRITE)");
}

TEST(an_eviction_is_the_cause_both_ways, DEBUG_ONLY) {
  capture_log("copies");
  test_use_options("memory=1K");
  MirroredArray *a = ones("a", 128), *b = ones("b", 128);
  touch(a, MIRRORED_DEVICE, MIRRORED_WRITE);
  touch(b, MIRRORED_DEVICE, MIRRORED_WRITE);
  ASSERT_LOGGED("1024 bytes to the host: \"a\" bytes 0 to 1024, for eviction in a device pointer "
                "(WRITE); written on the device by a device pointer (WRITE)");
  touch(a, MIRRORED_DEVICE, MIRRORED_READ);
  const char *text = captured();
  ASSERT_HAS(text, "to the device: \"a\" bytes 0 to 1024, for a device pointer (READ); taken off "
                   "the device by eviction in a device pointer (WRITE)\n");
}

TEST(a_pin_is_blamed_for_its_eviction, DEBUG_ONLY) {
  capture_log("copies");
  test_use_options("memory=1K");
  MirroredArray *a = ones("a", 128), *b = ones("b", 128);
  touch(a, MIRRORED_DEVICE, MIRRORED_WRITE);
  ASSERT_OK(mirrored_array_pin(b));
  ASSERT_LOGGED("1024 bytes to the host: \"a\" bytes 0 to 1024, for eviction in "
                "mirrored_array_pin; written on the device by a device pointer (WRITE)");
}

/* Its values are then only on the device. */
static MirroredArray *on_device(MirroredArray *array) {
  touch(array, MIRRORED_DEVICE, MIRRORED_READ_WRITE);
  (void)captured();
  return array;
}

static void assert_one_download_for(const char *asker) {
  const char *text = captured();
  ck_assert_uint_eq(count_in(text, "bytes to the host"), 1);
  ASSERT_HAS(text, asker);
}

TEST(calls_that_read_indices_on_the_host_are_named, DEBUG_ONLY) {
  capture_log("copies");
  MirroredSet *set = test_set("cells", 2), *subset = NULL, *columns = NULL;
  MirroredArray *elements = test_table(MIRRORED_INT32, 2, 1, NUMBERS(1, 0)), *numbering = NULL;
  ASSERT_OK(mirrored_set_create_subset(set, on_device(elements), &subset));
  TEST_DEFER(subset);
  assert_one_download_for("for mirrored_set_create_subset;");

  MirroredArray *layers = test_table(MIRRORED_INT32, 2, 2, NUMBERS(0, 2, 0, 3));
  ASSERT_OK(mirrored_set_create_extruded_unevenly(set, on_device(layers), &columns));
  TEST_DEFER(columns);
  assert_one_download_for("for mirrored_set_create_extruded_unevenly;");

  MirroredMap *map = test_map("swap", set, set, MIRRORED_INT32, 1, NUMBERS(1, 0)), *twice = NULL;
  on_device(mirrored_map_values(map));
  ASSERT_OK(mirrored_map_find_numbering(map, &numbering));
  TEST_DEFER(numbering);
  assert_one_download_for("for mirrored_map_find_numbering;");

  ASSERT_OK(mirrored_map_create_composition(map, map, &twice));
  TEST_DEFER(twice);
  on_device(mirrored_map_values(map));
  ck_assert_ptr_nonnull(mirrored_map_values(twice));
  assert_one_download_for("for mirrored_map_values;");
}

/* The lines that have the fragment give ranges that follow each other from `first` to `end`. */
static void assert_tiled(const char *text, const char *fragment, size_t first, size_t end) {
  for (const char *line = text; (line = strstr(line, fragment));) {
    char *rest = NULL;
    ck_assert_uint_eq(strtoull(line + strlen(fragment), &rest, 10), first);
    first = strtoull(rest + strlen(" to "), NULL, 10);
    ck_assert_uint_le(first, end);
    line = rest;
  }
  ck_assert_uint_eq(first, end);
}

TEST(streamed_blocks_are_ranges_of_their_array, DEBUG_ONLY) {
  capture_log("copies");
  test_use_options("memory=16K");
  MirroredArray *x = ones("x", 4096), *y = ones("y", 4096);
  add_to(test_view(y, 96, 4000), test_view(x, 0, 4000));
  const char *text = captured();
  assert_tiled(text, "to the device: \"x\" bytes ", 0, 32000);
  assert_tiled(text, "to the device: \"y\" bytes ", 768, 32768);
  assert_tiled(text, "to the host: \"y\" bytes ", 768, 32768);
  ck_assert_uint_gt(count_in(text, "\n"), 6);
  ck_assert_uint_eq(count_in(text, "\n"), test_counter(MIRRORED_COPIES));
  ck_assert_uint_eq(count_in(text, "\n"),
                    count_in(text, "for a streamed block in mirrored_array_axpy;"));
}

TEST(a_name_cannot_break_its_line_or_reach_the_terminal, DEBUG_ONLY) {
  capture_log("copies");
  touch(ones("\"\\\n\x1b[2J\x7f é🙂 \xff\xc0\xaf\xed\xa0\x80\xc2\x9b\xe2\x80\xa8%s\xe2\x82", 1),
        MIRRORED_DEVICE, MIRRORED_READ);
  char *endless = memset(test_allocate(100001, 1), 'n', 100000);
  touch(ones(endless, 1), MIRRORED_DEVICE, MIRRORED_READ);
  const char *text = captured();
  ASSERT_HAS(text,
             ": \"\\\"\\\\\\n\\x1b[2J\\x7f é🙂 \\xff\\xc0\\xaf\\xed\\xa0\\x80\\u009b\\u2028%s"
             "\\xe2\\x82\" bytes");
  ASSERT_HAS(text, "nnn...\" bytes");
  ck_assert_uint_lt(strlen(text), 1000);
}

TEST(nothing_is_printed_unasked, DEBUG_ONLY) {
  capture_log("");
  const char *const settings[] = {"", " ", "off"};
  for (size_t i = 0; i < LENGTH(settings); i++) {
    setenv("MIRRORED_LOG", settings[i], 1);
    MirroredContext *context = test_open(NULL);
    MirroredArray *x = named_ones(context, "x", 1);
    touch(x, MIRRORED_DEVICE, MIRRORED_READ);
    mirrored_array_destroy(x);
    mirrored_context_destroy(context);
  }
  ck_assert_str_eq(captured(), "");
}

TEST(a_bad_setting_is_named, HOST_ONLY) {
  MirroredContext *context = NULL;
  setenv("MIRRORED_LOG", "summary,copys\n", 1);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_context_create("host", &context),
               "MIRRORED_LOG \"summary,copys\\n\"", "\"copys\" is not", "copies,summary");
  unsetenv("MIRRORED_LOG");
  setenv("MIRRORED_TRACE", "/nonexistent/trace.json", 1);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_context_create("host", &context), "MIRRORED_TRACE",
               "\"/nonexistent/trace.json\"", "No such file");
  ck_assert_ptr_null(context);
}
