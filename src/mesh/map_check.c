/* What must be known of a map's values before a kernel may index with them. */
#include <inttypes.h>

#include "mesh/reach.h"

/* ---- The range ---- */

static MirroredStatus fail_out_of_range(const MirroredMap *map, const void *values, size_t i) {
  const MirroredType type = map->values->type;
  const int64_t value = integer_load(values, type, i);
  const bool is_negative = type_info(type)->kind == KIND_SIGNED && value < 0;
  return FAIL_ARGUMENT(
      "map \"%s\" holds %s%" PRIu64 " at row %zu, column %zu, but set \"%s\" has %zu rows",
      map_label(map), is_negative ? "-" : "", is_negative ? 0 - (uint64_t)value : (uint64_t)value,
      i / map_width(map), i % map_width(map), set_label(map->to), map->to->rows);
}

MirroredStatus map_check_value(const MirroredMap *map, const void *values, size_t i) {
  const int64_t value = integer_load(values, map->values->type, i);
  if ((uint64_t)value < map->to->rows || (value < 0 && map->allows_negative)) return MIRRORED_OK;
  return fail_out_of_range(map, values, i);
}

/* An entry goes in a straight line, so only the ends of its growth matter. */
static MirroredStatus check_growth(const MirroredMap *map, size_t element, size_t entry,
                                   int64_t value, size_t height) {
  const int64_t least =
      map->extrusion->is_periodic ? -(map->quotients[entry] % (int64_t)height) : 0;
  const int64_t ends[] = {least, least + (int64_t)height - 1};
  for (size_t i = 0; i < COUNT_OF(ends); i++) {
    int64_t row = 0;
    if (!__builtin_mul_overflow(map->offsets[entry], ends[i], &row) &&
        !__builtin_add_overflow(row, value, &row) && (uint64_t)row < map->to->rows)
      continue;
    return FAIL_ARGUMENT("map \"%s\" holds %" PRId64 " at row %zu, column %zu, which %" PRId64
                         " offsets of %" PRId64 " take out of the %zu rows of set \"%s\"",
                         map_label(map), value, element, entry, ends[i], map->offsets[entry],
                         map->to->rows, set_label(map->to));
  }
  return MIRRORED_OK;
}

/* The values of a column with no cells are never used. */
static MirroredStatus check_columns(const MirroredMap *map, const void *values) {
  for (size_t element = 0; element < map->from->size; element++) {
    const size_t height = column_height(extrusion_column(map->extrusion, element));
    for (size_t entry = 0; height && entry < map->arity; entry++) {
      const size_t i = element * map->arity + entry;
      const int64_t value = integer_load(values, map->values->type, i);
      TRY(map_check_value(map, values, i));
      if (value >= 0) TRY(check_growth(map, element, entry, value, height));
    }
  }
  return MIRRORED_OK;
}

MirroredStatus map_check_range(const MirroredMap *map, const void *values) {
  if (map->extrusion) return check_columns(map, values);
  Table table = map_table(map, values);
  uint64_t limit = table.targets; /* a negative value, read without its sign, is above it */
  if (map->values->type == MIRRORED_INT32) limit = size_min(limit, (size_t)INT32_MAX + 1);
  for (size_t i = 0; i < table.rows * table.arity; i++)
    if (index_load(values, table.is_wide, i) >= limit) TRY(map_check_value(map, values, i));
  return MIRRORED_OK;
}

/* ---- What a loop's access needs ---- */

typedef struct {
  const MirroredMap *map;
  size_t uses;            /* so far, of any row */
  size_t *after_last_use; /* of each owned row */
} Repeats;

static MirroredStatus check_cell(void *user, size_t element, const size_t *rows, size_t count) {
  Repeats *repeats = user;
  const MirroredMap *map = repeats->map;
  const size_t first = repeats->uses;
  for (size_t column = 0; column < count; column++) {
    const size_t row = rows[column];
    if (row == NO_ROW) continue;
    if (row >= map->to->size)
      return FAIL_ARGUMENT("map \"%s\" holds the ghost %zu at row %zu, column %zu, which "
                           "READ_WRITE does not allow",
                           map_label(map), row, element, column);
    if (repeats->after_last_use[row] > first)
      return FAIL_ARGUMENT("map \"%s\" holds %zu twice at row %zu, in columns %zu and %zu, "
                           "which READ_WRITE does not allow",
                           map_label(map), row, element, repeats->after_last_use[row] - 1 - first,
                           column);
    repeats->after_last_use[row] = first + column + 1;
  }
  repeats->uses += count;
  return MIRRORED_OK;
}

static MirroredStatus check_read_write(const Reach *reach) {
  Repeats repeats = {reach->map, 0, new_zeros(reach->map->to->size, sizeof(size_t))};
  if (!repeats.after_last_use) return FAIL_HOST_MEMORY("checking a map");
  MirroredStatus status = reach_visit(reach, check_cell, &repeats);
  free(repeats.after_last_use);
  return status;
}

static MirroredStatus find_coverage(const Reach *reach, bool *covers) {
  const size_t targets = reach->map->to->rows;
  bool *is_reached = new_zeros(targets, sizeof *is_reached);
  if (!is_reached) return FAIL_HOST_MEMORY("checking a map");
  MirroredStatus status = reach_mark(reach, is_reached);
  *covers = status == MIRRORED_OK;
  for (size_t row = 0; *covers && row < targets; row++) *covers = is_reached[row];
  free(is_reached);
  return status;
}

static bool knows_enough(const MapFacts *facts, MirroredAccess access) {
  return facts->is_in_range && (access != MIRRORED_READ_WRITE || facts->suits_read_write) &&
         (access != MIRRORED_WRITE || facts->knows_coverage);
}

static MirroredStatus learn(const Reach *reach, MirroredAccess access, MapFacts *facts) {
  const MirroredMap *map = reach->map;
  uint64_t version = storage_version(map->values->span.storage);
  if (map->recipe) version += map->recipe->followed;
  if (facts->version != version) *facts = (MapFacts){.version = version};
  if (!facts->is_in_range) TRY(map_check_range(map, reach->values));
  facts->is_in_range = true;
  if (access == MIRRORED_READ_WRITE) {
    TRY(check_read_write(reach));
    facts->suits_read_write = true;
  } else if (access == MIRRORED_WRITE) {
    TRY(find_coverage(reach, &facts->covers));
    facts->knows_coverage = true;
  }
  return MIRRORED_OK;
}

/* All that the map keeps, besides the range, is about a loop over its own set. */
static MirroredStatus check_locked(MirroredMap *map, Reach reach, MirroredAccess access,
                                   MapFacts *facts) {
  TRY(map_follow(map));
  if (map->facts.version == map_version(map))
    *facts = reach.set->base ? (MapFacts){map->facts.version, .is_in_range = map->facts.is_in_range}
                             : map->facts;
  if (knows_enough(facts, access)) return MIRRORED_OK;
  HostAccess values;
  TRY_IN(host_access_begin(&values, map_span(map), MIRRORED_READ), "map \"%s\"", map_label(map));
  reach.values = values.data;
  MirroredStatus status = learn(&reach, access, facts);
  host_access_end(&values);
  if (!reach.set->base) {
    map->facts = *facts;
  } else if (map->facts.version != facts->version || !map->facts.is_in_range) {
    map->facts = (MapFacts){facts->version, .is_in_range = facts->is_in_range};
  }
  return status;
}

MirroredStatus map_check(MirroredMap *map, const MirroredSet *set, MirroredRegion region,
                         MirroredAccess access, MapFacts *facts) {
  *facts = (MapFacts){0};
  pthread_mutex_lock(&map->mutex);
  MirroredStatus status = check_locked(map, (Reach){set, region, map, NULL}, access, facts);
  pthread_mutex_unlock(&map->mutex);
  return status;
}
