/* PETSc checks for NULL only in a debug build. These functions always do. */
#include "petsc/mat/hoop.h"
#include "petsc/plex/plex_meshes.h"
#include "petsc/vec/line.h"

#define REFUSES_NULL(parameter, function, ...) \
  PETSC_FAILS(function(__VA_ARGS__), #parameter " is NULL")

TEST(vecs_name_a_null_argument, HOST_ONLY) {
  const Line line = line_create(2, (Weights){0});
  MirroredDat *dat = NULL, *lent = NULL;
  Vec vec = line_vec(&line, &dat), made = NULL;
  MirroredArray *array = NULL;
  REFUSES_NULL(dat, VecCreateMirroredWithDat, NULL, &made);
  REFUSES_NULL(vec, VecCreateMirroredWithDat, dat, NULL);
  REFUSES_NULL(array, VecCreateMirroredWithArray, PETSC_COMM_WORLD, NULL, &made);
  REFUSES_NULL(vec, VecCreateMirroredWithArray, PETSC_COMM_WORLD, vec_array(vec), NULL);
  REFUSES_NULL(dats, VecCreateMirroredNest, 1, NULL, &made);
  REFUSES_NULL(vec, VecCreateMirroredNest, 1, &dat, NULL);
  PETSC_FAILS(VecCreateMirroredNest(0, &dat, &made), "0");
  REFUSES_NULL(vec, VecMirroredGetArray, NULL, &array);
  REFUSES_NULL(array, VecMirroredGetArray, vec, NULL);
  REFUSES_NULL(vec, VecGetMirroredDat, NULL, line.nodes, 1, MIRRORED_READ, &lent);
  REFUSES_NULL(set, VecGetMirroredDat, vec, NULL, 1, MIRRORED_READ, &lent);
  REFUSES_NULL(dat, VecGetMirroredDat, vec, line.nodes, 1, MIRRORED_READ, NULL);
  REFUSES_NULL(vec, VecRestoreMirroredDat, NULL, &dat);
  REFUSES_NULL(dat, VecRestoreMirroredDat, vec, NULL);
  REFUSES_NULL(context, PetscMirroredGetContext, NULL);
  ASSERT_THAT(!made && !lent && !array, "a call that failed gave an object");
}

TEST(mats_name_a_null_argument, HOST_ONLY) {
  const Hoop hoop = hoop_create(SYMMETRIC);
  Mat assembled = hoop_mat(&hoop, ASSEMBLED), made = NULL;
  MirroredMatrix *matrix = NULL;
  REFUSES_NULL(mat, MatMirroredGetMatrix, NULL, &matrix);
  REFUSES_NULL(matrix, MatMirroredGetMatrix, assembled, NULL);
  PETSC_OK(MatMirroredGetMatrix(assembled, &matrix));
  REFUSES_NULL(matrix, MatCreateMirroredWithMatrix, NULL, &made);
  REFUSES_NULL(mat, MatCreateMirroredWithMatrix, matrix, NULL);
  REFUSES_NULL(aij, MatCreateMirroredFromAIJ, NULL, test_context(), &made);
  REFUSES_NULL(context, MatCreateMirroredFromAIJ, hoop.aij, NULL, &made);
  REFUSES_NULL(mat, MatCreateMirroredFromAIJ, hoop.aij, test_context(), NULL);
  REFUSES_NULL(loop, MatCreateMirroredWithParloop, NULL, 1, 0, &made);
  REFUSES_NULL(mat, MatCreateMirroredWithParloop, hoop.product, 1, 0, NULL);
  REFUSES_NULL(mat, MatMirroredSetDiagonalParloop, NULL, hoop.diagonal, 1);
  REFUSES_NULL(loop, MatMirroredSetDiagonalParloop, hoop_mat(&hoop, MATRIX_FREE), NULL, 1);
  ASSERT_THAT(!made, "a call that failed gave a Mat");
}

TEST(a_plex_names_a_null_argument, HOST_ONLY) {
  DM dm = CUBE(2, .side = 2);
  add_lagrange(dm, 1, 1, true);
  MirroredPlex *plex = plex_of(dm), *made = NULL;
  MirroredDat *dat = field_dat(plex, 0, 1);
  Vec local = local_vec(dm);
  IS rows = NULL;
  REFUSES_NULL(dm, MirroredPlexCreate, NULL, test_context(), &made);
  REFUSES_NULL(plex, MirroredPlexCreate, dm, test_context(), NULL);
  REFUSES_NULL(plex, MirroredPlexGetCells, NULL, NULL, NULL);
  REFUSES_NULL(plex, MirroredPlexGetNodes, NULL, NULL, 0, NULL, NULL, NULL);
  REFUSES_NULL(plex, MirroredPlexGetCoordinates, NULL, NULL, NULL);
  REFUSES_NULL(plex, MirroredPlexCreateBoundaryIS, NULL, NULL, 0, NULL, 0, NULL, &rows);
  REFUSES_NULL(rows, MirroredPlexCreateBoundaryIS, plex, NULL, 0, NULL, 0, NULL, NULL);
  REFUSES_NULL(plex, MirroredPlexDatToLocal, NULL, NULL, 0, dat, local);
  REFUSES_NULL(dat, MirroredPlexDatToLocal, plex, NULL, 0, NULL, local);
  REFUSES_NULL(local, MirroredPlexDatToLocal, plex, NULL, 0, dat, NULL);
  REFUSES_NULL(plex, MirroredPlexLocalToDat, NULL, NULL, 0, local, dat);
  REFUSES_NULL(local, MirroredPlexLocalToDat, plex, NULL, 0, NULL, dat);
  REFUSES_NULL(dat, MirroredPlexLocalToDat, plex, NULL, 0, local, NULL);
  ASSERT_THAT(!made && !rows, "a call that failed gave an object");
  PETSC_OK(MirroredPlexDestroy(&made));
  PETSC_OK(MirroredPlexDestroy(NULL));
}
