/* A stand-in for cuBLAS's gemm and gemv, from their definitions for matrices stored by columns. It
 * computes on the host, and reaches the matrices by copies on the handle's stream. */
#include <complex.h>
#include <cuda.h>
#include <stdbool.h>
#include <stdlib.h>

enum { NOT_INITIALIZED = 1, INVALID_VALUE = 7, EXECUTION_FAILED = 13 };
enum { OP_N, OP_T, OP_C };

typedef struct {
  CUstream stream;
} Handle;

typedef struct {
  size_t part_bytes, parts;
} Type;

/* Its rows and columns as it is stored. */
typedef struct {
  int op, rows, columns, step;
  const void *device;
  void *host;
} Matrix;

/* Products that were done, and handles that are alive. */
int cublas_double_products, cublas_double_handles;

int cublasCreate_v2(Handle **handle);
int cublasDestroy_v2(Handle *handle);
int cublasSetStream_v2(Handle *handle, CUstream stream);

int cublasCreate_v2(Handle **handle) {
  CUcontext context = NULL;
  if (getenv("CUBLAS_DOUBLE_REFUSES") || cuCtxGetCurrent(&context) || !context)
    return NOT_INITIALIZED;
  *handle = calloc(1, sizeof **handle);
  cublas_double_handles++;
  return 0;
}

int cublasDestroy_v2(Handle *handle) {
  cublas_double_handles--;
  free(handle);
  return 0;
}

int cublasSetStream_v2(Handle *handle, CUstream stream) {
  handle->stream = stream;
  return 0;
}

static double complex load(Type type, const void *values, size_t i) {
  double parts[2] = {0};
  for (size_t k = 0, at = i * type.parts; k < type.parts; k++, at++)
    parts[k] = type.part_bytes == 4 ? ((const float *)values)[at] : ((const double *)values)[at];
  return parts[0] + parts[1] * I;
}

static void store(Type type, void *values, size_t i, double complex value) {
  const double parts[2] = {creal(value), cimag(value)};
  for (size_t k = 0, at = i * type.parts; k < type.parts; k++, at++) {
    if (type.part_bytes == 4) ((float *)values)[at] = (float)parts[k];
    if (type.part_bytes == 8) ((double *)values)[at] = parts[k];
  }
}

/* rows and columns are those of op(matrix). */
static Matrix describe(int op, int rows, int columns, const void *device, int step) {
  return (Matrix){op, op == OP_N ? rows : columns, op == OP_N ? columns : rows, step, device, NULL};
}

static size_t bytes_of(Type type, const Matrix *matrix) {
  return ((size_t)(matrix->columns - 1) * matrix->step + matrix->rows) * type.parts *
         type.part_bytes;
}

static double complex entry(Type type, const Matrix *matrix, size_t row, size_t column) {
  size_t at = matrix->op == OP_N ? row + column * matrix->step : column + row * matrix->step;
  return matrix->op == OP_C ? conj(load(type, matrix->host, at)) : load(type, matrix->host, at);
}

static int multiply(const Handle *handle, Type type, const void *alpha, Matrix a, Matrix b,
                    const void *beta, Matrix c) {
  Matrix *all[] = {&a, &b, &c};
  for (int i = 0; i < 3; i++)
    if (all[i]->step < all[i]->rows || (size_t)all[i]->device % (type.parts * type.part_bytes))
      return INVALID_VALUE;
  bool failed = false;
  for (int i = 0; i < 3; i++) {
    all[i]->host = malloc(bytes_of(type, all[i]));
    failed |= cuMemcpyDtoHAsync(all[i]->host, (size_t)all[i]->device, bytes_of(type, all[i]),
                                handle->stream);
  }
  failed |= cuStreamSynchronize(handle->stream);
  size_t inner = a.op == OP_N ? a.columns : a.rows;
  for (size_t j = 0; j < (size_t)c.columns && !failed; j++) {
    for (size_t i = 0; i < (size_t)c.rows; i++) {
      double complex sum = 0;
      for (size_t l = 0; l < inner; l++) sum += entry(type, &a, i, l) * entry(type, &b, l, j);
      sum *= load(type, alpha, 0);
      if (load(type, beta, 0) != 0) sum += load(type, beta, 0) * entry(type, &c, i, j);
      store(type, c.host, i + j * c.step, sum);
    }
  }
  if (!failed)
    failed = cuMemcpyHtoDAsync((size_t)c.device, c.host, bytes_of(type, &c), handle->stream);
  failed |= cuStreamSynchronize(handle->stream);
  for (int i = 0; i < 3; i++) free(all[i]->host);
  cublas_double_products += !failed;
  return failed ? EXECUTION_FAILED : 0;
}

#define GEMM(name)                                                                          \
  int name(Handle *handle, int op_a, int op_b, int m, int n, int k, const void *alpha,      \
           const void *a, int a_step, const void *b, int b_step, const void *beta, void *c, \
           int c_step)
#define GEMV(name)                                                                             \
  int name(Handle *handle, int op, int m, int n, const void *alpha, const void *a, int a_step, \
           const void *x, int x_step, const void *beta, void *y, int y_step)

/* gemv's m and n are those of a as it is stored. */
#define ROUTINES(gemm, gemv, part, parts)                                                        \
  GEMM(gemm);                                                                                    \
  GEMV(gemv);                                                                                    \
  GEMM(gemm) {                                                                                   \
    return multiply(handle, (Type){sizeof(part), parts}, alpha, describe(op_a, m, k, a, a_step), \
                    describe(op_b, k, n, b, b_step), beta, describe(OP_N, m, n, c, c_step));     \
  }                                                                                              \
  GEMV(gemv) {                                                                                   \
    int rows = op == OP_N ? m : n, inner = op == OP_N ? n : m;                                   \
    if (x_step != 1 || y_step != 1) return INVALID_VALUE;                                        \
    return multiply(handle, (Type){sizeof(part), parts}, alpha,                                  \
                    describe(op, rows, inner, a, a_step), describe(OP_N, inner, 1, x, inner),    \
                    beta, describe(OP_N, rows, 1, y, rows));                                     \
  }

ROUTINES(cublasSgemm_v2, cublasSgemv_v2, float, 1)
ROUTINES(cublasDgemm_v2, cublasDgemv_v2, double, 1)
ROUTINES(cublasCgemm_v2, cublasCgemv_v2, float, 2)
ROUTINES(cublasZgemm_v2, cublasZgemv_v2, double, 2)
