/* Bad input to an expression. */
#include <stdio.h>

#include "values.h"

#define ASSERT_DOES_NOT_COMPILE(expression, ...) \
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, mirrored_expression_run(expression), __VA_ARGS__)

/* Oclgrind's log ignores #line, and NVRTC's gives no columns. */
TEST(a_compile_error_has_the_users_line_and_can_be_mended, FAST_DEVICES) {
  MirroredExpression *expression = expression_of("x += 1;\n\nx *= forgotten;");
  MirroredArray *x = TEST_DOUBLES(1, 2);
  SET_ARRAY(expression, "x", x, READ_WRITE);
  ASSERT_DOES_NOT_COMPILE(expression, "expression \"probe\"",
                          test_runs_on(ANY_CUDA) ? "probe:3: " : "probe:3:6", "forgotten");
  ASSERT_COPIED(0, 0);
  SET_SCALAR(expression, "forgotten", FLOAT64, REAL(10));
  ASSERT_OK(mirrored_expression_run(expression));
  ASSERT_VALUES(x, 20, 30);
}

TEST(inputs_cannot_be_assigned_nor_operands_declared_again, FAST_DEVICES) {
  static const char *const sources[] = {"\nx = 1;", "\na = 1;", "\ndouble y = x;"};
  for (size_t i = 0; i < LENGTH(sources); i++) {
    MirroredExpression *expression = expression_of(sources[i]);
    SET_ARRAY(expression, "x", TEST_DOUBLES(1), READ);
    SET_ARRAY(expression, "y", TEST_DOUBLES(1), WRITE);
    SET_SCALAR(expression, "a", FLOAT64, REAL(1));
    ASSERT_DOES_NOT_COMPILE(expression, "probe:2:");
  }
}

TEST(broken_text_is_a_compile_error, FAST_DEVICES) {
  static const char *const sources[] = {"x = 1; /* open", "x = (1;", "} x = 1;", "x = \"1;"};
  for (size_t i = 0; i < LENGTH(sources); i++) {
    MirroredExpression *expression = expression_of(sources[i]);
    SET_ARRAY(expression, "x", TEST_DOUBLES(1), WRITE);
    ASSERT_DOES_NOT_COMPILE(expression, "probe:1:");
  }
}

TEST(any_text_can_name_an_expression, QUICK_COMPILERS) {
  MirroredExpression *expression = NULL;
  MirroredArray *x = TEST_DOUBLES(1);
  ASSERT_OK(mirrored_expression_create(test_context(), "a \"%s\"\n\\", "x = 2;", &expression));
  TEST_DEFER(expression);
  SET_ARRAY(expression, "x", x, WRITE);
  ASSERT_OK(mirrored_expression_run(expression));
  ASSERT_VALUES(x, 2);
}

TEST(null_arguments_to_an_expression_are_named, ANY_DEVICE) {
  MirroredExpression *expression = expression_of("");
  MirroredExpression *made = expression;
  MirroredArray *x = TEST_DOUBLES(1);
  ASSERT_REFUSED(mirrored_expression_create(NULL, "", "", &made), "context is NULL");
  ck_assert_ptr_null(made);
  ASSERT_REFUSED(mirrored_expression_create(test_context(), NULL, "", &made), "name is NULL");
  ASSERT_REFUSED(mirrored_expression_create(test_context(), "", NULL, &made), "source is NULL");
  ASSERT_REFUSED(mirrored_expression_create(test_context(), "", "", NULL), "expression is NULL");
  ASSERT_REFUSED(mirrored_expression_set_array(NULL, "x", x, MIRRORED_READ), "expression is NULL");
  ASSERT_REFUSED(mirrored_expression_set_array(expression, NULL, x, MIRRORED_READ),
                 "operand is NULL");
  ASSERT_REFUSED(mirrored_expression_set_array(expression, "x", NULL, MIRRORED_READ),
                 "array is NULL");
  ASSERT_REFUSED(mirrored_expression_set_reduction(expression, "x", MIRRORED_REDUCE_SUM, NULL),
                 "result is NULL");
  ASSERT_REFUSED(mirrored_expression_run(NULL), "expression is NULL");
  ASSERT_REFUSED(mirrored_expression_retain(NULL), "expression is NULL");
  ASSERT_OK(mirrored_expression_destroy(NULL));
}

TEST(an_operand_needs_a_name_that_a_variable_can_have, ANY_DEVICE) {
  static const char *const cases[][2] = {{"", "identifier"},
                                         {"2x", "identifier"},
                                         {"x; y", "identifier"},
                                         {"int", "keyword"},
                                         {"MIRRORED_MIN", "library's"}};
  MirroredExpression *expression = expression_of("");
  for (size_t i = 0; i < LENGTH(cases); i++)
    ASSERT_REFUSED(
        mirrored_expression_set_array(expression, cases[i][0], TEST_DOUBLES(1), MIRRORED_READ),
        "\"probe\"", cases[i][1]);
  ASSERT_REFUSED(mirrored_expression_run(expression), "no array");
}

TEST(a_refused_binding_leaves_the_old_one, QUICK_COMPILERS) {
  MirroredExpression *expression = expression_of("x = 2;");
  MirroredArray *x = TEST_DOUBLES(1);
  MirroredArray *two = TEST_DOUBLES(1, 2);
  MirroredArray *z = zeros(MIRRORED_COMPLEX64, 1);
  SET_ARRAY(expression, "x", x, WRITE);
  ASSERT_REFUSED(mirrored_expression_set_array(expression, "x", two, MIRRORED_INC), "operand \"x\"",
                 "not INC");
  ASSERT_REFUSED(mirrored_expression_set_array(expression, "x", two, 9), "not a MirroredAccess");
  ASSERT_REFUSED(mirrored_expression_set_scalar(expression, "x", 12, REAL(1)),
                 "not a MirroredType");
  ASSERT_REFUSED(mirrored_expression_set_scalar(expression, "x", MIRRORED_INT8, REAL(0.5)),
                 "whole number");
  ASSERT_REFUSED(mirrored_expression_set_scalar(expression, "x", MIRRORED_FLOAT32, IN_ARRAY(x)),
                 "float64, not float32");
  ASSERT_REFUSED(mirrored_expression_set_reduction(expression, "x", MIRRORED_REDUCE_NORM_2, x),
                 "SUM, MIN or MAX");
  ASSERT_REFUSED(mirrored_expression_set_reduction(expression, "x", MIRRORED_REDUCE_SUM, two),
                 "2 elements");
  ASSERT_REFUSED(mirrored_expression_set_reduction(expression, "x", MIRRORED_REDUCE_MIN, z),
                 "complex64");
  ASSERT_OK(mirrored_expression_run(expression));
  ASSERT_VALUES(x, 2);
}

TEST(operands_that_do_not_fit_together_are_named_by_the_run, ANY_DEVICE) {
  MirroredExpression *expression = expression_of("");
  MirroredArray *all = TEST_DOUBLES(1, 2, 3);
  SET_ARRAY(expression, "u", test_view(all, 0, 2), READ_WRITE);
  SET_ARRAY(expression, "v", TEST_DOUBLES(1), READ);
  ASSERT_REFUSED(mirrored_expression_run(expression), "\"probe\"", "\"v\" has 1", "\"u\" has 2");
  SET_ARRAY(expression, "v", test_view(all, 1, 2), READ);
  ASSERT_REFUSED(mirrored_expression_run(expression), "output \"u\"", "input \"v\"");
  SET_ARRAY(expression, "v", test_view(all, 0, 2), WRITE);
  ASSERT_REFUSED(mirrored_expression_run(expression), "outputs \"u\" and \"v\" overlap");
  SET_REDUCTION(expression, "v", SUM, test_view(all, 1, 1));
  ASSERT_REFUSED(mirrored_expression_run(expression), "outputs \"u\" and \"v\" overlap");
  ASSERT_COPIED(0, 0);
}

static void set_scalars(MirroredExpression *expression, MirroredType type, int first, int end) {
  for (int i = first; i < end; i++) {
    char name[16];
    snprintf(name, sizeof name, "a%d", i);
    ASSERT_OK(mirrored_expression_set_scalar(expression, name, type, INTEGER(i)));
  }
}

TEST(the_limits_on_operands_are_reachable_and_reported, QUICK_COMPILERS) {
  MirroredExpression *expression = expression_of("sum = x * (a1 + a29);");
  MirroredArray *sum = zeros(MIRRORED_FLOAT64, 1);
  SET_ARRAY(expression, "x", TEST_DOUBLES(1, 2), READ);
  SET_REDUCTION(expression, "sum", SUM, sum);
  set_scalars(expression, MIRRORED_COMPLEX128, 0, 30);
  ASSERT_REFUSED(mirrored_expression_set_scalar(expression, "more", MIRRORED_INT8, REAL(1)),
                 "at most 32");
  ASSERT_REFUSED(mirrored_expression_run(expression), "scalars take");
  set_scalars(expression, MIRRORED_FLOAT64, 9, 30);
  ASSERT_OK(mirrored_expression_run(expression));
  ASSERT_VALUES(sum, 90);
}
