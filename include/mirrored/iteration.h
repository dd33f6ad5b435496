/* More for a loop to run over and to reach its data by: subsets, extruded columns, and maps that
 * are made from maps.
 *
 * A subset or an extruded set is for loops, and holds no data. A loop over it takes the Dats and
 * the maps of the sets that it was made from. */
#ifndef MIRRORED_ITERATION_H
#define MIRRORED_ITERATION_H

#include <mirrored/mesh.h>

MIRRORED_BEGIN_DECLS

/* ---- Subsets ---- */

/* elements: 32- or 64-bit integers that name owned elements of set, in any order. One that is named
 * twice counts once, and there may be none. They are copied. For a subset of a subset, they count
 * among its elements, in ascending order.
 * [makes subset, keeps set | access errors | elements to host | local] */
MIRRORED_API MirroredStatus mirrored_set_create_subset(MirroredSet *set, MirroredArray *elements,
                                                       MirroredSet **subset);

/* ---- Extruded sets: a column of cells on each element of a base ---- */

/* Every column has the layers from 0 up to `layers`. In a periodic one, the first is above the
 * last.
 * [makes set, keeps base | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_set_create_extruded(MirroredSet *base, size_t layers,
                                                         bool periodic, MirroredSet **set);

/* layers: 32- or 64-bit integers of shape {rows, 2}, with a row for each owned element of base, and
 * optionally for each ghost. A column has the layers from its first number up to its second, which
 * may be none. They are copied.
 * [makes set, keeps base | access errors | layers to host | local] */
MIRRORED_API MirroredStatus mirrored_set_create_extruded_unevenly(MirroredSet *base,
                                                                  MirroredArray *layers,
                                                                  MirroredSet **set);

/* A map from an extruded set's cells. values is as for mirrored_map_create, and gives each column's
 * lowest cell; entry k grows by offsets[k] from one cell to the next. In a periodic column of n
 * cells it wraps round: for cell c it has grown (c + quotients[k]) % n - quotients[k] % n times, so
 * quotients[k] is 1 for what lies on top of a cell, and 0 for the rest. Each list has one number
 * for each entry and is copied, or is NULL for zeros.
 * [makes map, keeps from to, shares values | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_map_create_extruded(MirroredSet *from, MirroredSet *to,
                                                         MirroredArray *values,
                                                         const int64_t *offsets,
                                                         const int64_t *quotients,
                                                         MirroredMap **map);

/* ---- Maps from maps. Their values follow later writes to those that they were made from. ---- */

/* Entry k is entry entries[k] of map: a permutation, one entry alone, or any other choice.
 * [makes selection, keeps map | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_map_create_selection(MirroredMap *map, size_t count,
                                                          const size_t *entries,
                                                          MirroredMap **selection);

/* For each entry of first in turn, that row of second: from facets to their cells' nodes, say. If
 * first names ghosts, second needs rows for them. If second is extruded, so is first, which goes to
 * the base of second's set; a cell of first meets the cells of second in its own layer.
 * [makes composition, keeps first second | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_map_create_composition(MirroredMap *first, MirroredMap *second,
                                                            MirroredMap **composition);

/* From now on a negative value means no row: the kernel reads zeros there, and what it leaves there
 * is dropped. Call it before a loop or another map takes the map. [setter] */
MIRRORED_API MirroredStatus mirrored_map_allow_negative(MirroredMap *map);

MIRRORED_END_DECLS

#endif
