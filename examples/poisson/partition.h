/* DMPlex deals the cells of the first rank's mesh to all the ranks. */
#ifndef POISSON_PARTITION_H
#define POISSON_PARTITION_H

#include "mesh.h"

#include <petscsf.h>

/* One rank's cells, and every vertex of theirs. A vertex that ranks share has one owner. */
typedef struct {
  PetscInt cell_count;
  PetscInt vertex_count;
  int32_t *cells;    /* [cell_count][dimension + 1] vertices */
  PetscInt *origins; /* [vertex_count]: which of the whole mesh's nodes each is */
  PetscSF points;    /* over the cells, then the vertices; its leaves belong to other ranks */
} Partition;

/* Collective. On the other ranks, whole is empty but for its dimension. Destroy the partition even
 * if this fails. */
PetscErrorCode partition_create(const Mesh *whole, Partition *partition);
void partition_destroy(Partition *partition);

/* Collective. The same sharing as `points`, over the vertices alone, with vertex v at index
 * numbering[v]. */
PetscErrorCode partition_create_vertex_sf(const Partition *partition, const int64_t *numbering,
                                          PetscSF *vertices);

#endif
