/* The program that mpiexec starts for PETSc's product. For each character on standard input, it
 * multiplies and prints u . A u and the seconds. */
#include <petscmat.h>
#include <stdio.h>

#include "harness/harness.h"
#include "harness/turns.h"
#include "space.h"

/* Each rank sets its own rows, from every cell that has one. PETSc ignores a negative row. */
static void add_cells(const Space *space, Mat mat, PetscInt first, PetscInt end) {
  for (size_t cell = 0; cell < space->grid.cells; cell++) {
    PetscInt rows[NODES], columns[NODES], owned = 0;
    for (int i = 0; i < NODES; i++) {
      columns[i] = space->cell_nodes[cell * NODES + i];
      rows[i] = columns[i] >= first && columns[i] < end ? columns[i] : -1;
      owned += rows[i] >= 0;
    }
    if (owned == 0) continue;
    double corners[4][3], matrix[NODES][NODES];
    space_corners(space, cell, corners);
    cell_matrix(corners, matrix);
    CHECK_PEER(MatSetValues(mat, NODES, rows, NODES, columns, matrix[0], ADD_VALUES));
  }
  CHECK_PEER(MatAssemblyBegin(mat, MAT_FINAL_ASSEMBLY));
  CHECK_PEER(MatAssemblyEnd(mat, MAT_FINAL_ASSEMBLY));
}

/* Returns a copy, which has none of the room that was left over. */
static Mat assemble(const Space *space, PetscInt first, PetscInt end) {
  const PetscInt size = (PetscInt)space->nodes;
  PetscInt *room;
  CHECK_PEER(PetscCalloc1(end - first, &room));
  for (size_t k = 0; k < space->grid.cells * NODES; k++) {
    const PetscInt node = space->cell_nodes[k];
    if (node >= first && node < end) room[node - first] += NODES;
  }
  Mat mat;
  CHECK_PEER(
      MatCreateAIJ(PETSC_COMM_WORLD, end - first, end - first, size, size, 0, room, 0, room, &mat));
  CHECK_PEER(PetscFree(room));
  add_cells(space, mat, first, end);

  Mat compact;
  CHECK_PEER(MatDuplicate(mat, MAT_COPY_VALUES, &compact));
  CHECK_PEER(MatDestroy(&mat));
  return compact;
}

int main(void) {
  CHECK_PEER(PetscInitializeNoArguments());
  Space space = space_create();
  PetscInt first, end;
  Vec u, y;
  CHECK_PEER(VecCreateMPI(PETSC_COMM_WORLD, PETSC_DECIDE, (PetscInt)space.nodes, &y));
  CHECK_PEER(VecGetOwnershipRange(y, &first, &end));
  CHECK_PEER(VecCreateMPIWithArray(PETSC_COMM_WORLD, 1, end - first, (PetscInt)space.nodes,
                                   space.u + first, &u));
  Mat mat = assemble(&space, first, end);

  Turns turns = turns_begin();
  while (turns_next(&turns) != EOF) {
    CHECK_PEER(MPI_Barrier(MPI_COMM_WORLD));
    double start = now();
    CHECK_PEER(MatMult(mat, u, y));
    CHECK_PEER(MPI_Barrier(MPI_COMM_WORLD));
    double seconds = now() - start;
    PetscScalar energy;
    CHECK_PEER(VecDot(u, y, &energy));
    if (turns.rank == 0) printf("%.17g\n%.9f\n", energy, seconds);
  }

  turns_end(&turns);
  CHECK_PEER(MatDestroy(&mat));
  CHECK_PEER(VecDestroy(&y));
  CHECK_PEER(VecDestroy(&u));
  space_destroy(&space);
  CHECK_PEER(PetscFinalize());
}
