/* A Dat from the inside: a set, and views of an array that has a row for each of its elements. */
#ifndef MESH_DAT_H
#define MESH_DAT_H

#include "mesh/set.h"

typedef struct Halo Halo;

struct MirroredDat {
  References references;
  MirroredSet *set;
  size_t components;
  MirroredArray *owned, *local; /* they carry the Dat's name */
  Halo *halo;                   /* NULL on a serial set */
  bool is_agreed;               /* the ranks have compared their Dats, and set up for exchanges */
  bool allows_uneven_writes;
  bool is_matrix; /* its rows are the entries of one */
};

/* For messages. */
static inline const char *dat_label(const MirroredDat *dat) {
  return array_label(dat->local);
}

static inline const char *dat_kind(const MirroredDat *dat) {
  return dat->is_matrix ? "matrix" : "Dat";
}

#endif
