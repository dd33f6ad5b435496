/* What the rest of libmirrored-petsc uses of VECMIRRORED. */
#ifndef PETSC_VEC_VEC_H
#define PETSC_VEC_VEC_H

#include <mirrored/petsc_vec.h>

PetscErrorCode vec_register(void);

/* Collective. A Vec of zeros that shares the layout, which is set up. With a Dat, it has a new Dat
 * like that one; else an array of the context. */
PetscErrorCode vec_create_like(PetscLayout layout, MirroredContext *context, const MirroredDat *dat,
                               Vec *vec);

/* The Dat that has the Vec's entries now; NULL if none does, or the Vec is of another type. */
PetscErrorCode vec_find_dat(Vec vec, MirroredDat **dat);

/* Any Vec's entries, as an array of a context, for one operation. */
typedef struct {
  Vec vec;
  MirroredArray *array;
  MirroredAccess access;
  PetscScalar *entries;
  bool is_wrapped; /* the array is not the Vec's own, but borrows its entries on the host */
} Loan;

/* access is READ, WRITE or READ_WRITE. Ending a loan that is all zeros does nothing. */
PetscErrorCode loan_begin(Loan *loan, Vec vec, MirroredContext *context, MirroredAccess access);
PetscErrorCode loan_end(Loan *loan);

#endif
