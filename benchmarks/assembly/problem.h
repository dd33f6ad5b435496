/* The Laplacian's matrix on tetrahedra, which both programs assemble. */
#ifndef ASSEMBLY_PROBLEM_H
#define ASSEMBLY_PROBLEM_H

#include "laplacian/grid.h"

enum { DEGREES = 2, MAX_ARITY = 10 };

/* A request to PETSc's ranks is this character for P1, and the next for P2. */
#define FIRST_REQUEST '1'

typedef struct {
  Grid grid;
  size_t arity, unknowns;
  int32_t *cell_unknowns; /* [cells][arity], numbered as the cells first reach them */
} Problem;

/* Such as "P1 matrix, 2.1M tetrahedra". */
Label problem_name(int degree);

/* Each has about 3e7 values in its element matrices. */
Problem problem_create(int degree);
void problem_destroy(Problem *problem);

/* An element of the vector u. The sides compare the length of a u. */
double problem_probe(size_t unknown);

#endif
