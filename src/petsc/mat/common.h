/* What both kinds of Mat do alike. */
#ifndef PETSC_MAT_COMMON_H
#define PETSC_MAT_COMMON_H

#include <mirrored/petsc_mat.h>

#include <petsc/private/matimpl.h>

#include "base/error.h"
#include "mesh/transport.h"
#include "petsc/scalars.h"
#include "petsc/sets.h"

/* Sets the message, as the library's own failures do. */
#define REFUSE(...) mirrored_private_fail(MIRRORED_ERROR_ARGUMENT, __VA_ARGS__)

/* The data of either kind starts with this. */
typedef struct {
  MirroredDat *right, *left; /* like the x and the y of a product; no Vec has them */
} Sides;

static inline MirroredContext *mat_context(Mat mat) {
  return mirrored_set_context(mirrored_dat_set(((const Sides *)mat->data)->left));
}

/* What a PC compares to learn that the Mat has changed. */
static inline int64_t *mat_state(Mat mat) {
  return (int64_t *)&((PetscObject)mat)->state;
}

/* Collective. Gives mat the sizes of its sides and Vecs like them, and leaves it assembled. */
PetscErrorCode mat_set_up(Mat mat);

/* Collective. Makes the two Dats, or fails on every rank. */
PetscErrorCode sides_create(Sides *sides, MirroredSet *columns, size_t column_components,
                            MirroredSet *rows, size_t row_components);
void sides_destroy(Sides *sides);

/* Collective. An error on every rank if status is one on any. */
PetscErrorCode mat_agree(Mat mat, MirroredStatus status);

/* Gives *result the Mat that was made or, if code is an error, destroys it and passes that on. */
PetscErrorCode mat_deliver(PetscErrorCode code, Mat made, Mat *result);

/* Refuses a Mat of another type. maker is the function that gives the right one. */
PetscErrorCode mat_check_type(Mat mat, MatType type, const char *maker);

/* Collective. Refuses an operation unless the rows and the columns are spread alike. */
PetscErrorCode mat_check_square(Mat mat, const char *operation);

/* A one-dimensional array of zeros. */
MirroredStatus flat_create(MirroredContext *context, MirroredType type, size_t count,
                           MirroredArray **array);

/* ---- Work on any Vecs' entries ---- */

enum { MAX_USES = 3 };

typedef struct {
  Vec vec; /* NULL gives a NULL array */
  MirroredAccess access;
} Use;

typedef MirroredStatus (*Work)(Mat mat, MirroredArray *const *arrays, const void *details);

/* Calls work with a flat array for each Vec, and gives the Vecs back whether or not it fails. A Vec
 * that is named twice has one array. */
PetscErrorCode mat_work(Mat mat, Work work, const void *details, const Use uses[MAX_USES]);

/* ---- MatZeroRows and MatZeroRowsColumns ---- */

typedef struct {
  size_t count;
  PetscInt *rows; /* counted from this rank's first, ascending, each of them once */
  PetscScalar diagonal;
  bool zeros_columns;
} Zeroing;

/* Collective. Takes the global rows to their owners, and calls work with a Zeroing and the arrays
 * of x and b. Those are distinct, or both NULL. */
PetscErrorCode mat_zero_rows(Mat mat, Work work, bool zeros_columns, PetscInt count,
                             const PetscInt rows[], PetscScalar diagonal, Vec x, Vec b);

#endif
