/* A parloop as a Mat, from the inside. With L for the loop, it stands for scale L + shift I, in
 * which some rows are zeros but for their diagonal, and so are the columns of some of those. */
#ifndef PETSC_MAT_MATRIX_FREE_H
#define PETSC_MAT_MATRIX_FREE_H

#include "petsc/mat/action.h"
#include "petsc/mat/selection.h"

typedef struct {
  Sides sides; /* they carry what cannot be bound to the loop */
  Action product, diagonal;
  PetscScalar scale, shift;
  Selection rows;      /* weighted by their diagonal */
  Selection columns;   /* weighted by zero */
  bool has_rows_alone; /* on any rank */
} MatrixFree;

/* ---- free_products.c ---- */

/* output = the Mat times x. input is x's Dat, or NULL. output shares no storage with x. */
MirroredStatus matrix_free_apply(MatrixFree *self, MirroredArray *x, MirroredDat *input,
                                 MirroredDat *output);
void matrix_free_set_products(Mat mat);

/* ---- free_changes.c ---- */

void matrix_free_set_changes(Mat mat);

#endif
