/* Questions about the preprocessor's lines. Each is known by its #. */
#ifndef LAUNCH_DIRECTIVES_H
#define LAUNCH_DIRECTIVES_H

#include "launch/tokens.h"

/* The next one, or the end of the list. */
const Token *directive_next(const Token *hash);

/* The first one that comes after a token of the code, or the end of the list. */
const Token *directive_after(const Tokens *tokens, const Token *code);

/* The name of the standard header that it includes, or NULL. */
const Token *directive_standard_header(const Token *hash);

bool directive_includes_unknown(const Token *hash);

/* Whether the text includes one of these standard headers. */
bool directives_include(const Tokens *tokens, const char *names);

/* A later #if or the like that tests a name which an unknown header might have defined: that name,
 * or NULL. */
const Token *directive_find_dependent(const Tokens *tokens, const Token *hash);

/* Whether there are none but #pragma between two tokens of the code. */
bool directives_are_absent(const Tokens *tokens, const Token *begin, const Token *end);

/* Whether those between two tokens of the code mean the same if that code is written twice. */
bool directives_can_repeat(const Tokens *tokens, const Token *begin, const Token *end);

#endif
