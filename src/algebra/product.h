/* Runs a dense product on the active side: by the backend's BLAS, else by kernels/product.h. */
#ifndef ALGEBRA_PRODUCT_H
#define ALGEBRA_PRODUCT_H

#include "algebra/sweep.h"

/* The product lacks only its buffers and offsets, which come from three matrices: a, b and c. */
MirroredStatus product_run(const Product *product, const Binding *matrices);

#endif
