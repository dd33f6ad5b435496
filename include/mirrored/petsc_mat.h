/* Mats that multiply on the active side: by a sparse matrix, or by a parloop. MatCreateVecs gives
 * Vecs of VECMIRRORED, and Vecs of any other type work through the host. Whatever counts as a
 * change of a Mat must happen on all of its ranks or none, unless an assembly follows. */
#ifndef MIRRORED_PETSC_MAT_H
#define MIRRORED_PETSC_MAT_H

#include <petscmat.h>

#include <mirrored/mpi.h>

MIRRORED_BEGIN_DECLS

/* ---- A sparse matrix ---- */

/* MatConvert goes between this type and MATAIJ, either way; towards this one, on the context that
 * <mirrored/petsc_package.h> gives a type by name. */
#define MATMIRRORED "mirrored"

/* Collective. A MATMIRRORED that shares the matrix for as long as either lives. */
MIRRORED_API PetscErrorCode MatCreateMirroredWithMatrix(MirroredMatrix *matrix, Mat *mat);

/* Collective. A MATMIRRORED that is a copy of an assembled AIJ matrix. */
MIRRORED_API PetscErrorCode MatCreateMirroredFromAIJ(Mat aij, MirroredContext *context, Mat *mat);

/* It belongs to the Mat, and a write to its arrays counts as a change of the Mat. */
MIRRORED_API PetscErrorCode MatMirroredGetMatrix(Mat mat, MirroredMatrix **matrix);

/* ---- A parloop ---- */

/* Collective. A matrix-free Mat. Its product binds the loop's argument `input`, a READ Dat, to x,
 * and `output`, an INC or WRITE Dat, to a y of zeros, and runs the loop. No third argument may have
 * the Dat of either. MatZeroRows and MatZeroRowsColumns give it Dirichlet rows, which a final
 * assembly forgets, along with any scale and shift. A write to what else the loop reads counts as a
 * change of the Mat. */
MIRRORED_API PetscErrorCode MatCreateMirroredWithParloop(MirroredParloop *loop, size_t input,
                                                         size_t output, Mat *mat);

/* Gives such a Mat a MatGetDiagonal, which runs this loop with `output` bound likewise. */
MIRRORED_API PetscErrorCode MatMirroredSetDiagonalParloop(Mat mat, MirroredParloop *loop,
                                                          size_t output);

MIRRORED_END_DECLS

#endif
