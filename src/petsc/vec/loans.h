/* The arrays of one operation's Vecs, whatever their types:
 *
 *   Loans loans;
 *   PetscCall(loans_begin(&loans, y, USES(READS(x), UPDATES(y))));
 *   PetscCall(loans_end(&loans, mirrored_array_axpy(a, loans.arrays[0], loans.arrays[1]))); */
#ifndef PETSC_VEC_LOANS_H
#define PETSC_VEC_LOANS_H

#include "petsc/vec/mirror.h"

enum { MOST_FUSED = 8, MOST_USES = MOST_FUSED + 1 };

typedef struct {
  Vec vec;
  MirroredAccess access;
} Use;

#define READS(vec) \
  { vec, MIRRORED_READ }
#define WRITES(vec) \
  { vec, MIRRORED_WRITE }
#define UPDATES(vec) \
  { vec, MIRRORED_READ_WRITE }
#define USES(...) (Use[]){__VA_ARGS__}, sizeof((Use[]){__VA_ARGS__}) / sizeof(Use)

typedef struct {
  Mirror *owner;
  size_t count;
  Loan loans[MOST_USES];
  MirroredArray *arrays[MOST_USES];
} Loans;

/* The arrays are of the context of owner, a VECMIRRORED. If it fails, there is nothing to end. */
PetscErrorCode loans_begin(Loans *loans, Vec owner, const Use *uses, size_t count);

/* Then raises the outcome, if that is a failure. */
PetscErrorCode loans_end(Loans *loans, MirroredStatus outcome);

#endif
