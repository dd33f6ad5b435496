/* A set from the inside. Its maps, Dats and loops hold references to it. */
#ifndef MESH_SET_H
#define MESH_SET_H

#include <mirrored/mesh.h>

#include "array/array.h"
#include "mesh/derived.h"
#include "mesh/extrusion.h"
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
  size_t reduced_bytes; /* the same on every rank: see reduction.c */

  /* A subset or an extruded set has a base, which is neither, and whose transport it shares. */
  MirroredSet *base;
  uint64_t id;          /* from the base's maps_made, so that its plans can go with it */
  size_t *elements;     /* of a subset: ascending */
  Extrusion *extrusion; /* NULL if it has none */
};

/* The set that a loop's Dats are on, and its maps from. */
static inline MirroredSet *set_base(const MirroredSet *set) {
  return set->base ? set->base : (MirroredSet *)set;
}

/* Its element i, as one of the base. */
static inline size_t set_element(const MirroredSet *set, size_t i) {
  return set->elements ? set->elements[i] : i;
}

/* A set of that size with that base, which retains the extrusion. */
MirroredStatus set_derive(MirroredSet *base, size_t size, Extrusion *extrusion, MirroredSet **set);

/* ARGUMENT for a set that has a base. */
MirroredStatus set_check_holds_data(const MirroredSet *set);

/* ARGUMENT unless the array is of the set's context, and holds 32- or 64-bit integers. */
MirroredStatus set_check_indices(const MirroredSet *set, const MirroredArray *array);

/* For messages. */
static inline const char *set_label(const MirroredSet *set) {
  return name_label(set->name || !set->base ? set->name : set->base->name);
}

/* ARGUMENT unless the array is of the set's context, and has a row for each owned element and
 * ghost. */
MirroredStatus set_check_rows(const MirroredSet *set, const MirroredArray *array);

#endif
