#include "mesh/reach.h"

/* For an element of the base, and one of the region's steps in its column. */
static void reach_rows(const Reach *reach, size_t element, size_t step, size_t *rows) {
  const MirroredMap *map = reach->map;
  const Extrusion *extrusion = reach->set->extrusion;
  const size_t height = column_height(extrusion_column(extrusion, element));
  const MirroredType type = map->values->type;
  size_t first = element * map_width(map);
  if (map->slices)
    first += (step - region_steps(extrusion, reach->region, height).begin) * map->arity;
  for (size_t entry = 0; entry < map->arity; entry++) {
    const int64_t value = integer_load(reach->values, type, first + entry);
    for (size_t up = 0, at = entry; at < map_rows_in(map, reach->region); up++, at += map->arity)
      rows[at] =
          value < 0 ? NO_ROW
          : map->extrusion
              ? (size_t)(value + map->offsets[entry] * map_growth(map, entry, step + up, height))
              : (size_t)value;
  }
}

MirroredStatus reach_visit(const Reach *reach, RowsVisitor visit, void *user) {
  const MirroredSet *set = reach->set;
  const size_t count = map_rows_in(reach->map, reach->region);
  size_t *rows = new_zeros(count, sizeof *rows);
  if (!rows) return FAIL_HOST_MEMORY("checking a map");
  MirroredStatus status = MIRRORED_OK;
  for (size_t i = 0; i < set->size && status == MIRRORED_OK; i++) {
    const size_t element = set_element(set, i);
    const size_t height = column_height(extrusion_column(set->extrusion, element));
    const Range steps = region_steps(set->extrusion, reach->region, height);
    for (size_t step = steps.begin; step < steps.end && status == MIRRORED_OK; step++) {
      reach_rows(reach, element, step, rows);
      status = visit(user, element, rows, count);
    }
  }
  free(rows);
  return status;
}

static MirroredStatus mark(void *is_reached, size_t element, const size_t *rows, size_t count) {
  (void)element;
  for (size_t i = 0; i < count; i++)
    if (rows[i] != NO_ROW) ((bool *)is_reached)[rows[i]] = true;
  return MIRRORED_OK;
}

MirroredStatus reach_mark(const Reach *reach, bool *is_reached) {
  return reach_visit(reach, mark, is_reached);
}
