/* Algebra, expressions and direct loops that run in blocks by themselves. */
#include <math.h>
#include <string.h>

#include "large.h"

TEST(each_input_goes_up_once_and_each_output_comes_down_once, ANY_DEVICE) {
  test_use_options(BUDGET);
  MirroredArray *x = large("x", 1), *y = large("y", 2);
  uint64_t version = mirrored_array_version(y);
  ASSERT_OK(mirrored_array_axpy(REAL(3), x, y));
  ASSERT_COPIED(2 * BYTES, BYTES);
  ck_assert_uint_gt(mirrored_array_version(y), version);
  ASSERT_TIMES(y, 5);
  ASSERT_TIMES(x, 1);
  ASSERT_OK(mirrored_array_scale(REAL(2), y));
  ASSERT_COPIED(BYTES, BYTES);
  ASSERT_OK(mirrored_array_axpby(REAL(-1), y, REAL(0), x));
  ASSERT_COPIED(BYTES, BYTES);
  ASSERT_TIMES(x, -10);
  ASSERT_WITHIN_BUDGET(test_context());
}

TEST(known_zeros_are_not_uploaded, ANY_DEVICE) {
  test_use_options(BUDGET);
  MirroredArray *x = large("x", 1), *y = test_array(MIRRORED_FLOAT64, ROWS, NULL);
  ASSERT_OK(mirrored_array_fill(REAL(0), test_view(x, 1000, 1500)));
  ASSERT_OK(mirrored_array_axpy(REAL(2), x, y));
  ASSERT_COPIED(BYTES - 1500 * sizeof(double), BYTES);
  double *expected = values_times(2, ROWS);
  memset(expected + 1000, 0, 1500 * sizeof *expected);
  ASSERT_CLOSE(y, ROWS, expected, 0);
}

TEST(reductions_carry_from_block_to_block, ANY_DEVICE) {
  test_use_options(BUDGET);
  MirroredArray *x = large("x", 1);
  double squares = 0;
  for (size_t i = 0; i < ROWS; i++) squares += value_at(i) * value_at(i);
  MirroredScalar result;
  ASSERT_OK(mirrored_array_dot(x, large("y", 2), &result));
  ck_assert_double_eq(result.real, 2 * squares);
  ASSERT_COPIED(2 * BYTES, 8);
  ASSERT_OK(mirrored_array_dot(x, x, &result));
  ck_assert_double_eq(result.real, squares);
  ASSERT_COPIED(BYTES, 8);
  ASSERT_OK(mirrored_array_reduce(MIRRORED_REDUCE_NORM_2, large("huge", 1e200), &result));
  ck_assert_double_eq_tol(result.real / 1e200, sqrt(squares), 1e-9);
  ASSERT_WITHIN_BUDGET(test_context());
}

TEST(an_expression_may_replace_its_own_scalar, ANY_DEVICE) {
  test_use_options(BUDGET);
  MirroredArray *x = large("x", 1), *a = TEST_DOUBLES(3), *least = TEST_DOUBLES(-1e9);
  MirroredExpression *e = NULL;
  ASSERT_OK(mirrored_expression_create(test_context(), "e", "x *= a; sum = x; least = x;", &e));
  TEST_DEFER(e);
  ASSERT_OK(mirrored_expression_set_array(e, "x", x, MIRRORED_READ_WRITE));
  ASSERT_OK(mirrored_expression_set_scalar(e, "a", MIRRORED_FLOAT64, mirrored_scalar_array(a)));
  ASSERT_OK(mirrored_expression_set_reduction(e, "sum", MIRRORED_REDUCE_SUM, a));
  ASSERT_OK(mirrored_expression_set_reduction(e, "least", MIRRORED_REDUCE_MIN, least));
  ASSERT_OK(mirrored_expression_run(e));
  ASSERT_COPIED(BYTES + 8, BYTES);
  double sum = 0;
  for (size_t i = 0; i < ROWS; i++) sum += 3 * value_at(i);
  ASSERT_VALUES(a, sum);
  ASSERT_VALUES(least, -150);
  ASSERT_TIMES(x, 3);
}

TEST(what_is_on_the_device_is_used_in_place, SEPARATE) {
  test_use_options("zero_copy=off,memory=48K");
  MirroredArray *x = large("x", 1), *y = large("y", 1);
  ASSERT_OK(mirrored_array_scale(REAL(2), y));
  test_forget_copies();
  for (int i = 0; i < 2; i++) ASSERT_OK(mirrored_array_axpy(REAL(1), x, y));
  ASSERT_COPIED(2 * BYTES, 0);
  ASSERT_AVAILABLE(y, MIRRORED_ON_DEVICE);
  ck_assert_uint_eq(test_counter(MIRRORED_EVICTIONS), 0);
  ASSERT_TIMES(y, 4);
  ASSERT_WITHIN_BUDGET(test_context());
}

TEST(an_operand_that_leaves_no_room_for_blocks_makes_way, SEPARATE) {
  test_use_options("zero_copy=off,memory=40032");
  MirroredArray *x = large("x", 1), *y = large("y", 1);
  ASSERT_OK(mirrored_array_scale(REAL(2), y));
  test_forget_copies();
  ASSERT_OK(mirrored_array_axpy(REAL(1), x, y));
  ASSERT_COPIED(2 * BYTES, 2 * BYTES);
  ASSERT_TIMES(y, 3);
  ASSERT_WITHIN_BUDGET(test_context());
}

TEST(small_views_of_a_large_array_copy_only_themselves, ANY_DEVICE) {
  test_use_options(BUDGET);
  MirroredArray *x = large("x", 1);
  MirroredArray *first = test_view(x, 0, 2), *factor = test_view(x, 2, 1);
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_array(factor), first));
  ASSERT_COPIED(24, 16);
  ASSERT_OK(mirrored_array_dot_into(test_view(x, 9, 0), test_view(x, 9, 0), factor));
  ASSERT_COPIED(0, 8);
  ASSERT_VALUES(test_view(x, 0, 4), -50 * 24, -13 * 24, 0, value_at(3));
}

TEST(borrowed_memory_is_streamed_where_it_is, ANY_DEVICE) {
  test_use_options(BUDGET);
  double *values = values_times(1, ROWS);
  MirroredArray *x = NULL;
  ASSERT_OK(
      mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){ROWS}, values, &x));
  for (int i = 0; i < 2; i++) ASSERT_OK(mirrored_array_scale(REAL(2), x));
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_COPIED(2 * BYTES, 2 * BYTES);
  ck_assert_mem_eq(values, values_times(4, ROWS), BYTES);
  ck_assert_uint_eq(test_counter(MIRRORED_HOST_BYTES_PEAK), 0);
}

TEST(a_refusal_comes_before_any_block, SEPARATE) {
  test_use_options("zero_copy=off," BUDGET);
  MirroredArray *x = large("x", 1), *y = large("y", 2);
  MirroredPointer pointer;
  ASSERT_OK(
      mirrored_array_acquire(test_view(y, ROWS - 1, 1), MIRRORED_HOST, MIRRORED_READ, &pointer));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_axpy(REAL(1), x, y), "\"y\"");
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_OK(mirrored_array_pin(test_array(MIRRORED_UINT8, BUDGET_BYTES - 47, NULL)));
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY, mirrored_array_axpy(REAL(1), x, y), "needs 48 bytes",
               "have 47", "memory=8192");
  ASSERT_COPIED(0, 0);
  ASSERT_TIMES(y, 2);
}

/* ---- Loops ---- */

static MirroredSet *make_set(size_t size) {
  MirroredSet *set = NULL;
  ASSERT_OK(mirrored_set_create(test_context(), size, &set));
  TEST_DEFER(set);
  return set;
}

static MirroredDat *make_dat(MirroredSet *set, size_t components, double factor) {
  MirroredDat *dat = NULL;
  ASSERT_OK(mirrored_dat_create(set, MIRRORED_FLOAT64, components, &dat));
  TEST_DEFER(dat);
  size_t count = mirrored_array_count(mirrored_dat_owned(dat));
  test_store(mirrored_dat_owned(dat), MIRRORED_HOST, values_times(factor, count));
  return dat;
}

static MirroredParloop *make_loop(MirroredSet *set, const char *source) {
  MirroredParloop *loop = NULL;
  ASSERT_OK(mirrored_parloop_create(set, "work", source, &loop));
  TEST_DEFER(loop);
  return loop;
}

TEST(a_direct_loop_knows_its_elements_and_reduces_once, ANY_DEVICE) {
  test_use_options(BUDGET);
  MirroredSet *set = make_set(ROWS);
  MirroredDat *in = make_dat(set, 3, 1), *out = make_dat(set, 1, 7);
  MirroredArray *factor = TEST_DOUBLES(2), *sum = TEST_DOUBLES(1000);
  MirroredParloop *loop = make_loop(
      set, "void work(const double *in, double *out, const double *a, double *sum, int i) {\n"
           "  *out = *a * in[2] + i;\n  *sum += *out;\n}\n");
  ASSERT_OK(mirrored_parloop_add_dat(loop, in, NULL, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_dat(loop, out, NULL, MIRRORED_WRITE));
  ASSERT_OK(mirrored_parloop_add_global(loop, factor, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_global(loop, sum, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_add_index(loop, MIRRORED_INDEX_ELEMENT, MIRRORED_INT32));
  double *expected = test_allocate(ROWS, sizeof *expected);
  double total = 0;
  for (size_t i = 0; i < ROWS; i++) total += expected[i] = 2 * value_at(3 * i + 2) + (double)i;

  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_COPIED(3 * BYTES + 16, BYTES);
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_COPIED(3 * BYTES, BYTES);
  ASSERT_CLOSE(mirrored_dat_owned(out), ROWS, expected, 0);
  ASSERT_VALUES(sum, 1000 + 2 * total);
  ASSERT_WITHIN_BUDGET(test_context());
}

/* Of a map of 64-bit values, the plan makes a narrow copy, which the second budget has no room for
 * beside the output. */
TEST_LOOP(an_indirect_loop_that_cannot_fit_says_what_it_needs, DEBUG_ONLY | ANY_CUDA, 2) {
  const char *budget = _i ? "memory=5000" : "memory=8192";
  test_use_options(budget);
  enum { SIZE = 500 }; /* 4000 bytes for each Dat, and 2000 for the map */
  MirroredSet *set = make_set(SIZE);
  MirroredDat *in = make_dat(set, 1, 1), *out = make_dat(set, 1, 2);
  int32_t rows[SIZE];
  int64_t wide_rows[SIZE];
  for (int32_t i = 0; i < SIZE; i++) wide_rows[i] = rows[i] = i;
  MirroredArray *flat =
      _i ? test_array(MIRRORED_INT64, SIZE, wide_rows) : test_array(MIRRORED_INT32, SIZE, rows);
  MirroredMap *map = NULL;
  MirroredArray *values = NULL;
  ASSERT_OK(mirrored_array_reshape(flat, 2, (size_t[]){SIZE, 1}, &values));
  TEST_DEFER(values);
  ASSERT_OK(mirrored_map_create(set, set, values, &map));
  TEST_DEFER(map);
  MirroredParloop *loop =
      make_loop(set, "void work(const double *in, double *out) { *out = *in; }");
  ASSERT_OK(mirrored_parloop_add_dat(loop, in, map, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_dat(loop, out, NULL, MIRRORED_INC));
  ASSERT_OK(mirrored_array_scale(REAL(2), mirrored_dat_owned(out)));
  test_forget_copies();
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY, mirrored_parloop_run(loop), "parloop \"work\"",
               "needs 10000 bytes", budget);
  ASSERT_COPIED(0, 0);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_TIMES(mirrored_dat_owned(out), 5);
}

/* The subset has a long gap, so that some blocks have none of its elements. */
TEST_LOOP(a_subset_of_uneven_columns_runs_in_blocks, ANY_DEVICE, 2) {
  enum { FIRST = 10, GAP = 2000, GAP_END = 3000, END = ROWS - 20 };
  test_use_options(_i ? BUDGET ",deterministic=on" : BUDGET);
  int32_t(*layers)[2] = test_allocate(ROWS, sizeof *layers);
  int32_t *chosen = test_allocate(ROWS, sizeof *chosen);
  double *expected = values_times(1, ROWS);
  size_t count = 0;
  double cells = 0;
  for (int32_t i = 0; i < ROWS; i++) {
    layers[i][0] = i % 2;
    layers[i][1] = i % 2 + i % 3;
    if (i < FIRST || i >= END || i % 5 == 1 || (i >= GAP && i < GAP_END)) continue;
    chosen[count++] = i;
    for (int32_t layer = layers[i][0]; layer < layers[i][1]; layer++) expected[i] += i + layer;
    cells += i % 3;
  }
  MirroredSet *base = make_set(ROWS), *columns = NULL, *subset = NULL;
  MirroredArray *table = NULL, *sum = TEST_DOUBLES(0);
  ASSERT_OK(mirrored_array_reshape(test_array(MIRRORED_INT32, 2 * (size_t)ROWS, layers), 2,
                                   (size_t[]){ROWS, 2}, &table));
  TEST_DEFER(table);
  ASSERT_OK(mirrored_set_create_extruded_unevenly(base, table, &columns));
  TEST_DEFER(columns);
  ASSERT_OK(
      mirrored_set_create_subset(columns, test_array(MIRRORED_INT32, count, chosen), &subset));
  TEST_DEFER(subset);
  MirroredDat *x = make_dat(base, 1, 1);
  MirroredParloop *loop = make_loop(
      subset,
      "void work(double *x, double *sum, int i, int layer) { *x += i + layer; *sum += 1; }");
  ASSERT_OK(mirrored_parloop_add_dat(loop, x, NULL, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_add_global(loop, sum, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_add_index(loop, MIRRORED_INDEX_ELEMENT, MIRRORED_INT32));
  ASSERT_OK(mirrored_parloop_add_index(loop, MIRRORED_INDEX_LAYER, MIRRORED_INT32));
  ASSERT_OK(mirrored_parloop_run(loop));
  const size_t spanned = END - FIRST;
  ASSERT_COPIED(16 * spanned + 4 * count + 8, 8 * spanned);
  ASSERT_CLOSE(mirrored_dat_owned(x), ROWS, expected, 0);
  ASSERT_VALUES(sum, cells);
  ASSERT_WITHIN_BUDGET(test_context());
}

/* ---- Random work on arrays that compete for the device ---- */

TEST(random_work_matches_plain_arrays, FAST_DEVICES) {
  enum { ARRAYS = 6 };
  static const size_t sizes[ARRAYS] = {150, 300, 450, 700, 1024, 1500};
  test_use_options(BUDGET);
  MirroredArray *arrays[ARRAYS];
  double *plain[ARRAYS];
  for (size_t i = 0; i < ARRAYS; i++)
    arrays[i] = test_array(MIRRORED_FLOAT64, sizes[i], plain[i] = values_times(1, sizes[i]));
  uint64_t random = 7;
  for (size_t step = 0; step < (test_runs_on(SIMULATORS) ? 100U : 400U); step++) {
    size_t a = test_random(&random, ARRAYS),
           b = (a + 1 + test_random(&random, ARRAYS - 1)) % ARRAYS;
    size_t count = test_random(&random, (sizes[a] < sizes[b] ? sizes[a] : sizes[b]) + 1);
    size_t from = test_random(&random, sizes[a] - count + 1);
    size_t to = test_random(&random, sizes[b] - count + 1);
    MirroredArray *x = test_view(arrays[a], from, count), *y = test_view(arrays[b], to, count);
    switch (test_random(&random, 5)) {
    case 0:
      ASSERT_OK(mirrored_array_fill(REAL(0), y));
      memset(plain[b] + to, 0, count * sizeof(double));
      break;
    case 1:
      memcpy(plain[b] + to, values_times(1, count + 1), count * sizeof(double));
      test_store(y, MIRRORED_HOST, plain[b] + to);
      break;
    case 2: ASSERT_CLOSE(x, count, plain[a] + from, 0); break;
    default:
      ASSERT_OK(mirrored_array_axpy(REAL(-1), x, y));
      for (size_t i = 0; i < count; i++) plain[b][to + i] -= plain[a][from + i];
    }
  }
  for (size_t i = 0; i < ARRAYS; i++) ASSERT_CLOSE(arrays[i], sizes[i], plain[i], 0);
  ck_assert(test_one_buffer() || test_counter(MIRRORED_EVICTIONS) > 0);
  ASSERT_WITHIN_BUDGET(test_context());
}
