#include "tidy.h"

#include "console.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  int32_t nodes[4]; /* ascending, so that any order of the same corners gives the same key */
  size_t cell;
} CellKey;

static int compare_nodes(const void *left, const void *right) {
  int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
  return (a > b) - (a < b);
}

static int compare_keys(const void *left, const void *right) {
  const CellKey *a = left, *b = right;
  int order = memcmp(a->nodes, b->nodes, sizeof a->nodes);
  return order ? order : (a->cell > b->cell) - (a->cell < b->cell);
}

static bool drop_repeated_cells(Mesh *mesh) {
  enum { DROPPED = -1 };
  size_t corners = (size_t)mesh->dimension + 1, row_bytes = corners * sizeof *mesh->cells;
  CellKey *keys = calloc(mesh->cell_count, sizeof *keys);
  if (!keys) return FAIL("out of memory");
  for (size_t cell = 0; cell < mesh->cell_count; cell++) {
    keys[cell].cell = cell;
    memcpy(keys[cell].nodes, &mesh->cells[cell * corners], row_bytes);
    qsort(keys[cell].nodes, corners, sizeof *mesh->cells, compare_nodes);
  }
  qsort(keys, mesh->cell_count, sizeof *keys, compare_keys);
  for (size_t i = 1; i < mesh->cell_count; i++)
    if (memcmp(keys[i].nodes, keys[i - 1].nodes, row_bytes) == 0)
      mesh->cells[keys[i].cell * corners] = DROPPED;
  free(keys);

  size_t kept = 0;
  for (size_t cell = 0; cell < mesh->cell_count; cell++)
    if (mesh->cells[cell * corners] != DROPPED)
      memmove(&mesh->cells[kept++ * corners], &mesh->cells[cell * corners], row_bytes);
  mesh->cell_count = kept;
  return true;
}

static bool drop_unused_nodes(Mesh *mesh) {
  size_t entries = mesh->cell_count * ((size_t)mesh->dimension + 1);
  int32_t *place = calloc(mesh->node_count, sizeof *place); /* first "is used", then the new row */
  if (!place) return FAIL("out of memory");
  for (size_t i = 0; i < entries; i++) place[mesh->cells[i]] = 1;

  size_t kept = 0;
  for (size_t node = 0; node < mesh->node_count; node++) {
    if (!place[node]) continue;
    memmove(&mesh->points[3 * kept], &mesh->points[3 * node], 3 * sizeof *mesh->points);
    place[node] = (int32_t)kept++;
  }
  for (size_t i = 0; i < entries; i++) mesh->cells[i] = place[mesh->cells[i]];
  mesh->node_count = kept;
  free(place);
  return true;
}

bool tidy_mesh(Mesh *mesh) {
  return drop_repeated_cells(mesh) && drop_unused_nodes(mesh);
}
