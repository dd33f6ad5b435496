/* Dense products by a CBLAS. */
#ifndef HOST_BLAS_H
#define HOST_BLAS_H

#include "backend/backend.h"

MirroredStatus host_multiply(Device *device, const Product *product, Fence **done);

#endif
