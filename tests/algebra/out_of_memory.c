/* Some algebra is done once for every allocation in it, with that allocation failing. The call that
 * meets the failure either copes, or gives MEMORY, changes nothing and works when repeated. */
#include "array/faults.h"
#include "values.h"

enum { COUNT = 20000 }; /* enough for partial results */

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

/* Every step adds to its output, so one that failed after writing would show in the last sum. */
static void tell_story(MirroredContext *context) {
  MirroredArray *row = NULL;
  MirroredArray *x = NULL;
  MirroredArray *sum = NULL;
  MirroredExpression *expression = NULL;
  STEP(mirrored_array_create(context, MIRRORED_FLOAT64, 2, (size_t[]){1, COUNT}, &row));
  STEP(mirrored_array_create(context, MIRRORED_FLOAT64, 1, (size_t[]){COUNT}, &x));
  STEP(mirrored_array_create(context, MIRRORED_FLOAT64, 0, NULL, &sum));
  STEP(mirrored_array_fill(REAL(1), row));
  STEP(mirrored_array_axpy(REAL(2), row, x));

  STEP(mirrored_expression_create(context, "grow", "x += 1; sum = x;", &expression));
  STEP(mirrored_expression_set_array(expression, "x", x, MIRRORED_READ_WRITE));
  STEP(mirrored_expression_set_reduction(expression, "sum", MIRRORED_REDUCE_SUM, sum));
  STEP(mirrored_expression_run(expression));
  STEP(mirrored_expression_destroy(expression));

  MirroredArray *one = NULL;
  MirroredScalar square = {0};
  STEP(mirrored_array_create_from(context, MIRRORED_FLOAT64, 0, NULL, &(double){1}, &one));
  STEP(mirrored_array_gemv(MIRRORED_NO_TRANSPOSE, IN_ARRAY(one), row, x, REAL(1), sum));
  STEP(mirrored_array_dot(sum, sum, &square));
  ASSERT_THAT(square.real == 36.0 * COUNT * COUNT, "allocation %zu: found %g", nth, square.real);
  STEP(mirrored_array_destroy(one));
  STEP(mirrored_array_destroy(sum));
  STEP(mirrored_array_destroy(x));
  STEP(mirrored_array_destroy(row));
}

/* One context, so that the kernels are compiled once; without a pool, so that no block is reused.
 */
TEST(algebra_survives_the_failure_of_each_allocation, FAST_DEVICES) {
  test_use_options("pool=off,deterministic=on");
  tell_story(test_context());
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  size_t kept = faults_outstanding() - faults_events();
  size_t refused = 0;
  do {
    refusals = 0;
    faults_plan(++nth, true);
    tell_story(test_context());
    refused += refusals;
    ASSERT_OK(mirrored_context_trim(test_context()));
    size_t left = faults_outstanding() - faults_events();
    ASSERT_THAT(left <= kept, "allocation %zu: %zu blocks are left, not %zu", nth, left, kept);
    ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_USED), 0);
  } while (faults_struck());
  faults_plan(0, false);
  ck_assert_uint_gt(refused, 20);
}
