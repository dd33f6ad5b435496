/* Dense products through cuBLAS: a stand-in for it under the double, and the real one on a GPU. */
#include <complex.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/cuda_driver.h"

static void use_cublas(void) {
  if (test_runs_on(CUDA_DOUBLE_ONLY)) setenv("MIRRORED_CUBLAS", TEST_CUBLAS_DOUBLE, 1);
}

/* Once a product has loaded it. Our own kernel would give the same values. */
static bool has_real_cublas(void) {
  char name[32];
  snprintf(name, sizeof name, "libcublas.so.%d", CUDA_VERSION / 1000);
  return dlopen(name, RTLD_LAZY | RTLD_NOLOAD) != NULL;
}

static int count_in_double(const char *name) {
  void *library = dlopen(TEST_CUBLAS_DOUBLE, RTLD_LAZY);
  ASSERT_THAT(library, "%s", dlerror());
  return *(int *)dlsym(library, name);
}

/* Small whole numbers, so that every type is exact. */
static double complex value_at(bool is_complex, size_t seed, size_t i) {
  return (double)((seed + 3 * i) % 7) - 3 + (is_complex ? (double)((seed + 2 * i) % 5) * I : 0);
}

static MirroredArray *matrix(MirroredType type, size_t seed, size_t rows, size_t columns) {
  bool is_complex = type >= MIRRORED_COMPLEX64;
  double complex wide[64];
  for (size_t i = 0; i < rows * columns; i++) wide[i] = value_at(is_complex, seed, i);
  MirroredArray *made = NULL;
  ASSERT_OK(mirrored_array_create(test_context(), type, 2, (size_t[]){rows, columns}, &made));
  TEST_DEFER(made);
  ASSERT_OK(mirrored_array_cast(test_array(MIRRORED_COMPLEX128, rows * columns, wide), made));
  return made;
}

/* Of op(matrix), which has those rows and columns. */
static double complex entry(bool is_complex, size_t seed, MirroredTranspose op, size_t rows,
                            size_t columns, size_t i, size_t j) {
  double complex value =
      value_at(is_complex, seed, op == MIRRORED_NO_TRANSPOSE ? i * columns + j : j * rows + i);
  return op == MIRRORED_CONJUGATE_TRANSPOSE ? conj(value) : value;
}

static void check_product(MirroredType type, MirroredTranspose op_a, MirroredTranspose op_b,
                          size_t n) {
  const size_t m = 3, k = 5;
  bool is_complex = type >= MIRRORED_COMPLEX64;
  MirroredArray *a = op_a ? matrix(type, 1, k, m) : matrix(type, 1, m, k);
  MirroredArray *b = op_b ? matrix(type, 2, n, k) : matrix(type, 2, k, n);
  MirroredArray *c = matrix(type, 3, m, n);
  double complex alpha = is_complex ? 2 + I : 2;
  uint64_t launches = test_counter(MIRRORED_KERNEL_LAUNCHES);
  ASSERT_OK(mirrored_array_gemm(op_a, op_b, mirrored_scalar_complex(creal(alpha), cimag(alpha)), a,
                                b, mirrored_scalar_real(-3), c));
  if (has_real_cublas()) ck_assert_uint_eq(test_counter(MIRRORED_KERNEL_LAUNCHES), launches);
  double expected[64], *next = expected;
  for (size_t i = 0; i < m * n; i++) {
    double complex sum = -3 * value_at(is_complex, 3, i);
    for (size_t l = 0; l < k; l++)
      sum += alpha * entry(is_complex, 1, op_a, m, k, i / n, l) *
             entry(is_complex, 2, op_b, k, n, l, i % n);
    *next++ = creal(sum);
    if (is_complex) *next++ = cimag(sum);
  }
  test_forget_copies();
  ASSERT_CLOSE(c, (size_t)(next - expected), expected, 0);
  ASSERT_COPIED(0, m * n * mirrored_type_size(type));
}

TEST_LOOP(rows_become_columns_for_every_transpose, ANY_CUDA, 4) {
  use_cublas();
  for (MirroredTranspose op_a = 0; op_a <= MIRRORED_CONJUGATE_TRANSPOSE; op_a++)
    for (MirroredTranspose op_b = 0; op_b <= MIRRORED_CONJUGATE_TRANSPOSE; op_b++)
      for (size_t n = 1; n <= 4; n += 3) check_product(MIRRORED_FLOAT32 + _i, op_a, op_b, n);
  if (test_runs_on(CUDA_DOUBLE_ONLY))
    ck_assert_int_eq(count_in_double("cublas_double_products"), 18);
}

TEST_LOOP(our_kernel_serves_if_cublas_does_not_start_or_bits_must_repeat, CUDA_DOUBLE_ONLY, 2) {
  use_cublas();
  if (_i) test_use_options("deterministic=on");
  if (!_i) setenv("CUBLAS_DOUBLE_REFUSES", "1", 1);
  check_product(MIRRORED_FLOAT64, MIRRORED_TRANSPOSE, MIRRORED_NO_TRANSPOSE, 4);
  ck_assert_int_eq(count_in_double("cublas_double_products"), 0);
}

TEST(a_context_has_one_handle_which_ends_with_it, CUDA_DOUBLE_ONLY) {
  use_cublas();
  MirroredContext *context = test_open(NULL);
  MirroredArray *a = NULL, *c = NULL;
  ASSERT_OK(mirrored_array_create(context, MIRRORED_FLOAT64, 2, (size_t[]){2, 2}, &a));
  ASSERT_OK(mirrored_array_create(context, MIRRORED_FLOAT64, 2, (size_t[]){2, 2}, &c));
  MirroredScalar one = mirrored_scalar_real(1);
  for (int i = 0; i < 2; i++) ASSERT_OK(mirrored_array_gemm(0, 0, one, a, a, one, c));
  ck_assert_int_eq(count_in_double("cublas_double_handles"), 1);
  ASSERT_OK(mirrored_array_destroy(a));
  ASSERT_OK(mirrored_array_destroy(c));
  ASSERT_OK(mirrored_context_destroy(context));
  ck_assert_int_eq(count_in_double("cublas_double_handles"), 0);
}
