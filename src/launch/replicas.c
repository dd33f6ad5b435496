#include "launch/replicas.h"

#include <stdlib.h>

/* A Storage is never freed, so one that may be dead can still be locked and asked who it is. */
struct Replica {
  Replica *next;
  Span source;
  uint64_t identity, version;
  Storage *storage; /* a reference */
  bool is_open;
};

static bool is_current(const Replica *replica) {
  Storage *source = replica->source.storage;
  lock_take(&source->lock);
  bool is_same = source->first_ticket == replica->identity && source->references &&
                 storage_version(source) == replica->version;
  lock_give(&source->lock);
  return is_same;
}

static bool is_on_device(const Replica *replica) {
  lock_take(&replica->storage->lock);
  bool is_there = storage_block(replica->storage, MIRRORED_DEVICE) && !replica->storage->pins;
  lock_give(&replica->storage->lock);
  return is_there;
}

static void remove_first(Replica **list) {
  Replica *replica = *list;
  *list = replica->next;
  storage_release(replica->storage);
  free(replica);
}

void replicas_free(Replica **replicas) {
  while (replicas && *replicas) remove_first(replicas);
}

void replicas_prune(Replica **replicas) {
  while (replicas && *replicas) {
    if ((*replicas)->is_open || (is_current(*replicas) && is_on_device(*replicas))) {
      replicas = &(*replicas)->next;
    } else {
      remove_first(replicas);
    }
  }
}

static Replica *find(Replica *const *replicas, Span span) {
  Replica *replica = replicas ? *replicas : NULL;
  while (replica &&
         (replica->is_open || !spans_equal(replica->source, span) || !is_current(replica)))
    replica = replica->next;
  return replica;
}

bool replicas_have(Replica *const *replicas, Span span) {
  return find(replicas, span) != NULL;
}

MirroredStatus replica_open(Replica **replicas, Window *window, Span span, MirroredAccess access,
                            MirroredContext *context) {
  Replica *replica = access == MIRRORED_READ ? find(replicas, span) : NULL;
  TRY(window_open(window, span, access, context, replica ? replica->storage : NULL));
  if (!replica && replicas && access == MIRRORED_READ && !window->storage->one_buffer) {
    replica = malloc(sizeof *replica); /* without one, a later pass only copies again */
    if (!replica) return MIRRORED_OK;
    *replica =
        (Replica){*replicas,       span, span.storage->first_ticket, storage_version(span.storage),
                  window->storage, false};
    storage_retain(window->storage);
    *replicas = replica;
  }
  if (replica) replica->is_open = true;
  return MIRRORED_OK;
}

MirroredStatus replica_close(Replica **replicas, Window *window) {
  Replica *replica = replicas ? *replicas : NULL;
  while (replica && replica->storage != window->storage) replica = replica->next;
  if (replica) replica->is_open = false;
  return window_close(window, replica != NULL);
}
