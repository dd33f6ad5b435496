/* What a map cannot express, and bad input, fail on all ranks. */
#include "petsc/plex/plex_meshes.h"

#include <petscdmshell.h>

#define NODES_FAIL(plex, section, field, ...) \
  PETSC_FAILS(MirroredPlexGetNodes(plex, section, field, NULL, NULL, NULL), __VA_ARGS__)

TEST(only_a_plex_of_one_cell_type_is_taken, HOST_ONLY) {
  MirroredPlex *plex;
  DM dm;
  PETSC_OK(DMShellCreate(PETSC_COMM_WORLD, &dm));
  test_defer_petsc(dm);
  PETSC_FAILS(MirroredPlexCreate(dm, test_context(), &plex), "shell, not plex");
  PETSC_FAILS(MirroredPlexCreate(CUBE(2, 1), my_rank ? test_context() : NULL, &plex),
              "rank 0: context is NULL");

  /* On several ranks, each has one type. */
  PETSC_OK(DMPlexCreate(PETSC_COMM_WORLD, &dm));
  PETSC_OK(DMSetDimension(dm, 2));
  PETSC_OK(DMPlexCreateFromDAG(dm, 1, (PetscInt[]){my_rank ? 0 : 5, my_rank ? 0 : 2},
                               (PetscInt[]){3, 4, 0, 0, 0, 0, 0}, (PetscInt[]){2, 3, 4, 4, 3, 5, 6},
                               (PetscInt[7]){0}, (PetscScalar[]){0, 0, 1, 0, 1, 1, 2, 0, 2, 1}));
  PETSC_FAILS(MirroredPlexCreate(distributed(dm, 0), test_context(), &plex), "3 to 4 vertices");
  ASSERT_THAT(!plex, "there is a plex");
}

TEST(anchors_on_one_rank_are_refused, HOST_ONLY) {
  DM dm = CUBE(2, 2);
  PetscSection anchored;
  IS anchors;
  PetscInt vertex;
  PETSC_OK(DMPlexGetDepthStratum(dm, 0, &vertex, NULL));
  PETSC_OK(PetscSectionCreate(PETSC_COMM_SELF, &anchored));
  test_defer_petsc(anchored);
  PETSC_OK(PetscSectionSetChart(anchored, vertex, vertex + 1));
  PETSC_OK(PetscSectionSetDof(anchored, vertex, my_rank == 0));
  PETSC_OK(PetscSectionSetUp(anchored));
  PETSC_OK(ISCreateStride(PETSC_COMM_SELF, my_rank == 0, vertex + 1, 1, &anchors));
  test_defer_petsc(anchors);
  PETSC_OK(DMPlexSetAnchors(dm, anchored, anchors));
  MirroredPlex *plex;
  PETSC_FAILS(MirroredPlexCreate(dm, test_context(), &plex), "anchors");
}

/* A section whose edges, seen reversed, have that permutation and those factors. */
static PetscSection with_edge_symmetry(DM dm, int components, const PetscInt *permutation,
                                       const PetscScalar *factors) {
  PetscSection section = section_by_hand(dm, components, (int[4]){0, 2});
  PetscSectionSym symmetries;
  DMLabel depth;
  PETSC_OK(DMPlexGetDepthLabel(dm, &depth));
  PETSC_OK(PetscSectionSymCreateLabel(PETSC_COMM_WORLD, depth, &symmetries));
  PETSC_OK(PetscSectionSymLabelSetStratum(symmetries, 1, 2, -1, 1, PETSC_COPY_VALUES,
                                          (const PetscInt *[]){permutation, NULL},
                                          (const PetscScalar *[]){factors, NULL}));
  PETSC_OK(PetscSectionSetFieldSym(section, 0, symmetries));
  PETSC_OK(PetscSectionSymDestroy(&symmetries));
  return section;
}

TEST(symmetries_that_change_a_node_are_refused, HOST_ONLY) {
  DM dm = CUBE(2, 2);
  MirroredPlex *plex = plex_of(dm);
  const PetscInt swap[] = {1, 0};
  NODES_FAIL(plex, with_edge_symmetry(dm, 1, swap, (PetscScalar[]){-1, -1}), 0, "sign flipped");
  NODES_FAIL(plex, with_edge_symmetry(dm, 2, swap, NULL), 0, "2 components together");
  PETSC_OK(MirroredPlexGetNodes(plex, with_edge_symmetry(dm, 1, swap, NULL), 0, NULL, NULL, NULL));
}

TEST(sections_that_make_no_map_are_refused, HOST_ONLY) {
  DM dm = CUBE(3, 1);
  MirroredPlex *plex = plex_of(dm);
  NODES_FAIL(plex, section_by_hand(dm, 1, (int[4]){1, 3, 3, 1}), 0, "a face has 3 nodes");
  NODES_FAIL(plex, section_by_hand(dm, 0, (int[4]){3, 3}), 0, "PetscSectionSetFieldComponents");
  NODES_FAIL(plex, section_by_hand(dm, 2, (int[4]){3}), 0, "3 dofs", "2 components");
  NODES_FAIL(plex, section_by_hand(dm, 0, (int[4]){0}), 0, "no dofs");
  NODES_FAIL(plex, section_by_hand(dm, 1, (int[4]){1}), 1, "field 1", "has 1 fields");
  NODES_FAIL(plex, section_by_hand(CUBE(3, 2), 0, (int[4]){1, 1, 1}), 0, "but the DM has");

  PetscSection section = section_by_hand(dm, 0, (int[4]){0, 0, 0, 2});
  if (my_rank == 0) PETSC_OK(PetscSectionSetOffset(section, 0, 2));
  NODES_FAIL(plex, section, 0, "two dofs have offset 2");

  PetscInt cells;
  PETSC_OK(DMPlexGetHeightStratum(dm, 0, NULL, &cells));
  section = section_by_hand(dm, 0, (int[4]){0, 0, 0, 2});
  if (my_rank == 0) PETSC_OK(PetscSectionSetDof(section, cells - 1, 1));
  NODES_FAIL(plex, section, 0, "from 1 to 2 nodes");
}

TEST(a_global_section_is_refused, HOST_ONLY) {
  NEEDS_RANKS(2);
  DM dm = CUBE(2, 2);
  PetscSection global;
  PETSC_OK(DMSetLocalSection(dm, section_by_hand(dm, 0, (int[4]){1})));
  PETSC_OK(DMGetGlobalSection(dm, &global));
  NODES_FAIL(plex_of(dm), global, 0, "must be a local one");
}

TEST(a_copy_checks_its_dat_and_its_vec, HOST_ONLY) {
  DM dm = CUBE(2, 2);
  PETSC_OK(DMSetLocalSection(dm, section_by_hand(dm, 2, (int[4]){2})));
  MirroredPlex *plex = plex_of(dm);
  MirroredDat *dat = field_dat(plex, 0, 2);
  Vec local = local_vec(dm), wrong;
  PETSC_OK(VecCreateSeq(PETSC_COMM_SELF, 1, &wrong));
  test_defer_petsc(wrong);
  PETSC_FAILS(MirroredPlexDatToLocal(plex, NULL, 0, dat, my_rank ? local : wrong), "1 entries");
  PETSC_FAILS(MirroredPlexLocalToDat(plex, NULL, 0, local, field_dat(plex, 0, 3)), "Dat \"u\"",
              "3 components");
  MirroredDat *integers = test_dat("n", mirrored_dat_set(dat), MIRRORED_INT32, 2, NULL);
  PETSC_FAILS(MirroredPlexDatToLocal(plex, NULL, 0, integers, local), "int32", "PetscScalar");
  PETSC_FAILS(MirroredPlexDatToLocal(plex_of(dm), NULL, 0, dat, local), "not on the set");

  IS rows;
  PETSC_FAILS(MirroredPlexCreateBoundaryIS(plex, NULL, 0, NULL, 1, (PetscInt[]){1}, &rows),
              "label is NULL");
}
