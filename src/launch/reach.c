#include "launch/reach.h"

#include <stdlib.h>

static bool is_use(const Outline *outline, const Declaration *declaration, const Token *token) {
  if (token == declaration->name) return false;
  return declaration->kind == DECLARES_MACRO ? token_is_name(token)
                                             : outline_is_free(outline, token);
}

static const Token *first_use(const Declaration *declaration) {
  return declaration->kind == DECLARES_MACRO ? declaration->body : declaration->begin;
}

static bool is_macro_parameter(const Declaration *macro, const Token *token) {
  return macro->kind == DECLARES_MACRO &&
         (token_find(token, macro->name + 1, macro->body) || token_is(token, "__VA_ARGS__"));
}

bool reach_names(const Outline *outline, const Declaration *declaration, const Token *name) {
  if (is_macro_parameter(declaration, name)) return false;
  for (const Token *token = first_use(declaration); token <= declaration->end; token++)
    if (tokens_match(token, name) && is_use(outline, declaration, token)) return true;
  return false;
}

static bool is_part_of(const Token *part, const char *text, size_t length) {
  for (size_t at = 0; at + part->length <= length; at++)
    if (memcmp(text + at, part->text, part->length) == 0) return true;
  return false;
}

static bool may_be_part(const Declaration *macro, const Token *part, const Token *name) {
  return is_macro_parameter(macro, part) || is_part_of(part, name->text, name->length);
}

bool reach_may_paste(const Declaration *macro, const Token *name) {
  for (const Token *token = macro->body; token < macro->end; token++)
    if (token_starts(token, "##") && may_be_part(macro, token - 1, name) &&
        may_be_part(macro, token + 2, name))
      return true;
  return false;
}

static bool pastes(const Declaration *declaration) {
  return declaration->kind == DECLARES_MACRO && outline_macro_has(declaration, "#");
}

static void add_named(const Outline *outline, const Declaration *declaration, bool *set) {
  const Declaration *all = outline->declarations;
  for (const Token *token = first_use(declaration); token <= declaration->end; token++) {
    const Declaration *named = outline_named(outline, token);
    bool is_free = named && (token == declaration->name || is_use(outline, declaration, token));
    for (; named; named = outline_namesake(outline, named))
      set[named - all] |= is_free || named->kind == DECLARES_MACRO;
  }
  const size_t number = (size_t)(declaration - all);
  for (size_t i = number; i-- > 0 && all[i].begin == declaration->begin;) set[i] = true;
  for (size_t i = number; i < outline->count && all[i].begin == declaration->begin; i++)
    set[i] = true;
  for (size_t i = pastes(declaration) ? outline->count : 0; i-- > 0;)
    set[i] = set[i] || reach_may_paste(declaration, all[i].name);
}

bool *reach_from(const Outline *outline, const Declaration *function, const char *mentions) {
  bool *set = calloc(2 * outline->count + 1, sizeof *set);
  if (!set) return NULL;
  bool *is_done = set + outline->count;
  const Declaration *all = outline->declarations;
  for (size_t i = 0; i < outline->count; i++)
    set[i] = !function || !outline->is_balanced || &all[i] == function ||
             all[i].kind == DECLARES_UNKNOWN || all[i].declares_more ||
             is_part_of(all[i].name, mentions, strlen(mentions));
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (size_t i = outline->count; i-- > 0;) {
      if (!set[i] || is_done[i]) continue;
      add_named(outline, &all[i], set);
      is_done[i] = has_grown = true;
    }
  }
  return set;
}

static bool names_member(const Outline *outline, const Declaration *caller, const bool *set) {
  for (const Token *token = first_use(caller); token <= caller->end; token++) {
    const Declaration *named = outline_named(outline, token);
    while (named && !set[named - outline->declarations]) named = outline_namesake(outline, named);
    if (named && is_use(outline, caller, token) && !is_macro_parameter(caller, token)) return true;
  }
  return false;
}

/* The passes change direction, since a chain of calls may run down the text as well as up. */
void reach_add_callers(const Outline *outline, bool *set) {
  for (bool has_grown = true, goes_up = false; has_grown; goes_up = !goes_up) {
    has_grown = false;
    for (size_t step = 0; step < outline->count; step++) {
      const size_t i = goes_up ? outline->count - 1 - step : step;
      const Declaration *caller = &outline->declarations[i];
      if (set[i] || !caller->body || !names_member(outline, caller, set)) continue;
      set[i] = has_grown = true;
    }
  }
}
