/* Stories of algebra, expressions and dense products. Each output starts on the device alone. */
#include "story.h"

enum { COUNT = 20000 }; /* enough for partial results */

STORY(kernels_update_a_view, FAST_DEVICES, USUAL_FAULTS, NULL) {
  MirroredArray *x = story_list(MIRRORED_FLOAT64, 6, NULL), *y = STORY_DOUBLES(1, 2, 3);
  MirroredArray *front = story_view(x, 0, 3), *middle = story_view(x, 2, 3);
  STEP(mirrored_array_write(front, 3 * sizeof(double), NUMBERS(4, 5, 6)));
  STEP(mirrored_array_scale(REAL(2), middle));
  STEP(mirrored_array_axpy(REAL(10), y, middle));
  EXPECT_VALUES(x, 4, 5, 22, 20, 30, 0);
  if (!test_runs_on(DEBUG_ONLY) || faults_record().struck) return;
  for (Fault kind = 0; kind < FAULT_BUILD; kind++)
    EXPECT(faults_record().chances[kind] > 0); /* or the runner has lost its hold on them */
}

STORY(reductions_take_two_launches, FAST_DEVICES, USUAL_FAULTS, NULL) {
  size_t count = test_runs_on(SIMULATORS) ? 100 : COUNT;
  MirroredArray *x = story_list(MIRRORED_FLOAT64, count, NULL), *result = STORY_DOUBLES(7);
  MirroredScalar sum;
  STEP(mirrored_array_fill(REAL(2), x));
  STEP(mirrored_array_drop(result, MIRRORED_HOST));
  STEP(mirrored_array_dot_into(x, x, result));
  STEP(mirrored_array_dot(x, x, &sum));
  EXPECT(sum.real == 4.0 * (double)count);
  EXPECT_VALUES(result, sum.real);
}

STORY(an_expression_writes_and_reduces, FAST_DEVICES, USUAL_FAULTS, NULL) {
  size_t count = test_runs_on(SIMULATORS) ? 100 : COUNT;
  MirroredArray *x = story_list(MIRRORED_FLOAT64, count, NULL), *sum = STORY_DOUBLES(7);
  MirroredExpression *grow = NULL;
  MAKE(expression, grow,
       mirrored_expression_create(story_context, "grow", "x += step; sum = x;", &grow));
  STEP(mirrored_expression_set_array(grow, "x", x, MIRRORED_READ_WRITE));
  STEP(mirrored_expression_set_scalar(grow, "step", MIRRORED_FLOAT64, REAL(1)));
  STEP(mirrored_expression_set_reduction(grow, "sum", MIRRORED_REDUCE_SUM, sum));
  for (int run = 0; run < 2; run++) STEP(mirrored_expression_run(grow));
  EXPECT_VALUES(sum, 2.0 * (double)count);
}

/* A scalar in an array takes a second pass. */
static void multiply_dense(void) {
  MirroredArray *a = story_table(MIRRORED_FLOAT64, 2, 2, NUMBERS(1, 2, 3, 4));
  MirroredArray *c = story_table(MIRRORED_FLOAT64, 2, 2, NUMBERS(100, 200, 300, 400));
  MirroredArray *x = STORY_DOUBLES(1, 10), *y = STORY_DOUBLES(100, 200), *two = STORY_DOUBLES(2);
  STEP(mirrored_array_drop(y, MIRRORED_HOST));
  STEP(mirrored_array_gemv(MIRRORED_NO_TRANSPOSE, mirrored_scalar_array(two), a, x, REAL(1), y));
  STEP(mirrored_array_gemm(MIRRORED_TRANSPOSE, MIRRORED_NO_TRANSPOSE, REAL(1), a, a, REAL(1), c));
  EXPECT_VALUES(y, 142, 286);
  EXPECT_VALUES(c, 110, 214, 314, 420);
}

STORY(our_kernel_multiplies_matrices, FAST_DEVICES, USUAL_FAULTS, "deterministic=on") {
  multiply_dense();
}

STORY(a_blas_multiplies_matrices, HOST_ONLY | DEBUG_ONLY, USUAL_FAULTS & ~ONLY(BUILD), NULL) {
  multiply_dense();
}
