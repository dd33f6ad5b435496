/* DMPlex meshes and sections for the tests. All that is made here is destroyed after the test. */
#ifndef TESTS_PETSC_PLEX_MESHES_H
#define TESTS_PETSC_PLEX_MESHES_H

#include "petsc/support.h"

/* The unit cube, with `side` cells along each axis. The cells come in a random order, and so do
 * each one's corners, so that every orientation occurs and a rank's part is in pieces. */
typedef struct {
  int dimension, side;
  bool tensor; /* else each cube is cut into simplices */
  bool uninterpolated;
  bool undistributed; /* all on the first rank */
  bool serial;        /* all on each rank, on PETSC_COMM_SELF */
  int overlap;
} Cube;

DM cube_create(Cube cube);
#define CUBE(...) cube_create((Cube){.dimension = __VA_ARGS__})

/* Takes dm over. */
DM distributed(DM dm, int overlap);

MirroredPlex *plex_of(DM dm);

/* Adds a Lagrange field to the DM. */
void add_lagrange(DM dm, int components, int degree, bool continuous);

/* With so many dofs on each point of depth 0, 1 and so on, and no symmetries. With 0 components, it
 * has no fields. */
PetscSection section_by_hand(DM dm, int components, const int dofs[4]);

Vec local_vec(DM dm);

/* A Dat of PetscScalar on the nodes of a field of the DM's section. */
MirroredDat *field_dat(MirroredPlex *plex, PetscInt field, size_t components);

/* Copies. The second brings the ghosts up to date, and includes them. */
PetscInt *entries_of(IS is, PetscInt *count);
void *local_values(MirroredDat *dat);

/* The values that a loop would see through the map, for one cell after another. *width is the
 * number for one cell. */
void *gathered(MirroredDat *dat, MirroredMap *map, size_t *width);

PetscInt sum_over_ranks(DM dm, PetscInt value);

#endif
