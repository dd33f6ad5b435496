#include "sparse/stencil.h"

#include <string.h>

static const char *const axis_names[AXES] = {"row", "column"};

/* ---- Making one ---- */

static MirroredStatus check_segment(const Space *space, const MirroredSet *set, Segment segment) {
  const MirroredMap *map = segment.map;
  if (!map) return FAIL_ARGUMENT("it is NULL");
  if (segment.part >= space->count)
    return FAIL_ARGUMENT("there %s only %zu part%s, so map \"%s\" cannot go into part %zu",
                         space->count == 1 ? "is" : "are", space->count,
                         space->count == 1 ? "" : "s", map_label(map), segment.part);
  if (map->from != set_base(set))
    return FAIL_ARGUMENT("map \"%s\" is from set \"%s\", but the loop is over another set, \"%s\"",
                         map_label(map), set_label(map->from), set_label(set));
  if (map->extrusion && map->extrusion != set->extrusion)
    return FAIL_ARGUMENT("map \"%s\" is from an extruded set, but set \"%s\" has %s",
                         map_label(map), set_label(set), set->extrusion ? "other layers" : "none");
  const MirroredSet *to = space->parts[segment.part].set;
  if (map->to == to) return MIRRORED_OK;
  return FAIL_ARGUMENT("map \"%s\" is to set \"%s\", but part %zu is on another set, \"%s\"",
                       map_label(map), set_label(map->to), segment.part, set_label(to));
}

static MirroredStatus measure(const Space *space, const MirroredSet *set, MirroredRegion region,
                              const MapList *list, Axis axis, size_t *size) {
  if (!list->count || !list->parts || !list->maps)
    return FAIL_ARGUMENT("it needs 1 or more %s maps, and a part for each", axis_names[axis]);
  for (size_t k = 0; k < list->count; k++) {
    const Segment segment = {list->parts[k], list->maps[k]};
    TRY_IN(check_segment(space, set, segment), "%s map %zu", axis_names[axis], k);
    const size_t rows = map_rows_in(segment.map, region);
    const size_t components = space->parts[segment.part].components;
    if (components > (INT32_MAX - *size) / rows)
      return FAIL_ARGUMENT("an element matrix has under 2^31 %ss", axis_names[axis]);
    *size += rows * components;
  }
  return MIRRORED_OK;
}

static size_t stencil_bytes(size_t segments) {
  return sizeof(Stencil) + segments * sizeof(Segment);
}

static Stencil *take_references(Stencil *stencil) {
  references_add(&stencil->set->references);
  for (size_t k = 0; k < stencil->count; k++) map_take(stencil->segments[k].map);
  return stencil;
}

MirroredStatus stencil_create(const Space spaces[AXES], MirroredSet *set, MirroredRegion region,
                              const MapList lists[AXES], Stencil **stencil) {
  if ((unsigned)region > MIRRORED_REGION_INTERIOR_FACETS)
    return FAIL_ARGUMENT("%d is not a MirroredRegion", (int)region);
  if (region != MIRRORED_REGION_ALL && !set->extrusion)
    return FAIL_ARGUMENT("set \"%s\" is not extruded, so it has no regions", set_label(set));
  Stencil head = {.set = set, .region = region, .row_count = lists[AXIS_ROWS].count};
  for (Axis axis = 0; axis < AXES; axis++)
    TRY(measure(&spaces[axis], set, region, &lists[axis], axis, &head.sizes[axis]));
  Stencil *made = malloc(stencil_bytes(head.row_count + lists[AXIS_COLUMNS].count));
  if (!made) return FAIL_HOST_MEMORY("a matrix's maps");
  *made = head;
  for (Axis axis = 0; axis < AXES; axis++)
    for (size_t k = 0; k < lists[axis].count; k++)
      made->segments[made->count++] = (Segment){lists[axis].parts[k], lists[axis].maps[k]};
  *stencil = take_references(made);
  return MIRRORED_OK;
}

MirroredStatus stencil_copy(const Stencil *stencil, Stencil **copy) {
  Stencil *made = malloc(stencil_bytes(stencil->count));
  if (!made) return FAIL_HOST_MEMORY("a matrix's maps");
  *copy = take_references(memcpy(made, stencil, stencil_bytes(stencil->count)));
  return MIRRORED_OK;
}

void stencil_destroy(Stencil *stencil) {
  if (!stencil) return;
  for (size_t k = 0; k < stencil->count; k++) mirrored_map_destroy(stencil->segments[k].map);
  mirrored_set_destroy(stencil->set);
  free(stencil);
}

bool stencils_equal(const Stencil *a, const Stencil *b) {
  return a->set == b->set && a->region == b->region && a->row_count == b->row_count &&
         a->count == b->count &&
         memcmp(a->segments, b->segments, a->count * sizeof *a->segments) == 0;
}

/* ---- Blocks ---- */

/* Writes one segment's numbers into each block. */
typedef struct {
  const Space *space;
  const SpacePart *part;
  size_t *words;
  size_t next, stride;
} Lister;

static MirroredStatus list_cell(void *user, size_t element, const size_t *rows, size_t count) {
  (void)element;
  Lister *lister = user;
  size_t *numbers = lister->words + lister->next;
  for (size_t i = 0; i < count; i++) {
    const bool is_row = rows[i] != NO_ROW;
    const size_t first = is_row ? space_number_of(lister->space, lister->part, rows[i]) : 0;
    for (size_t c = 0; c < lister->part->components; c++) *numbers++ = is_row ? first + c : NO_ROW;
  }
  lister->next += lister->stride;
  return MIRRORED_OK;
}

static MirroredStatus list_segment(const Stencil *stencil, MirroredMap *map, Lister lister) {
  TRY(map_update(map));
  HostAccess values;
  TRY_IN(host_access_begin(&values, map_span(map), MIRRORED_READ), "map \"%s\"", map_label(map));
  MirroredStatus status = map_check_range(map, values.data);
  if (status == MIRRORED_OK)
    status =
        reach_visit(&(Reach){stencil->set, stencil->region, map, values.data}, list_cell, &lister);
  host_access_end(&values);
  return status;
}

MirroredStatus stencil_list_blocks(const Stencil *stencil, const Space spaces[AXES],
                                   Sizes *blocks) {
  const size_t stride = AXES + stencil->sizes[AXIS_ROWS] + stencil->sizes[AXIS_COLUMNS];
  size_t cells = 0;
  for (size_t i = 0; i < stencil->set->size; i++)
    cells += stencil_steps(stencil, set_element(stencil->set, i));
  TRY(sizes_reserve(blocks, multiply_capped(cells, stride)));
  for (size_t cell = 0; cell < cells; cell++)
    memcpy(blocks->at + blocks->count + cell * stride, stencil->sizes, sizeof stencil->sizes);
  for (size_t k = 0, first = blocks->count + AXES; k < stencil->count; k++) {
    const Segment *segment = &stencil->segments[k];
    const Space *space = &spaces[k < stencil->row_count ? AXIS_ROWS : AXIS_COLUMNS];
    const SpacePart *part = &space->parts[segment->part];
    TRY(list_segment(stencil, segment->map, (Lister){space, part, blocks->at, first, stride}));
    first += map_rows_in(segment->map, stencil->region) * part->components;
  }
  blocks->count += cells * stride;
  return MIRRORED_OK;
}
