/* A window is a short-lived storage, in any context, whose host side is a span of another
 * storage's. Ordinary coherence then takes that span to any device and back, with no memory there
 * for the rest. Open one only inside an Enclosure (hold.h) that has reserved the span. */
#ifndef ARRAY_WINDOW_H
#define ARRAY_WINDOW_H

#include "array/hold.h"

/* All zeros is closed. */
typedef struct {
  Storage *storage; /* a reference */
  Storage *source;
  Hold hold; /* on the source */
} Window;

/* The span is not empty. `earlier` is NULL, or the storage of a READ window on the same values,
 * whose device side is used again. */
MirroredStatus window_open(Window *window, Span span, MirroredAccess access,
                           MirroredContext *context, Storage *earlier);

/* Call it before the work on a window, which may be closed. One for WRITE gives up the source's old
 * values here, or an eviction of the source would copy them over the new ones. */
MirroredStatus window_claim(const Window *window);

/* Brings to the source whatever was written, waits for the copies, and makes any later use of the
 * storage an error. It closes even if it fails. The device side goes, unless it is to be `kept` for
 * another window. */
MirroredStatus window_close(Window *window, bool is_kept);

#endif
