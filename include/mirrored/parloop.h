/* Parallel loops: one C kernel, run for every element of a set on the active side. */
#ifndef MIRRORED_PARLOOP_H
#define MIRRORED_PARLOOP_H

#include <mirrored/mesh.h>

MIRRORED_BEGIN_DECLS

typedef struct MirroredParloop MirroredParloop;

/* source is plain C that defines void name(...), with one pointer parameter for each added
 * argument. */
MIRRORED_API MirroredStatus mirrored_parloop_create(MirroredSet *set, const char *name,
                                                    const char *source, MirroredParloop **loop);

/* With a map the kernel sees [arity][components] values, and may declare them flat or as that
 * array; with NULL, its own element's. */
MIRRORED_API MirroredStatus mirrored_parloop_add_dat(MirroredParloop *loop, MirroredDat *dat,
                                                     MirroredMap *map, MirroredAccess access);

/* A Global is a MirroredArray that every element sees whole: READ, or reduced by INC, MIN or MAX.
 */
MIRRORED_API MirroredStatus mirrored_parloop_add_global(MirroredParloop *loop,
                                                        MirroredArray *global,
                                                        MirroredAccess access);

/* Bind an added argument to other data of the same type and width. It keeps its access mode and,
 * for a Dat, its map, so nothing is compiled or planned again. */
MIRRORED_API MirroredStatus mirrored_parloop_set_dat(MirroredParloop *loop, size_t argument,
                                                     MirroredDat *dat);
MIRRORED_API MirroredStatus mirrored_parloop_set_global(MirroredParloop *loop, size_t argument,
                                                        MirroredArray *global);

/* Compiles and plans on first use; may return before the device has finished. One thread at a
 * time. */
MIRRORED_API MirroredStatus mirrored_parloop_run(MirroredParloop *loop);

/* Each retain needs one more destroy. */
MIRRORED_API MirroredStatus mirrored_parloop_retain(MirroredParloop *loop);
MIRRORED_API MirroredStatus mirrored_parloop_destroy(MirroredParloop *loop);

MIRRORED_END_DECLS

#endif
