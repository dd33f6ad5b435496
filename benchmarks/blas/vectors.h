/* Two long vectors in one library's own storage, and the operations to time on them. */
#ifndef BLAS_VECTORS_H
#define BLAS_VECTORS_H

#include "harness/choice.h"

MIRRORED_BEGIN_DECLS

#define LENGTH scaled(20000000)
#define ALPHA 0.125

typedef enum {
  DOT,  /* of x and y */
  NRM2, /* of x */
  AXPY, /* y += ALPHA x */
} Operation;

/* The start of each library's own structure. */
typedef struct Vectors Vectors;
struct Vectors {
  /* Returns the seconds until the device has finished and any result is on the host. */
  double (*apply)(Vectors *vectors, Operation operation, double *result);
  void (*close)(Vectors *vectors);
};

/* New arrays, for free(), with elements [first, first + count) of the vectors at the start. */
double *initial_x(size_t first, size_t count);
double *initial_y(size_t first, size_t count);

Vectors *open_mirrored(MirroredContext *context);
Vectors *open_openblas(void);
Vectors *open_petsc(int rank_count);
Vectors *open_viennacl_openmp(void);

/* These use only the context's choice of OpenCL device. */
Vectors *open_clblast(const MirroredContext *context);
Vectors *open_viennacl_opencl(const MirroredContext *context);

MIRRORED_END_DECLS

#endif
