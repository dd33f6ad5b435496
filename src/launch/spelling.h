/* How a dialect spells one token of C. */
#ifndef LAUNCH_SPELLING_H
#define LAUNCH_SPELLING_H

#include "backend/dialect.h"
#include "base/text.h"
#include "launch/tokens.h"

void spell(const Token *token, const Dialect *dialect, Text *text);

/* The tokens from `from` up to `end`, on one line. */
void spell_all(const Token *from, const Token *end, const Dialect *dialect, Text *text);

/* A name that is not from the user's text. */
void spell_name(const char *name, const Dialect *dialect, Text *text);

/* `(type){`, where the brackets belong to no function, macro or statement. */
bool starts_compound_literal(const Token *token);

#endif
