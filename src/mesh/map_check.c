/* What must be known of a map's values before a kernel may index with them. */
#include <inttypes.h>

#include "mesh/map.h"

static MirroredStatus fail_out_of_range(const MirroredMap *map, const Table *table, size_t i) {
  uint64_t bits = index_load(table->values, table->is_wide, i);
  int64_t value = table->is_wide ? (int64_t)bits : (int32_t)bits;
  bool is_negative = type_info(map->values->type)->kind == KIND_SIGNED && value < 0;
  return FAIL_ARGUMENT(
      "map \"%s\" holds %s%" PRIu64 " at row %zu, column %zu, but set \"%s\" has %zu rows",
      map_label(map), is_negative ? "-" : "", is_negative ? 0 - (uint64_t)value : bits,
      i / table->arity, i % table->arity, set_label(map->to), table->targets);
}

MirroredStatus map_check_range(const MirroredMap *map, const void *values) {
  Table table = map_table(map, values);
  uint64_t limit = table.targets; /* a negative value, read without its sign, is above it */
  if (map->values->type == MIRRORED_INT32) limit = size_min(limit, (size_t)INT32_MAX + 1);
  for (size_t i = 0; i < table.rows * table.arity; i++)
    if (index_load(values, table.is_wide, i) >= limit) return fail_out_of_range(map, &table, i);
  return MIRRORED_OK;
}

static MirroredStatus check_no_ghosts(const MirroredMap *map, const Table *table) {
  for (size_t i = 0; map->to->rows > map->to->size && i < table->rows * table->arity; i++)
    if (table_at(table, 0, i) >= map->to->size)
      return FAIL_ARGUMENT("map \"%s\" holds the ghost %zu at row %zu, column %zu, which "
                           "READ_WRITE does not allow",
                           map_label(map), table_at(table, 0, i), i / table->arity,
                           i % table->arity);
  return MIRRORED_OK;
}

static MirroredStatus check_no_repeats(const MirroredMap *map, const Table *table) {
  if (table->arity == 1) return MIRRORED_OK;
  size_t *after_last_use = new_zeros(table->targets, sizeof *after_last_use);
  if (!after_last_use) return FAIL_HOST_MEMORY("checking a map");
  MirroredStatus status = MIRRORED_OK;
  for (size_t row = 0; row < table->rows && status == MIRRORED_OK; row++) {
    size_t first = row * table->arity;
    for (size_t column = 0; column < table->arity && status == MIRRORED_OK; column++) {
      size_t target = table_at(table, row, column);
      if (after_last_use[target] > first)
        status =
            FAIL_ARGUMENT("map \"%s\" holds %zu twice at row %zu, in columns %zu and %zu, "
                          "which READ_WRITE does not allow",
                          map_label(map), target, row, after_last_use[target] - 1 - first, column);
      after_last_use[target] = first + column + 1;
    }
  }
  free(after_last_use);
  return status;
}

static MirroredStatus find_coverage(const Table *table, bool *covers) {
  size_t entries = table->rows * table->arity;
  *covers = false;
  if (entries < table->targets) return MIRRORED_OK;
  bool *is_named = new_zeros(table->targets, sizeof *is_named);
  if (!is_named) return FAIL_HOST_MEMORY("checking a map");
  size_t named = 0;
  for (size_t i = 0; i < entries; i++) {
    size_t target = table_at(table, 0, i);
    named += !is_named[target];
    is_named[target] = true;
  }
  free(is_named);
  *covers = named == table->targets;
  return MIRRORED_OK;
}

static bool knows_enough(const MirroredMap *map, MirroredAccess access) {
  const MapFacts *facts = &map->facts;
  return facts->version == map_version(map) && facts->is_in_range &&
         (access != MIRRORED_READ_WRITE || facts->suits_read_write) &&
         (access != MIRRORED_WRITE || facts->knows_coverage);
}

static MirroredStatus learn(MirroredMap *map, MirroredAccess access, const void *values) {
  MapFacts *facts = &map->facts;
  Table table = map_table(map, values);
  uint64_t version = map_version(map);
  if (facts->version != version) *facts = (MapFacts){.version = version};
  if (!facts->is_in_range) TRY(map_check_range(map, values));
  facts->is_in_range = true;
  if (access == MIRRORED_READ_WRITE) {
    TRY(check_no_ghosts(map, &table));
    TRY(check_no_repeats(map, &table));
    facts->suits_read_write = true;
  } else if (access == MIRRORED_WRITE) {
    TRY(find_coverage(&table, &facts->covers));
    facts->knows_coverage = true;
  }
  return MIRRORED_OK;
}

static MirroredStatus read_and_learn(MirroredMap *map, MirroredAccess access) {
  HostAccess values;
  TRY_IN(host_access_begin(&values, map_span(map), MIRRORED_READ), "map \"%s\"", map_label(map));
  MirroredStatus status = learn(map, access, values.data);
  host_access_end(&values);
  return status;
}

MirroredStatus map_check(MirroredMap *map, MirroredAccess access, MapFacts *facts) {
  pthread_mutex_lock(&map->mutex);
  MirroredStatus status = knows_enough(map, access) ? MIRRORED_OK : read_and_learn(map, access);
  *facts = map->facts;
  pthread_mutex_unlock(&map->mutex);
  return status;
}
