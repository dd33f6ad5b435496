#include "mesh/set.h"

#include <stdlib.h>

MirroredStatus mirrored_set_create(MirroredContext *context, size_t size, MirroredSet **set) {
  REQUIRE(set);
  *set = NULL;
  REQUIRE(context);
  if (size > PTRDIFF_MAX) return FAIL_ARGUMENT("a set has under 2^63 elements, not %zu", size);
  MirroredSet *made = malloc(sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a set");
  *made = (MirroredSet){.references = 1, .context = context, .size = size};
  pthread_mutex_init(&made->derived.mutex, NULL);
  references_add(&context->references);
  *set = made;
  return MIRRORED_OK;
}

MirroredStatus mirrored_set_retain(MirroredSet *set) {
  REQUIRE(set);
  references_add(&set->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_set_destroy(MirroredSet *set) {
  if (!set || !references_drop(&set->references)) return MIRRORED_OK;
  MirroredContext *context = set->context;
  derived_cache_free(&set->derived);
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

size_t mirrored_set_size(const MirroredSet *set) {
  return set ? set->size : 0;
}

MirroredStatus set_check_rows(const MirroredSet *set, const MirroredArray *array) {
  if (array_context(array) != set->context)
    return FAIL_ARGUMENT("array \"%s\" and set \"%s\" belong to different contexts",
                         array_label(array), set_label(set));
  if (array->ndim == 0)
    return FAIL_ARGUMENT("array \"%s\" has no dimensions, and so no rows for set \"%s\"",
                         array_label(array), set_label(set));
  if (array->shape[0] != set->size)
    return FAIL_ARGUMENT("array \"%s\" has %zu rows, but set \"%s\" has %zu", array_label(array),
                         array->shape[0], set_label(set), set->size);
  return MIRRORED_OK;
}
