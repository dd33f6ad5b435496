/* A closed chain of nodes with two components, and one operator on it in three forms. The second of
 * three ranks is empty. Every other rank has a ghost of the next node, which may be its own. */
#ifndef TESTS_PETSC_MAT_HOOP_H
#define TESTS_PETSC_MAT_HOOP_H

#include "petsc/mat/compare.h"

enum { HOOP_NODES = 18, HOOP_ROWS = 2 * HOOP_NODES };

typedef enum {
  SYMMETRIC = 0, /* real and positive definite */
  LOPSIDED = 1,  /* and complex, if PetscScalar is */
  SERIAL = 2,    /* every rank has a whole hoop, of serial sets */
} HoopOptions;

typedef struct {
  MPI_Comm comm;
  PetscInt first, size; /* of this rank's nodes, and likewise its edges */
  MirroredSet *nodes, *edges;
  MirroredMap *ends;
  MirroredDat *x, *y, *stiffness;
  MirroredArray *coupling;
  MirroredParloop *product;  /* of y, x, stiffness and coupling */
  MirroredParloop *diagonal; /* of stiffness and y */
  Mat aij;                   /* assembled by PETSc */
} Hoop;

Hoop hoop_create(unsigned options);

/* The kinds of Mat, for TEST_LOOP. */
enum { MATRIX_FREE, ASSEMBLED, KINDS };
Mat hoop_mat(const Hoop *hoop, int kind);

/* A loop from x to a new Dat on the edges: x's first component at an edge's end, less twice its
 * second at the start. Its arguments are those two. */
MirroredParloop *hoop_difference(const Hoop *hoop, Mat *aij);

#endif
