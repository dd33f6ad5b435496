#include "mesh/set.h"

#include <stdlib.h>

#include <mirrored/halo.h>

#include "device/census.h"
#include "mesh/vote.h"

MirroredStatus mirrored_set_create(MirroredContext *context, size_t size, MirroredSet **set) {
  REQUIRE(set);
  *set = NULL;
  REQUIRE(context);
  if (size > PTRDIFF_MAX) return FAIL_ARGUMENT("a set has under 2^63 elements, not %zu", size);
  MirroredSet *made = malloc(sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a set");
  *made = (MirroredSet){.references = 1, .context = context, .size = size, .rows = size};
  pthread_mutex_init(&made->derived.mutex, NULL);
  references_add(&context->references);
  census_add(context, "set", made, &made->name);
  *set = made;
  return MIRRORED_OK;
}

MirroredStatus mirrored_private_set_create(MirroredContext *context, Transport *transport,
                                           size_t owned, const HaloLists *lists,
                                           MirroredSet **set) {
  MirroredSet *made = NULL;
  MirroredStatus status = mirrored_set_create(context, owned, &made);
  if (made) status = pattern_create(lists, &made->pattern);
  bool is_checking_backend = context_device(context)->backend->protect != NULL;
  uint64_t flags[VOTE_WORDS] = {context->options.halo_check || is_checking_backend,
                                context->options.deterministic};
  status = vote(transport, status, 0, flags);
  if (status != MIRRORED_OK || !made) {
    mirrored_set_destroy(made);
    return status;
  }
  made->rows += made->pattern->ghosts.count;
  made->transport = transport;
  made->checks_halos = flags[0];
  made->is_deterministic = flags[1];
  *set = made;
  return MIRRORED_OK;
}

MirroredStatus set_derive(MirroredSet *base, size_t size, Extrusion *extrusion, MirroredSet **set) {
  TRY(mirrored_set_create(base->context, size, set));
  MirroredSet *made = *set;
  references_add(&base->references);
  made->base = base;
  made->id = base->maps_made++;
  made->extrusion = extrusion_retain(extrusion);
  made->transport = base->transport;
  made->checks_halos = base->checks_halos;
  made->is_deterministic = base->is_deterministic;
  return MIRRORED_OK;
}

MirroredStatus mirrored_set_retain(MirroredSet *set) {
  REQUIRE(set);
  references_add(&set->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_set_destroy(MirroredSet *set) {
  if (!set || !references_drop(&set->references)) return MIRRORED_OK;
  census_remove(set->context, set);
  MirroredContext *context = set->context;
  derived_cache_free(&set->derived);
  pattern_destroy(set->pattern);
  if (set->base) derived_forget_map(&set->base->derived, set->id);
  mirrored_set_destroy(set->base);
  extrusion_release(set->extrusion);
  free(set->elements);
  free(set->name);
  free(set);
  return mirrored_context_destroy(context);
}

MirroredStatus mirrored_set_set_name(MirroredSet *set, const char *name) {
  REQUIRE(set);
  REQUIRE(name);
  return name_assign(&set->name, name);
}

const char *mirrored_set_name(const MirroredSet *set) {
  return set ? name_or_empty(set->name) : "";
}

MirroredContext *mirrored_set_context(const MirroredSet *set) {
  return set ? set->context : NULL;
}

size_t mirrored_set_size(const MirroredSet *set) {
  return set ? set->size : 0;
}

size_t mirrored_set_ghost_count(const MirroredSet *set) {
  return set ? set->rows - set->size : 0;
}

MirroredStatus set_check_holds_data(const MirroredSet *set) {
  if (!set->base) return MIRRORED_OK;
  return FAIL_ARGUMENT("set \"%s\" is %s, which only a loop can take; use the set that it was made "
                       "from",
                       set_label(set), set->elements ? "a subset" : "extruded");
}

static MirroredStatus check_context(const MirroredSet *set, const MirroredArray *array) {
  if (array_context(array) == set->context) return MIRRORED_OK;
  return FAIL_ARGUMENT("array \"%s\" and set \"%s\" belong to different contexts",
                       array_label(array), set_label(set));
}

MirroredStatus set_check_indices(const MirroredSet *set, const MirroredArray *array) {
  const TypeInfo *type = type_info(array->type);
  if (!type_is_integer(array->type) || type->size < sizeof(int32_t))
    return FAIL_ARGUMENT("array \"%s\" holds %s, not 32- or 64-bit integers", array_label(array),
                         type->name);
  return check_context(set, array);
}

MirroredStatus set_check_rows(const MirroredSet *set, const MirroredArray *array) {
  TRY(set_check_holds_data(set));
  TRY(check_context(set, array));
  if (array->ndim == 0)
    return FAIL_ARGUMENT("array \"%s\" has no dimensions, and so no rows for set \"%s\"",
                         array_label(array), set_label(set));
  if (array->shape[0] != set->rows)
    return FAIL_ARGUMENT("array \"%s\" has %zu rows, but set \"%s\" has %zu%s", array_label(array),
                         array->shape[0], set_label(set), set->rows,
                         set->rows > set->size ? ", with its ghosts" : "");
  return MIRRORED_OK;
}
