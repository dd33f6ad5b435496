/* A matrix is used once for every allocation in that use, with that allocation failing. The call
 * that meets the failure either copes, or gives MEMORY, changes nothing and works when repeated. */
#include "array/faults.h"
#include "mesh/objects.h"

static size_t nth, refusals;

static bool must_repeat(MirroredStatus status, int line) {
  faults_leave();
  if (status == MIRRORED_OK) return false;
  if (status != MIRRORED_ERROR_MEMORY || refusals++ > 0)
    test_fail(__FILE__, line, "allocation %zu: status %d: %s", nth, status, mirrored_last_error());
  return true;
}

#define STEP(call)   \
  do faults_enter(); \
  while (must_repeat(call, __LINE__))

static MirroredArray *array_of(MirroredType type, size_t count, const void *data) {
  MirroredArray *array = NULL;
  ASSERT_OK(mirrored_array_create_from(test_context(), type, 1, &count, data, &array));
  return array;
}

/* Every step adds to what it writes, so one that failed after writing would show at the end. */
static void tell_story(MirroredSet *set) {
  MirroredArray *starts = array_of(MIRRORED_INT64, 3, (int64_t[]){0, 2, 4});
  MirroredArray *indices = array_of(MIRRORED_INT32, 4, (int32_t[]){1, 0, 0, 1});
  MirroredArray *values = array_of(MIRRORED_FLOAT64, 4, (double[]){2, 1, 3, 4});
  MirroredArray *rows = array_of(MIRRORED_INT32, 1, (int32_t[]){0});
  MirroredArray *x = array_of(MIRRORED_FLOAT64, 2, (double[]){1, 10});
  MirroredArray *y = array_of(MIRRORED_FLOAT64, 2, (double[]){100, 200});
  MirroredScalar one = mirrored_scalar_real(1);
  MirroredMatrix *a = NULL;
  STEP(mirrored_matrix_create(set, set, starts, indices, values, &a));
  STEP(mirrored_matrix_set_name(a, "a"));
  STEP(mirrored_matrix_multiply(MIRRORED_NO_TRANSPOSE, one, a, x, one, y)); /* 121, 243 */
  STEP(mirrored_matrix_multiply(MIRRORED_TRANSPOSE, one, a, x, one, y));    /* 152, 285 */
  STEP(mirrored_matrix_write_diagonal(a, x, MIRRORED_INC));
  STEP(mirrored_matrix_zero_rows_and_columns(a, rows, one, x, y));
  STEP(mirrored_matrix_destroy(a));
  ASSERT_VALUES(values, 0, 1, 0, 14);
  ASSERT_VALUES(y, 1, 282);
  MirroredArray *all[] = {starts, indices, values, rows, x, y};
  for (size_t i = 0; i < LENGTH(all); i++) ASSERT_OK(mirrored_array_destroy(all[i]));
}

static const char stiffness[] =
    KERNEL(void stiffness(double a[2][2]) { a[0][0] = 1, a[0][1] = 2, a[1][0] = 3, a[1][1] = 4; });

static void tell_story_of_assembly(MirroredSet *set) {
  const size_t one = 1;
  MirroredArray *ends = NULL, *rows = array_of(MIRRORED_INT32, 1, (int32_t[]){0});
  MirroredMap *map = NULL;
  MirroredSparsity *sparsity = NULL;
  MirroredMatrix *a = NULL;
  MirroredParloop *loop = NULL;
  ASSERT_OK(mirrored_array_create_from(test_context(), MIRRORED_INT32, 2, (size_t[]){2, 2},
                                       (int32_t[]){0, 1, 0, 1}, &ends));
  ASSERT_OK(mirrored_map_create(set, set, ends, &map));
  ASSERT_OK(mirrored_parloop_create(set, "stiffness", stiffness, &loop));
  STEP(mirrored_sparsity_create(1, &set, &one, 1, &set, &one, &sparsity));
  STEP(mirrored_sparsity_add(sparsity, set, MIRRORED_REGION_ALL, 0, map, 0, map));
  STEP(mirrored_matrix_create_from_sparsity(sparsity, MIRRORED_FLOAT64, &a));
  STEP(mirrored_parloop_add_matrix(loop, a, map, map, MIRRORED_INC));
  STEP(mirrored_parloop_run(loop));
  STEP(mirrored_parloop_mask_matrix(loop, 0, rows, NULL));
  STEP(mirrored_parloop_run(loop));
  ASSERT_VALUES(mirrored_matrix_values(a), 2, 4, 12, 16);
  ASSERT_OK(mirrored_sparsity_destroy(sparsity));
  ASSERT_OK(mirrored_matrix_destroy(a));
  ASSERT_OK(mirrored_map_destroy(map));
  ASSERT_OK(mirrored_array_destroy(ends));
  ASSERT_OK(mirrored_array_destroy(rows));
  ASSERT_OK(mirrored_parloop_destroy(loop));
}

TEST_LOOP(a_matrix_survives_the_failure_of_each_allocation, FAST_DEVICES, 2) {
  void (*const tell)(MirroredSet *) = _i ? tell_story_of_assembly : tell_story;
  test_use_options("pool=off");
  MirroredSet *set = test_set("set", 2);
  tell(set);
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  size_t kept = faults_outstanding() - faults_events();
  size_t refused = 0;
  do {
    refusals = 0;
    faults_plan(++nth, true);
    tell(set);
    refused += refusals;
    ASSERT_OK(mirrored_context_trim(test_context()));
    size_t left = faults_outstanding() - faults_events();
    ASSERT_THAT(left <= kept, "allocation %zu: %zu blocks are left, not %zu", nth, left, kept);
    ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_USED), 0);
  } while (faults_struck());
  faults_plan(0, false);
  ck_assert_uint_gt(refused, 20);
}

TEST(a_repeated_product_allocates_nothing, HOST_ONLY | DEBUG_ONLY) {
  MirroredSet *set = NULL;
  MirroredMatrix *a = NULL;
  ASSERT_OK(mirrored_set_create(test_context(), 1, &set));
  TEST_DEFER(set);
  ASSERT_OK(mirrored_matrix_create(set, set, test_array(MIRRORED_INT32, 2, (int32_t[]){0, 1}),
                                   test_array(MIRRORED_INT32, 1, NULL), TEST_DOUBLES(3), &a));
  TEST_DEFER(a);
  MirroredArray *x = TEST_DOUBLES(2), *y = TEST_DOUBLES(0);
  MirroredScalar one = mirrored_scalar_real(1);
  for (size_t turn = 0; turn < 4; turn++) {
    faults_plan(turn < 2 ? 0 : 1, true);
    STEP(mirrored_matrix_multiply(turn % 2, one, a, x, one, y));
    ck_assert(turn < 2 || !faults_struck());
  }
  ASSERT_VALUES(y, 24);
}

TEST(assembling_again_allocates_nothing, HOST_ONLY | DEBUG_ONLY) {
  const size_t one = 1;
  MirroredSet *set = test_set("set", 2);
  MirroredMap *map = test_map("ends", set, set, MIRRORED_INT32, 2, NUMBERS(0, 1, 0, 1));
  MirroredSparsity *sparsity = NULL;
  MirroredMatrix *a = NULL;
  ASSERT_OK(mirrored_sparsity_create(1, &set, &one, 1, &set, &one, &sparsity));
  TEST_DEFER(sparsity);
  ASSERT_OK(mirrored_sparsity_add(sparsity, set, MIRRORED_REGION_ALL, 0, map, 0, map));
  ASSERT_OK(mirrored_matrix_create_from_sparsity(sparsity, MIRRORED_FLOAT64, &a));
  TEST_DEFER(a);
  MirroredParloop *loop = test_loop(set, "stiffness", stiffness, 0, NULL);
  ASSERT_OK(mirrored_parloop_add_matrix(loop, a, map, map, MIRRORED_INC));
  for (size_t turn = 0; turn < 2; turn++) {
    faults_plan(turn, true);
    STEP(mirrored_array_fill(mirrored_scalar_real(0), mirrored_matrix_values(a)));
    STEP(mirrored_parloop_run(loop));
    ck_assert(!turn || !faults_struck());
  }
  ASSERT_VALUES(mirrored_matrix_values(a), 2, 4, 6, 8);
}
