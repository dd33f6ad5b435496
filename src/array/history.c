#include "array/history.h"

#include <stdlib.h>

#include "array/chronicle.h"

static void release(Chronicle *chronicle) {
  if (!references_drop(&chronicle->references)) return;
  labels_free(&chronicle->labels);
  passages_free(&chronicle->passages);
  free(chronicle);
}

void history_begin(Storage *storage) {
  History *history = calloc(1, sizeof *history);
  if (history) history->chronicle = calloc(1, sizeof(Chronicle));
  if (!history || !history->chronicle) {
    free(history);
    return;
  }
  history->chronicle->references = 1;
  labels_init(&history->chronicle->labels, storage->context->journal);
  passages_init(&history->chronicle->passages, storage->bytes);
  storage->history = history;
}

void history_end(Storage *storage) {
  release(storage->history->chronicle);
  free(storage->history);
}

void history_stand_for(Storage *window, Span span) {
  History *history = window->history;
  const History *source = span.storage ? span.storage->history : NULL;
  history->is_window = true;
  if (!source) return;
  references_add(&source->chronicle->references);
  release(history->chronicle);
  history->chronicle = source->chronicle;
  history->offset = source->offset + span.range.begin;
}

void history_label(Span span, const char *prefix, const char *name) {
  Chronicle *chronicle = chronicle_enter(span.storage, &span.range);
  labels_set(&chronicle->labels, span.range, prefix, name);
  lock_give(&chronicle->lock);
}

/* ---- Reads and writes ---- */

typedef struct {
  Cause *cause;
  size_t unread_bytes[2];
} Change;

static void apply(Passage *passage, void *user) {
  Change *change = user;
  if (passage->unread)
    change->unread_bytes[side_index(passage->unread)] += range_size(passage->range);
  passage->unread = 0;
  cause_assign(&passage->cause, change->cause);
}

static void report_unread(const Storage *storage, Range range, const Change *change) {
  Text title = {0};
  Text writer = {0};
  Chronicle *chronicle = chronicle_enter(storage, &range);
  Subject subject = labels_find(&chronicle->labels, &range, &title);
  lock_give(&chronicle->lock);
  trace_add_place(&writer, OUTSIDE_ANY_SCOPE);
  for (MirroredSide side = MIRRORED_HOST; side <= MIRRORED_DEVICE; side++)
    if (change->unread_bytes[side_index(side)])
      journal_add_unread(storage->context->journal, subject, side,
                         change->unread_bytes[side_index(side)], text_string(&writer));
  text_free(&title);
  text_free(&writer);
}

/* The cause reads: `what` the device by loop "mass". */
static Change set_cause(const Storage *storage, Range range, Motive motive, const char *what,
                        MirroredSide side) {
  Text text = {0};
  text_printf(&text, "%s the %s by ", what, side_name(side));
  trace_add_place(&text, OUTSIDE_ANY_SCOPE);
  Change change = {.cause = cause_create(motive, &text)};
  text_free(&text);
  Chronicle *chronicle = chronicle_enter(storage, &range);
  chronicle->passages.has_gaps |= !change.cause;
  passages_edit(&chronicle->passages, range, apply, &change);
  cause_assign(&change.cause, NULL);
  lock_give(&chronicle->lock);
  return change;
}

void history_note_write(Storage *storage, const Hold *hold) {
  if (storage->one_buffer && !storage->history->is_window) return;
  bool is_streamed = hold->side == MIRRORED_HOST && !storage->history->is_window &&
                     trace_find(MIRRORED_ACTIVITY_BLOCK);
  Motive motive = is_streamed                                ? MOTIVE_STREAMING
                  : trace_find(MIRRORED_ACTIVITY_COLLECTIVE) ? MOTIVE_COLLECTIVE
                                                             : MOTIVE_WRITE;
  Change change = set_cause(storage, hold->range, motive,
                            is_streamed ? "streamed to" : "written on", hold->side);
  if (change.unread_bytes[0] || change.unread_bytes[1])
    report_unread(storage, hold->range, &change);
}

void history_note_drop(Storage *storage, MirroredSide side, Range range) {
  if (storage->history->is_window) return;
  Motive motive = trace_find(MIRRORED_ACTIVITY_EVICTION) ? MOTIVE_EVICTION : MOTIVE_WRITE;
  (void)set_cause(storage, range, motive, "taken off", side);
}

static void mark_read(Passage *passage, void *sides) {
  passage->unread &= ~*(const State *)sides;
}

static void note_read(const Storage *storage, Range range, State sides) {
  if (storage->one_buffer || storage->history->is_window) return;
  Chronicle *chronicle = chronicle_enter(storage, &range);
  passages_edit(&chronicle->passages, range, mark_read, &sides);
  lock_give(&chronicle->lock);
}

void history_note_read(Storage *storage, const Hold *hold) {
  note_read(storage, hold->range, hold->side);
}

void history_note_discard(Storage *storage, Range range) {
  note_read(storage, range, STATE_BOTH);
}
