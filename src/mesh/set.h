/* A set from the inside. Its maps, Dats and loops hold references to it. */
#ifndef MESH_SET_H
#define MESH_SET_H

#include <mirrored/mesh.h>

#include "array/array.h"
#include "mesh/derived.h"
#include "mesh/pattern.h"

struct MirroredSet {
  References references;
  MirroredContext *context;
  size_t size; /* owned rows */
  size_t rows; /* those and the ghosts */
  char *name;
  _Atomic uint64_t maps_made; /* from this set; gives each its id */
  DerivedCache derived;

  /* NULL for a serial set. The flags are on if they are in the context of any rank. */
  Transport *transport;
  Pattern *pattern;
  bool checks_halos, is_deterministic;
};

/* For messages. */
static inline const char *set_label(const MirroredSet *set) {
  return name_label(set->name);
}

/* ARGUMENT unless the array is of the set's context, and has a row for each owned element and
 * ghost. */
MirroredStatus set_check_rows(const MirroredSet *set, const MirroredArray *array);

#endif
