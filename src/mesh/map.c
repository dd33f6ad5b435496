#include "mesh/map.h"

#include <inttypes.h>

#include "array/history.h"
#include "array/lease.h"
#include "base/trace.h"
#include "device/census.h"

static MirroredStatus check_values(const MirroredSet *from, const MirroredSet *to,
                                   const MirroredArray *values) {
  if (from->extrusion)
    return FAIL_ARGUMENT("the first is extruded, so make the map by mirrored_map_create_extruded");
  TRY(set_check_holds_data(from));
  TRY(set_check_holds_data(to));
  if (from->context != to->context) return FAIL_ARGUMENT("the sets belong to different contexts");
  if (to->transport && to->transport != from->transport)
    return FAIL_ARGUMENT(from->transport ? "the sets are distributed over different ranks"
                                         : "a serial set can have no map into a distributed one");
  TRY(set_check_indices(from, values));
  if (values->ndim != 2)
    return FAIL_ARGUMENT("array \"%s\" has %d dimension%s, but its shape must be {rows, arity}",
                         array_label(values), values->ndim, values->ndim == 1 ? "" : "s");
  if (values->shape[1] == 0)
    return FAIL_ARGUMENT("array \"%s\" has no columns, but the arity must be 1 or more",
                         array_label(values));
  if (values->shape[0] != from->size) TRY(set_check_rows(from, values));
  return lease_forbid_sharing(values->span.storage, array_label(values));
}

MirroredStatus mirrored_map_create(MirroredSet *from, MirroredSet *to, MirroredArray *values,
                                   MirroredMap **map) {
  REQUIRE(map);
  *map = NULL;
  REQUIRE(from);
  REQUIRE(to);
  REQUIRE(values);
  TRY_IN(check_values(from, to, values), "a map from set \"%s\" to set \"%s\"", set_label(from),
         set_label(to));

  MirroredMap *made = malloc(sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a map");
  *made = (MirroredMap){
      .references = 1, .from = from, .to = to, .id = from->maps_made++, .arity = values->shape[1]};
  pthread_mutex_init(&made->mutex, NULL);
  references_add(&from->references);
  references_add(&to->references);
  MirroredStatus status = array_share(values, ARRAY_PART, &made->values);
  if (status == MIRRORED_OK && values->name) status = mirrored_map_set_name(made, values->name);
  if (status == MIRRORED_OK) {
    *map = made;
    census_add(from->context, "map", made, &made->values->name);
  } else {
    mirrored_map_destroy(made);
  }
  return status;
}

MirroredStatus map_extrude(MirroredMap *map, Extrusion *extrusion) {
  map->offsets = new_zeros(map->arity, 2 * sizeof *map->offsets);
  if (!map->offsets) return FAIL_HOST_MEMORY("a map");
  map->quotients = map->offsets + map->arity;
  map->extrusion = extrusion_retain(extrusion);
  return MIRRORED_OK;
}

static MirroredStatus copy_offsets(const int64_t *offsets, const int64_t *quotients,
                                   MirroredMap *map) {
  for (size_t k = 0; k < map->arity; k++) {
    map->offsets[k] = offsets ? offsets[k] : 0;
    map->quotients[k] = quotients ? quotients[k] : 0;
    if (map->quotients[k] < 0 || map->quotients[k] > INT32_MAX)
      return FAIL_ARGUMENT("map \"%s\": quotient %zu is %" PRId64 ", not from 0 up to under 2^31",
                           map_label(map), k, map->quotients[k]);
  }
  return MIRRORED_OK;
}

MirroredStatus mirrored_map_create_extruded(MirroredSet *from, MirroredSet *to,
                                            MirroredArray *values, const int64_t *offsets,
                                            const int64_t *quotients, MirroredMap **map) {
  REQUIRE(map);
  *map = NULL;
  REQUIRE(from);
  if (!from->extrusion || from->elements)
    return FAIL_ARGUMENT("an extruded map needs an extruded set, but set \"%s\" is %s",
                         set_label(from), from->elements ? "a subset" : "not extruded");
  TRY(mirrored_map_create(from->base, to, values, map));
  MirroredStatus status = map_extrude(*map, from->extrusion);
  if (status == MIRRORED_OK) status = copy_offsets(offsets, quotients, *map);
  if (status != MIRRORED_OK) {
    mirrored_map_destroy(*map);
    *map = NULL;
  }
  return status;
}

MirroredStatus mirrored_map_allow_negative(MirroredMap *map) {
  REQUIRE(map);
  if (map->allows_negative) return MIRRORED_OK;
  if (type_info(map->values->type)->kind != KIND_SIGNED)
    return FAIL_ARGUMENT("map \"%s\" holds %s, which is never negative", map_label(map),
                         type_info(map->values->type)->name);
  if (map->is_taken)
    return FAIL_ARGUMENT(
        "map \"%s\" is already in a loop or another map; allow negative values first",
        map_label(map));
  map->allows_negative = true;
  return MIRRORED_OK;
}

MirroredMap *map_take(MirroredMap *map) {
  if (!map) return NULL;
  map->is_taken = true;
  references_add(&map->references);
  return map;
}

MirroredStatus map_follow(MirroredMap *map) {
  MapRecipe *recipe = map->recipe;
  if (!recipe || (recipe->has_values && recipe->followed == recipe->version(recipe)))
    return MIRRORED_OK;
  MirroredStatus status = recipe->compute(recipe, map);
  recipe->has_values = status == MIRRORED_OK;
  return status;
}

MirroredStatus map_update(MirroredMap *map) {
  if (!map->recipe) return MIRRORED_OK;
  pthread_mutex_lock(&map->mutex);
  MirroredStatus status = map_follow(map);
  pthread_mutex_unlock(&map->mutex);
  return status;
}

MirroredStatus mirrored_map_retain(MirroredMap *map) {
  REQUIRE(map);
  references_add(&map->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_map_destroy(MirroredMap *map) {
  if (!map || !references_drop(&map->references)) return MIRRORED_OK;
  census_remove(map->from->context, map);
  derived_forget_map(&map->from->derived, map->id);
  if (map->recipe) map->recipe->destroy(map->recipe);
  extrusion_release(map->extrusion);
  free(map->offsets);
  array_release_part(map->values);
  mirrored_set_destroy(map->from);
  mirrored_set_destroy(map->to);
  pthread_mutex_destroy(&map->mutex);
  free(map);
  return MIRRORED_OK;
}

MirroredStatus mirrored_map_set_name(MirroredMap *map, const char *name) {
  REQUIRE(map);
  REQUIRE(name);
  TRY(name_assign(&map->values->name, name));
  span_label(map->values->span, "map ", name);
  return MIRRORED_OK;
}

const char *mirrored_map_name(const MirroredMap *map) {
  return map ? name_or_empty(map->values->name) : "";
}

MirroredArray *mirrored_map_values(MirroredMap *map) {
  if (!map) return NULL;
  if (map->recipe && TRACED(OPERATION, __func__, NULL, map_update(map)) != MIRRORED_OK) return NULL;
  return map->values;
}
