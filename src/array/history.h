/* Why each copy of a storage happens. Only in a context with a journal does a storage have a
 * history, so callers test storage->history first. It has a lock of its own. */
#ifndef ARRAY_HISTORY_H
#define ARRAY_HISTORY_H

#include "array/storage.h"

/* Leaves it NULL with no memory. */
void history_begin(Storage *storage);
void history_end(Storage *storage);

/* For a storage that no other thread has seen: it is a streamed block, and is spoken
 * of as that span, unless the span is all zeros. */
void history_stand_for(Storage *window, Span span);

void history_label(Span span, const char *prefix, const char *name);

/* The log is to call the span `prefix "name"`. */
static inline void span_label(Span span, const char *prefix, const char *name) {
  if (span.storage->history) history_label(span, prefix, name);
}

/* ---- Events, each the doing of the thread's scope ---- */

void history_note_read(Storage *storage, const Hold *hold);
void history_note_write(Storage *storage, const Hold *hold);

/* The side has given up a range that the other has too. */
void history_note_drop(Storage *storage, MirroredSide side, Range range);

/* The values no longer matter. */
void history_note_discard(Storage *storage, Range range);

/* Runs copy(), which starts to take the range to that side, as a scope. It is for whenever
 * is_tracing(), with a history or without. */
MirroredStatus history_copy(Storage *storage, MirroredSide to, Range range,
                            MirroredStatus (*copy)(Storage *, MirroredSide, Range));

#endif
