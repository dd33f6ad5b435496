#include "launch/unrolling.h"

#include <stdlib.h>

#include "launch/spelling.h"

enum {
  MAX_TRIPS = 128,    /* of a loop that MIRRORED_UNROLL unrolls in full on GCC */
  MAX_TOKENS = 48000, /* once unrolled; that many take some seconds to compile */
  MAX_DEPTH = 16,     /* of loops and calls within each other */
};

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

/* Of decimal digits alone, and then that sign; else -1. */
static long read_number(const Token *token, const char *sign) {
  char *end;
  if (token->kind != TOKEN_NUMBER || !token_is(token + 1, sign)) return -1;
  const long number = strtol(token->text, &end, 10);
  return end == token->text + token->length && number <= MAX_TRIPS ? number : -1;
}

/* Of `for (... i = NUMBER; i < NUMBER; i++)`, also with <= or ++i; else 0. */
static size_t count_trips(const Token *loop) {
  const Token *bound = find_bound(loop);
  if (!bound) return 0;
  const bool is_inclusive = token_is(bound - 1, "=");
  const Token *counter = bound - 2 - is_inclusive, *step = bound + 2;
  const long first = read_number(counter - 2, ";"), last = read_number(bound, ";");
  if (first < 0 || last < 0 || !token_is(counter - 3, "=") || !tokens_match(counter - 4, counter))
    return 0;
  const bool increments = (tokens_match(step, counter) && token_starts(step + 1, "++")) ||
                          (token_starts(step, "++") && tokens_match(step + 2, counter));
  const long trips = last + is_inclusive - first;
  return increments && step + 3 == loop[1].last && trips > 0 && trips <= MAX_TRIPS ? trips : 0;
}

/* An `else` is left out, which only makes the estimate low. */
static const Token *end_of_statement(const Token *token) {
  while (token_is_among(token, " for if ") && token_is(token + 1, "(")) token = token[1].last + 1;
  return token_is(token, "{") ? token->last : token_skip_to(token, ";");
}

/* Takes from *budget what those tokens come to, with their loops unrolled and their calls inlined.
 * It stops at the first loop of unknown length, or when the budget is gone. */
static Unrolling spend(const Outline *outline, const Token *token, const Token *end, size_t times,
                       int depth, size_t *budget) {
  Unrolling verdict = depth < MAX_DEPTH ? UNROLL_EVERY_LOOP : UNROLL_SHORT_LOOPS;
  for (; token < end && verdict == UNROLL_EVERY_LOOP; token++) {
    if (times > *budget) return UNROLL_INNER_LOOPS;
    *budget -= times;
    if (token_is_among(token, " for while goto ")) {
      const size_t trips = count_trips(token);
      if (trips == 0) return UNROLL_SHORT_LOOPS;
      const Token *body = token[1].last + 1;
      token = end_of_statement(body);
      verdict = spend(outline, body, token, times * trips, depth + 1, budget);
    } else if (token_is(token + 1, "(")) {
      const Declaration *called = outline_find(outline, DECLARES_FUNCTION, token);
      if (called) verdict = spend(outline, called->body, called->end, times, depth + 1, budget);
    }
  }
  return verdict;
}

Unrolling unrolling_choose(const Unit *unit) {
  const Outline *outline = unit->outline;
  /* A second hint for one loop is an error, after one to unroll it or one of OpenMP's. */
  const char *text = outline->tokens.text;
  if (strstr(text, "unroll") || strstr(text, "omp simd")) return UNROLL_NOTHING;
  Unrolling verdict = outline->is_balanced ? UNROLL_EVERY_LOOP : UNROLL_SHORT_LOOPS;
  for (size_t i = 0; verdict == UNROLL_EVERY_LOOP && i < outline->code_count; i++) {
    const Declaration *function = &outline->declarations[i];
    size_t budget = MAX_TOKENS;
    if (unit->is_reached[i] && function->kind == DECLARES_FUNCTION)
      verdict = spend(outline, function->body, function->end, 1, 0, &budget);
  }
  const bool is_needed = verdict == UNROLL_EVERY_LOOP || unit->dialect->needs_unroll_hints;
  return is_needed ? verdict : UNROLL_NOTHING;
}

void unrolling_mark(Unrolling unrolling, const Token *token, const Token *next_directive,
                    const Dialect *dialect, Text *text) {
  const Token *bound = unrolling == UNROLL_NOTHING ? NULL : find_bound(token);
  if (!bound || next_directive->text < token[1].last->text) return;
  if (unrolling == UNROLL_EVERY_LOOP) {
    text_add(text, "MIRRORED_UNROLL ");
    return;
  }
  const Token *body = token[1].last + 1;
  if (unrolling == UNROLL_INNER_LOOPS && token_find(token, body, end_of_statement(body))) return;
  text_add(text, "MIRRORED_UNROLL_IF_SHORT((");
  spell_all(bound, token_skip_to(bound, ";"), dialect, text);
  text_add(text, ")) ");
}
