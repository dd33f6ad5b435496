/* A MirroredPlex from the inside.
 *
 * A field's nodes have two numberings. A node's index follows the DM's points, and covers all of
 * the section. Its row is its place in the set, which leaves out the ghosts that no owned cell
 * reaches. */
#ifndef PETSC_PLEX_PLEX_H
#define PETSC_PLEX_PLEX_H

#include <mirrored/petsc_plex.h>

#include <petscsf.h>

#include "petsc/faults.h"

enum { NO_ROW = -1 };

/* What fields that differ only in their components and offsets share. */
typedef struct Nodes {
  PetscInt *first;       /* of each point, and one more: the index of its first node */
  PetscInt count;        /* of indices */
  PetscInt *rows;        /* of each index, or NO_ROW */
  PetscInt owned, local; /* rows, without and with the ghosts */
  PetscInt arity;
  PetscSF sf; /* over the indices; its leaves belong to other ranks */
  MirroredSet *set;
  MirroredMap *map;
  struct Nodes *next;
} Nodes;

typedef struct Field {
  PetscSection section;
  PetscInt number, components;
  PetscInt storage;  /* the size of a local Vec */
  PetscInt *offsets; /* of each index, in a local Vec */
  IS row_offsets;
  Nodes *nodes;
  struct Field *next;
} Field;

struct MirroredPlex {
  DM dm;
  MPI_Comm comm;
  PetscInt point_count;
  PetscBool *is_ghost; /* of each point */
  PetscInt cell_count;
  PetscInt *cell_points; /* of each owned cell */
  IS cell_is;            /* the same */
  MirroredSet *cells;
  Nodes *nodes;
  Field *fields;
  MirroredDat *coordinates;
  MirroredMap *coordinate_map;
};

/* The graph of a DM's point SF. */
typedef struct {
  PetscSF sf; /* NULL if the DM was never distributed */
  PetscInt count;
  const PetscInt *points;
  const PetscSFNode *roots;
} Leaves;

PetscErrorCode leaves_get(DM dm, Leaves *leaves);

static inline PetscInt leaves_point(const Leaves *leaves, PetscInt leaf) {
  return leaves->points ? leaves->points[leaf] : leaf;
}

/* Collective. With a value for each point, gives each leaf its root's, or combines the leaves' into
 * their roots'. */
PetscErrorCode leaves_update(const Leaves *leaves, PetscInt *values);
PetscErrorCode leaves_combine(const Leaves *leaves, MPI_Op op, PetscInt *values);

/* Collective. Every cell of every rank must have as many `what`. This rank's have from least to
 * most. *size is 0 if no rank has a cell. */
PetscErrorCode plex_agree_on_size(const MirroredPlex *plex, Faults *faults, const char *what,
                                  PetscInt least, PetscInt most, PetscInt *size);

/* table has `arity` rows of `to` for each element of `from`. */
MirroredStatus map_from_table(MirroredSet *from, MirroredSet *to, PetscInt arity,
                              const PetscInt *table, MirroredMap **map);

/* ---- fields.c ---- */

/* Collective. Makes the field on first use. */
PetscErrorCode plex_get_field(MirroredPlex *plex, PetscSection section, PetscInt number,
                              Field **field);
PetscErrorCode field_destroy(Field *field);

/* ---- local.c ---- */

/* Fills the owned rows of a Dat of PetscScalar or PetscReal. */
PetscErrorCode field_load(const Field *field, Vec local, MirroredDat *dat, Faults *faults);

/* ---- closure.c ---- */

/* Collective. Sets the arity, and *table to the indices of each cell's nodes; free it even if this
 * fails. dm is the one that the section's closure permutation would belong to. */
PetscErrorCode closure_tabulate(const MirroredPlex *plex, DM dm, const Field *field, Nodes *nodes,
                                Faults *faults, PetscInt **table);

/* ---- nodes.c ---- */

/* Sets rows, owned and local, and turns the table's indices into rows. */
PetscErrorCode nodes_number(const MirroredPlex *plex, Nodes *nodes, PetscInt *table);

/* Collective. The plex's nodes that are like these on all ranks, or NULL. */
PetscErrorCode nodes_find_alike(const MirroredPlex *plex, const Nodes *nodes, const PetscInt *table,
                                Faults *faults, Nodes **alike);

/* Collective. Makes the SF, the set and the map. */
PetscErrorCode nodes_connect(const MirroredPlex *plex, Nodes *nodes, const PetscInt *table,
                             Faults *faults);
PetscErrorCode nodes_destroy(Nodes *nodes);

#endif
