/* Fused expressions. */
#include "values.h"

typedef struct {
  MirroredExpression *expression;
  MirroredArray *x, *r, *rr;
} Step;

static Step cg_step(void) {
  Step step = {expression_of("x += a * p; r -= a * q; rr += r * r;"), TEST_DOUBLES(1, 2),
               TEST_DOUBLES(5, 8), TEST_DOUBLES(99)};
  SET_ARRAY(step.expression, "x", step.x, READ_WRITE);
  SET_ARRAY(step.expression, "r", step.r, READ_WRITE);
  SET_ARRAY(step.expression, "p", TEST_DOUBLES(10, 20), READ);
  SET_ARRAY(step.expression, "q", TEST_DOUBLES(1, 2), READ);
  SET_SCALAR(step.expression, "a", FLOAT64, REAL(2));
  SET_REDUCTION(step.expression, "rr", SUM, step.rr);
  return step;
}

TEST(updates_and_a_sum_run_as_one_pass, ANY_DEVICE) {
  Step step = cg_step();
  ASSERT_OK(mirrored_expression_run(step.expression));
  ASSERT_COPIED(64, 0);
  ck_assert_uint_le(test_counter(MIRRORED_KERNEL_LAUNCHES), 2);
  ASSERT_VALUES(step.x, 21, 42);
  ASSERT_VALUES(step.r, 3, 4);
  ASSERT_VALUES(step.rr, 25);
}

TEST(rebinding_compiles_nothing, ANY_DEVICE) {
  Step step = cg_step();
  ASSERT_OK(mirrored_expression_run(step.expression));
  uint64_t builds = test_counter(MIRRORED_KERNEL_BUILDS);
  MirroredArray *other = zeros(MIRRORED_FLOAT64, 2);
  SET_ARRAY(step.expression, "x", other, READ_WRITE);
  SET_SCALAR(step.expression, "a", FLOAT64, IN_ARRAY(step.rr));
  ASSERT_OK(mirrored_expression_run(step.expression));
  ck_assert_uint_eq(test_counter(MIRRORED_KERNEL_BUILDS), builds);
  ASSERT_VALUES(step.x, 21, 42);
  ASSERT_VALUES(other, 250, 500);
  ASSERT_VALUES(step.rr, 22 * 22 + 46 * 46);
}

TEST(an_expression_follows_the_offloading_switch, ANY_DEVICE) {
  Step step = cg_step();
  ASSERT_OK(mirrored_expression_run(step.expression));
  test_forget_copies();
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  ASSERT_OK(mirrored_expression_run(step.expression));
  ASSERT_VALUES(step.x, 41, 82);
  ASSERT_VALUES(step.rr, 1);
  ASSERT_COPIED(0, 32);
}

TEST(over_no_elements_a_result_is_the_identity, ANY_DEVICE) {
  Step step = cg_step();
  MirroredArray *empty = zeros(MIRRORED_FLOAT64, 0);
  SET_ARRAY(step.expression, "x", empty, READ_WRITE);
  SET_ARRAY(step.expression, "r", empty, READ_WRITE);
  SET_ARRAY(step.expression, "p", empty, READ);
  SET_ARRAY(step.expression, "q", empty, READ);
  ASSERT_OK(mirrored_expression_run(step.expression));
  ASSERT_VALUES(step.rr, 0);
}

TEST(an_expression_outlives_the_handles_that_it_was_given, ANY_DEVICE) {
  Step step = cg_step();
  double borrowed[] = {100, 200};
  MirroredArray *p = NULL;
  ASSERT_OK(
      mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, &(size_t){2}, borrowed, &p));
  SET_ARRAY(step.expression, "p", p, READ);
  ASSERT_OK(mirrored_array_destroy(p));
  borrowed[0] = borrowed[1] = NAN;
  ASSERT_OK(mirrored_expression_retain(step.expression));
  ASSERT_OK(mirrored_expression_destroy(step.expression));
  ASSERT_OK(mirrored_expression_run(step.expression));
  ASSERT_VALUES(step.x, 201, 402);
}

TEST(rebinding_lets_go_of_the_old_array, ANY_DEVICE) {
  MirroredExpression *expression = expression_of("");
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_FLOAT64, 0, NULL, &x));
  test_store(x, MIRRORED_DEVICE, &(double){1});
  SET_ARRAY(expression, "x", x, READ);
  ASSERT_OK(mirrored_array_destroy(x));
  ck_assert_uint_gt(test_counter(MIRRORED_DEVICE_BYTES_USED), 0);
  SET_SCALAR(expression, "x", INT8, INTEGER(1));
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_USED), 0);
}

TEST(a_new_type_or_mode_takes_effect, QUICK_COMPILERS) {
  MirroredExpression *expression = expression_of("y += x / 2;");
  MirroredArray *y = TEST_DOUBLES(10, 20);
  SET_ARRAY(expression, "x", TEST_DOUBLES(1, 3), READ);
  SET_ARRAY(expression, "y", y, WRITE);
  ASSERT_OK(mirrored_expression_run(expression));
  ASSERT_COPIED(16, 0);
  ASSERT_VALUES(y, 0.5, 1.5);
  SET_ARRAY(expression, "y", y, READ_WRITE);
  ASSERT_OK(mirrored_expression_run(expression));
  ASSERT_VALUES(y, 1, 3);
  SET_ARRAY(expression, "x", ARRAY_OF(MIRRORED_INT16, 1, 3), READ);
  ASSERT_OK(mirrored_expression_run(expression));
  ASSERT_VALUES(y, 1, 4);
}

TEST(an_input_keeps_its_value_when_its_range_is_also_written, QUICK_COMPILERS) {
  enum { COUNT = 100 };
  MirroredExpression *expression = expression_of("now = 1; copy = before;");
  double *values = small_numbers(3, COUNT);
  MirroredArray *x = test_array(MIRRORED_FLOAT64, COUNT, values);
  MirroredArray *copy = zeros(MIRRORED_FLOAT64, COUNT);
  SET_ARRAY(expression, "now", x, WRITE);
  SET_ARRAY(expression, "before", x, READ);
  SET_ARRAY(expression, "copy", copy, WRITE);
  ASSERT_OK(mirrored_expression_run(expression));
  ASSERT_CLOSE(copy, COUNT, values, 0);
  ASSERT_SAME(reduced(MIRRORED_REDUCE_SUM, x).real, COUNT);
}

/* The names are words of OpenCL C, of <math.h> and of the generated kernel. */
TEST(statements_are_plain_c, ANY_DEVICE) {
  MirroredExpression *expression =
      expression_of("\xEF\xBB\xBF#include <math.h>\n"
                    "#define TWICE(v) (2 * (v))\n"
                    "static const double weights[] = {1, 10, 100};\n"
                    "if (step < 0) { y1 = abs(step); return; } /* 100%s %n */\n"
                    "for (int i = 0; i <= step % 3; i++) y1 += weights[i];\n"
                    "first = TWICE(sqrt(global)) // and no semicolon \\");
  MirroredArray *y = zeros(MIRRORED_FLOAT64, 3);
  MirroredArray *first = zeros(MIRRORED_FLOAT32, 3);
  SET_ARRAY(expression, "step", ARRAY_OF(MIRRORED_INT32, -7, 1, 5), READ);
  SET_ARRAY(expression, "y1", y, WRITE);
  SET_ARRAY(expression, "first", first, WRITE);
  SET_SCALAR(expression, "global", UINT8, INTEGER(9));
  ASSERT_OK(mirrored_expression_run(expression));
  ASSERT_VALUES(y, 7, 11, 111);
  ASSERT_VALUES(first, 0, 6, 6);
}

TEST(real_operands_may_meet_complex_arithmetic, QUICK_COMPILERS) {
  MirroredExpression *expression = expression_of("#include <complex.h>\nx = cabs(x + 4 * I);");
  MirroredArray *x = TEST_DOUBLES(3, 0);
  SET_ARRAY(expression, "x", x, READ_WRITE);
  ASSERT_OK(mirrored_expression_run(expression));
  ASSERT_VALUES(x, 5, 4);
}

TEST(each_element_has_its_own_arrays_when_their_indices_vary, FAST_DEVICES) {
  enum { SIZE = 203 };
  double values[SIZE], picked[SIZE];
  for (size_t i = 0; i < SIZE; i++) {
    values[i] = (double)i;
    picked[i] = (double)(i * (1 + i % 3));
  }
  MirroredArray *x = test_array(MIRRORED_FLOAT64, SIZE, values);
  MirroredExpression *pick =
      expression_of("const double multiples[] = {x, 2 * x, 3 * x}; x = multiples[(int)x % 3];");
  SET_ARRAY(pick, "x", x, READ_WRITE);
  ASSERT_OK(mirrored_expression_run(pick));
  ASSERT_CLOSE(x, SIZE, picked, 0);
}
