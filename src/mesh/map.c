#include "mesh/map.h"

static MirroredStatus check_values(const MirroredSet *from, const MirroredSet *to,
                                   const MirroredArray *values) {
  if (from->context != to->context) return FAIL_ARGUMENT("the sets belong to different contexts");
  if (to->transport && to->transport != from->transport)
    return FAIL_ARGUMENT(from->transport ? "the sets are distributed over different ranks"
                                         : "a serial set can have no map into a distributed one");
  const TypeInfo *type = type_info(values->type);
  if (!type_is_integer(values->type) || type->size < sizeof(int32_t))
    return FAIL_ARGUMENT("array \"%s\" holds %s, not 32- or 64-bit integers", array_label(values),
                         type->name);
  if (values->ndim != 2)
    return FAIL_ARGUMENT("array \"%s\" has %d dimension%s, but its shape must be {rows, arity}",
                         array_label(values), values->ndim, values->ndim == 1 ? "" : "s");
  if (values->shape[1] == 0)
    return FAIL_ARGUMENT("array \"%s\" has no columns, but the arity must be 1 or more",
                         array_label(values));
  if (array_context(values) == from->context && values->shape[0] == from->size) return MIRRORED_OK;
  return set_check_rows(from, values);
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
  } else {
    mirrored_map_destroy(made);
  }
  return status;
}

MirroredStatus mirrored_map_retain(MirroredMap *map) {
  REQUIRE(map);
  references_add(&map->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_map_destroy(MirroredMap *map) {
  if (!map || !references_drop(&map->references)) return MIRRORED_OK;
  derived_forget_map(&map->from->derived, map->id);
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
  return name_assign(&map->values->name, name);
}

const char *mirrored_map_name(const MirroredMap *map) {
  return map ? name_or_empty(map->values->name) : "";
}

MirroredArray *mirrored_map_values(MirroredMap *map) {
  return map ? map->values : NULL;
}
