/* Some of a rank's rows, each with a weight. Work on them costs nothing for the other rows. */
#ifndef PETSC_MAT_SELECTION_H
#define PETSC_MAT_SELECTION_H

#include "petsc/mat/common.h"

/* All zeros is one that was never made, which is not the same as one of no rows. */
typedef struct {
  size_t count;
  PetscInt *rows; /* ascending */
  MirroredDat *weights;
  MirroredDat *idle[2]; /* the loop's x and y between runs; they take no memory */
  MirroredParloop *loop;
} Selection;

/* A new selection, among `size` rows, of those in old and those in rows, which are ascending and
 * get that weight. */
MirroredStatus selection_unite(const Selection *old, MirroredContext *context, size_t size,
                               size_t count, const PetscInt *rows, PetscScalar weight,
                               Selection *united);
void selection_destroy(Selection *selection);

/* Each weight becomes scale * weight + shift. */
MirroredStatus selection_change_weights(Selection *selection, PetscScalar scale, PetscScalar shift);

/* y = weight * x in its rows, on the active side. The rest of y stays. */
MirroredStatus selection_weigh(Selection *selection, MirroredArray *x, MirroredArray *y);

#endif
