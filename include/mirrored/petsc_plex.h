/* The sets, maps and coordinates of a DMPlex. */
#ifndef MIRRORED_PETSC_PLEX_H
#define MIRRORED_PETSC_PLEX_H

#include <petscdmplex.h>

#include <mirrored/mpi.h>

MIRRORED_BEGIN_DECLS

typedef struct MirroredPlex MirroredPlex;

/* Collective. Orders the cells that this rank owns so that neighbours lie close together. dm may be
 * distributed, with any overlap; it is referenced, and must not change. All that the plex gives
 * belongs to it: retain what must outlive it. */
MIRRORED_API PetscErrorCode MirroredPlexCreate(DM dm, MirroredContext *context,
                                               MirroredPlex **plex);
MIRRORED_API PetscErrorCode MirroredPlexDestroy(MirroredPlex **plex);

/* Here and below, any output may be NULL. Entry i of points is the DM's point for cell i. */
MIRRORED_API PetscErrorCode MirroredPlexGetCells(MirroredPlex *plex, MirroredSet **cells,
                                                 IS *points);

/* Collective. A node is one value of each component of a field of a local section; field is 0 if
 * it has none. closure gives each cell's nodes in the order of DMPlexVecGetClosure, orientations
 * included. Entry i of offsets is where node i starts in a local Vec. The same section and field
 * give the same objects again. */
MIRRORED_API PetscErrorCode MirroredPlexGetNodes(MirroredPlex *plex, PetscSection section,
                                                 PetscInt field, MirroredSet **nodes,
                                                 MirroredMap **closure, IS *offsets);

/* Collective. The DM's coordinates, as reals, and the map from the cells to them. */
MIRRORED_API PetscErrorCode MirroredPlexGetCoordinates(MirroredPlex *plex,
                                                       MirroredDat **coordinates,
                                                       MirroredMap **closure);

/* Collective. The owned nodes in the closure of the points that, on any rank, have one of the
 * values in label, or any value if count is 0; with no label, those on the boundary of the whole
 * mesh. They come as ascending global rows of a Vec over a Dat of nodes, all components included,
 * as MatZeroRowsColumnsIS takes them. Free rows with ISDestroy. */
MIRRORED_API PetscErrorCode MirroredPlexCreateBoundaryIS(MirroredPlex *plex, MirroredSet *nodes,
                                                         DMLabel label, PetscInt count,
                                                         const PetscInt values[], IS *rows);

MIRRORED_END_DECLS

#endif
