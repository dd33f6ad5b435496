/* gemv and gemm against a triple loop. deterministic=on selects the library's own kernel. */
#include <complex.h>
#include <string.h>
#include <unistd.h>

#ifdef TEST_WITH_OPENCL
#include <CL/cl.h>
#endif

#include "values.h"

typedef struct {
  MirroredType type;
  MirroredTranspose op_a, op_b;
  size_t m, n, k; /* n is 0 for gemv */
  bool has_beta;
} Case;

typedef struct {
  MirroredArray *base, *array; /* the second is all but the first row of the first */
  double *all, *values;
  size_t numbers, columns, parts;
  MirroredTranspose op;
} Operand;

/* rows and columns are those of op(matrix). */
static Operand operand(MirroredType type, MirroredTranspose op, size_t rows, size_t columns,
                       uint64_t seed) {
  Operand made = {.columns = op ? rows : columns, .parts = 1 + is_complex(type), .op = op};
  size_t stored_rows = op ? columns : rows;
  made.numbers = (stored_rows + 1) * made.columns * made.parts;
  made.all = small_numbers(seed, made.numbers);
  made.values = made.all + made.columns * made.parts;
  made.base = matrix_of(type, stored_rows + 1, made.columns, made.all);
  made.array = test_view(made.base, 1, stored_rows);
  return made;
}

static double *place(const Operand *matrix, size_t i, size_t j) {
  return matrix->values +
         matrix->parts * (matrix->op ? j * matrix->columns + i : i * matrix->columns + j);
}

static double complex entry(const Operand *matrix, size_t i, size_t j) {
  const double *parts = place(matrix, i, j);
  double complex z = matrix->parts == 2 ? parts[0] + I * parts[1] : parts[0];
  return matrix->op == MIRRORED_CONJUGATE_TRANSPOSE ? conj(z) : z;
}

static void check(Case test) {
  size_t n = test.n ? test.n : 1;
  Operand a = operand(test.type, test.op_a, test.m, test.k, 1);
  Operand b = operand(test.type, test.op_b, test.k, n, 2);
  Operand c = operand(test.type, MIRRORED_NO_TRANSPOSE, test.m, n, 3);
  double complex alpha = is_complex(test.type) ? 2 + I : 2;
  double complex beta = !test.has_beta ? 0 : is_complex(test.type) ? -3 * I : -3;
  for (size_t i = 0; i < test.m; i++) {
    for (size_t j = 0; j < n; j++) {
      double complex sum = beta * entry(&c, i, j);
      for (size_t l = 0; l < test.k; l++) sum += alpha * entry(&a, i, l) * entry(&b, l, j);
      place(&c, i, j)[0] = creal(sum);
      if (c.parts == 2) place(&c, i, j)[1] = cimag(sum);
    }
  }
  size_t size = mirrored_type_size(test.type);
  if (!test.has_beta) {
    unsigned char *nans = memset(test_allocate(test.m * n, size), 0xFF, test.m * n * size);
    /* Stale on the device, where the memory has them too. */
    test_store(c.array, MIRRORED_DEVICE, nans);
    test_store(c.array, MIRRORED_HOST, nans);
  }

  test_forget_copies();
  MirroredScalar x = COMPLEX(creal(alpha), cimag(alpha));
  MirroredScalar y = COMPLEX(creal(beta), cimag(beta));
  ASSERT_OK(test.n ? mirrored_array_gemm(test.op_a, test.op_b, x, a.array, b.array, y, c.array)
                   : mirrored_array_gemv(test.op_a, x, a.array, b.array, y, c.array));
  ASSERT_COPIED((test.m * test.k + test.k * n + test.has_beta * test.m * n) * size, 0);
  ASSERT_CLOSE(c.base, c.numbers, c.all, 0);
}

static void check_every_op(MirroredType type, size_t m, size_t n, size_t k) {
  for (int op_a = 0; op_a < 3; op_a++)
    for (int op_b = 0; op_b < (n ? 3 : 1); op_b++)
      check((Case){type, op_a, op_b, m, n, k, (op_a + op_b) % 2});
}

static void check_every_form(MirroredType type) {
  check_every_op(type, 35, 0, 19);
  check_every_op(type, 3, 1, 4);
  check_every_op(type, 1, 5, 1);
  check_every_op(type, 33, 65, 17);
}

TEST_LOOP(the_hosts_blas_multiplies_each_type, HOST_ONLY | DEBUG_ONLY, 4) {
  check_every_form(MIRRORED_FLOAT32 + _i);
  ck_assert_int_eq(test_counter(MIRRORED_KERNEL_LAUNCHES) == 0, HAS_CBLAS);
}

TEST_LOOP(our_kernel_multiplies_each_type, HOST_ONLY | DEBUG_ONLY, 4) {
  test_use_options("deterministic=on");
  check_every_form(MIRRORED_FLOAT32 + _i);
  ck_assert_uint_gt(test_counter(MIRRORED_KERNEL_LAUNCHES), 0);
}

TEST_LOOP(our_kernel_multiplies_in_both_shapes, DRIVER_ONLY | ANY_CUDA, 2) {
  test_use_options(_i ? "deterministic=on,strategy=colours" : "deterministic=on");
  check_every_form(_i ? MIRRORED_COMPLEX64 : MIRRORED_FLOAT64);
}

TEST(our_kernel_has_no_races, SIMULATORS) {
  test_use_options("deterministic=on");
  check((Case){MIRRORED_FLOAT32, MIRRORED_TRANSPOSE, MIRRORED_NO_TRANSPOSE, 33, 3, 17, true});
  check((Case){MIRRORED_FLOAT32, MIRRORED_NO_TRANSPOSE, MIRRORED_NO_TRANSPOSE, 5, 0, 2, false});
}

TEST(the_devices_blas_has_gemv, DRIVER_ONLY) {
  check_every_op(MIRRORED_COMPLEX128, 35, 0, 19);
  ck_assert_int_eq(test_counter(MIRRORED_KERNEL_LAUNCHES) == 0, HAS_CLBLAST);
}

TEST(the_devices_blas_has_gemm, DRIVER_ONLY) {
  check((Case){MIRRORED_FLOAT32, MIRRORED_NO_TRANSPOSE, MIRRORED_TRANSPOSE, 7, 5, 9, true});
  check((Case){MIRRORED_FLOAT32, MIRRORED_NO_TRANSPOSE, MIRRORED_TRANSPOSE, 7, 5, 9, false});
  ck_assert_int_eq(test_counter(MIRRORED_KERNEL_LAUNCHES) == 0, HAS_CLBLAST);
}

#ifdef TEST_WITH_OPENCL
TEST(the_devices_blas_lets_go_of_a_closed_context, DRIVER_ONLY) {
  MirroredContext *context = test_open(NULL);
  MirroredArray *a = NULL;
  MirroredArray *y = NULL;
  void *native = NULL;
  ASSERT_OK(mirrored_context_native(context, MIRRORED_NATIVE_CONTEXT, &native));
  clRetainContext(native);
  ASSERT_OK(mirrored_array_create(context, MIRRORED_COMPLEX128, 2, (size_t[]){1, 1}, &a));
  ASSERT_OK(mirrored_array_create(context, MIRRORED_COMPLEX128, 0, NULL, &y));
  ASSERT_OK(mirrored_array_gemv(MIRRORED_NO_TRANSPOSE, REAL(1), a, a, REAL(0), y));
  ASSERT_OK(mirrored_array_destroy(y));
  ASSERT_OK(mirrored_array_destroy(a));
  ASSERT_OK(mirrored_context_destroy(context));

  /* The driver's own threads may hold it for a moment after the last event. */
  cl_uint references = 0;
  for (int tries = 0; tries < 5000 && references != 1; tries++) {
    clGetContextInfo(native, CL_CONTEXT_REFERENCE_COUNT, sizeof references, &references, NULL);
    usleep(1000);
  }
  ck_assert_uint_eq(references, 1);
  clReleaseContext(native);
}
#endif

TEST(scalars_of_a_product_can_stay_on_the_device, ANY_DEVICE) {
  test_use_options("deterministic=on");
  MirroredArray *a = matrix_of(MIRRORED_FLOAT64, 2, 2, (double[]){1, 2, 3, 4});
  MirroredArray *x = TEST_DOUBLES(1, 10);
  MirroredArray *y = TEST_DOUBLES(1000, 2000);
  MirroredArray *two = zeros(MIRRORED_FLOAT64, 1);
  test_store(two, MIRRORED_DEVICE, &(double){2});
  ASSERT_OK(mirrored_array_gemv(MIRRORED_NO_TRANSPOSE, REAL(-1), a, x, IN_ARRAY(two), y));
  ASSERT_COPIED(64, 0);
  ASSERT_VALUES(y, 1979, 3957);
  ASSERT_OK(mirrored_array_gemv(MIRRORED_TRANSPOSE, IN_ARRAY(two), a, x, REAL(0), y));
  ASSERT_VALUES(y, 62, 84);
}

TEST(a_product_of_nothing_only_scales, ANY_DEVICE) {
  const MirroredTranspose plain = MIRRORED_NO_TRANSPOSE;
  MirroredArray *thin = matrix_of(MIRRORED_FLOAT64, 2, 0, NULL);
  MirroredArray *c = matrix_of(MIRRORED_FLOAT64, 2, 2, (double[]){1, 2, 3, 4});
  MirroredArray *nans = matrix_of(MIRRORED_FLOAT64, 2, 2, (double[]){NAN, NAN, NAN, NAN});
  ASSERT_OK(mirrored_array_gemm(plain, MIRRORED_TRANSPOSE, REAL(1), thin, thin, REAL(2), c));
  ASSERT_OK(mirrored_array_gemm(plain, plain, REAL(0), nans, nans, REAL(5), c));
  ASSERT_OK(mirrored_array_gemm(plain, plain, REAL(1), nans, thin, REAL(1), thin));
  ASSERT_OK(mirrored_array_gemm(plain, MIRRORED_TRANSPOSE, REAL(1), thin, thin, REAL(0), nans));
  ASSERT_COPIED(32, 0);
  ASSERT_VALUES(c, 10, 20, 30, 40);
  ASSERT_VALUES(nans, 0, 0, 0, 0);
}

TEST(a_product_that_does_not_fit_is_refused, ANY_DEVICE) {
  const MirroredTranspose plain = MIRRORED_NO_TRANSPOSE;
  const MirroredScalar one = REAL(1);
  double *values = small_numbers(1, 6);
  MirroredArray *a = matrix_of(MIRRORED_FLOAT64, 2, 3, values);
  MirroredArray *c = matrix_of(MIRRORED_FLOAT64, 2, 2, values);
  MirroredArray *whole = matrix_of(MIRRORED_INT32, 2, 2, values);
  MirroredArray *x = TEST_DOUBLES(1, 2, 3);
  MirroredArray *y = TEST_DOUBLES(1, 2);
  ASSERT_REFUSED(mirrored_array_gemv(plain, one, a, x, one, NULL), "y is NULL");
  ASSERT_REFUSED(mirrored_array_gemm(plain, plain, one, NULL, a, one, c), "a is NULL");
  ASSERT_REFUSED(mirrored_array_gemv(3, one, a, x, one, y), "3 is not a MirroredTranspose");
  ASSERT_REFUSED(mirrored_array_gemv(plain, one, x, x, one, y), "\"a\" has 1 dimension,");
  ASSERT_REFUSED(mirrored_array_gemv(MIRRORED_TRANSPOSE, one, a, x, one, y), "\"x\" has 3 elements",
                 "3 by 2");
  ASSERT_REFUSED(mirrored_array_gemv(plain, one, a, x, one, c), "\"y\" has 4 elements");
  ASSERT_REFUSED(mirrored_array_gemv(plain, COMPLEX(0, 1), a, x, one, y), "scalar alpha");
  ASSERT_REFUSED(mirrored_array_gemv(plain, one, a, zeros(MIRRORED_FLOAT32, 3), one, y),
                 "\"x\" is float32");
  ASSERT_REFUSED(mirrored_array_gemv(plain, one, c, y, one, y), "\"y\" overlaps the input \"x\"");
  ASSERT_REFUSED(mirrored_array_gemv(plain, one, a, x, IN_ARRAY(test_view(y, 1, 1)), y),
                 "overlaps the input \"beta\"");
  ASSERT_REFUSED(mirrored_array_gemm(plain, plain, one, a, a, one, c),
                 "op(\"a\") is 2 by 3, but op(\"b\") is 2 by 3");
  ASSERT_REFUSED(mirrored_array_gemm(plain, plain, one, c, a, one, c), "the product is 2 by 3");
  ASSERT_REFUSED(mirrored_array_gemm(plain, plain, one, c, c, one, c), "overlaps");
  ASSERT_REFUSED(mirrored_array_gemm(plain, plain, one, whole, whole, one, whole), "integers");
  ASSERT_COPIED(0, 0);
}
