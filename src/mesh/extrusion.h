/* The columns of an extruded set. Its subsets and its maps share them, and they never change. */
#ifndef MESH_EXTRUSION_H
#define MESH_EXTRUSION_H

#include <mirrored/parloop.h>

#include "array/array.h"

typedef struct {
  int32_t bottom, top; /* its cells are in the layers from the one up to the other */
} Column;

typedef struct {
  References references;
  size_t most_layers; /* of an owned column */
  size_t mean_layers; /* of those, rounded up */
  bool is_periodic;
  size_t rows;           /* that it has a column for */
  Column *columns;       /* NULL if each goes from 0 to most_layers */
  MirroredArray *layers; /* the owned ones of those, for a kernel */
} Extrusion;

/* Both take NULL. */
Extrusion *extrusion_retain(Extrusion *extrusion);
void extrusion_release(Extrusion *extrusion);

/* Here and below, no extrusion stands for columns of one cell. */
static inline Column extrusion_column(const Extrusion *extrusion, size_t element) {
  if (extrusion && extrusion->columns) return extrusion->columns[element];
  return (Column){0, extrusion ? (int32_t)extrusion->most_layers : 1};
}

static inline size_t column_height(Column column) {
  return (size_t)((int64_t)column.top - column.bottom);
}

/* The cells of a column that a loop takes, counted from its lowest. parloop/wrapper_cells.c writes
 * the same for a kernel. */
static inline Range region_steps(const Extrusion *extrusion, MirroredRegion region, size_t height) {
  if (!height || region == MIRRORED_REGION_ALL) return (Range){0, height};
  if (region == MIRRORED_REGION_BOTTOM) return (Range){0, 1};
  if (region == MIRRORED_REGION_TOP) return (Range){height - 1, height};
  return (Range){0, extrusion && extrusion->is_periodic ? height : height - 1};
}

/* The most of them in any column. */
static inline size_t region_most_steps(const Extrusion *extrusion, MirroredRegion region) {
  return range_size(region_steps(extrusion, region, extrusion ? extrusion->most_layers : 1));
}

#endif
