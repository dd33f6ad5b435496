/* Moving rows between an array and a packed buffer, on one side: by a generated kernel on a
 * device, and in plain C on the host. */
#ifndef MESH_PACKING_H
#define MESH_PACKING_H

#include "mesh/pattern.h"

typedef enum {
  STEP_PACK,
  STEP_PLACE,   /* no row is named twice */
  STEP_COMBINE, /* into the pattern's shared rows */
  STEP_FILL,    /* all of the data with the identity of MIN or MAX; has no pattern or buffer */
} PackingStep;

typedef struct {
  PackingStep step;
  MirroredAccess access;
  const MirroredArray *array; /* gives the type and the name */
  size_t components;
  Range moved; /* the components that the buffer has */
  Span data;   /* the owned rows, or the ghosts */
  bool is_ghosts;
  const Pattern *pattern; /* with its tables, on a device */
  Span buffer;
} Packing;

/* So that packing_run on the device has nothing to compile. */
MirroredStatus packing_compile(MirroredContext *context, MirroredType type);

MirroredStatus packing_run(const Packing *packing, MirroredSide side);

/* For host memory that the caller holds: packs or places so many bytes of each listed row. */
void packing_copy(bool packs, const RowList *list, size_t bytes, size_t stride, char *data,
                  char *buffer);

#endif
