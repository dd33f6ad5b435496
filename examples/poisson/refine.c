/* DMPlex finds the edges, but the cells are cut here: under DMRefine tetrahedra get worse at each
 * level, and the error then falls at little more than first order. */
#include "refine.h"

#include "petsc_session.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A child's corner is the midpoint of two of its parent's: 13 lies between corners 1 and 3, and 11
 * is corner 1. The order for tetrahedra is Bey's, which keeps all descendants to three shapes. */
static const int triangle_children[4][4] = {{0, 1, 2}, {1, 11, 12}, {2, 12, 22}, {1, 12, 2}};
static const int tetrahedron_children[8][4] = {
    {0, 1, 2, 3},  {1, 11, 12, 13}, {2, 12, 22, 23}, {3, 13, 23, 33},
    {1, 2, 3, 13}, {1, 2, 12, 13},  {2, 3, 13, 23},  {2, 12, 13, 23},
};

/* Says at once what would otherwise show, minutes later, as an overflow or a killed process. */
static bool check_size(const Mesh *mesh, int refinements) {
  /* DMPlex counts up to 16 links for a cell in a PetscInt, and our nodes are 32-bit too. */
  const double most_cells = INT32_MAX / 16.0;
  const double peak_bytes_per_cell = 200;
  double cells = ldexp((double)mesh->cell_count, mesh->dimension * refinements);
  double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
  double limit = memory > 0 ? fmin(most_cells, memory / peak_bytes_per_cell) : most_cells;
  if (cells > limit)
    return FAIL("--refine %d would make %.3g cells, but there is room for only %.3g", refinements,
                cells, limit);
  return true;
}

static double squared_distance(const Mesh *mesh, size_t a, size_t b) {
  double sum = 0;
  for (int axis = 0; axis < 3; axis++) {
    double side = mesh->unit[3 * a + axis] - mesh->unit[3 * b + axis];
    sum += side * side;
  }
  return sum;
}

/* A tetrahedron's inner children share the diagonal from 02 to 13. Of its three pairs of opposite
 * edges, the longest give a short diagonal and the best children. Comparing products, not sums,
 * leaves no tie in a cube cut in six, whose children are then copies of their parent. */
static void choose_diagonals(Mesh *mesh) {
  static const int orders[3][4] = {{0, 1, 2, 3}, {0, 2, 1, 3}, {0, 1, 3, 2}};
  for (size_t i = 0; i < mesh->cell_count; i++) {
    int32_t *cell = &mesh->cells[4 * i], old[4];
    memcpy(old, cell, sizeof old);
    double longest = 0;
    for (int choice = 0; choice < 3; choice++) {
      const int *at = orders[choice];
      double product = squared_distance(mesh, old[at[0]], old[at[2]]) *
                       squared_distance(mesh, old[at[1]], old[at[3]]);
      if (product <= longest) continue;
      longest = product;
      for (int corner = 0; corner < 4; corner++) cell[corner] = old[at[corner]];
    }
  }
}

/* The midpoint of each edge becomes a node, after the old ones and in the order of the edges. */
static bool add_midpoints(Mesh *mesh, DM plex) {
  PetscInt first_vertex, first, end;
  TRY_PETSC(DMPlexGetDepthStratum(plex, 0, &first_vertex, NULL));
  TRY_PETSC(DMPlexGetDepthStratum(plex, 1, &first, &end));
  double *points = realloc(mesh->points, (mesh->node_count + end - first) * 3 * sizeof *points);
  if (!points) return FAIL("out of memory");
  mesh->points = points;
  for (PetscInt edge = first; edge < end; edge++) {
    const PetscInt *ends;
    TRY_PETSC(DMPlexGetCone(plex, edge, &ends));
    const double *a = &points[3 * (size_t)(ends[0] - first_vertex)];
    const double *b = &points[3 * (size_t)(ends[1] - first_vertex)];
    double *middle = &points[3 * mesh->node_count++];
    for (int axis = 0; axis < 3; axis++) middle[axis] = a[axis] / 2 + b[axis] / 2;
  }
  return true;
}

static bool find_midpoint(DM plex, int32_t a, int32_t b, int32_t *node) {
  *node = a;
  if (a == b) return true;
  PetscInt first_vertex, end_vertex, first_edge, count;
  const PetscInt *edges;
  TRY_PETSC(DMPlexGetDepthStratum(plex, 0, &first_vertex, &end_vertex));
  TRY_PETSC(DMPlexGetDepthStratum(plex, 1, &first_edge, NULL));
  const PetscInt ends[2] = {first_vertex + a, first_vertex + b};
  TRY_PETSC(DMPlexGetJoin(plex, 2, ends, &count, &edges));
  *node = (int32_t)(end_vertex - first_vertex + edges[0] - first_edge);
  TRY_PETSC(DMPlexRestoreJoin(plex, 2, ends, &count, &edges));
  return true;
}

static bool cut_cell(DM plex, int dimension, const int32_t *cell, int32_t *children) {
  int32_t between[4][4];
  for (int i = 0; i <= dimension; i++)
    for (int j = i; j <= dimension; j++)
      if (!find_midpoint(plex, cell[i], cell[j], &between[i][j])) return false;
  for (int child = 0; child < 1 << dimension; child++) {
    const int *pairs = dimension == 2 ? triangle_children[child] : tetrahedron_children[child];
    for (int i = 0; i <= dimension; i++) *children++ = between[pairs[i] / 10][pairs[i] % 10];
  }
  return true;
}

static bool cut_cells(Mesh *mesh, DM plex) {
  size_t corners = (size_t)mesh->dimension + 1, family = (size_t)1 << mesh->dimension;
  int32_t *children = calloc(mesh->cell_count * family, corners * sizeof *children);
  if (!children) return FAIL("out of memory");
  bool cut = true;
  for (size_t i = 0; i < mesh->cell_count && cut; i++)
    cut =
        cut_cell(plex, mesh->dimension, &mesh->cells[i * corners], &children[i * family * corners]);
  free(mesh->cells);
  mesh->cells = children;
  mesh->cell_count *= family;
  return cut;
}

bool refine_mesh(Mesh *mesh, int refinements, DM *plex) {
  if (!check_size(mesh, refinements)) return false;
  if (mesh->dimension == 3) choose_diagonals(mesh);
  for (int level = 1; level <= refinements; level++) {
    show_progress("refining the mesh (%d of %d)", level, refinements);
    if (level > 1) {
      TRY_PETSC(DMDestroy(plex));
      if (!topology_create(mesh, plex)) return false;
    }
    if (!add_midpoints(mesh, *plex) || !cut_cells(mesh, *plex)) return false;
  }
  return topology_mark_interior(mesh, *plex);
}
