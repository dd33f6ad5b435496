/* A periodic line of nodes over all ranks, with a three-point stencil as a loop and as an AIJ
 * matrix. Whatever is made here is destroyed after the test. */
#ifndef TESTS_PETSC_VEC_LINE_H
#define TESTS_PETSC_VEC_LINE_H

#include <petscmat.h>

#include "petsc/support.h"

#define BYTES(count) ((size_t)(count) * sizeof(PetscScalar))

#if defined(PETSC_USE_COMPLEX)
#define NUMBER(real, imaginary) PetscCMPLX(real, imaginary)
#define NUMBER_TYPE "typedef double _Complex number;"
#else
#define NUMBER(real, imaginary) ((void)(imaginary), (PetscScalar)(real))
#define NUMBER_TYPE "typedef double number;"
#endif

/* A debug build of PETSc refuses most operations on Vecs of different types. */
#define CAN_MIX_TYPES (!PetscDefined(USE_DEBUG))

/* out[i] = left x[i - 1] + diagonal[i] x[i] + right x[i + 1] + cubic x[i]^3 */
typedef struct {
  PetscScalar left, right, cubic;
} Weights;

typedef struct {
  PetscInt rows, first, total; /* this rank has [first, first + rows) */
  MirroredSet *nodes;          /* with two ghosts, unless the rank is empty */
  Weights weights;
  MirroredDat *diagonal;
  MirroredParloop *stencil;
  Mat matrix; /* without the cubic term */
} Line;

/* Collective. rows is this rank's, and may be 0. */
Line line_create(PetscInt rows, Weights weights);

/* Zeros. The first has a Dat on the nodes, which it gives unless dat is NULL. */
Vec line_vec(const Line *line, MirroredDat **dat);
Vec line_standard_vec(const Line *line);

/* The stencil by the loop, between any two Vecs; and by the matrix, with no help from Mirrored. */
PetscErrorCode line_run(const Line *line, Vec x, Vec out);
PetscErrorCode line_multiply(const Line *line, Vec x, Vec out);

/* Sets every owned entry of a Dat of one component to 3. */
void fill_with_three(MirroredDat *dat);

/* ---- Any Vec ---- */

/* Of that type, by name. */
Vec vec_of_type(MPI_Comm comm, PetscInt rows, VecType type);
Vec vec_duplicate(Vec vec);
MirroredArray *vec_array(Vec vec);

/* Write start, start + 1, ... to this rank's entries: by VecGetArrayWrite, or by a pointer of that
 * side. */
void vec_count_from(Vec vec, double start);
void array_count_from(MirroredArray *array, MirroredSide side, double start);

/* This rank's entries, by VecGetArrayRead, are exactly these. */
#define ASSERT_ENTRIES(vec, ...) check_entries(__FILE__, __LINE__, vec, TEST_LIST(__VA_ARGS__))
void check_entries(const char *file, int line, Vec vec, size_t count, const double *expected);

/* Each of them is within tolerance * max(1, |e|) of its e in the other Vec. */
#define ASSERT_SAME(vec, expected, tolerance) \
  check_same(__FILE__, __LINE__, #vec, vec, expected, tolerance)
void check_same(const char *file, int line, const char *what, Vec vec, Vec expected,
                double tolerance);

double vec_norm(Vec vec, NormType type);

#endif
