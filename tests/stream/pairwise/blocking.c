/* One device with a small budget: the values, the peak, and the bytes that cross. */
#include <string.h>

#include "stream/pairwise/model.h"
#include "support/forbid.h"

/* A point or a row of weights is ROW bytes. */
static const size_t ROW = 24, BUDGET = 8192;

typedef struct {
  uint64_t up, down;
} Traffic;

static Traffic traffic_now(void) {
  return (Traffic){test_counter(MIRRORED_BYTES_TO_DEVICE), test_counter(MIRRORED_BYTES_TO_HOST)};
}

/* Of a product, and of reading its result. */
static Traffic measure(const Model *model, Form form) {
  const Traffic before = traffic_now();
  model_check(model, form, model_run(model, form));
  ASSERT_WITHIN_BUDGET(test_context(), BUDGET);
  const Traffic after = traffic_now();
  return (Traffic){after.up - before.up, after.down - before.down};
}

#define ASSERT_TRAFFIC(traffic, to_device, to_host)                                           \
  ASSERT_THAT(test_one_buffer() ? !(traffic).up && !(traffic).down                            \
                                : (traffic).up == (to_device) && (traffic).down == (to_host), \
              "%zu bytes went up and %zu down, not %zu and %zu", (size_t)(traffic).up,        \
              (size_t)(traffic).down, (size_t)(to_device), (size_t)(to_host))

TEST_LOOP(with_everything_resident_nothing_is_copied_or_allocated, FAST_DEVICES, FORMS) {
  Model model = model_create(SHAPE(37, 21, 3, 3));
  MirroredArray *result = model_run(&model, _i);
  const uint64_t allocations = test_counter(MIRRORED_DEVICE_ALLOCATIONS);
  test_forget_copies();
  ASSERT_OK(model_try(&model, _i, &result));
  ASSERT_COPIED(0, 0);
  ASSERT_COUNTER(MIRRORED_DEVICE_ALLOCATIONS, allocations);
  ASSERT_AVAILABLE(result, MIRRORED_ON_DEVICE);

  test_write_numbers(model.v, model.v_rows);
  ASSERT_OK(model_try(&model, _i, &result));
  ASSERT_COPIED(_i == KT_W ? 0 : 21 * ROW, 0);
  model_check(&model, _i, result);
}

TEST_LOOP(a_large_x1_crosses_once_and_x2_stays, FAST_DEVICES, FORMS) {
  use_budget(BUDGET);
  const size_t n = 701, m = 11;
  Model model = model_create(SHAPE(n, m, 3, 3));
  const size_t streamed = n * ROW * (_i >= KT_W ? 2 : 1), kept = m * ROW * (_i == KT_W ? 1 : 2);
  const size_t result = (_i == K_V ? n : m) * ROW;
  Traffic traffic = measure(&model, _i);
  ASSERT_TRAFFIC(traffic, streamed + kept, result);
  traffic = measure(&model, _i);
  ASSERT_TRAFFIC(traffic, streamed, result);
}

TEST_LOOP(a_large_x2_crosses_once_for_each_visit_and_x1_stays, FAST_DEVICES, FORMS) {
  use_budget(BUDGET);
  const size_t n = 11, m = 701;
  Model model = model_create(SHAPE(n, m, 3, 3));
  const size_t streamed = m * ROW * (_i == K_V ? 2 : _i == KT_W ? 1 : 3);
  const size_t kept = n * ROW * (_i >= KT_W ? 2 : 1), result = (_i == K_V ? n : m) * ROW;
  Traffic traffic = measure(&model, _i);
  ASSERT_TRAFFIC(traffic, streamed + kept, result);
  traffic = measure(&model, _i);
  ASSERT_TRAFFIC(traffic, streamed, result);
}

/* Three blocks of X1 are in flight. They should have three quarters of the budget or more. */
static size_t most_blocks(size_t n, size_t fed_row, size_t scratch_row) {
  const size_t rows = BUDGET * 3 / 4 / (3 * fed_row + scratch_row);
  return (n + rows - 1) / rows;
}

TEST(where_neither_fits_x2_crosses_once_for_each_large_block_of_x1, FAST_DEVICES) {
  use_budget(BUDGET);
  const size_t n = 347, m = 353;
  Model model = model_create(SHAPE(n, m, 3, 3));
  const Traffic traffic = measure(&model, K_V);
  const size_t blocks = traffic.up / (2 * m * ROW); /* X1 is smaller than that */
  ASSERT_TRAFFIC(traffic, n * ROW + blocks * 2 * m * ROW, n * ROW);
  ck_assert_uint_le(blocks, most_blocks(n, 2 * ROW, 0));
}

TEST(a_result_that_does_not_fit_passes_through_while_x1_crosses_once, FAST_DEVICES) {
  use_budget(BUDGET);
  const size_t n = 347, m = 353;
  Model model = model_create(SHAPE(n, m, 3, 3));
  const Traffic traffic = measure(&model, KT_K_V_W);
  const size_t blocks = traffic.down / (m * ROW);
  /* Each block takes X2 twice, v, and the sums of those before it. */
  ASSERT_TRAFFIC(traffic, 2 * n * ROW + (4 * blocks - 1) * m * ROW, blocks * m * ROW);
  ck_assert_uint_le(blocks, most_blocks(n, 2 * ROW, ROW));
}

TEST(x2_stays_where_only_its_weights_do_not_fit, DEBUG_ONLY) {
  use_budget(BUDGET);
  const size_t n = 5, m = 101, t = 19, row = t * sizeof(double);
  Model model = model_create(SHAPE(n, m, 3, t));
  measure(&model, K_V);
  const Traffic traffic = measure(&model, K_V);
  ASSERT_TRAFFIC(traffic, m * row, n * row);
}

TEST(x1_stays_where_only_the_result_does_not_fit, DEBUG_ONLY) {
  use_budget(BUDGET);
  const size_t n = 101, t = 19;
  Model model = model_create(SHAPE(n, 5, 3, t));
  measure(&model, K_V);
  const Traffic traffic = measure(&model, K_V);
  ASSERT_TRAFFIC(traffic, 0, n * t * sizeof(double));
}

TEST(columns_cross_as_rows_do, FAST_DEVICES) {
  use_budget(BUDGET);
  const size_t n = 701, m = 11;
  Model model = model_create(
      SHAPE(n, m, 3, 3, .x1 = COLUMNS, .x2 = COLUMNS, .weights = COLUMNS, .result = COLUMNS));
  const Traffic traffic = measure(&model, K_V);
  ASSERT_TRAFFIC(traffic, (n + 2 * m) * ROW, n * ROW);
}

TEST(centres_that_are_a_view_of_x1_stay_while_it_passes, FAST_DEVICES) {
  use_budget(BUDGET);
  const size_t n = 701, m = 11;
  Model model = model_create(SHAPE(n, m, 3, 3));
  ASSERT_OK(mirrored_pairwise_set_points(model.pairwise, MIRRORED_POINTS_X2,
                                         test_view(model.x[0], 5, m), MIRRORED_ORDER_ROWS));
  model.points[1] = model.points[0] + 15;
  measure(&model, KT_K_V);
  const Traffic traffic = measure(&model, KT_K_V);
  ASSERT_TRAFFIC(traffic, n * ROW, m * ROW);
}

TEST(one_set_of_points_on_both_sides_needs_room_once, FAST_DEVICES) {
  use_budget(BUDGET);
  const size_t n = 101;
  Model model = model_create(SHAPE(n, n, 3, 3));
  ASSERT_OK(mirrored_pairwise_set_points(model.pairwise, MIRRORED_POINTS_X2, model.x[0],
                                         MIRRORED_ORDER_ROWS));
  model.points[1] = model.points[0];
  Traffic traffic = measure(&model, K_V);
  ASSERT_TRAFFIC(traffic, 2 * n * ROW, n * ROW);
  traffic = measure(&model, K_V);
  ASSERT_TRAFFIC(traffic, 0, n * ROW);
}

TEST(a_formula_needs_no_scratch_for_long_points_in_row_order, DEBUG_ONLY) {
  use_budget(BUDGET);
  const size_t n = 51;
  Model model = model_create(SHAPE(n, n, 17, 1, ASYMMETRIC, .is_single = true));
  measure(&model, K_V);
  const Traffic traffic = measure(&model, K_V);
  ASSERT_TRAFFIC(traffic, 0, n * sizeof(float));
}

TEST(other_arrays_are_evicted_before_x2, FAST_DEVICES) {
  use_budget(BUDGET);
  const size_t n = 701, m = 11;
  Model model = model_create(SHAPE(n, m, 3, 3));
  measure(&model, KT_K_V);
  ASSERT_OK(
      mirrored_array_prefetch(test_constant_table(MIRRORED_FLOAT64, 300, 3, 1), MIRRORED_DEVICE));
  const Traffic traffic = measure(&model, KT_K_V);
  ASSERT_TRAFFIC(traffic, n * ROW, m * ROW);
}

/* Seeded shapes and budgets, on every side of what fits. The device is not the arrays' own in every
 * other draw. */
TEST_LOOP(any_budget_gives_the_same_values, FAST_DEVICES, 6) {
  uint64_t random = (uint64_t)_i;
  const size_t draws = test_runs_on(SIMULATORS) ? 1 : test_runs_on(DEBUG_ONLY) ? 8 : 3;
  const size_t most = 70, budget = 1500 + test_random(&random, 2500);
  const bool is_home = _i % 2;
  if (is_home) use_budget(budget);
  MirroredContext *device = is_home ? test_context() : open_device(NULL, budget);
  for (size_t draw = 0; draw < draws; draw++) {
    const bool is_sparse = test_random(&random, 4) == 0;
    Shape shape =
        SHAPE(1 + test_random(&random, most), 1 + test_random(&random, most), is_sparse ? 7 : 3, 3);
    shape.x1 = (Layout)(test_random(&random, 2) + (is_sparse ? SPARSE : ROWS));
    shape.x2 = (Layout)(test_random(&random, 2) + (is_sparse ? SPARSE : ROWS));
    shape.weights = (Layout)test_random(&random, 2);
    shape.result = (Layout)test_random(&random, 2);
    if (test_runs_on(DEBUG_ONLY) && !is_sparse)
      shape.summation = (MirroredSummation)test_random(&random, 2);
    Model model = model_create(shape);
    ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 1, &device));
    model_check_all(&model);
  }
  ASSERT_WITHIN_BUDGET(device, budget);
}

/* Oclgrind takes long over each launch. */
TEST(a_few_blocks_of_each_set_have_no_race_or_overrun, OCLGRIND_ONLY) {
  use_budget(800);
  Model model = model_create(SHAPE(7, 11, 3, 3, ASYMMETRIC, .x2 = COLUMNS, .result = COLUMNS));
  model_check(&model, KT_K_V_W, model_run(&model, KT_K_V_W));
  ASSERT_WITHIN_BUDGET(test_context(), 800);
}

TEST(a_budget_too_small_for_one_row_loses_nothing, DEBUG_ONLY | ANY_CUDA) {
  use_budget(48);
  Model model = model_create(SHAPE(5, 4, 3, 3));
  MirroredArray *result = test_constant_table(MIRRORED_FLOAT64, 5, 3, 9);
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY, model_try(&model, K_V, &result), "pairwise \"k\"", "bytes");
  for (size_t i = 0; i < 15; i++) ck_assert(test_read_numbers(result)[i] == 9);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  model_check_all(&model);
}

#ifdef TEST_WITH_CUDA
#include "support/cuda_driver.h"

/* The double runs work only when something waits for it. */
TEST_LOOP(with_everything_resident_it_does_not_wait, CUDA_DOUBLE_ONLY, FORMS) {
  Model model = model_create(SHAPE(37, 21, 3, 3));
  MirroredArray *result = model_run(&model, _i);
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  const uint64_t launches = test_counter(MIRRORED_KERNEL_LAUNCHES);
  for (int i = 0; i < 2; i++) ASSERT_OK(model_try(&model, _i, &result));
  ck_assert_uint_ge(test_cuda_double()->counts().queued,
                    test_counter(MIRRORED_KERNEL_LAUNCHES) - launches);
  model_check(&model, _i, result);
}
#endif

/* Both sets fit, X1 does not, or X2 does not. */
TEST_LOOP(where_copies_are_forbidden_only_resident_points_will_do, DEBUG_ONLY, 3 * FORMS) {
  use_budget(BUDGET);
  const Form form = _i % FORMS;
  const size_t sizes[] = {_i / FORMS == 1 ? 701 : 11, _i / FORMS == 2 ? 701 : 11};
  Model model = model_create(SHAPE(sizes[0], sizes[1], 3, 3));
  MirroredArray *result = model_run(&model, form);
  FORBID();
  if (_i < FORMS) {
    ASSERT_OK(model_try(&model, form, &result));
  } else {
    ASSERT_REFUSED(model_try(&model, form, &result), sizes[0] > 11 ? "\"left\"" : "\"right\"",
                   "memory=");
    ASSERT_THAT(!strstr(mirrored_last_error(), "unspecified"), "%s", mirrored_last_error());
  }
  ALLOW();
  model_check(&model, form, result);
}
