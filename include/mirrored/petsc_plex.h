/* The sets, maps, coordinates and boundary rows of a DMPlex.
 *
 * Where a call takes a section and a field, the section is a local one over the DM's points, or
 * NULL for the DM's own, and the field is 0 if it has none. The plex keeps a reference to the
 * section, which must not change afterwards. What a map cannot express is an error on all ranks. */
#ifndef MIRRORED_PETSC_PLEX_H
#define MIRRORED_PETSC_PLEX_H

#include <petscdmplex.h>

#include <mirrored/mpi.h>

MIRRORED_BEGIN_DECLS

/* What has been made from one DM. It has no count of references. */
typedef struct MirroredPlex MirroredPlex;

/* Orders the cells that this rank owns so that neighbours lie close together. dm may be
 * distributed, with any overlap; its mesh must not change. All that a Get call gives belongs to the
 * plex: retain what must outlive it. Any output of one may be NULL.
 * [makes plex, keeps dm context | ARG_NULL ARG_WRONG LIB | no copy | collective] */
MIRRORED_API PetscErrorCode MirroredPlexCreate(DM dm, MirroredContext *context,
                                               MirroredPlex **plex);

/* Frees the plex, if there is one, and clears *plex. [as above | LIB | no copy | collective] */
MIRRORED_API PetscErrorCode MirroredPlexDestroy(MirroredPlex **plex);

/* The set of the cells that this rank owns. Entry i of points is the DM's point for cell i.
 * [lends cells points | ARG_NULL | no copy | local] */
MIRRORED_API PetscErrorCode MirroredPlexGetCells(MirroredPlex *plex, MirroredSet **cells,
                                                 IS *points);

/* A node is one value of each component of the field, constrained or not. The ghosts are the other
 * ranks' nodes that this rank's cells reach. Entry i of offsets is where node i starts in a local
 * Vec.
 *
 * closure gives each cell's nodes in the order of DMPlexVecGetClosure, with one difference: if the
 * field has no symmetries, an edge's nodes are reversed for a cell that sees the edge reversed.
 * Fields whose nodes and closures are alike get the same set and the same map.
 * [lends nodes closure offsets, keeps section | ARG_NULL, library errors | no copy | collective] */
MIRRORED_API PetscErrorCode MirroredPlexGetNodes(MirroredPlex *plex, PetscSection section,
                                                 PetscInt field, MirroredSet **nodes,
                                                 MirroredMap **closure, IS *offsets);

/* A copy, in PetscReal, of the coordinates that the DM has at the first call, and the map from the
 * cells to them. They are on the nodes of the coordinate section, unless they are localised: then
 * each cell has rows of its own. They start on the host.
 * [lends coordinates closure | ARG_NULL, library errors | no copy | collective] */
MIRRORED_API PetscErrorCode MirroredPlexGetCoordinates(MirroredPlex *plex,
                                                       MirroredDat **coordinates,
                                                       MirroredMap **closure);

/* The owned nodes in the closure of the points that, on any rank, have one of the values in label,
 * or any value if count is 0; with no label, those on the boundary of the whole mesh. They come as
 * ascending global rows of a Vec over a Dat of the field, all components included, as
 * MatZeroRowsColumnsIS takes them. Free rows with ISDestroy.
 * [makes rows, keeps section | ARG_NULL, library errors | no copy | collective] */
MIRRORED_API PetscErrorCode MirroredPlexCreateBoundaryIS(MirroredPlex *plex, PetscSection section,
                                                         PetscInt field, DMLabel label,
                                                         PetscInt count, const PetscInt values[],
                                                         IS *rows);

/* Copy, through the host, between a Dat of PetscScalar on the field's nodes and a local Vec of the
 * section. Only owned values are read. The first sets the field at all of the Vec's points, and
 * leaves the other fields alone.
 * [keeps section | ARG_NULL, library errors | dat local to host | collective]
 * [keeps section | ARG_NULL, library errors | local to host | collective] */
MIRRORED_API PetscErrorCode MirroredPlexDatToLocal(MirroredPlex *plex, PetscSection section,
                                                   PetscInt field, MirroredDat *dat, Vec local);
MIRRORED_API PetscErrorCode MirroredPlexLocalToDat(MirroredPlex *plex, PetscSection section,
                                                   PetscInt field, Vec local, MirroredDat *dat);

MIRRORED_END_DECLS

#endif
