/* Products on several devices. They leave out Oclgrind, whose count of work-groups is one for the
 * whole process, so that kernels on two threads skip some. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stream/pairwise/model.h"

static const size_t ROW = 24, BUDGET = 8192;

/* Two devices of this run's backend: different ones on PoCL and the CUDA double. They take blocks
 * in turns, so both are sure to work. Call it before any other use of a device. */
static void open_pair(MirroredContext *devices[2], size_t first_budget, size_t second_budget) {
  setenv("POCL_DEVICES", "pthread pthread", 1);
  char resource[128], backend[16];
  const char *given = test_resource("deterministic=on");
  snprintf(backend, sizeof backend, "%.*s", (int)strcspn(given, ":,"), given);
  size_t count = 0;
  ASSERT_OK(mirrored_backend_device_count(backend, &count));
  snprintf(resource, sizeof resource, "%s:%d%s", backend, count > 1, strchr(given, ','));
  devices[0] = open_device(given, first_budget);
  devices[1] = open_device(resource, second_budget);
  const bool is_pocl = strstr(mirrored_context_device_name(devices[0]), "pthread");
  ck_assert(count > 1 || !(is_pocl || test_runs_on(CUDA_DOUBLE_ONLY)));
}

static uint64_t sum_of(MirroredContext *const devices[2], MirroredCounter counter) {
  return mirrored_context_counter(devices[0], counter) +
         mirrored_context_counter(devices[1], counter);
}

/* Devices with one buffer count no copies. */
static void check_traffic(const Model *model, Form form, MirroredContext *const devices[2],
                          size_t up, size_t down) {
  const uint64_t up_before = sum_of(devices, MIRRORED_BYTES_TO_DEVICE);
  const uint64_t down_before = sum_of(devices, MIRRORED_BYTES_TO_HOST);
  model_check(model, form, model_run(model, form));
  for (size_t i = 0; i < 2; i++) {
    ASSERT_WITHIN_BUDGET(devices[i], BUDGET);
    ck_assert_uint_gt(mirrored_context_counter(devices[i], MIRRORED_KERNEL_LAUNCHES), 0);
  }
  if (!has_own_memory(devices[0])) return;
  ck_assert_uint_eq(sum_of(devices, MIRRORED_BYTES_TO_DEVICE) - up_before, up);
  ck_assert_uint_eq(sum_of(devices, MIRRORED_BYTES_TO_HOST) - down_before, down);
}

TEST_LOOP(a_large_x1_is_divided_and_x2_goes_to_each_device_once, FAST_DEVICES, FORMS) {
  MirroredContext *devices[2];
  open_pair(devices, BUDGET, BUDGET);
  const size_t n = 701, m = 11;
  Model model = model_create(SHAPE(n, m, 3, 3));
  ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 2, devices));
  const size_t streamed = n * ROW * (_i >= KT_W ? 2 : 1), kept = m * ROW * (_i == KT_W ? 1 : 2);
  const size_t down = (_i == K_V ? n : 2 * m) * ROW;
  check_traffic(&model, _i, devices, streamed + 2 * kept, down);
  check_traffic(&model, _i, devices, streamed, down);

  model.points[1][4] = 0.125;
  test_write_numbers(model.x[1], model.points[1]);
  check_traffic(&model, _i, devices, streamed + 2 * m * ROW, down);
}

TEST_LOOP(a_large_x2_is_divided_and_x1_goes_to_each_device_once, FAST_DEVICES, FORMS) {
  MirroredContext *devices[2];
  open_pair(devices, BUDGET, BUDGET);
  const size_t n = 11, m = 701;
  Model model = model_create(SHAPE(n, m, 3, 3));
  ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 2, devices));
  /* Going there takes X2 and v, and each device gives its sums. Coming back takes X2, and a vector
   * for each device. */
  const size_t there = _i != KT_W, back = _i != K_V;
  check_traffic(&model, _i, devices, (2 * n + there * 2 * m + back * (m + 2 * n)) * ROW,
                (there * 2 * n + back * m) * ROW);
}

TEST(points_that_fit_are_not_sent_again, FAST_DEVICES) {
  MirroredContext *devices[2];
  open_pair(devices, BUDGET, BUDGET);
  Model model = model_create(SHAPE(101, 11, 3, 3));
  ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 2, devices));
  model_run(&model, KT_K_V);
  test_write_numbers(model.v, model.v_rows);
  check_traffic(&model, KT_K_V, devices, 22 * ROW, 22 * ROW);
}

TEST_LOOP(one_set_of_points_on_both_sides_goes_to_each_device_once, FAST_DEVICES, 2) {
  MirroredContext *devices[2];
  open_pair(devices, BUDGET, BUDGET);
  const size_t n = 131;
  Model model = model_create(SHAPE(n, n, 3, 3, .x1 = _i ? COLUMNS : ROWS));
  ASSERT_OK(mirrored_pairwise_set_points(model.pairwise, MIRRORED_POINTS_X2, model.x[0],
                                         _i ? MIRRORED_ORDER_COLUMNS : MIRRORED_ORDER_ROWS));
  model.points[1] = model.points[0];
  ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 2, devices));
  check_traffic(&model, K_V, devices, 4 * n * ROW, n * ROW);
  check_traffic(&model, K_V, devices, 0, n * ROW);
}

TEST(a_large_device_keeps_what_a_small_one_cannot, FAST_DEVICES) {
  MirroredContext *devices[2];
  open_pair(devices, 2048, 3 * BUDGET);
  Model model = model_create(SHAPE(1031, 97, 3, 3, .weights = COLUMNS));
  ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 2, devices));
  model_check(&model, KT_K_V, model_run(&model, KT_K_V));
  ASSERT_WITHIN_BUDGET(devices[0], 2048);
  ASSERT_WITHIN_BUDGET(devices[1], 3 * BUDGET);
  if (!has_own_memory(devices[1])) return;
  ck_assert_uint_le(mirrored_context_counter(devices[1], MIRRORED_BYTES_TO_DEVICE),
                    (1031 + 2 * 97) * ROW);
  ck_assert_uint_eq(mirrored_context_counter(devices[1], MIRRORED_BYTES_TO_HOST), 97 * ROW);
}

TEST_LOOP(any_layout_and_formula_works_where_little_fits, FAST_DEVICES, 4) {
  MirroredContext *devices[2];
  open_pair(devices, 1500, 2000);
  const Shape shapes[] = {
      SHAPE(61, 53, 3, 3, .x1 = COLUMNS, .x2 = COLUMNS, .weights = COLUMNS, .result = COLUMNS),
      SHAPE(5, 97, 3, 3, ASYMMETRIC, .is_single = true, .weights = COLUMNS, .result = COLUMNS),
      SHAPE(43, 47, 7, 3, .x1 = SPARSE, .x2 = SPARSE_WIDE), SHAPE(1, 1, 3, 3)};
  Model model = model_create(shapes[_i]);
  ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 2, devices));
  model_check_all(&model);
  ASSERT_WITHIN_BUDGET(devices[0], 1500);
  ASSERT_WITHIN_BUDGET(devices[1], 2000);
}

TEST(backends_mix_and_the_arrays_own_may_be_among_them, FAST_DEVICES) {
  MirroredContext *devices[] = {open_device("host,deterministic=on", 0), test_context(),
                                open_device("debug", 2048)};
  Model model = model_create(SHAPE(157, 31, 3, 3));
  ASSERT_OK(mirrored_array_prefetch(model.x[0], MIRRORED_DEVICE));
  ASSERT_OK(mirrored_array_drop(model.v, MIRRORED_HOST));
  ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 3, devices));
  model_check_all(&model);
  for (size_t i = 0; i < 3; i++)
    ck_assert_uint_gt(mirrored_context_counter(devices[i], MIRRORED_KERNEL_LAUNCHES), 0);

  ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 1, &devices[1]));
  ck_assert_uint_eq(mirrored_context_counter(devices[2], MIRRORED_DEVICE_BYTES_USED), 0);
  model_check_all(&model);
}

TEST(deterministic_devices_repeat_their_bits, FAST_DEVICES) {
  MirroredContext *devices[2];
  open_pair(devices, 2048, 2048);
  Model model = model_create(SHAPE(301, 7, 3, 3));
  ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 2, devices));
  const double *first = test_read_numbers(model_run(&model, KT_K_V_W));
  for (int i = 0; i < 3; i++) ASSERT_CLOSE(model_run(&model, KT_K_V_W), 21, first, 0);
}

static void *refuse(size_t bytes, void *user) {
  (void)user, (void)bytes;
  return NULL;
}

static void forget(void *memory, size_t bytes, void *user) {
  (void)user, (void)memory, (void)bytes;
}

static bool go_on(uint64_t done, uint64_t total, void *user) {
  (void)done, (void)total, (void)user;
  return true;
}

TEST_LOOP(a_device_with_no_memory_is_named_and_the_rest_work_afterwards, FAST_DEVICES, 2) {
  MirroredContext *devices[] = {test_context(), open_device("debug,deterministic=on", 0)};
  ASSERT_OK(mirrored_context_set_allocator(devices[1], MIRRORED_DEVICE, refuse, forget, NULL));
  Model model = model_create(SHAPE(61, 13, 3, 3));
  ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 2, devices));
  ASSERT_OK(mirrored_pairwise_set_progress(model.pairwise, _i ? go_on : NULL, NULL));
  MirroredArray *result = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY, model_try(&model, KT_K_V, &result), "pairwise \"k\"", "debug",
               "allocator");
  ck_assert_ptr_null(result);
  ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 1, devices));
  model_check_all(&model);
}

#ifdef TEST_WITH_CUDA
#include "support/cuda_driver.h"

TEST_LOOP(a_device_that_faults_stops_the_product, CUDA_DOUBLE_ONLY, 2) {
  MirroredContext *devices[] = {open_device("debug,deterministic=on", 2048), NULL};
  ASSERT_OK(mirrored_context_create("cuda:1,memory=2048", &devices[1]));
  Model model = model_create(SHAPE(157, 53, 3, 3));
  ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 2, devices));
  ASSERT_OK(mirrored_pairwise_set_progress(model.pairwise, _i ? go_on : NULL, NULL));
  test_cuda_double()->fail_kernel(5, CUDA_ERROR_ILLEGAL_ADDRESS);
  MirroredArray *result = test_constant_table(MIRRORED_FLOAT64, 157, 3, 0);
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, model_try(&model, K_V, &result), "pairwise \"k\"", "cuda:1",
               "ILLEGAL_ADDRESS", "unspecified");
  ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 1, devices));
  mirrored_context_destroy(devices[1]);
  ASSERT_OK(model_try(&model, K_V, &result));
  model_check(&model, K_V, result);
}
#endif
