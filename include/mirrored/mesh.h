/* Sets, the maps between them, and the data on them. */
#ifndef MIRRORED_MESH_H
#define MIRRORED_MESH_H

#include <mirrored/array.h>

MIRRORED_BEGIN_DECLS

/* Elements, such as a mesh's cells or nodes, of which only the number is known. */
typedef struct MirroredSet MirroredSet;

/* For each element of one set, a fixed number of elements of another. */
typedef struct MirroredMap MirroredMap;

/* For each element of a set, a fixed number of values. */
typedef struct MirroredDat MirroredDat;

/* ---- Sets ---- */

/* A serial set: this rank owns all of its elements.
 * [makes set, keeps context | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_set_create(MirroredContext *context, size_t size,
                                                MirroredSet **set);

/* Its maps, Dats and loops hold references of their own. [retain] [destroy] */
MIRRORED_API MirroredStatus mirrored_set_retain(MirroredSet *set);
MIRRORED_API MirroredStatus mirrored_set_destroy(MirroredSet *set);

/* A name for messages, as for an array. [text setter] [getter] */
MIRRORED_API MirroredStatus mirrored_set_set_name(MirroredSet *set, const char *name);
MIRRORED_API const char *mirrored_set_name(const MirroredSet *set);

/* The context that it was made in. [getter] */
MIRRORED_API MirroredContext *mirrored_set_context(const MirroredSet *set);

/* How many elements this rank owns; of an extruded set, how many columns. [query] */
MIRRORED_API size_t mirrored_set_size(const MirroredSet *set);

/* ---- Maps ---- */

/* values: 32- or 64-bit integers that index to's owned, then ghost rows. Its shape is {rows,
 * arity}, with a row for each owned element of from, and optionally for each ghost after them. The
 * values are checked when they are first used, and again after each write to them. So memory that
 * another library may write, as a DLPack tensor's unless it is exclusive, is refused.
 * [makes map, keeps from to, shares values | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_map_create(MirroredSet *from, MirroredSet *to,
                                                MirroredArray *values, MirroredMap **map);

/* Loops, and maps that are made from it, hold references of their own. [retain] [destroy] */
MIRRORED_API MirroredStatus mirrored_map_retain(MirroredMap *map);
MIRRORED_API MirroredStatus mirrored_map_destroy(MirroredMap *map);

/* A name for messages, as for an array. [text setter] [getter] */
MIRRORED_API MirroredStatus mirrored_map_set_name(MirroredMap *map, const char *name);
MIRRORED_API const char *mirrored_map_name(const MirroredMap *map);

/* A view of the values. A map that is made from maps first brings it up to date on the host, where
 * theirs go if they are stale, and gives NULL, with a message, if that fails.
 * [lends | as above | as above | local] */
MIRRORED_API MirroredArray *mirrored_map_values(MirroredMap *map);

/* ---- Dats ---- */

/* Zeros, of shape {rows, components}. [makes dat, keeps set | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_dat_create(MirroredSet *set, MirroredType type,
                                                size_t components, MirroredDat **dat);

/* array has a row for each owned element, then for each ghost.
 * [makes dat, keeps set, shares array | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_dat_wrap(MirroredSet *set, MirroredArray *array,
                                              MirroredDat **dat);

/* The last destroy waits for any exchange of its ghosts that has begun and not ended.
 * [retain] [destroy] */
MIRRORED_API MirroredStatus mirrored_dat_retain(MirroredDat *dat);
MIRRORED_API MirroredStatus mirrored_dat_destroy(MirroredDat *dat);

/* A name for messages, as for an array. [text setter] [getter] */
MIRRORED_API MirroredStatus mirrored_dat_set_name(MirroredDat *dat, const char *name);
MIRRORED_API const char *mirrored_dat_name(const MirroredDat *dat);

/* The set that it is on, and how many values each row has. [getter] [query] */
MIRRORED_API MirroredSet *mirrored_dat_set(const MirroredDat *dat);
MIRRORED_API size_t mirrored_dat_components(const MirroredDat *dat);

/* Views: of its owned rows, and of those followed by its ghosts. [getter] */
MIRRORED_API MirroredArray *mirrored_dat_owned(MirroredDat *dat);
MIRRORED_API MirroredArray *mirrored_dat_local(MirroredDat *dat);

/* Brings the owners' values to the ghosts on the active side; does nothing when fresh, as a set
 * with no ghosts always is. [exchange] */
MIRRORED_API MirroredStatus mirrored_dat_update_ghosts(MirroredDat *dat);

/* ---- Numbering: an integer array that gives the new row of each old row of a serial set ---- */

/* A new MIRRORED_INT64 numbering of map's target set, in which rows that share an element lie close
 * together. Changes nothing: apply it to every map and Dat of that set.
 * [makes numbering | access errors | map to host | local] */
MIRRORED_API MirroredStatus mirrored_map_find_numbering(MirroredMap *map,
                                                        MirroredArray **numbering);

/* Rewrites the map's values, on the host, for a new numbering of set: its source, its target, or
 * both. A numbering that is not a permutation is ARGUMENT.
 * [keeps nothing | access errors | map numbering to host | local] */
MIRRORED_API MirroredStatus mirrored_map_renumber(MirroredMap *map, MirroredSet *set,
                                                  MirroredArray *numbering);

/* Moves each row of the Dat to its new place, on the host.
 * [keeps nothing | access errors | dat numbering to host | local] */
MIRRORED_API MirroredStatus mirrored_dat_renumber(MirroredDat *dat, MirroredArray *numbering);

MIRRORED_END_DECLS

#endif
