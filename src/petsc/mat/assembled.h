/* MATMIRRORED from the inside. */
#ifndef PETSC_MAT_ASSEMBLED_H
#define PETSC_MAT_ASSEMBLED_H

#include "array/watch.h"
#include "petsc/mat/common.h"

enum { STARTS, INDICES, VALUES, PARTS_OF_A_MATRIX };

typedef struct {
  Sides sides;
  MirroredMatrix *matrix;
  PetscInt *ghost_columns; /* the global number of each */
  Watcher changes[PARTS_OF_A_MATRIX], pattern_changes[VALUES];

  /* Mats of one family have their entries in the same places, until a pattern is written. */
  PetscObjectId family;
  PetscObjectState first_pattern;

  /* What MatGetRow last gave. */
  size_t row_room;
  PetscInt *row_columns;
  PetscScalar *row_values;
} Assembled;

static inline MirroredArray *matrix_part(MirroredMatrix *matrix, size_t part) {
  return part == STARTS    ? mirrored_matrix_starts(matrix)
         : part == INDICES ? mirrored_matrix_indices(matrix)
                           : mirrored_matrix_values(matrix);
}

static inline MirroredArray *assembled_values(Mat mat) {
  return mirrored_matrix_values(((Assembled *)mat->data)->matrix);
}

/* ---- assembled.c ---- */

/* Collective. A Mat that retains matrix. If there is a model, it has the same sizes, and gives its
 * communicator and block sizes. ghost_columns is copied; with no model, it is found instead. */
PetscErrorCode assembled_create(MirroredMatrix *matrix, Mat model, const PetscInt *ghost_columns,
                                Mat *mat);

/* Points the watchers at this header, which MatHeaderReplace may have given the data. */
void assembled_watch(Mat mat);

/* ---- operations.c: on the active side ---- */

void assembled_set_operations(Mat mat);

/* ---- rows.c: through the host ---- */

void assembled_set_host_operations(Mat mat);

/* Collective. Refuses starts and indices that a walk over the rows could not follow. */
PetscErrorCode assembled_check_rows(Mat mat);

/* This rank's, which may be fewer than its values. */
MirroredStatus assembled_count_entries(Mat mat, size_t *count);

/* Collective. A new array like mat's values, with the source's entries in mat's places. Refuses a
 * source that has a value other than zero elsewhere. */
PetscErrorCode assembled_gather(Mat mat, Mat source, MirroredArray **values);

/* ---- describe.c ---- */

void assembled_set_descriptions(Mat mat);

/* ---- to_aij.c and from_aij.c ---- */

PetscErrorCode assembled_to_aij(Mat mat, Mat *aij);
PetscErrorCode assembled_convert(Mat mat, MatType type, MatReuse reuse, Mat *result);
PetscErrorCode assembled_convert_from(Mat source, MatType type, MatReuse reuse, Mat *result);

#endif
