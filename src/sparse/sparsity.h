/* A sparsity from the inside.
 *
 * Its entries are the elements of a set, and a matrix's values are a Dat on it. The entries that a
 * rank reaches in other ranks' rows are that set's ghosts. So a loop assembles as it would into any
 * Dat, through a map from each cell to its entries (positions.h). */
#ifndef SPARSE_SPARSITY_H
#define SPARSE_SPARSITY_H

#include <mirrored/assembly.h>

#include "sparse/csr.h"
#include "sparse/stencil.h"

typedef struct Positions Positions;

struct MirroredSparsity {
  References references;
  Space spaces[AXES];

  pthread_mutex_t mutex; /* of the two lists, and of fixing */
  Stencil *stencils;     /* those that were added, until it is fixed */
  Positions *positions;  /* they hold references to it, and leave when their maps go */

  /* NULL until it is fixed. The arrays have the owned rows, and then the ghost ones. */
  MirroredSet *entries;
  MirroredArray *starts, *indices;
  uint64_t version;    /* of the arrays, when it was fixed */
  bool follows_arrays; /* they are the application's, which may write them */
};

static inline MirroredContext *sparsity_context(const MirroredSparsity *sparsity) {
  return sparsity->spaces[AXIS_ROWS].parts[0].set->context;
}

/* NULL if it is serial. */
static inline Transport *sparsity_transport(const MirroredSparsity *sparsity) {
  return sparsity->spaces[AXIS_ROWS].parts[0].set->transport;
}

static inline uint64_t sparsity_version(const MirroredSparsity *sparsity) {
  return storage_version(sparsity->starts->span.storage) +
         storage_version(sparsity->indices->span.storage);
}

/* Collective. Does nothing if it is fixed, and leaves it as it was if it fails. */
MirroredStatus sparsity_fix(MirroredSparsity *sparsity);

/* entries.c: collective. Works the sets and the arrays out from the stencils. */
MirroredStatus sparsity_find_entries(MirroredSparsity *sparsity);

#endif
