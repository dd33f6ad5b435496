/* Mats that multiply on the active side: by a sparse matrix, or by a parloop. MatCreateVecs gives
 * Vecs of VECMIRRORED, and Vecs of any other type work through the host. Whatever counts as a
 * change of a Mat must happen on all of its ranks or none, unless an assembly follows. */
#ifndef MIRRORED_PETSC_MAT_H
#define MIRRORED_PETSC_MAT_H

#include <petscmat.h>

#include <mirrored/mpi.h>

MIRRORED_BEGIN_DECLS

/* ---- A sparse matrix ---- */

/* The Mat type of a sparse matrix. MatConvert goes between it and MATAIJ, either way; towards this
 * one, on the context that <mirrored/petsc_package.h> gives a type by name. */
#define MATMIRRORED "mirrored"

/* A MATMIRRORED that shares the matrix for as long as either lives. On distributed sets it
 * exchanges the columns' global numbers, and brings the ghosts' to the host.
 * [makes mat, keeps matrix | ARG_NULL, library errors | halo rows, as above |
 * collective if distributed] */
MIRRORED_API PetscErrorCode MatCreateMirroredWithMatrix(MirroredMatrix *matrix, Mat *mat);

/* A MATMIRRORED that starts on the host, as a copy of an assembled AIJ matrix.
 * [makes mat, keeps context | ARG_NULL, library errors | no copy | collective] */
MIRRORED_API PetscErrorCode MatCreateMirroredFromAIJ(Mat aij, MirroredContext *context, Mat *mat);

/* The matrix behind a MATMIRRORED. A write to its arrays counts as a change of the Mat.
 * [lends matrix | ARG_NULL ARG_WRONG SUP | no copy | local] */
MIRRORED_API PetscErrorCode MatMirroredGetMatrix(Mat mat, MirroredMatrix **matrix);

/* ---- A parloop ---- */

/* A matrix-free Mat. Its product binds the loop's argument `input`, a READ Dat, to x, and `output`,
 * an INC or WRITE Dat, to a y of zeros, and runs the loop. No third argument may have the Dat of
 * either. MatZeroRows and MatZeroRowsColumns give it Dirichlet rows, which a final assembly
 * forgets, along with any scale and shift. A write to what else the loop reads counts as a change
 * of the Mat.
 * [makes mat, keeps loop | ARG_NULL, library errors | no copy | collective if distributed] */
MIRRORED_API PetscErrorCode MatCreateMirroredWithParloop(MirroredParloop *loop, size_t input,
                                                         size_t output, Mat *mat);

/* Gives such a Mat a MatGetDiagonal, which runs this loop with `output` bound likewise.
 * [keeps loop | ARG_NULL SUP, library errors | no copy | collective if distributed] */
MIRRORED_API PetscErrorCode MatMirroredSetDiagonalParloop(Mat mat, MirroredParloop *loop,
                                                          size_t output);

MIRRORED_END_DECLS

#endif
