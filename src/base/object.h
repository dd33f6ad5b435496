/* What every handle has: a count of references and a name. */
#ifndef BASE_OBJECT_H
#define BASE_OBJECT_H

#include <stdatomic.h>

#include <mirrored/status.h>

typedef atomic_size_t References;

static inline void references_add(References *references) {
  atomic_fetch_add_explicit(references, 1, memory_order_relaxed);
}

/* True for the caller that dropped the last one. */
static inline bool references_drop(References *references) {
  return atomic_fetch_sub_explicit(references, 1, memory_order_acq_rel) == 1;
}

/* Replaces *name, which is NULL or on the heap, by a copy of text. */
MirroredStatus name_assign(char **name, const char *text);

static inline const char *name_or_empty(const char *name) {
  return name ? name : "";
}

/* For messages. */
static inline const char *name_label(const char *name) {
  return name && *name ? name : "(unnamed)";
}

#endif
