#include "launch/unrolling.h"

#include "launch/spelling.h"

/* The BOUND of `for (... i = ...; i < BOUND; ...)`, if it means the same before the loop as in it.
 * It runs up to the next semicolon. */
static const Token *find_bound(const Token *loop) {
  if (!token_is(loop, "for") || !token_is(loop + 1, "(")) return NULL;
  const Token *close = loop[1].last;
  const Token *token = loop + 2;
  for (; token < close && !token_is(token, ";"); token++)
    if (token_is(token, ",")) return NULL;
  const Token *counter = token + 1;
  if (counter + 2 >= close || !token_is(counter + 1, "<")) return NULL;
  const Token *bound = counter + 2 + token_is(counter + 2, "=");
  for (token = bound; token < close && !token_is(token, ";"); token++)
    if (token_is(token, "<") || (token->kind == TOKEN_WORD && token_find(token, loop, bound)))
      return NULL;
  return token > bound && token < close ? bound : NULL;
}

void unrolling_mark(const Token *token, const Token *next_directive, const Dialect *dialect,
                    Text *text) {
  const Token *bound = find_bound(token);
  if (!bound || next_directive->text < token[1].last->text) return;
  text_add(text, "MIRRORED_UNROLL_IF_SHORT((");
  spell_all(bound, token_skip_to(bound, ";"), dialect, text);
  text_add(text, ")) ");
}
