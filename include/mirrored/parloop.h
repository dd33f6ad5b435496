/* Parallel loops: one C kernel, run for every element of a set on the active side. */
#ifndef MIRRORED_PARLOOP_H
#define MIRRORED_PARLOOP_H

#include <mirrored/iteration.h>

MIRRORED_BEGIN_DECLS

/* A kernel, its set and its arguments, with what has been compiled and planned for them. */
typedef struct MirroredParloop MirroredParloop;

/* source is plain C that defines void name(...), with one parameter for each added argument: a
 * pointer or, for one value that is only read, the value.
 * [makes loop, keeps set | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_parloop_create(MirroredSet *set, const char *name,
                                                    const char *source, MirroredParloop **loop);

/* Adds the next argument. With a map the kernel sees [arity][components] values, and may declare
 * them flat or as that array; with NULL, its own element's.
 * [keeps dat map | ARGUMENT | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_add_dat(MirroredParloop *loop, MirroredDat *dat,
                                                     MirroredMap *map, MirroredAccess access);

/* The same for one of the Dat's components, as if it had no others.
 * [keeps dat map | ARGUMENT | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_add_component(MirroredParloop *loop, MirroredDat *dat,
                                                           size_t component, MirroredMap *map,
                                                           MirroredAccess access);

/* A Global is a MirroredArray that every element sees whole: READ, or reduced by INC, MIN or MAX.
 * [shares global | ARGUMENT | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_add_global(MirroredParloop *loop,
                                                        MirroredArray *global,
                                                        MirroredAccess access);

/* Adds two Globals of as many values: one that is reduced by MIN or MAX, and one of 32- or 64-bit
 * integers in which the kernel says where it found each value, by numbers of its own choice. A
 * place is kept with its value, and among equal values the least place wins.
 * [shares values places | ARGUMENT | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_add_located(MirroredParloop *loop,
                                                         MirroredArray *values,
                                                         MirroredArray *places,
                                                         MirroredAccess access);

/* A READ Global that has no parameter. Every function of the source knows it as a constant of that
 * name: a scalar if the array has no dimensions, and otherwise an array of its shape. The source
 * may declare it at file scope, but with no value. A variable or a parameter of that name hides it.
 * [shares array | ARGUMENT MEMORY | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_add_constant(MirroredParloop *loop, const char *name,
                                                          MirroredArray *array);

/* What a kernel can be told of where it is. */
typedef enum {
  MIRRORED_INDEX_ELEMENT, /* on this rank; over a subset or an extruded set, that of the base */
  MIRRORED_INDEX_LAYER,   /* of an extruded set; for a facet between cells, the lower one's */
} MirroredIndex;

/* Adds that index as one value, of a 32- or 64-bit integer type.
 * [keeps nothing | ARGUMENT | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_add_index(MirroredParloop *loop, MirroredIndex index,
                                                       MirroredType type);

/* For a pointer parameter, of any type, that the kernel does not use. It gets NULL.
 * [keeps nothing | ARGUMENT | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_add_unused(MirroredParloop *loop);

/* The last `count` arguments, which have one type, share one flat parameter: their values follow
 * each other, as those of a mixed Dat's parts do. Each keeps its own number and access mode.
 * [keeps nothing | ARGUMENT | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_join(MirroredParloop *loop, size_t count);

/* Which cells of each column a loop over an extruded set takes. */
typedef enum {
  MIRRORED_REGION_ALL,
  MIRRORED_REGION_BOTTOM,
  MIRRORED_REGION_TOP,
  /* Each pair of a cell and the one above. Through an extruded map the kernel sees twice the rows:
   * the lower cell's, and then the upper one's. */
  MIRRORED_REGION_INTERIOR_FACETS,
} MirroredRegion;

/* It starts as ALL. Set it before adding arguments.
 * [keeps nothing | ARGUMENT | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_set_region(MirroredParloop *loop,
                                                        MirroredRegion region);

/* Bind an added argument to other data of the same type and width. It keeps its access mode and,
 * for a Dat, its map, so nothing is compiled or planned again.
 * [keeps dat | ARGUMENT | no copy | logically collective]
 * [shares global | ARGUMENT | no copy | local] */
MIRRORED_API MirroredStatus mirrored_parloop_set_dat(MirroredParloop *loop, size_t argument,
                                                     MirroredDat *dat);
MIRRORED_API MirroredStatus mirrored_parloop_set_global(MirroredParloop *loop, size_t argument,
                                                        MirroredArray *global);

/* Compiles and plans on first use; may return before the device has finished. One thread at a time.
 * Only a loop with no maps can run in blocks. On several ranks, reduced Globals are combined on the
 * host.
 * [keeps nothing | exchange errors | inputs, tables, halo rows, blocks, as above |
 * collective if distributed] */
MIRRORED_API MirroredStatus mirrored_parloop_run(MirroredParloop *loop);

/* The last destroy lets go of its set and its arguments. [retain] [destroy] */
MIRRORED_API MirroredStatus mirrored_parloop_retain(MirroredParloop *loop);
MIRRORED_API MirroredStatus mirrored_parloop_destroy(MirroredParloop *loop);

MIRRORED_END_DECLS

#endif
