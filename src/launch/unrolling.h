/* Hints to unroll a kernel's loops. A compiler runs elements in vector lanes only once the kernel
 * has no loop left, and unasked it unrolls too few of them. */
#ifndef LAUNCH_UNROLLING_H
#define LAUNCH_UNROLLING_H

#include "base/text.h"
#include "launch/unit.h"

typedef enum {
  UNROLL_NOTHING,
  UNROLL_INNER_LOOPS, /* as the next, but only those with no loop inside */
  UNROLL_SHORT_LOOPS, /* those that the dialect's MIRRORED_UNROLL_IF_SHORT accepts */
  UNROLL_EVERY_LOOP,
} Unrolling;

/* Every loop, if each runs between two numbers and the functions are then still quick to compile.
 */
Unrolling unrolling_choose(const Unit *unit);

/* Writes a hint if the token starts a loop that is to have one. */
void unrolling_mark(Unrolling unrolling, const Token *token, const Token *next_directive,
                    const Dialect *dialect, Text *text);

#endif
