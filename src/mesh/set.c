#include "mesh/set.h"

#include <stdlib.h>

#include <mirrored/halo.h>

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

MirroredStatus mirrored_set_retain(MirroredSet *set) {
  REQUIRE(set);
  references_add(&set->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_set_destroy(MirroredSet *set) {
  if (!set || !references_drop(&set->references)) return MIRRORED_OK;
  MirroredContext *context = set->context;
  derived_cache_free(&set->derived);
  pattern_destroy(set->pattern);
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

size_t mirrored_set_ghosts(const MirroredSet *set) {
  return set ? set->rows - set->size : 0;
}

MirroredStatus set_check_rows(const MirroredSet *set, const MirroredArray *array) {
  if (array_context(array) != set->context)
    return FAIL_ARGUMENT("array \"%s\" and set \"%s\" belong to different contexts",
                         array_label(array), set_label(set));
  if (array->ndim == 0)
    return FAIL_ARGUMENT("array \"%s\" has no dimensions, and so no rows for set \"%s\"",
                         array_label(array), set_label(set));
  if (array->shape[0] != set->rows)
    return FAIL_ARGUMENT("array \"%s\" has %zu rows, but set \"%s\" has %zu%s", array_label(array),
                         array->shape[0], set_label(set), set->rows,
                         set->rows > set->size ? ", with its ghosts" : "");
  return MIRRORED_OK;
}
