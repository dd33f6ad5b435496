/* A NULL gets an error that names the function and the parameter. */
#include "mesh/objects.h"

#define REFUSES_NULL(parameter, function, ...) \
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_##function(__VA_ARGS__), #parameter " is NULL")

#define ONE mirrored_scalar_real(1)

TEST(arrays_and_expressions_name_a_null_argument, HOST_ONLY) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  MirroredExpression *expression = NULL;
  ASSERT_OK(mirrored_expression_create(test_context(), "twice", "x *= 2;", &expression));
  TEST_DEFER(expression);
  REFUSES_NULL(result, array_reduce, MIRRORED_REDUCE_SUM, x, NULL);
  REFUSES_NULL(expression, expression_set_scalar, NULL, "a", MIRRORED_FLOAT64, ONE);
  REFUSES_NULL(operand, expression_set_scalar, expression, NULL, MIRRORED_FLOAT64, ONE);
  REFUSES_NULL(expression, expression_set_reduction, NULL, "sum", MIRRORED_REDUCE_SUM, x);
  REFUSES_NULL(operand, expression_set_reduction, expression, NULL, MIRRORED_REDUCE_SUM, x);
}

TEST(kernels_name_a_null_argument, HOST_ONLY) {
  MirroredKernel *kernel = NULL;
  const char *text = NULL;
  REFUSES_NULL(context, kernel_create, NULL, "f", &kernel);
  REFUSES_NULL(name, kernel_create, test_context(), NULL, &kernel);
  REFUSES_NULL(kernel, kernel_create, test_context(), "f", NULL);
  ASSERT_OK(mirrored_kernel_create(test_context(), "f", &kernel));
  TEST_DEFER(kernel);
  REFUSES_NULL(kernel, kernel_retain, NULL);
  REFUSES_NULL(kernel, kernel_set_source, NULL, MIRRORED_LANGUAGE_C, "");
  REFUSES_NULL(kernel, kernel_set_function, NULL, NULL, NULL);
  REFUSES_NULL(kernel, kernel_define, NULL, "N", "1");
  REFUSES_NULL(name, kernel_define, kernel, NULL, "1");
  REFUSES_NULL(kernel, kernel_set_flags, NULL, MIRRORED_LANGUAGE_C, "");
  REFUSES_NULL(kernel, kernel_set_array, NULL, 0, TEST_DOUBLES(1), MIRRORED_READ);
  REFUSES_NULL(array, kernel_set_array, kernel, 0, NULL, MIRRORED_READ);
  REFUSES_NULL(kernel, kernel_set_scalar, NULL, 0, MIRRORED_FLOAT64, ONE);
  REFUSES_NULL(kernel, kernel_program, NULL, &text);
  REFUSES_NULL(text, kernel_program, kernel, NULL);
  ck_assert_int_eq(mirrored_context_language(NULL), MIRRORED_LANGUAGE_C);
}

TEST(meshes_name_a_null_argument, HOST_ONLY) {
  MirroredSet *set = test_set("nodes", 1);
  MirroredArray *table = test_table(MIRRORED_INT32, 1, 2, NULL);
  MirroredMap *map = test_map("pairs", set, set, MIRRORED_INT32, 2, NULL);
  MirroredDat *dat = test_dat("x", set, MIRRORED_FLOAT64, 1, NULL);
  MirroredScalar result;
  REFUSES_NULL(set, set_create_extruded_unevenly, set, table, NULL);
  REFUSES_NULL(map, map_create_extruded, set, set, table, (int64_t[]){1, 1}, NULL, NULL);
  REFUSES_NULL(selection, map_create_selection, map, 1, (size_t[]){0}, NULL);
  REFUSES_NULL(composition, map_create_composition, map, map, NULL);
  REFUSES_NULL(dat, dat_mark_ghosts, NULL, true);
  REFUSES_NULL(dat, dat_allow_uneven_writes, NULL, true);
  REFUSES_NULL(dat, dat_update_ghosts_begin, NULL);
  REFUSES_NULL(dat, dat_update_ghosts_end, NULL);
  REFUSES_NULL(dat, dat_combine_ghosts_begin, NULL, MIRRORED_INC);
  REFUSES_NULL(dat, dat_combine_ghosts_end, NULL);
  REFUSES_NULL(dat, dat_assembly_begin, NULL, MIRRORED_INC);
  REFUSES_NULL(dat, dat_assembly_end, NULL);
  REFUSES_NULL(dat, dat_reduce, MIRRORED_REDUCE_SUM, NULL, &result);
  REFUSES_NULL(result, dat_reduce, MIRRORED_REDUCE_SUM, dat, NULL);
  REFUSES_NULL(x, dat_dot, NULL, dat, &result);
  REFUSES_NULL(y, dat_dot, dat, NULL, &result);
  REFUSES_NULL(result, dat_dot, dat, dat, NULL);
  REFUSES_NULL(set, set_allreduce, NULL, 0, NULL, NULL);
  ck_assert(!mirrored_dat_ghosts_are_fresh(NULL));
  ck_assert_uint_eq(mirrored_set_ghost_count(NULL), 0);
}

static MirroredSparsity *sparsity_on(MirroredSet *set) {
  const size_t one = 1;
  MirroredSparsity *sparsity = NULL;
  REFUSES_NULL(row_sets, sparsity_create, 1, NULL, &one, 1, &set, &one, &sparsity);
  REFUSES_NULL(row_components, sparsity_create, 1, &set, NULL, 1, &set, &one, &sparsity);
  REFUSES_NULL(column_sets, sparsity_create, 1, &set, &one, 1, NULL, &one, &sparsity);
  REFUSES_NULL(column_components, sparsity_create, 1, &set, &one, 1, &set, NULL, &sparsity);
  REFUSES_NULL(sparsity, sparsity_create, 1, &set, &one, 1, &set, &one, NULL);
  ASSERT_OK(mirrored_sparsity_create(1, &set, &one, 1, &set, &one, &sparsity));
  TEST_DEFER(sparsity);
  return sparsity;
}

TEST(matrices_name_a_null_argument, HOST_ONLY) {
  MirroredSet *set = test_set("nodes", 1);
  MirroredArray *starts = test_array(MIRRORED_INT32, 2, (int32_t[]){0, 1});
  MirroredArray *indices = test_array(MIRRORED_INT32, 1, NULL), *values = TEST_DOUBLES(1);
  MirroredMatrix *matrix = NULL;
  REFUSES_NULL(rows, matrix_create, NULL, set, starts, indices, values, &matrix);
  REFUSES_NULL(columns, matrix_create, set, NULL, starts, indices, values, &matrix);
  REFUSES_NULL(starts, matrix_create, set, set, NULL, indices, values, &matrix);
  REFUSES_NULL(indices, matrix_create, set, set, starts, NULL, values, &matrix);
  REFUSES_NULL(matrix, matrix_create, set, set, starts, indices, values, NULL);
  ASSERT_OK(mirrored_matrix_create(set, set, starts, indices, values, &matrix));
  TEST_DEFER(matrix);
  REFUSES_NULL(matrix, matrix_retain, NULL);
  REFUSES_NULL(matrix, matrix_set_name, NULL, "mass");
  REFUSES_NULL(name, matrix_set_name, matrix, NULL);
  REFUSES_NULL(matrix, matrix_read_diagonal, NULL, values);
  REFUSES_NULL(matrix, matrix_write_diagonal, NULL, values, MIRRORED_WRITE);
  REFUSES_NULL(matrix, matrix_zero_rows, NULL, indices, ONE, NULL, NULL);
  REFUSES_NULL(matrix, matrix_zero_rows_and_columns, NULL, indices, ONE, NULL, NULL);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_matrix_zero_rows(matrix, indices, ONE, NULL, TEST_DOUBLES(1)),
               "x is NULL, but b is not");
  REFUSES_NULL(matrix, matrix_assembly_begin, NULL);
  REFUSES_NULL(matrix, matrix_assembly_end, NULL);
  ck_assert_str_eq(mirrored_matrix_name(NULL), "");
  ck_assert(!mirrored_matrix_row_set(NULL) && !mirrored_matrix_column_set(NULL));
  ck_assert(!mirrored_matrix_starts(NULL) && !mirrored_matrix_indices(NULL));
  ck_assert(!mirrored_matrix_values(NULL));

  MirroredSparsity *sparsity = sparsity_on(set);
  REFUSES_NULL(sparsity, sparsity_retain, NULL);
  REFUSES_NULL(sparsity, sparsity_add, NULL, set, MIRRORED_REGION_ALL, 0, NULL, 0, NULL);
  REFUSES_NULL(set, sparsity_add, sparsity, NULL, MIRRORED_REGION_ALL, 0, NULL, 0, NULL);
  REFUSES_NULL(sparsity, matrix_create_from_sparsity, NULL, MIRRORED_FLOAT64, &matrix);
  REFUSES_NULL(matrix, matrix_create_from_sparsity, sparsity, MIRRORED_FLOAT64, NULL);
}

TEST(loops_name_a_null_argument, HOST_ONLY) {
  MirroredSet *set = test_set("nodes", 1);
  MirroredArray *x = TEST_DOUBLES(1);
  MirroredParloop *loop = test_loop(set, "f", "void f(void) {}", 0, NULL);
  const char *text = NULL;
  REFUSES_NULL(loop, parloop_add_component, NULL, NULL, 0, NULL, MIRRORED_READ);
  REFUSES_NULL(loop, parloop_add_located, NULL, x, x, MIRRORED_MIN);
  REFUSES_NULL(values, parloop_add_located, loop, NULL, x, MIRRORED_MIN);
  REFUSES_NULL(loop, parloop_add_constant, NULL, "c", x);
  REFUSES_NULL(loop, parloop_program, NULL, &text);
  REFUSES_NULL(text, parloop_program, loop, NULL);
  REFUSES_NULL(loop, parloop_define, NULL, "N", "1");
  REFUSES_NULL(name, parloop_define, loop, NULL, "1");
  REFUSES_NULL(loop, parloop_set_flags, NULL, MIRRORED_LANGUAGE_C, "");
  REFUSES_NULL(loop, parloop_add_matrix, NULL, NULL, NULL, NULL, MIRRORED_INC);
  REFUSES_NULL(matrix, parloop_add_matrix, loop, NULL, NULL, NULL, MIRRORED_INC);
  REFUSES_NULL(loop, parloop_add_mixed_matrix, NULL, NULL, 0, NULL, NULL, 0, NULL, NULL,
               MIRRORED_INC);
  REFUSES_NULL(matrix, parloop_add_mixed_matrix, loop, NULL, 0, NULL, NULL, 0, NULL, NULL,
               MIRRORED_INC);
  REFUSES_NULL(loop, parloop_set_matrix, NULL, 0, NULL);
  REFUSES_NULL(matrix, parloop_set_matrix, loop, 0, NULL);
  REFUSES_NULL(loop, parloop_mask_matrix, NULL, 0, NULL, NULL);
}
