#include "array/passages.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

Cause *cause_create(Motive motive, const Text *text) {
  Cause *cause = text->failed ? NULL : malloc(sizeof *cause + text->length + 1);
  if (!cause) return NULL;
  *cause = (Cause){1, motive};
  memcpy(cause->text, text_string(text), text->length + 1);
  return cause;
}

void cause_assign(Cause **place, Cause *cause) {
  if (cause) cause->references++;
  if (*place && !--(*place)->references) free(*place);
  *place = cause;
}

bool causes_agree(const Cause *a, const Cause *b) {
  return a == b || (a && b && strcmp(a->text, b->text) == 0);
}

/* Passages never overlap, so one that overlaps a key is the one sought. */
static int compare(const void *a, const void *b) {
  Range first = ((const Passage *)a)->range;
  Range second = ((const Passage *)b)->range;
  return (first.begin >= second.end) - (first.end <= second.begin);
}

static void free_passage(void *passage) {
  cause_assign(&((Passage *)passage)->cause, NULL);
  free(passage);
}

static bool insert(Passages *passages, Passage passage) {
  Passage *made = malloc(sizeof *made);
  if (made) *made = passage;
  if (made && tsearch(made, &passages->tree, compare)) {
    if (passage.cause) passage.cause->references++;
    return true;
  }
  free(made);
  passages->has_gaps = true;
  return false;
}

void passages_init(Passages *passages, size_t bytes) {
  *passages = (Passages){0};
  if (bytes) (void)insert(passages, (Passage){.range = {0, bytes}});
}

void passages_free(Passages *passages) {
  tdestroy(passages->tree, free_passage);
}

Passage *passages_at(const Passages *passages, size_t byte) {
  Passage *const *found = tfind(&(Passage){.range = {byte, byte + 1}}, &passages->tree, compare);
  return found ? *found : NULL;
}

static bool split(Passages *passages, size_t byte) {
  Passage *passage = passages_at(passages, byte);
  if (!passage || passage->range.begin == byte) return true;
  Passage rest = *passage;
  rest.range.begin = passage->range.end = byte;
  if (insert(passages, rest)) return true;
  passage->range.end = rest.range.end;
  return false;
}

static bool agree(const Passage *a, const Passage *b) {
  return causes_agree(a->cause, b->cause) && a->crossed == b->crossed && a->unread == b->unread &&
         a->streamed == b->streamed;
}

/* Returns the one of the two that has later's bytes. */
static Passage *join(Passages *passages, Passage *earlier, Passage *later) {
  if (!earlier || !later || !agree(earlier, later)) return later;
  tdelete(later, &passages->tree, compare);
  earlier->range.end = later->range.end;
  free_passage(later);
  return earlier;
}

void passages_edit(Passages *passages, Range range, void (*edit)(Passage *passage, void *user),
                   void *user) {
  if (range_is_empty(range) || !split(passages, range.begin) || !split(passages, range.end)) return;
  Passage *last = range.begin ? passages_at(passages, range.begin - 1) : NULL;
  for (size_t byte = range.begin; byte < range.end; byte = last->range.end) {
    Passage *passage = passages_at(passages, byte);
    if (!passage) return;
    edit(passage, user);
    last = join(passages, last, passage);
  }
  (void)join(passages, last, passages_at(passages, range.end));
}
