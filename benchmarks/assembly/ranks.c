/* The program that mpiexec starts for PETSc's AIJ. For each request on standard input, it zeros and
 * assembles an exactly preallocated matrix, and prints the length of a u and the seconds. */
#include <stdio.h>

#include <petscmat.h>

#include "harness/harness.h"
#include "harness/turns.h"
#include "problem.h"

#include "tetrahedron.c" // NOLINT(bugprone-suspicious-include): kernels are text to be included

/* Declared first so that the kernels are private to this file, and inlined. */
static inline void linear(double a[CORNERS][CORNERS], const double x[CORNERS][DIMENSION]);
static inline void quadratic(double a[10][10], const double x[CORNERS][DIMENSION]);

#include "kernels/stiffness.c" // NOLINT(bugprone-suspicious-include)

/* A rank has a run of cells, and owns the unknowns that they are the first to reach. */
typedef struct {
  Problem problem;
  size_t first, end;
  Mat mat;
} Share;

static void add_cells(const Share *share, Mat mat) {
  const Problem *problem = &share->problem;
  const PetscInt arity = (PetscInt)problem->arity;
  for (size_t cell = share->first; cell < share->end; cell++) {
    double x[CORNERS][DIMENSION], a[MAX_ARITY * MAX_ARITY];
    PetscInt rows[MAX_ARITY];
    for (int i = 0; i < CORNERS; i++)
      for (int axis = 0; axis < DIMENSION; axis++)
        x[i][axis] =
            problem->grid
                .coordinates[(size_t)problem->grid.cell_nodes[cell * CORNERS + i] * DIMENSION +
                             axis];
    for (PetscInt k = 0; k < arity; k++)
      rows[k] = problem->cell_unknowns[cell * problem->arity + k];
    if (arity == CORNERS) {
      linear((double(*)[CORNERS])a, (const double(*)[DIMENSION])x);
    } else {
      quadratic((double(*)[MAX_ARITY])a, (const double(*)[DIMENSION])x);
    }
    CHECK_PEER(MatSetValues(mat, arity, rows, arity, rows, a, ADD_VALUES));
  }
  CHECK_PEER(MatAssemblyBegin(mat, MAT_FINAL_ASSEMBLY));
  CHECK_PEER(MatAssemblyEnd(mat, MAT_FINAL_ASSEMBLY));
}

static PetscInt unknowns_before(const Problem *problem, size_t cell) {
  PetscInt count = 0;
  for (size_t i = 0; i < cell * problem->arity; i++)
    count = PetscMax(count, problem->cell_unknowns[i] + 1);
  return count;
}

static Mat create_mat(MatType type, PetscInt rows) {
  Mat mat;
  CHECK_PEER(MatCreate(PETSC_COMM_WORLD, &mat));
  CHECK_PEER(MatSetSizes(mat, rows, rows, PETSC_DETERMINE, PETSC_DETERMINE));
  CHECK_PEER(MatSetType(mat, type));
  return mat;
}

static Share share_create(int degree) {
  int rank = 0, ranks = 0;
  CHECK_PEER(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
  CHECK_PEER(MPI_Comm_size(PETSC_COMM_WORLD, &ranks));
  Share share = {.problem = problem_create(degree)};
  share.first = share.problem.grid.cells * (size_t)rank / (size_t)ranks;
  share.end = share.problem.grid.cells * (size_t)(rank + 1) / (size_t)ranks;
  const PetscInt rows =
      unknowns_before(&share.problem, share.end) - unknowns_before(&share.problem, share.first);
  Mat pattern = create_mat(MATPREALLOCATOR, rows);
  CHECK_PEER(MatSetUp(pattern));
  add_cells(&share, pattern);
  share.mat = create_mat(MATAIJ, rows);
  CHECK_PEER(MatPreallocatorPreallocate(pattern, PETSC_TRUE, share.mat));
  CHECK_PEER(MatDestroy(&pattern));
  CHECK_PEER(MatSetOption(share.mat, MAT_NEW_NONZERO_LOCATION_ERR, PETSC_TRUE));
  CHECK_PEER(MatSetOption(share.mat, MAT_SUBSET_OFF_PROC_ENTRIES, PETSC_TRUE));
  return share;
}

static double probe(Mat mat) {
  Vec u, product;
  PetscInt first, end;
  PetscScalar *values;
  PetscReal length;
  CHECK_PEER(MatCreateVecs(mat, &u, &product));
  CHECK_PEER(VecGetOwnershipRange(u, &first, &end));
  CHECK_PEER(VecGetArrayWrite(u, &values));
  for (PetscInt i = first; i < end; i++) values[i - first] = problem_probe((size_t)i);
  CHECK_PEER(VecRestoreArrayWrite(u, &values));
  CHECK_PEER(MatMult(mat, u, product));
  CHECK_PEER(VecNorm(product, NORM_2, &length));
  CHECK_PEER(VecDestroy(&u));
  CHECK_PEER(VecDestroy(&product));
  return length;
}

int main(void) {
  CHECK_PEER(PetscInitializeNoArguments());
  Share shares[DEGREES] = {0};
  for (int i = 0; i < DEGREES; i++)
    if (is_wanted(problem_name(i + 1).text, NULL)) shares[i] = share_create(i + 1);

  Turns turns = turns_begin();
  for (int request; (request = turns_next(&turns)) != EOF;) {
    const Share *share = &shares[request != FIRST_REQUEST];
    CHECK_PEER(MPI_Barrier(MPI_COMM_WORLD));
    double start = now();
    CHECK_PEER(MatZeroEntries(share->mat));
    add_cells(share, share->mat);
    CHECK_PEER(MPI_Barrier(MPI_COMM_WORLD));
    double seconds = now() - start;
    double length = probe(share->mat);
    if (turns.rank == 0) printf("%.17g\n%.9f\n", length, seconds);
  }

  turns_end(&turns);
  for (int i = 0; i < DEGREES; i++) {
    CHECK_PEER(MatDestroy(&shares[i].mat));
    problem_destroy(&shares[i].problem);
  }
  CHECK_PEER(PetscFinalize());
}
