/* What the log calls the bytes of a storage. Views, Dats and maps have names of their own, so any
 * range may have one. */
#ifndef ARRAY_LABELS_H
#define ARRAY_LABELS_H

#include "base/numbers.h"
#include "device/journal.h"

enum { MOST_LABELS = 64 };

typedef struct Label Label;

typedef struct {
  Label *newest;
  Text unnamed; /* the title of bytes that have no label */
  bool is_numbered;
} Labels;

/* A storage that is made inside a scope is called after it. The rest are numbered. */
void labels_init(Labels *labels, Journal *journal);
void labels_free(Labels *labels);

/* The range is now called `prefix "name"`, or nothing if the name is empty. Beyond MOST_LABELS, the
 * oldest that is not the widest goes. */
void labels_set(Labels *labels, Range range, const char *prefix, const char *name);

/* Appends the title of the narrowest label around *range, and makes that count from the label's
 * start. The Subject points into title. */
Subject labels_find(const Labels *labels, Range *range, Text *title);

#endif
