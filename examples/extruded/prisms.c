#include "prisms.h"

#include <math.h>
#include <stdlib.h>

#include "common/objects.h"

static int32_t lowest_layer(Triangle triangle, size_t layers) {
  const double dx = triangle.x - 0.55, dy = triangle.y - 0.45;
  return (int32_t)((double)layers * 0.6 * exp(-8 * (dx * dx + dy * dy)));
}

/* values gives each column's lowest cell. With no offsets, it names whole columns. */
static MirroredMap *new_extruded_map(MirroredSet *from, MirroredSet *to, size_t rows, size_t arity,
                                     const int32_t *values, const int64_t *offsets) {
  MirroredArray *table = new_table(mirrored_set_context(from), rows, arity, values);
  MirroredMap *map;
  must(mirrored_map_create_extruded(from, to, table, offsets, NULL, &map));
  mirrored_array_destroy(table);
  return map;
}

/* From each cell of `from` to the cells in its own layer of the columns that `values` names in
 * `base`, and on by `second`. The library works out how far up those columns that is. */
static MirroredMap *compose(MirroredSet *from, size_t arity, const int32_t *values,
                            MirroredSet *base, MirroredMap *second) {
  MirroredMap *first = new_extruded_map(from, base, mirrored_set_size(from), arity, values, NULL);
  MirroredMap *composition;
  must(mirrored_map_create_composition(first, second, &composition));
  mirrored_map_destroy(first);
  return composition;
}

/* `ranges` has the bottom and the top of each of `rows` columns. */
static Columns extrude(MirroredSet *base, size_t rows, const int32_t *ranges) {
  MirroredArray *table = new_table(mirrored_set_context(base), rows, 2, ranges);
  Columns columns = {.base = base};
  must(mirrored_set_create_extruded_unevenly(base, table, &columns.set));
  mirrored_array_destroy(table);
  return columns;
}

/* ---- Upright edges: a column of them on each node, with a vertex at each level ---- */

static Columns create_posts(MirroredContext *context, const Strip *strip, Prisms *mesh) {
  const size_t levels = mesh->layers + 1;
  double(*x)[3] = zeros(strip->nodes * levels, sizeof *x);
  int32_t(*ends)[2] = zeros(strip->nodes, sizeof *ends);
  for (size_t node = 0, vertex = 0; node < strip->nodes; node++) {
    ends[node][0] = (int32_t)vertex, ends[node][1] = (int32_t)vertex + 1;
    for (size_t level = 0; level < levels; level++, vertex++) {
      x[vertex][0] = strip->coordinates[2 * node], x[vertex][1] = strip->coordinates[2 * node + 1];
      x[vertex][2] = (double)level / (double)mesh->layers;
    }
  }
  MirroredSet *vertices;
  Columns posts = {0};
  must(mirrored_set_create(context, strip->nodes, &posts.base));
  must(mirrored_set_create(context, strip->nodes * levels, &vertices));
  must(mirrored_set_create_extruded(posts.base, mesh->layers, false, &posts.set));
  posts.vertices = new_extruded_map(posts.set, vertices, strip->nodes, 2, *ends, (int64_t[]){1, 1});
  mesh->coordinates = new_field(vertices, 3, *x);
  mirrored_set_destroy(vertices);
  free(ends);
  free(x);
  return posts;
}

/* ---- Prisms ---- */

/* The ghost columns have rows in the maps too, since facets reach prisms through them. */
static void create_cells(const Program *program, const Strip *strip, const Columns *posts,
                         Prisms *mesh) {
  const size_t rows = strip->cells + strip->ghosts;
  int32_t(*ranges)[2] = zeros(rows, sizeof *ranges);
  int32_t *firsts = zeros(rows + 1, sizeof *firsts);
  for (size_t cell = 0; cell < rows; cell++) {
    ranges[cell][0] = mesh->bottoms[cell], ranges[cell][1] = (int32_t)mesh->layers;
    firsts[cell + 1] = firsts[cell] + ranges[cell][1] - ranges[cell][0];
  }
  const size_t owned = firsts[strip->cells];
  mesh->prisms = program_set(program, "prisms", owned, firsts[rows] - owned, strip->neighbour);

  Columns *cells = &mesh->cells;
  *cells = extrude(program_set(program, "cells", strip->cells, strip->ghosts, strip->neighbour),
                   rows, *ranges);
  cells->prisms = new_extruded_map(cells->set, mesh->prisms, rows, 1, firsts, (int64_t[]){1});
  cells->vertices = compose(cells->set, 3, strip->cell_nodes, posts->base, posts->vertices);
  free(firsts);
  free(ranges);
}

/* ---- Upright facets: a column of them on each edge ---- */

typedef struct {
  size_t arity; /* cells for each edge */
  Edges edges;
  int32_t *ranges;
} FacetList;

static FacetList room_for(size_t edges, size_t arity) {
  const size_t pair = sizeof(int32_t[2]);
  return (FacetList){arity, {0, zeros(edges, pair), zeros(edges, pair)}, zeros(edges, pair)};
}

static void append(FacetList *list, int32_t from, int32_t to, const int32_t *cells, int32_t bottom,
                   int32_t top) {
  const size_t i = list->edges.count++;
  list->edges.nodes[2 * i] = from, list->edges.nodes[2 * i + 1] = to;
  for (size_t k = 0; k < list->arity; k++) list->edges.cells[list->arity * i + k] = cells[k];
  list->ranges[2 * i] = bottom, list->ranges[2 * i + 1] = top;
}

/* Frees the list. */
static Columns create_facets(const Program *program, const char *name, FacetList list,
                             const Columns *cells, const Columns *posts) {
  const Edges edges = list.edges;
  Columns facets = extrude(program_set(program, name, edges.count, 0, 0), edges.count, list.ranges);
  facets.prisms = compose(facets.set, list.arity, edges.cells, cells->base, cells->prisms);
  facets.vertices = compose(facets.set, 2, edges.nodes, posts->base, posts->vertices);
  free(edges.nodes);
  free(edges.cells);
  free(list.ranges);
  return facets;
}

static void create_sides_and_cliffs(const Program *program, const Strip *strip,
                                    const Columns *posts, Prisms *mesh) {
  const int32_t top = (int32_t)mesh->layers;
  FacetList sides = room_for(strip->interior.count, 2);
  FacetList cliffs = room_for(strip->interior.count + strip->boundary.count, 1);
  for (size_t edge = 0; edge < strip->interior.count; edge++) {
    const int32_t *nodes = strip->interior.nodes + 2 * edge;
    const int32_t *cells = strip->interior.cells + 2 * edge;
    const int deeper = mesh->bottoms[cells[1]] < mesh->bottoms[cells[0]];
    const int32_t low = mesh->bottoms[cells[deeper]], high = mesh->bottoms[cells[!deeper]];
    append(&sides, nodes[0], nodes[1], cells, high, top);
    if (low < high) append(&cliffs, nodes[deeper], nodes[!deeper], cells + deeper, low, high);
  }
  for (size_t edge = 0; edge < strip->boundary.count; edge++) {
    const int32_t *nodes = strip->boundary.nodes + 2 * edge, *cell = strip->boundary.cells + edge;
    append(&cliffs, nodes[0], nodes[1], cell, mesh->bottoms[*cell], top);
  }
  mesh->sides = create_facets(program, "sides", sides, &mesh->cells, posts);
  mesh->cliffs = create_facets(program, "cliffs", cliffs, &mesh->cells, posts);
}

static void destroy_columns(Columns *columns) {
  mirrored_map_destroy(columns->vertices);
  mirrored_map_destroy(columns->prisms);
  mirrored_set_destroy(columns->set);
  mirrored_set_destroy(columns->base);
}

Prisms prisms_create(const Program *program, const Strip *strip, size_t layers) {
  Prisms mesh = {.layers = layers, .bottoms = zeros(strip->cells + strip->ghosts, sizeof(int32_t))};
  for (size_t cell = 0; cell < strip->cells + strip->ghosts; cell++)
    mesh.bottoms[cell] = lowest_layer(strip_triangle(strip, cell), layers);
  Columns posts = create_posts(program->context, strip, &mesh);
  create_cells(program, strip, &posts, &mesh);
  create_sides_and_cliffs(program, strip, &posts, &mesh);
  destroy_columns(&posts);
  return mesh;
}

void prisms_destroy(Prisms *mesh) {
  destroy_columns(&mesh->cliffs);
  destroy_columns(&mesh->sides);
  destroy_columns(&mesh->cells);
  mirrored_dat_destroy(mesh->coordinates);
  mirrored_set_destroy(mesh->prisms);
  free(mesh->bottoms);
}
