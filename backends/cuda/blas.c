/* Dense products by cuBLAS, which is loaded at the first of them. It takes columns where we have
 * rows, so it sees each of our matrices transposed. */
#include "blas.h"

#include <limits.h>
#include <stdlib.h>

#include "backend/library.h"
#include "base/numbers.h"
#include "base/types.h"
#include "device.h"

enum { TYPES = 4 };

struct Cublas {
  CublasHandle handle; /* NULL if cuBLAS is missing or does not start */
  unsigned (*create)(CublasHandle *);
  unsigned (*destroy)(CublasHandle);
  unsigned (*set_stream)(CublasHandle, CudaStream);
  CublasGemm gemm[TYPES];
  CublasGemv gemv[TYPES];
};

static bool bind(void *library, Cublas *cublas) {
  static const char *const names[TYPES][2] = {{"cublasSgemm_v2", "cublasSgemv_v2"},
                                              {"cublasDgemm_v2", "cublasDgemv_v2"},
                                              {"cublasCgemm_v2", "cublasCgemv_v2"},
                                              {"cublasZgemm_v2", "cublasZgemv_v2"}};
  for (size_t i = 0; i < TYPES; i++)
    if (!library_bind(library, names[i][0], &cublas->gemm[i]) ||
        !library_bind(library, names[i][1], &cublas->gemv[i]))
      return false;
  return library_bind(library, "cublasCreate_v2", &cublas->create) &&
         library_bind(library, "cublasDestroy_v2", &cublas->destroy) &&
         library_bind(library, "cublasSetStream_v2", &cublas->set_stream);
}

/* The same major version as NVRTC, which is known to suit the driver and the device. */
static void start(const Cuda *cuda, Cublas *cublas) {
  void *library = toolkit_open("cublas", cuda->nvrtc.major, "MIRRORED_CUBLAS");
  CublasHandle handle = NULL;
  if (!library || !bind(library, cublas) || cublas->create(&handle)) return;
  if (cublas->set_stream(handle, cuda->compute)) {
    cublas->destroy(handle);
  } else {
    cublas->handle = handle;
  }
}

void cuda_free_cublas(Cuda *cuda) {
  if (cuda->cublas && cuda->cublas->handle) cuda->cublas->destroy(cuda->cublas->handle);
  free(cuda->cublas);
}

static void *place(Matrix matrix) {
  return (char *)matrix.buffer + matrix.offset;
}

static unsigned operation(MirroredTranspose op) {
  return op == MIRRORED_NO_TRANSPOSE ? OPERATION_NONE
         : op == MIRRORED_TRANSPOSE  ? OPERATION_TRANSPOSE
                                     : OPERATION_CONJUGATE_TRANSPOSE;
}

static MirroredStatus multiply(Cuda *cuda, CudaStream stream, const void *data) {
  (void)stream;
  if (!cuda->cublas) {
    cuda->cublas = calloc(1, sizeof *cuda->cublas);
    if (cuda->cublas) start(cuda, cuda->cublas);
  }
  const Cublas *cublas = cuda->cublas;
  if (!cublas || !cublas->handle) return MIRRORED_ERROR_UNAVAILABLE;

  const Product *p = data;
  size_t type = p->type - MIRRORED_FLOAT32;
  _Alignas(16) const Number alpha = p->alpha;
  _Alignas(16) const Number beta = p->beta;
  int a_step = (int)product_columns_of_a(p);
  unsigned error = 0;
  /* gemv cannot conjugate without transposing. */
  if (product_is_gemv(p) && p->op_a != MIRRORED_CONJUGATE_TRANSPOSE) {
    unsigned op = p->op_a == MIRRORED_NO_TRANSPOSE ? OPERATION_TRANSPOSE : OPERATION_NONE;
    error = cublas->gemv[type](cublas->handle, op, a_step, (int)product_rows_of_a(p), &alpha,
                               place(p->a), a_step, place(p->b), 1, &beta, place(p->c), 1);
  } else {
    error =
        cublas->gemm[type](cublas->handle, operation(p->op_b), operation(p->op_a), (int)p->n,
                           (int)p->m, (int)p->k, &alpha, place(p->b), (int)product_columns_of_b(p),
                           place(p->a), a_step, &beta, place(p->c), (int)p->n);
  }
  return error ? MIRRORED_ERROR_UNAVAILABLE : MIRRORED_OK;
}

/* cuBLAS wants a complex number aligned to its whole size. */
static bool is_aligned(Matrix matrix, MirroredType type) {
  return cuda_address(matrix.buffer, matrix.offset) % type_info(type)->size == 0;
}

MirroredStatus cuda_multiply(Device *device, const Product *product, Fence **done) {
  if (size_max(product->m, size_max(product->n, product->k)) > INT_MAX ||
      !is_aligned(product->a, product->type) || !is_aligned(product->b, product->type) ||
      !is_aligned(product->c, product->type))
    return MIRRORED_ERROR_UNAVAILABLE;
  return cuda_compute(device, multiply, product, done);
}
