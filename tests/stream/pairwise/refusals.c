/* Bad input is an error that names what is wrong, and changes nothing. */
#include <math.h>

#include "stream/pairwise/model.h"

#define REFUSED(call, ...) \
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, "pairwise \"k\"", __VA_ARGS__)

static MirroredArray *named(const char *name, MirroredType type, size_t rows, size_t columns) {
  MirroredArray *array = test_table(type, rows, columns, NULL);
  ASSERT_OK(mirrored_array_set_name(array, name));
  return array;
}

static MirroredArray *odd(size_t rows, size_t columns) {
  return named("odd", MIRRORED_FLOAT64, rows, columns);
}

static MirroredArray *foreign(size_t rows, size_t columns) {
  MirroredArray *array = NULL;
  ASSERT_OK(mirrored_array_create(open_device("host", 0), MIRRORED_FLOAT64, 2,
                                  (size_t[]){rows, columns}, &array));
  TEST_DEFER(array);
  ASSERT_OK(mirrored_array_set_name(array, "foreign"));
  return array;
}

static MirroredStatus multiply(const Model *model, MirroredArray *v, MirroredArray *result) {
  return mirrored_pairwise_multiply(model->pairwise, v, &result);
}

static MirroredStatus normal(const Model *model, MirroredArray *v, MirroredArray *w,
                             MirroredArray *result) {
  return mirrored_pairwise_multiply_normal(model->pairwise, v, w, &result);
}

static MirroredStatus set_x2(const Model *model, MirroredArray *points) {
  return mirrored_pairwise_set_points(model->pairwise, MIRRORED_POINTS_X2, points,
                                      MIRRORED_ORDER_ROWS);
}

TEST(mismatched_weights_and_results_name_both_operands, FAST_DEVICES) {
  Model model = model_create(SHAPE(5, 4, 3, 3));
  MirroredArray *v = model.v, *w = model.w;
  REFUSED(multiply(&model, odd(6, 3), NULL), "\"odd\" has 6 rows", "\"right\" has 4 points");
  REFUSED(multiply(&model, v, odd(4, 3)), "\"odd\" has 4 rows", "\"left\" has 5 points");
  REFUSED(multiply(&model, v, odd(5, 2)), "\"odd\" has 2 columns", "\"v0\" has 3");
  REFUSED(normal(&model, v, odd(4, 3), NULL), "\"odd\" has 4 rows", "\"left\" has 5 points");
  REFUSED(normal(&model, v, odd(5, 2), NULL), "\"v0\" has 3 columns", "\"odd\" has 2");
  REFUSED(normal(&model, NULL, w, odd(5, 3)), "\"odd\" has 5 rows", "\"right\" has 4 points");
  REFUSED(normal(&model, NULL, NULL, NULL), "v and w are both NULL");
  REFUSED(multiply(&model, test_table(MIRRORED_FLOAT32, 4, 3, NULL), NULL), "\"v\" is float32",
          "\"right\" is float64");
  REFUSED(multiply(&model, v, named("odd", MIRRORED_INT64, 5, 3)), "\"odd\" is int64",
          "\"left\" is float64");
  REFUSED(multiply(&model, foreign(4, 3), NULL), "\"foreign\" is of one context (host",
          "\"right\" is of another");
  REFUSED(multiply(&model, v, foreign(5, 3)), "\"foreign\"", "\"left\" is of another");

  ASSERT_OK(
      mirrored_pairwise_set_orders(model.pairwise, MIRRORED_ORDER_COLUMNS, MIRRORED_ORDER_ROWS));
  REFUSED(multiply(&model, v, NULL), "\"v0\" has 3 rows in column order");
  ASSERT_COPIED(0, 0);
}

TEST(mismatched_points_name_both_sets, FAST_DEVICES) {
  Model model = model_create(SHAPE(5, 4, 3, 3, .x1 = SPARSE));
  ASSERT_OK(set_x2(&model, odd(4, 2)));
  REFUSED(multiply(&model, model.v, NULL), "\"left\" have 3 dimensions", "\"odd\" have 2");
  ASSERT_OK(set_x2(&model, test_table(MIRRORED_FLOAT32, 4, 3, NULL)));
  REFUSED(multiply(&model, model.v, NULL), "\"left\" is float64", "\"X2\" is float32");
}

TEST(a_result_may_overlap_no_input, FAST_DEVICES) {
  Model model = model_create(SHAPE(4, 4, 3, 3));
  REFUSED(multiply(&model, model.v, model.v), "output \"v0\" overlaps the input \"v0\"");
  REFUSED(multiply(&model, model.v, model.x[0]), "overlaps the input \"left\"");
  REFUSED(normal(&model, model.v, model.w, model.x[1]), "overlaps the input \"right\"");
  MirroredArray *both = odd(7, 3);
  REFUSED(normal(&model, NULL, test_view(both, 0, 4), test_view(both, 3, 4)),
          "overlaps the input \"odd\"");
  model_check_all(&model);
}

TEST(bad_settings_leave_the_old_ones, FAST_DEVICES) {
  Model model = model_create(SHAPE(5, 4, 3, 3));
  MirroredPairwise *k = model.pairwise;
  MirroredArray *cube = NULL;
  ASSERT_OK(mirrored_array_reshape(odd(4, 3), 3, (size_t[]){2, 2, 3}, &cube));
  TEST_DEFER(cube);
  REFUSED(set_x2(&model, cube), "\"odd\" has 3 dimensions, not 1 or 2");
  REFUSED(multiply(&model, cube, NULL), "\"odd\" has 3 dimensions");
  REFUSED(set_x2(&model, named("odd", MIRRORED_COMPLEX64, 4, 3)), "\"odd\" are complex64");
  REFUSED(set_x2(&model, foreign(4, 3)), "\"foreign\" are of another (host");
  REFUSED(mirrored_pairwise_set_points(k, 2, model.v, MIRRORED_ORDER_ROWS), "2 is neither");
  REFUSED(mirrored_pairwise_set_points(k, MIRRORED_POINTS_X2, model.v, 2),
          "2 is not a MirroredOrder");
  REFUSED(mirrored_pairwise_set_orders(k, MIRRORED_ORDER_COLUMNS, -1), "-1 is not a MirroredOrder");
  REFUSED(mirrored_pairwise_set_summation(k, 3), "3 is not a MirroredSummation");
  REFUSED(mirrored_pairwise_set_gaussian(k, 0, NULL), "no sigmas");
  REFUSED(mirrored_pairwise_set_gaussian(k, 2, NULL), "NULL");
  REFUSED(mirrored_pairwise_set_gaussian(k, 3, NUMBERS(1, 0, 1)), "sigma 1 is 0");
  REFUSED(mirrored_pairwise_set_laplacian(k, 1, NUMBERS(-2)), "sigma 0 is -2");
  REFUSED(mirrored_pairwise_set_laplacian(k, 1, NUMBERS(NAN)), "nan");
  REFUSED(mirrored_pairwise_set_matern(k, 1.5, 1, NUMBERS(INFINITY)), "sigma 0 is inf");
  REFUSED(mirrored_pairwise_set_matern(k, 2, 1, NUMBERS(1)), "nu is 2, not 0.5");
  REFUSED(mirrored_pairwise_set_matern(k, NAN, 1, NUMBERS(1)), "nu is nan");
  REFUSED(mirrored_pairwise_set_linear(k, 1, INFINITY), "offset inf");
  REFUSED(mirrored_pairwise_set_formula(k, "f", "", 1, NULL), "NULL");
  REFUSED(mirrored_pairwise_set_formula(k, "", "", 0, NULL), "\"\" is not a C identifier");
  REFUSED(mirrored_pairwise_set_formula(k, "g(); f", "", 0, NULL), "\"g(); f\" is not");
  REFUSED(mirrored_pairwise_set_devices(k, 0, (MirroredContext *[]){NULL}), "device");
  REFUSED(
      mirrored_pairwise_set_devices(k, 2, (MirroredContext *[]){test_context(), test_context()}),
      "device");
  model_check_all(&model);
}

TEST(numbers_must_suit_the_points, FAST_DEVICES) {
  Model model = model_create(SHAPE(5, 4, 3, 3, .is_single = true));
  ASSERT_OK(mirrored_pairwise_set_gaussian(model.pairwise, 2, NUMBERS(1, 2)));
  REFUSED(multiply(&model, model.v, NULL), "2 sigmas", "\"left\" have 3 dimensions");
  ASSERT_OK(mirrored_pairwise_set_linear(model.pairwise, 1e50, 0));
  REFUSED(multiply(&model, model.v, NULL), "scale 1e+50", "float32");
}

TEST(a_product_needs_points_and_a_kernel, FAST_DEVICES) {
  const Model model = {.pairwise = test_pairwise()};
  MirroredArray *x = odd(4, 3);
  ASSERT_OK(set_x2(&model, x));
  REFUSED(multiply(&model, x, NULL), "no points X1");
  ASSERT_OK(
      mirrored_pairwise_set_points(model.pairwise, MIRRORED_POINTS_X1, x, MIRRORED_ORDER_ROWS));
  REFUSED(multiply(&model, x, NULL), "no kernel");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, multiply(&model, NULL, NULL), "v is NULL");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_pairwise_set_linear(NULL, 1, 0),
               "mirrored_pairwise_set_linear: pairwise is NULL");
  ASSERT_OK(mirrored_pairwise_destroy(NULL));
}

TEST(a_sparse_structure_is_checked_again_after_a_write, FAST_DEVICES) {
  Model model = model_create(SHAPE(23, 19, 7, 3, .x1 = SPARSE, .x2 = SPARSE));
  model_run(&model, K_V);
  MirroredArray *indices = mirrored_matrix_indices(model.matrices[1]);
  double *columns = test_read_numbers(indices);
  const double first = columns[0];
  columns[0] = 7;
  test_write_numbers(indices, columns);
  REFUSED(multiply(&model, model.v, NULL), "matrix \"right\"", "names column 7", "\"axes\" has 7");
  columns[0] = first;
  test_write_numbers(indices, columns);
  model_check(&model, K_V, model_run(&model, K_V));

  MirroredArray *starts = mirrored_matrix_starts(model.matrices[0]);
  double *places = test_read_numbers(starts);
  places[23] = 1000;
  test_write_numbers(starts, places);
  REFUSED(multiply(&model, model.v, NULL), "matrix \"left\"", "row 22 ends at 1000");
}

TEST(a_formula_that_does_not_compile_copies_nothing, FAST_DEVICES) {
  Model model = model_create(SHAPE(5, 4, 3, 3));
  ASSERT_OK(mirrored_pairwise_set_formula(
      model.pairwise, "f",
      "void f(double *k, const double *x, const double *y, const double *p) { *k = unheard_of; }",
      0, NULL));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, multiply(&model, model.v, NULL), "pairwise \"k\"",
               "unheard_of");
  ASSERT_COPIED(0, 0);
  model_set_kernel(&model, GAUSSIAN);
  model_check_all(&model);
}

TEST(a_formula_may_have_a_byte_order_mark_and_any_line_ends, FAST_DEVICES) {
  Model model = model_create(SHAPE(5, 4, 3, 3));
  ASSERT_OK(mirrored_pairwise_set_formula(
      model.pairwise, "f",
      "\xEF\xBB\xBF#define K (*k)\r\n// k(x, y)\r"
      "void f(double *k, const double *x, const double *y, const double *p) { K = 0; }",
      0, NULL));
  MirroredArray *result = NULL;
  MirroredScalar largest = mirrored_scalar_real(1);
  ASSERT_OK(mirrored_pairwise_multiply(model.pairwise, model.v, &result));
  ASSERT_OK(mirrored_array_reduce(MIRRORED_REDUCE_NORM_INFINITY, result, &largest));
  ck_assert_double_eq(largest.real, 0);
  ASSERT_OK(mirrored_array_destroy(result));
}

TEST_LOOP(a_pointer_in_the_way_leaves_the_result, FAST_DEVICES, 2) {
  Model model = model_create(SHAPE(47, 47, 3, 3));
  MirroredContext *devices[] = {open_device(NULL, 1500), open_device(NULL, 1500)};
  if (_i) ASSERT_OK(mirrored_pairwise_set_devices(model.pairwise, 2, devices));
  MirroredArray *result = test_constant_table(MIRRORED_FLOAT64, 47, 3, 9);
  ASSERT_OK(mirrored_array_set_name(result, "mine"));
  MirroredArray *held[] = {model.x[0], model.x[1], model.v, result};
  for (size_t i = 0; i < 2 * LENGTH(held); i++) {
    MirroredPointer pointer;
    MirroredArray *array = held[i / 2];
    ASSERT_OK(mirrored_array_acquire(test_view(array, 46, 1), MIRRORED_HOST,
                                     array == result ? MIRRORED_READ : MIRRORED_READ_WRITE,
                                     &pointer));
    ASSERT_FAILS(MIRRORED_ERROR_BUSY, model_try(&model, i % 2 ? KT_K_V : K_V, &result),
                 "pairwise \"k\"", mirrored_array_name(array));
    ASSERT_OK(mirrored_pointer_release(&pointer));
  }
  const double *values = test_read_numbers(result);
  for (size_t i = 0; i < mirrored_array_count(result); i++) ck_assert(values[i] == 9);
}

#define REFUSED_NULL(call, parameter) \
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, parameter " is NULL")

TEST(null_arguments_are_named, HOST_ONLY) {
  Model model = model_create(SHAPE(5, 4, 3, 3, .x1 = SPARSE));
  MirroredPairwise *k = model.pairwise, *made = k;
  MirroredArray *result = NULL;
  REFUSED_NULL(mirrored_pairwise_create(NULL, "k", &made), "context");
  ck_assert_ptr_null(made);
  REFUSED_NULL(mirrored_pairwise_create(test_context(), NULL, &made), "name");
  REFUSED_NULL(mirrored_pairwise_create(test_context(), "k", NULL), "pairwise");
  REFUSED_NULL(mirrored_pairwise_retain(NULL), "pairwise");
  REFUSED_NULL(set_x2(&model, NULL), "points");
  REFUSED_NULL(mirrored_pairwise_set_sparse_points(k, MIRRORED_POINTS_X1, NULL), "points");
  REFUSED_NULL(mirrored_pairwise_set_sparse_points(NULL, MIRRORED_POINTS_X1, model.matrices[0]),
               "pairwise");
  REFUSED_NULL(mirrored_pairwise_set_formula(k, NULL, "", 0, NULL), "function");
  REFUSED_NULL(mirrored_pairwise_set_formula(k, "f", NULL, 0, NULL), "source");
  REFUSED_NULL(mirrored_pairwise_set_devices(k, 1, NULL), "devices");
  REFUSED_NULL(mirrored_pairwise_set_progress(NULL, NULL, NULL), "pairwise");
  REFUSED_NULL(mirrored_pairwise_multiply(NULL, model.v, &result), "pairwise");
  REFUSED_NULL(mirrored_pairwise_multiply(k, model.v, NULL), "result");
  REFUSED_NULL(mirrored_pairwise_multiply_normal(NULL, model.v, NULL, &result), "pairwise");
  REFUSED_NULL(mirrored_pairwise_multiply_normal(k, model.v, NULL, NULL), "result");
}
