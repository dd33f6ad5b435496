/* The part of cuBLAS that we use. Its routines differ between types only in what their pointers
 * point at. Each returns 0 for success. */
#ifndef CUDA_BLAS_H
#define CUDA_BLAS_H

#include "driver.h"

typedef struct cublasContext *CublasHandle;

enum { OPERATION_NONE, OPERATION_TRANSPOSE, OPERATION_CONJUGATE_TRANSPOSE };

typedef unsigned (*CublasGemm)(CublasHandle, unsigned op_a, unsigned op_b, int m, int n, int k,
                               const void *alpha, const void *a, int a_step, const void *b,
                               int b_step, const void *beta, void *c, int c_step);
typedef unsigned (*CublasGemv)(CublasHandle, unsigned op_a, int rows, int columns,
                               const void *alpha, const void *a, int a_step, const void *x,
                               int x_step, const void *beta, void *y, int y_step);

#endif
