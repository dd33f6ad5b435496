#include "blas.h"

#include <cblas.h>
#include <limits.h>

#include "backend/library.h"

static Library cblas = {.folder = MIRRORED_CBLAS_FOLDER, .file = MIRRORED_CBLAS_FILE};

static const enum CBLAS_TRANSPOSE ops[] = {CblasNoTrans, CblasTrans, CblasConjTrans};

static void *address(Matrix matrix) {
  return (char *)matrix.buffer + matrix.offset;
}

/* The real routines take their scalars by value, and the complex ones by address. */
#define CALL_FOR_TYPE(CALL, routine)                                                             \
  switch (p->type) {                                                                             \
  case MIRRORED_FLOAT32: CALL(cblas_s##routine, p->alpha.floats[0], p->beta.floats[0]); break;   \
  case MIRRORED_FLOAT64: CALL(cblas_d##routine, p->alpha.doubles[0], p->beta.doubles[0]); break; \
  case MIRRORED_COMPLEX64: CALL(cblas_c##routine, p->alpha.floats, p->beta.floats); break;       \
  default: CALL(cblas_z##routine, p->alpha.doubles, p->beta.doubles);                            \
  }

static void gemv(LibraryFunction function, const Product *p) {
  int rows = (int)product_rows_of_a(p);
  int columns = (int)product_columns_of_a(p);
#define GEMV(name, alpha, beta)                                                                  \
  LIBRARY_CALL(function, name, CblasRowMajor, ops[p->op_a], rows, columns, alpha, address(p->a), \
               columns, address(p->b), 1, beta, address(p->c), 1)
  CALL_FOR_TYPE(GEMV, gemv);
}

static void gemm(LibraryFunction function, const Product *p) {
#define GEMM(name, alpha, beta)                                                                 \
  LIBRARY_CALL(function, name, CblasRowMajor, ops[p->op_a], ops[p->op_b], (int)p->m, (int)p->n, \
               (int)p->k, alpha, address(p->a), (int)product_columns_of_a(p), address(p->b),    \
               (int)product_columns_of_b(p), beta, address(p->c), (int)p->n)
  CALL_FOR_TYPE(GEMM, gemm);
}

MirroredStatus host_multiply(Device *device, const Product *product, Fence **done) {
  static const char *const names[2][4] = {
      {"cblas_sgemm", "cblas_dgemm", "cblas_cgemm", "cblas_zgemm"},
      {"cblas_sgemv", "cblas_dgemv", "cblas_cgemv", "cblas_zgemv"}};
  (void)device;
  if (product->m > INT_MAX || product->n > INT_MAX || product->k > INT_MAX)
    return MIRRORED_ERROR_UNAVAILABLE;
  bool is_gemv = product_is_gemv(product);
  LibraryFunction function = library_find(&cblas, names[is_gemv][product->type - MIRRORED_FLOAT32]);
  if (!function) return MIRRORED_ERROR_UNAVAILABLE;
  (is_gemv ? gemv : gemm)(function, product);
  *done = NULL;
  return MIRRORED_OK;
}
