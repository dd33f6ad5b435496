/* The bytes behind an array and all its views: a block on each side, which of them is current
 * where, and who is using which range.
 *
 * Every use goes through the same steps, each under the storage's lock: hold (hold.h), prepare,
 * commit if it wrote (coherence.h), and unhold. */
#ifndef ARRAY_STORAGE_H
#define ARRAY_STORAGE_H

#include "array/availability.h"
#include "device/context.h"

/* A hold of a pass lasts while other operations come and go, and does not stop an eviction. */
typedef enum {
  STANDING_NONE,
  STANDING_RESERVATION, /* keeps other threads out; within its Enclosure it is in nobody's way */
  STANDING_WINDOW,
} Standing;

typedef enum { PERMITS_ALL, PERMITS_READING, PERMITS_NOTHING, PERMITS_LEASED } Permits;

typedef struct {
  Range range;
  MirroredSide side;
  MirroredAccess access; /* READ, WRITE or READ_WRITE */
  State evicts;          /* sides whose copy is to go, so that not even reading it is allowed */
  bool is_exchange;      /* a write of ghosts by the library, which makes nothing stale */
  const void *operation; /* the library call that holds it until it returns; NULL for a pointer */
  Standing standing;
  pthread_t thread; /* of an operation */
  uint64_t ticket;
} Hold;

enum { FIRST_HOLDS = 3 };

typedef struct Ghosts Ghosts;
typedef struct History History;
typedef struct Lease Lease;

typedef struct Storage {
  Lock lock;
  bool one_buffer;  /* both blocks are the same one */
  bool is_guarded;  /* see guard.h */
  bool is_internal; /* not the application's data, so no ban covers it; see ban.h */
  MirroredContext *context;
  size_t bytes;
  char *name;
  History *history;         /* see history.h */
  _Atomic uint64_t version; /* changes under the lock, but may be read without it */

  /* The rest is under the lock. A storage lives while it has references or holds. */
  size_t references;
  Block *blocks[2]; /* by side_index; NULL until that side is used */
  Availability availability;
  State borrowed; /* sides whose block is the application's */
  Range arriving; /* covers all that is marked as on the host while its copy is still queued */
  Range lost; /* covers all that a failed device should have sent, and all that is half written */
  bool has_reported_loss; /* to a destroy that should have ended a borrow */
  bool keeps_host_open;   /* see guard.h */
  bool has_indices;       /* see lease_forbid_sharing */
  Permits permits;        /* of a window, or under a lease */
  Lease *_Atomic lease;   /* see lease.h; it is set once, and may be read without the lock */
  size_t pins;
  char *shadows[2];
  Ghosts *ghosts;           /* a list; see ghosts.h */
  struct Watcher *watchers; /* likewise; see watch.h */

  uint64_t tickets, first_ticket; /* earlier tickets were of storages that have died here */
  Hold *holds;
  size_t hold_count, hold_capacity;
  Hold first_holds[FIRST_HOLDS];

  /* Under the lock of the context's residents. */
  struct Storage *older, *newer;
  size_t resident_bytes;

  struct Storage *next_spare;
} Storage;

/* All zeros and internal, with one reference and no memory yet. */
MirroredStatus storage_create(MirroredContext *context, size_t bytes, Storage **storage);

/* These two take the lock. Releasing NULL is fine. */
void storage_retain(Storage *storage);
void storage_release(Storage *storage);

void storage_destroy(Storage *storage);

/* Frees what is left of destroyed storages. It runs when the library is unloaded. */
void storage_free_spares(void);

/* Unlocks, and destroys the storage if nothing uses it any more. */
static inline void storage_unlock(Storage *storage) {
  bool is_unused = !storage->references && !storage->hold_count;
  lock_give(&storage->lock);
  if (is_unused) storage_destroy(storage);
}

static inline Block *storage_block(const Storage *storage, MirroredSide side) {
  return storage->blocks[side_index(side)];
}

/* Puts a block, or NULL, on a side; on one buffer, on both. Returns the block that was there. */
Block *storage_swap_block(Storage *storage, MirroredSide side, Block *block);

/* Memory for its host side. One buffer comes from the device's pool while the budget lasts, and
 * then from the host's, if the device can share that. */
MirroredStatus storage_take_host_block(const Storage *storage, Block **block);

/* The sides that have some bytes if side has them. */
static inline State storage_sides(const Storage *storage, MirroredSide side) {
  return storage->one_buffer ? STATE_BOTH : side;
}

static inline Range storage_range(const Storage *storage) {
  return (Range){0, storage->bytes};
}

static inline uint64_t storage_version(const Storage *storage) {
  return atomic_load_explicit(&storage->version, memory_order_relaxed);
}

/* Adds to the message of a failure that this array is lost. name may be NULL. */
static inline void storage_report_loss(const char *name) {
  error_prefix("it stopped half-way, so array \"%s\" has no values until it is overwritten",
               name_label(name));
}

/* ghosts.c */
void storage_stale_ghosts(Storage *storage, Range written);

/* watch.c: under the lock. hold is NULL for a write that another rank has made. */
void storage_tell_watchers(const Storage *storage, const Hold *hold);

static inline void storage_note_write(Storage *storage, const Hold *hold) {
  atomic_store_explicit(&storage->version, storage_version(storage) + 1, memory_order_relaxed);
  if (storage->ghosts && !hold->is_exchange) storage_stale_ghosts(storage, hold->range);
  if (storage->watchers) storage_tell_watchers(storage, hold);
}

/* Some bytes of a storage. It is not a reference. */
typedef struct {
  Storage *storage;
  Range range;
} Span;

static inline Span storage_span(Storage *storage) {
  return (Span){storage, storage_range(storage)};
}

static inline bool spans_overlap(Span a, Span b) {
  return a.storage == b.storage && ranges_overlap(a.range, b.range);
}

static inline bool spans_equal(Span a, Span b) {
  return a.storage == b.storage && ranges_equal(a.range, b.range);
}

#endif
