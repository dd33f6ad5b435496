/* Rewrites a user's plain C for a dialect. Every token stays on its line. */
#ifndef LAUNCH_ADAPTER_H
#define LAUNCH_ADAPTER_H

#include "backend/dialect.h"
#include "base/text.h"
#include "launch/outline.h"

/* Writes all of the text, after a `#line 1`. in_buffers, which ends with NULL, has the first token
 * of each parameter that is to point into a buffer. unrolls asks for short loops to be unrolled. */
void adapter_write(const Outline *outline, const Dialect *dialect, const Token *const *in_buffers,
                   bool unrolls, Text *text);

/* Writes one token as adapter_write spells it. */
void adapter_spell(const Token *token, const Dialect *dialect, Text *text);

/* Whether the text needs the dialect's complex prelude. */
bool adapter_uses_complex(const Outline *outline);

#endif
