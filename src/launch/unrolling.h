/* Hints for a compiler that unrolls no loop unasked. */
#ifndef LAUNCH_UNROLLING_H
#define LAUNCH_UNROLLING_H

#include "backend/dialect.h"
#include "base/text.h"
#include "launch/tokens.h"

/* Writes a hint if the token starts a loop whose bound can be named before it. */
void unrolling_mark(const Token *token, const Token *next_directive, const Dialect *dialect,
                    Text *text);

#endif
