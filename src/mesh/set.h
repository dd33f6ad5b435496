/* A set from the inside. Its maps, Dats and loops hold references to it. */
#ifndef MESH_SET_H
#define MESH_SET_H

#include <mirrored/mesh.h>

#include "array/array.h"
#include "mesh/derived.h"

struct MirroredSet {
  References references;
  MirroredContext *context;
  size_t size;
  char *name;
  _Atomic uint64_t maps_made; /* from this set; gives each its id */
  DerivedCache derived;
};

/* For messages. */
static inline const char *set_label(const MirroredSet *set) {
  return name_label(set->name);
}

/* ARGUMENT unless the array is of the set's context, and has a row for each of its elements. */
MirroredStatus set_check_rows(const MirroredSet *set, const MirroredArray *array);

#endif
