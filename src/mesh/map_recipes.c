/* Maps that are made from maps: selections and compositions. */
#include <string.h>

#include "array/ban.h"
#include "launch/job.h"
#include "mesh/reach.h"

typedef struct {
  MapRecipe recipe;
  MirroredMap *first, *second; /* it holds references; a selection has no second */
  size_t entries[];            /* of a selection */
} Sources;

static uint64_t version_of(const MapRecipe *recipe) {
  const Sources *sources = (const Sources *)recipe;
  return map_version(sources->first) + (sources->second ? map_version(sources->second) : 0);
}

static void destroy(MapRecipe *recipe) {
  Sources *sources = (Sources *)recipe;
  mirrored_map_destroy(sources->first);
  mirrored_map_destroy(sources->second);
  free(sources);
}

/* ---- Values ---- */

/* They are checked as the selection's, since the entries that are left out need not be valid. */
static void select_values(const Sources *sources, const MirroredMap *map, const char *from,
                          char *to) {
  const size_t size = type_info(map->values->type)->size;
  for (size_t row = 0; row < map->values->shape[0]; row++)
    for (size_t k = 0; k < map->arity; k++, to += size)
      memcpy(to, from + (row * sources->first->arity + sources->entries[k]) * size, size);
}

/* How many cells of second's column `target` lie below first's column `element`. */
static MirroredStatus find_rise(const Sources *sources, size_t element, size_t target,
                                size_t *rise) {
  const Extrusion *extrusion = sources->second->extrusion;
  if (target >= extrusion->rows)
    return FAIL_ARGUMENT("map \"%s\" holds the ghost %zu at row %zu, for which the extruded set of "
                         "map \"%s\" was given no layers",
                         map_label(sources->first), target, element, map_label(sources->second));
  const Column inner = extrusion_column(sources->first->extrusion, element);
  const Column outer = extrusion_column(extrusion, target);
  *rise = (size_t)inner.bottom - (size_t)outer.bottom;
  if (inner.bottom >= outer.bottom && inner.top <= outer.top) return MIRRORED_OK;
  return FAIL_ARGUMENT("column %zu of map \"%s\" has the layers %d up to %d, but it meets column "
                       "%zu of map \"%s\", which has only %d up to %d",
                       element, map_label(sources->first), inner.bottom, inner.top, target,
                       map_label(sources->second), outer.bottom, outer.top);
}

/* The entries that come from row `target` of second, into place `at` on. */
static MirroredStatus compose_entry(const Sources *sources, const MirroredMap *map, size_t element,
                                    size_t target, const Job *job, size_t at) {
  const MirroredMap *second = sources->second;
  const void *values = job_address(job, 1);
  size_t rise = 0;
  if (target >= second->values->shape[0])
    return FAIL_ARGUMENT("map \"%s\" holds the ghost %zu at row %zu, but map \"%s\" has rows only "
                         "for owned elements",
                         map_label(sources->first), target, element, map_label(second));
  if (second->extrusion) TRY(find_rise(sources, element, target, &rise));
  for (size_t k = 0; k < second->arity; k++) {
    TRY(map_check_value(second, values, target * second->arity + k));
    int64_t row = integer_load(values, second->values->type, target * second->arity + k);
    if (row < 0) continue;
    int64_t growth = 0;
    if (rise && (__builtin_mul_overflow(second->offsets[k], (int64_t)rise, &growth) ||
                 __builtin_add_overflow(row, growth, &row) || (uint64_t)row >= second->to->rows))
      return FAIL_ARGUMENT("the offsets of map \"%s\" take row %zu, column %zu out of set \"%s\"",
                           map_label(second), target, k, set_label(second->to));
    index_store(job_address(job, 2), map->values->type == MIRRORED_INT64, at + k, (uint64_t)row);
  }
  return MIRRORED_OK;
}

static MirroredStatus compose_values(const Sources *sources, const MirroredMap *map,
                                     const Job *job) {
  const MirroredMap *first = sources->first;
  const void *values = job_address(job, 0);
  if (job_address(job, 2)) memset(job_address(job, 2), -1, range_size(map->values->span.range));
  for (size_t i = 0; i < first->from->size * first->arity; i++) {
    const size_t element = i / first->arity;
    if (!column_height(extrusion_column(first->extrusion, element))) continue;
    TRY(map_check_value(first, values, i));
    const int64_t target = integer_load(values, first->values->type, i);
    if (target >= 0)
      TRY(compose_entry(sources, map, element, (size_t)target, job, i * sources->second->arity));
  }
  return MIRRORED_OK;
}

static MirroredStatus compute(MapRecipe *recipe, const MirroredMap *map) {
  const Sources *sources = (const Sources *)recipe;
  MirroredMap *first = sources->first, *second = sources->second;
  TRY(map_update(first));
  if (second) TRY(map_update(second));
  recipe->followed = version_of(recipe);
  Job job;
  job_init(&job, map->from->context, MIRRORED_HOST);
  job_add(&job, second ? map_span(first) : first->values->span, MIRRORED_READ,
          array_name(first->values));
  job_add(&job, second ? second->values->span : (Span){0}, MIRRORED_READ,
          second ? array_name(second->values) : NULL);
  job_add_array(&job, map->values, MIRRORED_WRITE);
  TRY(job_begin(&job));
  if (second) return job_end(&job, compose_values(sources, map, &job));
  select_values(sources, map, job_address(&job, 0), job_address(&job, 2));
  return job_end(&job, MIRRORED_OK);
}

/* ---- Making ---- */

/* Entry k of the new map takes the offset of entry entries[k] of `inner`; or, with no such list, of
 * each in turn. */
static MirroredStatus inherit_offsets(const MirroredMap *first, const MirroredMap *inner,
                                      const size_t *entries, MirroredMap *map) {
  if (!first->extrusion) return MIRRORED_OK;
  TRY(map_extrude(map, first->extrusion));
  for (size_t k = 0; inner->extrusion && k < map->arity; k++) {
    map->offsets[k] = inner->offsets[entries ? entries[k] : k % inner->arity];
    map->quotients[k] = inner->quotients[entries ? entries[k] : k % inner->arity];
  }
  return MIRRORED_OK;
}

static MirroredStatus attach_sources(MirroredMap *first, MirroredMap *second, const size_t *entries,
                                     MirroredMap *map) {
  const size_t bytes = entries ? map->arity * sizeof *entries : 0;
  Sources *sources = malloc(sizeof *sources + bytes);
  if (!sources) return FAIL_HOST_MEMORY("a map");
  *sources = (Sources){{version_of, compute, destroy, 0, false}, map_take(first), map_take(second)};
  if (entries) memcpy(sources->entries, entries, bytes);
  map->recipe = &sources->recipe;
  map->allows_negative = first->allows_negative || (second && second->allows_negative);
  TRY(inherit_offsets(first, second ? second : first, entries, map));
  Text name = {0};
  text_printf(&name, second ? "%s then %s" : "a selection of %s", map_label(first),
              second ? map_label(second) : "");
  MirroredStatus status = text_status(&name);
  if (status == MIRRORED_OK) status = mirrored_map_set_name(map, name.data);
  text_free(&name);
  return status;
}

static MirroredStatus create(MirroredMap *first, MirroredMap *second, const size_t *entries,
                             MirroredType type, const size_t shape[2], MirroredMap **map) {
  MirroredArray *values = NULL;
  TRY(mirrored_array_create(first->from->context, type, 2, shape, &values));
  mirrored_private_mark_internal(values);
  MirroredStatus status =
      mirrored_map_create(first->from, (second ? second : first)->to, values, map);
  mirrored_array_destroy(values);
  if (status == MIRRORED_OK) status = attach_sources(first, second, entries, *map);
  if (status != MIRRORED_OK) {
    mirrored_map_destroy(*map);
    *map = NULL;
  }
  return status;
}

MirroredStatus mirrored_map_create_selection(MirroredMap *map, size_t count, const size_t *entries,
                                             MirroredMap **selection) {
  REQUIRE(selection);
  *selection = NULL;
  REQUIRE(map);
  if (!count)
    return FAIL_ARGUMENT("a selection of map \"%s\" needs 1 or more entries", map_label(map));
  REQUIRE(entries);
  for (size_t k = 0; k < count; k++)
    if (entries[k] >= map->arity)
      return FAIL_ARGUMENT("map \"%s\" has %zu entries for each element, so it has no entry %zu",
                           map_label(map), map->arity, entries[k]);
  return create(map, NULL, entries, map->values->type, (size_t[]){map->values->shape[0], count},
                selection);
}

static MirroredStatus check_composition(const MirroredMap *first, const MirroredMap *second) {
  if (first->to != second->from)
    return FAIL_ARGUMENT("the first is to set \"%s\", but the second is from another set, \"%s\"",
                         set_label(first->to), set_label(second->from));
  if (second->arity > PTRDIFF_MAX / first->arity) return FAIL_ARGUMENT("its arity overflows");
  for (size_t k = 0; first->extrusion && k < first->arity; k++)
    if (first->offsets[k])
      return FAIL_ARGUMENT("the first has offsets, so the rows of its cells would not lie in "
                           "straight lines; let it name whole columns");
  const Extrusion *inner = first->extrusion, *outer = second->extrusion;
  if (outer && !inner)
    return FAIL_ARGUMENT(
        "the second is extruded, so make the first by mirrored_map_create_extruded");
  if (outer && (inner->is_periodic != outer->is_periodic ||
                (inner->is_periodic && inner->most_layers != outer->most_layers)))
    return FAIL_ARGUMENT("if either is periodic, both must be, with as many layers");
  return MIRRORED_OK;
}

MirroredStatus mirrored_map_create_composition(MirroredMap *first, MirroredMap *second,
                                               MirroredMap **composition) {
  REQUIRE(composition);
  *composition = NULL;
  REQUIRE(first);
  REQUIRE(second);
  TRY_IN(check_composition(first, second), "composing maps \"%s\" and \"%s\"", map_label(first),
         map_label(second));
  return create(first, second, NULL, second->to->rows > INT32_MAX ? MIRRORED_INT64 : MIRRORED_INT32,
                (size_t[]){first->from->size, first->arity * second->arity}, composition);
}
