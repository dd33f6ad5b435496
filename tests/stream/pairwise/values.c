/* Products that fit, against the dense reference. Each kernel, type, summation, small number of
 * dimensions and sparse side is one compilation, so only `debug` has them all. */
#include <math.h>

#include "stream/pairwise/model.h"

TEST_LOOP(every_kernel_matches_in_both_types, DEBUG_ONLY, 2) {
  Model model = model_create(SHAPE(37, 21, 3, 3, .is_single = _i));
  for (KernelName kernel = GAUSSIAN; kernel < KERNELS; kernel++) {
    model_set_kernel(&model, kernel);
    model_check_all(&model);
  }
}

/* The Materns differ from these only once a distance is known. */
TEST(each_kind_of_kernel_matches_on_sparse_points, DEBUG_ONLY) {
  const KernelName kernels[] = {GAUSSIAN, LAPLACIAN, LINEAR, POLYNOMIAL, ASYMMETRIC};
  Model model = model_create(SHAPE(23, 19, 7, 3, .x1 = SPARSE, .x2 = SPARSE_WIDE));
  for (size_t i = 0; i < LENGTH(kernels); i++) {
    model_set_kernel(&model, kernels[i]);
    model_check_all(&model);
  }
}

/* The scratch has room for 32 dense points, so X1 fills one panel after another. */
TEST(sparse_points_match, FAST_DEVICES) {
  use_budget(24 << 10);
  Model model = model_create(SHAPE(71, 9, 7, 3, GAUSSIAN_BY_AXIS, .x1 = SPARSE_WIDE, .x2 = SPARSE));
  model_check_all(&model);
}

TEST_LOOP(sparse_points_mix_with_dense_ones, DEBUG_ONLY, 4) {
  const bool is_users = _i / 2, is_second = _i % 2;
  Model model =
      model_create(SHAPE(23, 19, 17, 3, is_users ? ASYMMETRIC : GAUSSIAN, .is_single = is_users,
                         .x1 = is_second ? COLUMNS : SPARSE, .x2 = is_second ? SPARSE : ROWS));
  model_check_all(&model);
}

TEST(a_formula_gets_x1_first_also_in_the_transpose, FAST_DEVICES) {
  Model model = model_create(SHAPE(37, 21, 3, 3, ASYMMETRIC, .is_single = true));
  model_check_all(&model);
}

TEST(each_operand_may_be_in_either_order, FAST_DEVICES) {
  const unsigned orders[] = {0, 1, 2, 4, 8, 15};
  for (size_t i = 0; i < LENGTH(orders); i++) {
    const unsigned bits = orders[i];
    Model model = model_create(SHAPE(13, 7, 3, 3, .x1 = bits & 1, .x2 = bits >> 1 & 1,
                                     .weights = bits >> 2 & 1, .result = bits >> 3));
    model_check_all(&model);
  }
}

TEST(any_number_of_columns_and_dimensions_works, DEBUG_ONLY) {
  const Shape shapes[] = {SHAPE(9, 11, 3, 1), SHAPE(9, 11, 3, 19),
                          SHAPE(9, 11, 45, 3, .x1 = COLUMNS)};
  for (size_t i = 0; i < LENGTH(shapes); i++) {
    Model model = model_create(shapes[i]);
    model_check_all(&model);
  }
}

/* Pairs in one cluster are near each other and far from the centre, so their dot products cancel.
 */
TEST(gemm_loses_nothing_on_clusters_far_apart, DEBUG_ONLY) {
  const size_t d = 49;
  Model model = model_create(SHAPE(37, 19, d, 3));
  model_check_all(&model);
  for (size_t which = 0; which < 2; which++) {
    double *values = model.points[which];
    for (size_t i = 0; i < mirrored_array_count(model.x[which]); i++)
      values[i] = values[i] / 7 + (i / d % 2 ? 1e6 : 3e6);
    test_write_numbers(model.x[which], values);
  }
  model_check_all(&model);
}

TEST(points_with_no_dimensions_coincide, DEBUG_ONLY) {
  Model model = model_create(SHAPE(5, 4, 0, 3));
  model_check_all(&model);
}

TEST(empty_sums_overwrite_the_result_with_zeros, FAST_DEVICES) {
  const Shape shapes[] = {SHAPE(0, 4, 3, 3), SHAPE(5, 0, 3, 3), SHAPE(0, 0, 3, 3),
                          SHAPE(5, 4, 3, 0), SHAPE(0, 4, 3, 3, .x1 = SPARSE, .x2 = SPARSE)};
  for (size_t i = 0; i < LENGTH(shapes); i++) {
    Model model = model_create(shapes[i]);
    for (Form form = K_V; form < FORMS; form++) {
      const size_t rows = form == K_V ? shapes[i].n : shapes[i].m;
      MirroredArray *result = test_constant_table(MIRRORED_FLOAT64, rows, shapes[i].t, NAN);
      ASSERT_OK(model_try(&model, form, &result));
      model_check(&model, form, result);
    }
  }
  ASSERT_COPIED(0, 0);
}

TEST(a_given_result_is_overwritten_and_its_neighbours_are_kept, FAST_DEVICES) {
  Model model = model_create(SHAPE(6, 6, 3, 3));
  for (Form form = K_V; form < FORMS; form++) {
    MirroredArray *all = test_constant_table(MIRRORED_FLOAT64, 8, 3, NAN);
    MirroredArray *view = test_view(all, 1, 6), *result = view;
    ASSERT_OK(model_try(&model, form, &result));
    ck_assert_ptr_eq(result, view);
    model_check(&model, form, result);
    const double *values = test_read_numbers(all);
    ck_assert(isnan(values[2]) && isnan(values[21]));
  }
}

TEST(one_array_may_be_both_sets_of_points_and_both_weights, FAST_DEVICES) {
  Model model = model_create(SHAPE(11, 11, 3, 3));
  ASSERT_OK(mirrored_pairwise_set_points(model.pairwise, MIRRORED_POINTS_X2, model.x[0],
                                         MIRRORED_ORDER_ROWS));
  model.points[1] = model.v_rows = model.w_rows = model.points[0];
  model.v = model.w = model.x[0];
  model_check_all(&model);
}

TEST(a_product_sees_later_writes_to_the_points, FAST_DEVICES) {
  Model model = model_create(SHAPE(9, 5, 3, 3));
  model_run(&model, K_V);
  for (size_t which = 0; which < 2; which++) {
    model.points[which][4] = 0.125;
    test_write_numbers(model.x[which], model.points[which]);
    model_check_all(&model);
  }
}

TEST(a_product_sees_a_later_write_to_a_sparse_structure, DEBUG_ONLY) {
  Model model = model_create(SHAPE(23, 19, 7, 3, .x1 = SPARSE, .x2 = SPARSE));
  model_run(&model, K_V);
  MirroredArray *starts = mirrored_matrix_starts(model.matrices[0]);
  double *places = test_read_numbers(starts);
  ck_assert(places[5] > 0);
  for (size_t i = 0; i < 5; i++) places[i] = places[5]; /* five rows lose their entries */
  for (size_t i = 0; i < 5 * model.shape.d; i++) model.points[0][i] = 0;
  test_write_numbers(starts, places);
  model_check_all(&model);
}

TEST(new_numbers_compile_nothing, FAST_DEVICES) {
  Model model = model_create(SHAPE(9, 5, 3, 3));
  model_check_all(&model);
  const uint64_t builds = test_counter(MIRRORED_KERNEL_BUILDS);
  ASSERT_OK(mirrored_pairwise_set_gaussian(model.pairwise, 1, NUMBERS(1.5)));
  for (size_t which = 0; which < 2; which++) /* as if they were half as far apart */
    for (size_t i = 0; i < mirrored_array_count(model.x[which]); i++) model.points[which][i] /= 2;
  model_check_all(&model);
  ASSERT_COUNTER(MIRRORED_KERNEL_BUILDS, builds);
}

TEST(the_points_outlive_their_handles_and_their_borrow, FAST_DEVICES) {
  Model model = model_create(SHAPE(1, 5, 3, 3));
  double borrowed[3];
  for (size_t i = 0; i < 3; i++) borrowed[i] = model.points[0][i];
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 2, (size_t[]){1, 3},
                                     borrowed, &x));
  ASSERT_OK(
      mirrored_pairwise_set_points(model.pairwise, MIRRORED_POINTS_X1, x, MIRRORED_ORDER_ROWS));
  ASSERT_OK(mirrored_array_destroy(x));
  borrowed[0] = NAN;
  model_check_all(&model);
}

TEST(with_offloading_off_it_runs_on_the_host, FAST_DEVICES) {
  use_budget(256);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  Model model = model_create(SHAPE(37, 1, 3, 3));
  model_check(&model, K_V, model_run(&model, K_V));
  ASSERT_COPIED(0, 0);
}
