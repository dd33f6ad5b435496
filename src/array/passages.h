/* What last happened to each byte of a storage. The bytes fall into passages that share a story.
 * Pure bookkeeping, with no lock; each step takes logarithmic time. */
#ifndef ARRAY_PASSAGES_H
#define ARRAY_PASSAGES_H

#include "array/availability.h"
#include "device/journal.h"

/* Why one side lacks some bytes, in words. Passages share it. */
typedef struct {
  size_t references;
  Motive motive;
  char text[];
} Cause;

/* With one reference, or NULL with no memory. */
Cause *cause_create(Motive motive, const Text *text);

/* Makes *place another reference to cause. In these two, any may be NULL. */
void cause_assign(Cause **place, Cause *cause);
bool causes_agree(const Cause *a, const Cause *b);

typedef struct {
  Range range;
  Cause *cause;   /* NULL until they are written */
  State crossed;  /* the side that their latest copy went to, or 0 */
  State unread;   /* that side, until something there reads them */
  State streamed; /* the sides that they have been streamed to */
} Passage;

typedef struct {
  void *tree;
  bool has_gaps; /* memory ran out, so some story is wrong */
} Passages;

void passages_init(Passages *passages, size_t bytes);
void passages_free(Passages *passages);

/* The one with that byte, or NULL. */
Passage *passages_at(const Passages *passages, size_t byte);

/* Calls edit on passages that make up exactly the range, and then joins neighbours that agree. */
void passages_edit(Passages *passages, Range range, void (*edit)(Passage *passage, void *user),
                   void *user);

#endif
