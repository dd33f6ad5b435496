/* Unit coordinates and the orientation of cells. */
#ifndef POISSON_GEOMETRY_H
#define POISSON_GEOMETRY_H

#include "mesh.h"

/* Unit coordinate i of a point p is axes[i] . (p - origin) / size. */
typedef struct {
  double origin[3];  /* the lowest corner of the bounding box */
  double size;       /* its longest side */
  double axes[3][3]; /* orthonormal; for triangles, the first two span their plane */
  bool holds_mesh;   /* false for triangles that lie in no one plane */
} Frame;

bool geometry_find_frame(const Mesh *mesh, Frame *frame);

/* Sets the unit coordinates, and orders each cell's corners so that its volume is positive. Fails
 * on a cell that has none. */
bool geometry_normalise(Mesh *mesh, const Frame *frame);

#endif
