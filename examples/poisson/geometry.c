#include "geometry.h"

#include "console.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* How far from their plane triangles may be, over the mesh's size: files often have six digits. */
static const double PLANE_TOLERANCE = 1e-5;

/* A cell whose height is less than this part of its width is flat to within rounding. */
static const double FLAT_CELL = 1e-13;

typedef struct {
  double at[3];
} Vector;

static double dot(Vector a, Vector b) {
  return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static double length(Vector a) {
  return sqrt(dot(a, a));
}

static Vector cross(Vector a, Vector b) {
  return (Vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                   a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static Vector divide(Vector a, double divisor) {
  return (Vector){{a.at[0] / divisor, a.at[1] / divisor, a.at[2] / divisor}};
}

static Vector difference(const double *to, const double *from, int dimension) {
  Vector result = {{0}};
  for (int axis = 0; axis < dimension; axis++) result.at[axis] = to[axis] - from[axis];
  return result;
}

/* From the first node to another, over the mesh's size. */
static Vector offset_of(const Mesh *mesh, const Frame *frame, size_t node) {
  return divide(difference(&mesh->points[3 * node], mesh->points, 3), frame->size);
}

static bool find_box(const Mesh *mesh, Frame *frame) {
  for (int axis = 0; axis < 3; axis++) {
    double low = INFINITY, high = -INFINITY;
    for (size_t node = 0; node < mesh->node_count; node++) {
      double x = mesh->points[3 * node + axis];
      if (!isfinite(x)) return FAIL("%s: a node has the coordinate %g", mesh->name, x);
      low = fmin(low, x);
      high = fmax(high, x);
    }
    frame->origin[axis] = low;
    frame->size = fmax(frame->size, high - low);
  }
  if (frame->size == 0 || isinf(frame->size))
    return FAIL("%s: degenerate mesh: its size is %g", mesh->name, frame->size);
  return true;
}

/* Normal to the plane through three nodes that lie far apart; zero if all are on one line. */
static Vector find_normal(const Mesh *mesh, const Frame *frame) {
  Vector farthest = {{0}}, normal = {{0}};
  for (size_t node = 0; node < mesh->node_count; node++) {
    Vector offset = offset_of(mesh, frame, node);
    if (dot(offset, offset) > dot(farthest, farthest)) farthest = offset;
  }
  for (size_t node = 0; node < mesh->node_count; node++) {
    Vector candidate = cross(farthest, offset_of(mesh, frame, node));
    if (dot(candidate, candidate) > dot(normal, normal)) normal = candidate;
  }
  return normal;
}

/* The axes depend on the plane alone, and are x and y for a plane of constant z. */
static void find_plane(const Mesh *mesh, Frame *frame) {
  Vector normal = find_normal(mesh, frame);
  if (length(normal) == 0) return;
  int steepest = 2;
  for (int axis = 0; axis < 2; axis++)
    if (fabs(normal.at[axis]) > fabs(normal.at[steepest])) steepest = axis;
  normal = divide(normal, copysign(length(normal), normal.at[steepest]));

  Vector second = cross(normal, steepest == 0 ? (Vector){{0, 1, 0}} : (Vector){{1, 0, 0}});
  second = divide(second, length(second));
  Vector first = cross(second, normal);
  double tolerance = PLANE_TOLERANCE;
  for (int axis = 0; axis < 3; axis++) {
    frame->axes[0][axis] = first.at[axis];
    frame->axes[1][axis] = second.at[axis];
    frame->axes[2][axis] = normal.at[axis];
    tolerance += 4 * DBL_EPSILON * fabs(normal.at[axis] * frame->origin[axis]) / frame->size;
  }
  for (size_t node = 0; node < mesh->node_count; node++)
    if (fabs(dot(normal, offset_of(mesh, frame, node))) > tolerance) frame->holds_mesh = false;
}

bool geometry_find_frame(const Mesh *mesh, Frame *frame) {
  *frame = (Frame){.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .holds_mesh = true};
  if (!find_box(mesh, frame)) return false;
  if (mesh->dimension == 2) find_plane(mesh, frame);
  return true;
}

/* The cell's least height over its longest edge from corner 0, roughly; signed like its volume. */
static double thickness(const Mesh *mesh, const int32_t *cell) {
  size_t row = (size_t)mesh->dimension;
  Vector edges[3] = {{{0}}};
  double width = 0;
  for (int i = 0; i < mesh->dimension; i++) {
    edges[i] =
        difference(&mesh->unit[cell[i + 1] * row], &mesh->unit[cell[0] * row], mesh->dimension);
    width = fmax(width, length(edges[i]));
  }
  if (mesh->dimension == 2) return cross(edges[0], edges[1]).at[2] / (width * width);
  double base = 0;
  for (int i = 0; i < 3; i++) base = fmax(base, length(cross(edges[i], edges[(i + 1) % 3])));
  return dot(cross(edges[0], edges[1]), edges[2]) / (base * width);
}

static bool orient_cells(Mesh *mesh) {
  size_t corners = (size_t)mesh->dimension + 1;
  for (size_t i = 0; i < mesh->cell_count; i++) {
    int32_t *cell = &mesh->cells[i * corners];
    double signed_thickness = thickness(mesh, cell);
    if (!(fabs(signed_thickness) > FLAT_CELL)) {
      const double *at = &mesh->points[3 * (size_t)cell[0]];
      return FAIL("%s: degenerate cell: one with a corner at (%g, %g, %g) has no %s", mesh->name,
                  at[0], at[1], at[2], mesh->dimension == 2 ? "area" : "volume");
    }
    if (signed_thickness < 0) {
      int32_t first = cell[0];
      cell[0] = cell[1];
      cell[1] = first;
    }
  }
  return true;
}

bool geometry_normalise(Mesh *mesh, const Frame *frame) {
  free(mesh->unit);
  mesh->unit = calloc(mesh->node_count, (size_t)mesh->dimension * sizeof *mesh->unit);
  if (!mesh->unit) return FAIL("out of memory");
  double *unit = mesh->unit;
  for (size_t node = 0; node < mesh->node_count; node++) {
    Vector x = divide(difference(&mesh->points[3 * node], frame->origin, 3), frame->size);
    for (int i = 0; i < mesh->dimension; i++) {
      const double *axis = frame->axes[i];
      *unit++ = dot(x, (Vector){{axis[0], axis[1], axis[2]}});
    }
  }
  return orient_cells(mesh);
}
