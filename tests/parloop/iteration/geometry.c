#include "geometry.h"

#include <stdlib.h>

static long draw(Geometry *geometry, size_t bound) {
  return (long)test_random(&geometry->random, bound);
}

static MirroredType draw_type(Geometry *geometry, bool needs_sign) {
  static const MirroredType types[] = {MIRRORED_INT32, MIRRORED_INT64, MIRRORED_UINT32,
                                       MIRRORED_UINT64};
  return types[draw(geometry, needs_sign ? 2 : 4)];
}

/* ---- Sets ---- */

static MirroredSet *extrude(Geometry *geometry, MirroredSet *base, const Layers *layers) {
  const size_t size = mirrored_set_size(base);
  if (geometry->columns != UNEVEN)
    return test_extrude(base, size ? (size_t)layers[0].top : 1, geometry->columns == PERIODIC);
  double *numbers = test_allocate(2 * size, sizeof *numbers);
  for (size_t i = 0; i < size; i++)
    numbers[2 * i] = (double)layers[i].bottom, numbers[2 * i + 1] = (double)layers[i].top;
  MirroredSet *set = NULL;
  ASSERT_OK(mirrored_set_create_extruded_unevenly(
      base, test_table(draw_type(geometry, false), size, 2, numbers), &set));
  TEST_DEFER(set);
  return set;
}

static void draw_layers(Geometry *geometry) {
  const long height = geometry->columns == FLAT ? 1 : draw(geometry, MAX_LAYERS + 1);
  geometry->layers = test_allocate(geometry->size, sizeof(Layers));
  for (size_t i = 0; i < geometry->size; i++) {
    geometry->layers[i] = (Layers){0, height};
    if (geometry->columns != UNEVEN) continue;
    const long bottom = draw(geometry, 4);
    geometry->layers[i] = (Layers){bottom, bottom + draw(geometry, MAX_LAYERS + 1 - bottom)};
  }
}

/* In any order, and with repeats. */
static void draw_subset(Geometry *geometry) {
  const size_t size = mirrored_set_size(geometry->set);
  const size_t count = (size_t)draw(geometry, 2 * size + 1);
  double *elements = test_allocate(count, sizeof *elements);
  bool *is_named = test_allocate(size, sizeof *is_named);
  for (size_t i = 0; i < count; i++) {
    const long element = draw(geometry, size);
    elements[i] = (double)element;
    is_named[element] = true;
  }
  size_t left = 0;
  for (size_t i = 0, place = 0; i < geometry->size; i++)
    if (geometry->is_taken[i]) left += geometry->is_taken[i] = is_named[place++];
  ASSERT_OK(mirrored_set_create_subset(
      geometry->set, test_table(draw_type(geometry, false), count, 1, elements), &geometry->set));
  TEST_DEFER(geometry->set);
  ck_assert_uint_eq(mirrored_set_size(geometry->set), left);
}

/* ---- Values ---- */

/* Either columns of nodes lie apart, as in a mesh, or they overlap anyhow. */
static long draw_origin(Geometry *geometry, const DrawnMap *map, size_t entry, bool is_tidy) {
  enum { PITCH = 2 * MAX_LAYERS + 4 };
  const MapShape *shape = map->shape;
  const size_t rows = mirrored_set_size(map->to);
  const long span = labs(shape->offsets[entry]) * MAX_LAYERS;
  if (shape->allows_negative && !draw(geometry, 4)) return NO_ROW;
  long lowest = is_tidy && span && span < PITCH
                    ? PITCH * draw(geometry, rows / PITCH) + draw(geometry, 2)
                    : draw(geometry, rows - (size_t)span);
  if (shape->is_distinct) lowest += (long)entry - lowest % (long)shape->arity;
  return shape->offsets[entry] < 0 ? lowest + span : lowest;
}

long geometry_row(const Geometry *geometry, const DrawnMap *map, size_t element, long layer,
                  size_t entry) {
  const long origin = map->origins[element * map->shape->arity + entry];
  const long height = geometry->layers[element].top;
  if (geometry->columns == PERIODIC)
    layer = height ? (layer + map->shape->quotients[entry]) % height : 0;
  return origin == NO_ROW ? NO_ROW : origin + layer * map->shape->offsets[entry];
}

/* Any negative number means no row. */
static double value_at(Geometry *geometry, const DrawnMap *map, size_t element, long layer,
                       size_t entry) {
  const long row = geometry_row(geometry, map, element, layer, entry);
  return (double)(row == NO_ROW ? -1 - draw(geometry, 9) : row);
}

/* Entries that are not selected hold nonsense. */
static void write_values(Geometry *geometry, const DrawnMap *map) {
  const size_t arity = map->shape->arity, width = arity + (map->way == SELECTED);
  double *values = test_allocate(geometry->size * width, sizeof *values);
  for (size_t i = 0; i < geometry->size * width; i++) values[i] = 1e6;
  for (size_t i = 0; i < geometry->size; i++)
    for (size_t k = 0; k < arity; k++)
      values[i * width + (map->way == SELECTED ? map->entries[k] : k)] =
          value_at(geometry, map, i, geometry->layers[i].bottom, k);
  test_write_numbers(map->values, values);
}

/* Each part of each element has a row of the middle set to itself. */
static void write_composed_values(Geometry *geometry, DrawnMap *map) {
  const size_t parts = map->shape->parts, inner = map->shape->arity / parts;
  const size_t count = geometry->size * parts;
  double *first = test_allocate(count, sizeof *first);
  double *second = test_allocate(count * inner, sizeof *second);
  for (size_t i = 0; i < count; i++) {
    const size_t row = map->entries[i];
    const bool skips = map->shape->allows_negative && !draw(geometry, 5);
    first[i] = skips ? -1 : (double)row;
    for (size_t k = 0; k < inner; k++) {
      second[row * inner + k] =
          value_at(geometry, map, i / parts, map->between[row].bottom, i % parts * inner + k);
      if (skips) map->origins[i * inner + k] = NO_ROW;
    }
  }
  test_write_numbers(map->first_values, first);
  test_write_numbers(map->values, second);
}

void geometry_redraw(Geometry *geometry, DrawnMap *map) {
  const bool is_tidy = draw(geometry, 3);
  for (size_t i = 0; i < geometry->size * map->shape->arity; i++)
    map->origins[i] = draw_origin(geometry, map, i % map->shape->arity, is_tidy);
  if (map->way == COMPOSED) {
    write_composed_values(geometry, map);
  } else {
    write_values(geometry, map);
  }
}

/* ---- Maps ---- */

static MirroredMap *make_map(Geometry *geometry, const MapShape *shape, MirroredSet *from,
                             MirroredSet *to, MirroredArray **values) {
  MirroredMap *map = NULL;
  *values = test_table(draw_type(geometry, shape->allows_negative), mirrored_set_size(from),
                       shape->arity, NULL);
  ASSERT_OK(shape->is_extruded ? mirrored_map_create_extruded(from, to, *values, shape->offsets,
                                                              shape->quotients, &map)
                               : mirrored_map_create(from, to, *values, &map));
  TEST_DEFER(map);
  if (shape->allows_negative) ASSERT_OK(mirrored_map_allow_negative(map));
  return map;
}

static MirroredMap *make_selection(Geometry *geometry, DrawnMap *map, MirroredSet *from) {
  const MapShape *shape = map->shape;
  MapShape wider = *shape;
  map->entries = test_permutation(++wider.arity, geometry->random);
  for (size_t k = 0; k < shape->arity; k++) {
    wider.offsets[map->entries[k]] = shape->offsets[k];
    wider.quotients[map->entries[k]] = shape->quotients[k];
  }
  return test_select(make_map(geometry, &wider, from, map->to, &map->values), shape->arity,
                     map->entries);
}

/* An uneven column of the middle set may reach beyond the one that meets it, at both ends. */
static MirroredMap *make_composition(Geometry *geometry, DrawnMap *map, MirroredSet *from) {
  const MapShape *shape = map->shape;
  const size_t count = geometry->size * shape->parts;
  map->entries = test_permutation(count, geometry->random);
  map->between = test_allocate(count, sizeof *map->between);
  for (size_t i = 0; i < count; i++) {
    Layers layers = geometry->layers[i / shape->parts];
    if (geometry->columns == UNEVEN)
      layers = (Layers){draw(geometry, (size_t)layers.bottom + 1),
                        layers.top + draw(geometry, (size_t)(MAX_LAYERS + 1 - layers.top))};
    map->between[map->entries[i]] = layers;
  }
  MirroredSet *middle = test_set("middle", count);
  MapShape second = *shape;
  second.arity /= shape->parts;
  const MapShape first = {.arity = shape->parts,
                          .allows_negative = shape->allows_negative,
                          .is_extruded = shape->is_extruded};
  MirroredMap *to_middle = make_map(geometry, &first, from, middle, &map->first_values);
  if (shape->is_extruded) middle = extrude(geometry, middle, map->between);
  return test_compose(to_middle, make_map(geometry, &second, middle, map->to, &map->values));
}

static void draw_map(Geometry *geometry, const MapShape *shape, DrawnMap *map) {
  MirroredSet *from = shape->is_extruded ? geometry->whole : geometry->base;
  *map = (DrawnMap){.shape = shape,
                    .to = shape->is_to_base ? geometry->base : geometry->nodes,
                    .origins = test_allocate(geometry->size * shape->arity, sizeof(long)),
                    .way = draw(geometry, WAYS)};
  map->map = map->way == SELECTED   ? make_selection(geometry, map, from)
             : map->way == COMPOSED ? make_composition(geometry, map, from)
                                    : make_map(geometry, shape, from, map->to, &map->values);
  geometry_redraw(geometry, map);
}

Geometry geometry_draw(uint64_t seed, size_t size, Columns columns, const MapShape *maps) {
  Geometry geometry = {.random = seed, .columns = columns, .size = size};
  geometry.base = test_set("cells", size);
  geometry.nodes = test_set("nodes", size > NODES ? NODES * (size / 64) : NODES);
  draw_layers(&geometry);
  geometry.whole =
      columns == FLAT ? geometry.base : extrude(&geometry, geometry.base, geometry.layers);
  geometry.set = geometry.whole;
  geometry.is_taken = test_allocate(size, sizeof(bool));
  for (size_t i = 0; i < size; i++) geometry.is_taken[i] = true;
  for (long depth = draw(&geometry, 3); depth > 0; depth--) draw_subset(&geometry);
  for (size_t m = 0; m < MAX_MAPS && maps[m].arity; m++)
    draw_map(&geometry, &maps[m], &geometry.maps[geometry.map_count++]);
  return geometry;
}
