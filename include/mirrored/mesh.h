/* Sets, the maps between them, and the data on them. Names and retains work as for arrays. */
#ifndef MIRRORED_MESH_H
#define MIRRORED_MESH_H

#include <mirrored/array.h>

MIRRORED_BEGIN_DECLS

typedef struct MirroredSet MirroredSet;
typedef struct MirroredMap MirroredMap;
typedef struct MirroredDat MirroredDat;

/* ---- Sets ---- */

MIRRORED_API MirroredStatus mirrored_set_create(MirroredContext *context, size_t size,
                                                MirroredSet **set);
MIRRORED_API MirroredStatus mirrored_set_retain(MirroredSet *set);
MIRRORED_API MirroredStatus mirrored_set_destroy(MirroredSet *set);

MIRRORED_API MirroredStatus mirrored_set_set_name(MirroredSet *set, const char *name);
MIRRORED_API const char *mirrored_set_name(const MirroredSet *set);

MIRRORED_API MirroredContext *mirrored_set_context(const MirroredSet *set);

/* Owned elements. */
MIRRORED_API size_t mirrored_set_size(const MirroredSet *set);

/* ---- Maps ---- */

/* values: 32- or 64-bit integers that index to's owned, then ghost rows. Its shape is {rows,
 * arity}, with a row for each owned element of from, and optionally for each ghost after them. The
 * map shares it. The values are checked when they are first used, and again after each write to
 * them. */
MIRRORED_API MirroredStatus mirrored_map_create(MirroredSet *from, MirroredSet *to,
                                                MirroredArray *values, MirroredMap **map);
MIRRORED_API MirroredStatus mirrored_map_retain(MirroredMap *map);
MIRRORED_API MirroredStatus mirrored_map_destroy(MirroredMap *map);

MIRRORED_API MirroredStatus mirrored_map_set_name(MirroredMap *map, const char *name);
MIRRORED_API const char *mirrored_map_name(const MirroredMap *map);

/* A view that belongs to the map, not to be destroyed. A map that is made from maps first brings it
 * up to date, and gives NULL, with a message, if that fails. */
MIRRORED_API MirroredArray *mirrored_map_values(MirroredMap *map);

/* ---- Dats ---- */

/* Zeros, of shape {rows, components}. */
MIRRORED_API MirroredStatus mirrored_dat_create(MirroredSet *set, MirroredType type,
                                                size_t components, MirroredDat **dat);

/* array has a row for each owned element, then for each ghost; the Dat shares it. */
MIRRORED_API MirroredStatus mirrored_dat_wrap(MirroredSet *set, MirroredArray *array,
                                              MirroredDat **dat);
MIRRORED_API MirroredStatus mirrored_dat_retain(MirroredDat *dat);
MIRRORED_API MirroredStatus mirrored_dat_destroy(MirroredDat *dat);

MIRRORED_API MirroredStatus mirrored_dat_set_name(MirroredDat *dat, const char *name);
MIRRORED_API const char *mirrored_dat_name(const MirroredDat *dat);

/* The set that it is on, which is not retained for you. */
MIRRORED_API MirroredSet *mirrored_dat_set(const MirroredDat *dat);
MIRRORED_API size_t mirrored_dat_components(const MirroredDat *dat);

/* Views that belong to the Dat, not to be destroyed: its owned rows, and those followed by its
 * ghosts. */
MIRRORED_API MirroredArray *mirrored_dat_owned(MirroredDat *dat);
MIRRORED_API MirroredArray *mirrored_dat_local(MirroredDat *dat);

/* Collective. Brings the owners' values to the ghosts on the active side; does nothing when fresh,
 * as a set with no ghosts always is. */
MIRRORED_API MirroredStatus mirrored_dat_update_ghosts(MirroredDat *dat);

/* ---- Numbering: an integer array that gives the new row of each old row of a serial set ---- */

/* A new MIRRORED_INT64 numbering of map's target set, in which rows that share an element lie close
 * together. Changes nothing: apply it to every map and Dat of that set. */
MIRRORED_API MirroredStatus mirrored_map_find_numbering(MirroredMap *map,
                                                        MirroredArray **numbering);

/* Rewrites the map's values, on the host, for a new numbering of set: its source, its target, or
 * both. A numbering that is not a permutation is ARGUMENT. */
MIRRORED_API MirroredStatus mirrored_map_renumber(MirroredMap *map, MirroredSet *set,
                                                  MirroredArray *numbering);

/* Moves each row of the Dat to its new place, on the host. */
MIRRORED_API MirroredStatus mirrored_dat_renumber(MirroredDat *dat, MirroredArray *numbering);

MIRRORED_END_DECLS

#endif
