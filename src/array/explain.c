/* Puts each copy into words, from the history of its bytes. */
#include "array/chronicle.h"

enum { MOST_CAUSES = 3 };

/* Some bytes of a copy, counted as the log does, that have one cause. */
typedef struct {
  Range range;
  Cause *cause; /* a reference */
} Stretch;

typedef struct {
  CopyEntry entry;
  bool is_window;
  size_t shift; /* from the log's count of bytes to the chronicle's */
  size_t count; /* of stretches, of which the first few are kept */
  Stretch stretches[MOST_CAUSES + 1];
} Inquiry;

static void add_stretch(Inquiry *inquiry, const Passage *passage) {
  Range range = {passage->range.begin - inquiry->shift, passage->range.end - inquiry->shift};
  Stretch *last =
      inquiry->count ? &inquiry->stretches[size_min(inquiry->count - 1, MOST_CAUSES)] : NULL;
  if (last && causes_agree(last->cause, passage->cause)) {
    last->range.end = range.end;
    return;
  }
  Stretch *next = &inquiry->stretches[size_min(inquiry->count++, MOST_CAUSES)];
  next->range = range;
  cause_assign(&next->cause, passage->cause);
}

static void note_crossing(Passage *passage, void *user) {
  Inquiry *inquiry = user;
  CopyEntry *entry = &inquiry->entry;
  add_stretch(inquiry, passage);
  if (inquiry->is_window) {
    entry->is_repeat |= (passage->streamed & entry->to) != 0;
    passage->streamed |= entry->to;
    return;
  }
  if (entry->motive == MOTIVE_WRITE && passage->cause) entry->motive = passage->cause->motive;
  entry->is_repeat |= entry->motive == MOTIVE_WRITE ? passage->crossed == side_other(entry->to)
                                                    : passage->crossed != 0;
  passage->crossed = passage->unread = entry->to;
}

static void add_reason(Text *reason, const Inquiry *inquiry) {
  if (inquiry->is_window && inquiry->entry.to == MIRRORED_DEVICE)
    text_add(reason, "streams start from the host; ");
  for (size_t i = 0; i < size_min(inquiry->count, MOST_CAUSES); i++) {
    const Stretch *stretch = &inquiry->stretches[i];
    if (inquiry->count > 1)
      text_printf(reason, "%sbytes %zu to %zu ", i ? "; " : "", stretch->range.begin,
                  stretch->range.end);
    if (stretch->cause) text_add(reason, stretch->cause->text);
    if (!stretch->cause)
      text_printf(reason, "given on the %s at the start", side_name(side_other(inquiry->entry.to)));
  }
  if (inquiry->count > MOST_CAUSES)
    text_printf(reason, "; and %zu more", inquiry->count - MOST_CAUSES);
}

static Motive motive_of_asker(const Storage *storage, MirroredSide to) {
  if (storage->history->is_window) return MOTIVE_STREAMING;
  if (trace_find(MIRRORED_ACTIVITY_EVICTION)) return MOTIVE_EVICTION;
  return to == MIRRORED_HOST && trace_find(MIRRORED_ACTIVITY_BLOCK) ? MOTIVE_STREAMING
                                                                    : MOTIVE_WRITE;
}

static void note_copy(const Storage *storage, MirroredSide to, Range range, Nanoseconds queued) {
  Text title = {0};
  Text place = {0};
  Text asker = {0};
  Text reason = {0};
  Inquiry inquiry = {.entry = {.to = to,
                               .bytes = range_size(range),
                               .motive = motive_of_asker(storage, to),
                               .queued = queued,
                               .done = storage_block(storage, MIRRORED_DEVICE)->copy},
                     .is_window = storage->history->is_window};
  Chronicle *chronicle = chronicle_enter(storage, &range);
  Range shown = range;
  inquiry.entry.subject = labels_find(&chronicle->labels, &shown, &title);
  inquiry.shift = range.begin - shown.begin;
  passages_edit(&chronicle->passages, range, note_crossing, &inquiry);
  if (chronicle->passages.has_gaps) text_add(&reason, "there was no memory to note why");
  if (!chronicle->passages.has_gaps) add_reason(&reason, &inquiry);
  for (size_t i = 0; i <= MOST_CAUSES; i++) cause_assign(&inquiry.stretches[i].cause, NULL);
  lock_give(&chronicle->lock);

  text_printf(&place, "bytes %zu to %zu", shown.begin, shown.end);
  trace_add_place(&asker, OUTSIDE_ANY_SCOPE);
  inquiry.entry.range = text_string(&place);
  inquiry.entry.asker = text_string(&asker);
  inquiry.entry.reason = text_string(&reason);
  journal_add_copy(storage->context->journal, &inquiry.entry);
  text_free(&title);
  text_free(&place);
  text_free(&asker);
  text_free(&reason);
}

MirroredStatus history_copy(Storage *storage, MirroredSide to, Range range,
                            MirroredStatus (*copy)(Storage *, MirroredSide, Range)) {
  bool is_upload = to == MIRRORED_DEVICE;
  Scope scope = {.activity =
                     is_upload ? MIRRORED_ACTIVITY_COPY_TO_DEVICE : MIRRORED_ACTIVITY_COPY_TO_HOST,
                 .kind = is_upload ? "upload" : "download",
                 .name = storage->name,
                 .bytes = range_size(range)};
  trace_begin(&scope);
  Nanoseconds queued = clock_now();
  TRY(trace_end(copy(storage, to, range)));
  if (storage->history) note_copy(storage, to, range, queued);
  return MIRRORED_OK;
}
