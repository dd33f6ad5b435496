/* The objects that are alive in a context, for its summary. */
#ifndef DEVICE_CENSUS_H
#define DEVICE_CENSUS_H

#include "device/context.h"

void census_enrol(Journal *journal, const char *kind, const void *object, char *const *name);
void census_strike(Journal *journal, const void *object);

/* kind is a constant. name is where the object keeps its name, or NULL. What the library makes in
 * the course of its work is left out. */
static inline void census_add(const MirroredContext *context, const char *kind, const void *object,
                              char *const *name) {
  if (context->journal) census_enrol(context->journal, kind, object, name);
}

/* One that was not added is fine. */
static inline void census_remove(const MirroredContext *context, const void *object) {
  if (context->journal) census_strike(context->journal, object);
}

/* Under the journal's mutex: a line for each kind. */
void census_write(Text *text, const Journal *journal);

#endif
