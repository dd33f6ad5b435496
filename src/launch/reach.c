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

static void add_named(const Outline *outline, const Declaration *declaration, bool *set) {
  const Declaration *all = outline->declarations;
  for (const Token *token = first_use(declaration); token <= declaration->end; token++) {
    if (token->kind != TOKEN_WORD) continue;
    bool is_free = token == declaration->name || is_use(outline, declaration, token);
    for (size_t i = is_free ? 0 : outline->code_count; i < outline->count; i++)
      set[i] = set[i] || tokens_match(all[i].name, token);
  }
  for (size_t i = 0; i < outline->count; i++)
    set[i] = set[i] || all[i].begin == declaration->begin ||
             (declaration->kind == DECLARES_MACRO && reach_may_paste(declaration, all[i].name));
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
  for (size_t i = 0; i < outline->count; i++)
    if (set[i] && reach_names(outline, caller, outline->declarations[i].name)) return true;
  return false;
}

void reach_add_callers(const Outline *outline, bool *set) {
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (size_t i = 0; i < outline->count; i++) {
      const Declaration *caller = &outline->declarations[i];
      if (set[i] || !caller->body || !names_member(outline, caller, set)) continue;
      set[i] = has_grown = true;
    }
  }
}
