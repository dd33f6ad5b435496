/* Finding a numbering of a set, and applying it to maps and Dats. */
#include <inttypes.h>
#include <string.h>

#include "base/trace.h"
#include "launch/job.h"
#include "mesh/dat.h"
#include "mesh/map.h"

static MirroredStatus check_is_plain(const MirroredMap *map) {
  if (!map->recipe && !map->extrusion) return MIRRORED_OK;
  return FAIL_ARGUMENT(map->recipe
                           ? "map \"%s\" follows the maps that it was made from; renumber those"
                           : "map \"%s\" is extruded, and its offsets need its numbering",
                       map_label(map));
}

static MirroredStatus check_is_serial(const MirroredSet *set) {
  if (!set->transport) return MIRRORED_OK;
  return FAIL_ARGUMENT("set \"%s\" is distributed, and other ranks know its rows by number; "
                       "renumber on serial sets first",
                       set_label(set));
}

/* ---- Finding ---- */

static MirroredStatus walk_targets(const MirroredMap *map, size_t *order) {
  HostAccess values;
  TRY_IN(host_access_begin(&values, map->values->span, MIRRORED_READ), "map \"%s\"",
         map_label(map));
  Table table = map_table(map, values.data);
  MirroredStatus status = map_check_range(map, values.data);
  if (status == MIRRORED_OK) status = table_order_by_walk(&table, NULL, order);
  host_access_end(&values);
  return status;
}

static MirroredStatus write_inverse(const size_t *order, const MirroredArray *numbering) {
  HostAccess access;
  TRY(host_access_begin(&access, numbering->span, MIRRORED_WRITE));
  int64_t *new_rows = access.data;
  for (size_t row = 0; row < numbering->count; row++) new_rows[order[row]] = (int64_t)row;
  host_access_end(&access);
  return MIRRORED_OK;
}

static MirroredStatus find_numbering(const MirroredMap *map, const MirroredArray *numbering) {
  size_t *order = new_zeros(map->to->size, sizeof *order);
  MirroredStatus status = order ? walk_targets(map, order) : FAIL_HOST_MEMORY("a numbering");
  if (status == MIRRORED_OK) status = write_inverse(order, numbering);
  free(order);
  return status;
}

MirroredStatus mirrored_map_find_numbering(MirroredMap *map, MirroredArray **numbering) {
  REQUIRE(numbering);
  *numbering = NULL;
  REQUIRE(map);
  TRY(check_is_serial(map->to));
  TRY(check_is_plain(map));
  if (map->allows_negative)
    return FAIL_ARGUMENT(
        "map \"%s\" allows negative values; find the numbering from one that does not",
        map_label(map));
  MirroredArray *made = NULL;
  TRY(mirrored_array_create(map->to->context, MIRRORED_INT64, 1, &map->to->size, &made));
  MirroredStatus status = TRACED(OPERATION, __func__, NULL, find_numbering(map, made));
  if (status == MIRRORED_OK) {
    *numbering = made;
  } else {
    mirrored_array_destroy(made);
  }
  return status;
}

/* ---- Reading one ---- */

static MirroredStatus copy_permutation(const MirroredArray *numbering, const void *values,
                                       bool *is_taken, size_t *new_rows) {
  for (size_t row = 0; row < numbering->count; row++) {
    const uint64_t new_row = (uint64_t)integer_load(values, numbering->type, row);
    if (new_row >= numbering->count || is_taken[new_row])
      return FAIL_ARGUMENT("it is not a permutation: row %zu goes to %" PRId64 ", which %s", row,
                           (int64_t)new_row,
                           new_row < numbering->count ? "an earlier row took" : "is out of range");
    is_taken[new_row] = true;
    new_rows[row] = new_row;
  }
  return MIRRORED_OK;
}

/* The caller frees *new_rows, even if this fails. */
static MirroredStatus read_numbering(const MirroredSet *set, const MirroredArray *numbering,
                                     size_t **new_rows) {
  TRY(set_check_rows(set, numbering));
  if (!type_is_integer(numbering->type) || type_info(numbering->type)->size < sizeof(int32_t))
    return FAIL_ARGUMENT("it holds %s, not 32- or 64-bit integers",
                         type_info(numbering->type)->name);
  if (numbering->count != set->size)
    return FAIL_ARGUMENT("it has %zu values, but set \"%s\" has %zu rows", numbering->count,
                         set_label(set), set->size);
  *new_rows = new_zeros(set->size, sizeof(size_t) + sizeof(bool));
  if (!*new_rows) return FAIL_HOST_MEMORY("a numbering");
  HostAccess access;
  TRY(host_access_begin(&access, numbering->span, MIRRORED_READ));
  MirroredStatus status =
      copy_permutation(numbering, access.data, (bool *)(*new_rows + set->size), *new_rows);
  host_access_end(&access);
  return status;
}

/* ---- Applying ---- */

typedef struct {
  const MirroredArray *array;
  const MirroredMap *map; /* whose values the array is, if its targets are renumbered */
  bool moves_rows;
} Change;

/* Does all that can fail first. */
static MirroredStatus change_values(const Change *change, const size_t *new_rows, char *values) {
  const MirroredArray *array = change->array;
  size_t bytes = range_size(array->span.range);
  if (!values) return MIRRORED_OK;
  if (change->map) TRY(map_check_range(change->map, values));
  if (change->moves_rows) {
    char *old = malloc(bytes);
    if (!old) return FAIL_HOST_MEMORY("moving rows");
    memcpy(old, values, bytes);
    size_t row_bytes = bytes / array->shape[0];
    for (size_t row = 0; row < array->shape[0]; row++)
      memcpy(values + new_rows[row] * row_bytes, old + row * row_bytes, row_bytes);
    free(old);
  }
  if (change->map) {
    bool is_wide = map_table(change->map, values).is_wide;
    for (size_t i = 0; i < array->count; i++)
      if (integer_load(values, array->type, i) >= 0)
        index_store(values, is_wide, i, new_rows[index_load(values, is_wide, i)]);
  }
  return MIRRORED_OK;
}

static MirroredStatus apply(const Change *change, const size_t *new_rows) {
  Job job;
  job_init(&job, array_context(change->array), MIRRORED_HOST);
  job_add_array(&job, change->array, MIRRORED_READ_WRITE);
  TRY(job_begin(&job));
  return job_end(&job, change_values(change, new_rows, job_address(&job, 0)));
}

static MirroredStatus renumber(const Change *change, const MirroredSet *set,
                               const MirroredArray *numbering) {
  TRY(check_is_serial(set));
  if (change->map) TRY(check_is_serial(change->map->from));
  size_t *new_rows = NULL;
  MirroredStatus status = read_numbering(set, numbering, &new_rows);
  if (status == MIRRORED_OK) {
    status = apply(change, new_rows);
  } else {
    error_prefix("numbering \"%s\"", array_label(numbering));
  }
  free(new_rows);
  return status;
}

static bool can_name_every_target(const MirroredMap *map) {
  MirroredType type = map->values->type;
  return type_info(type)->size == sizeof(uint64_t) ||
         map->to->size <= (type == MIRRORED_INT32 ? (uint64_t)INT32_MAX : UINT32_MAX) + 1;
}

MirroredStatus mirrored_map_renumber(MirroredMap *map, MirroredSet *set, MirroredArray *numbering) {
  REQUIRE(map);
  REQUIRE(set);
  REQUIRE(numbering);
  TRY(check_is_plain(map));
  if (set != map->from && set != map->to)
    return FAIL_ARGUMENT("map \"%s\" goes from set \"%s\" to set \"%s\", and set \"%s\" is neither",
                         map_label(map), set_label(map->from), set_label(map->to), set_label(set));
  if (set == map->to && !can_name_every_target(map))
    return FAIL_ARGUMENT("map \"%s\" has 32-bit values, too few for the %zu rows of set \"%s\"",
                         map_label(map), set->size, set_label(set));
  Change change = {map->values, set == map->to ? map : NULL, set == map->from};
  return TRACED(OPERATION, __func__, array_name(map->values), renumber(&change, set, numbering));
}

MirroredStatus mirrored_dat_renumber(MirroredDat *dat, MirroredArray *numbering) {
  REQUIRE(dat);
  REQUIRE(numbering);
  Change change = {dat->local, NULL, true};
  return TRACED(OPERATION, __func__, array_name(dat->local),
                renumber(&change, dat->set, numbering));
}
