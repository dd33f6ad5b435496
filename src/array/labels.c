#include "array/labels.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/format.h"

struct Label {
  Range range;
  Text title;
  Label *older;
};

void labels_init(Labels *labels, Journal *journal) {
  const Scope *scope = trace_scope();
  while (scope && scope->outer) scope = scope->outer;
  *labels = (Labels){.is_numbered = !scope};
  if (scope) {
    text_add(&labels->unnamed, "internal data of ");
    trace_add_title(&labels->unnamed, scope);
  } else {
    text_printf(&labels->unnamed, "unnamed array %" PRIu64, ++journal->storages);
  }
}

static void remove_label(Label **link) {
  Label *label = *link;
  *link = label->older;
  text_free(&label->title);
  free(label);
}

void labels_free(Labels *labels) {
  while (labels->newest) remove_label(&labels->newest);
  text_free(&labels->unnamed);
}

/* The link to a label that a new one for the range replaces, or NULL. */
static Label **find_replaced(Labels *labels, Range range) {
  Label **oldest = NULL;
  Label **widest = NULL;
  Label **next_oldest = NULL;
  size_t count = 0;
  for (Label **link = &labels->newest; *link; link = &(*link)->older, count++) {
    if (ranges_equal((*link)->range, range)) return link;
    if (!widest || range_size((*link)->range) > range_size((*widest)->range)) widest = link;
    next_oldest = oldest;
    oldest = link;
  }
  if (count < MOST_LABELS) return NULL;
  return oldest == widest ? next_oldest : oldest;
}

void labels_set(Labels *labels, Range range, const char *prefix, const char *name) {
  Label **replaced = find_replaced(labels, range);
  if (replaced) remove_label(replaced);
  Label *label = *name ? malloc(sizeof *label) : NULL;
  if (!label) return;
  *label = (Label){.range = range, .older = labels->newest};
  text_add(&label->title, prefix);
  format_quoted(&label->title, name);
  labels->newest = label;
  if (label->title.failed) remove_label(&labels->newest);
}

Subject labels_find(const Labels *labels, Range *range, Text *title) {
  const Label *found = NULL;
  for (const Label *label = labels->newest; label; label = label->older)
    if (label->range.begin <= range->begin && label->range.end >= range->end &&
        (!found || range_size(label->range) < range_size(found->range)))
      found = label;
  text_add(title, text_string(found ? &found->title : &labels->unnamed));
  if (found) *range = (Range){range->begin - found->range.begin, range->end - found->range.begin};
  return (Subject){text_string(title), !found && labels->is_numbered};
}
