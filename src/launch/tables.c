#include "launch/tables.h"

#include "launch/directives.h"
#include "launch/pointers.h"
#include "launch/spelling.h"

/* ---- In functions ---- */

/* Whether its declaration, and every use of its name, would mean the same at file scope. */
static bool stands_alone(const Outline *outline, const Declaration *function,
                         const Variable *table) {
  if (!token_is(table->end, ";") || token_is(table->declarator - 1, ",") ||
      !directives_are_absent(&outline->tokens, function->begin, function->end) ||
      outline_directives_have(outline, table->name) ||
      (function->local_type && function->local_type < table->end))
    return false;
  for (const Token *token = table->begin; token < table->end; token++)
    if (token != table->name &&
        (outline_variable(outline, token) || outline_find(outline, DECLARES_TABLE, token)))
      return false;
  return true;
}

bool tables_is_moved(const Unit *unit, const Declaration *function, Variable *variable) {
  if (!variable->is_static || !variable->value || !variable->rank || variable->is_pointer)
    return false;
  if (!variable->stands_alone)
    variable->stands_alone = stands_alone(unit->outline, function, variable) ? 1 : -1;
  return variable->stands_alone > 0 && pointers_follow_variable(unit, function, variable);
}

/* Such a function gets no private tables, so that it fails to compile rather than leave a pointer
 * dangling. */
static bool returns_pointer(const Declaration *function) {
  for (const Token *token = function->begin; token < function->name; token++)
    if (token_is(token, "*")) return true;
  return false;
}

bool tables_is_made_private(const Declaration *function, const Token *token) {
  return token > function->body && token_is(token, "static") &&
         token_is(token_skip_to(token, "=;"), "=") && !returns_pointer(function);
}

/* ---- Copies ---- */

static bool needs_own_copy(const Unit *unit, const Declaration *table,
                           const Declaration *function) {
  return !pointers_follow_name(unit, function, table->name, outline_rank(unit->outline, table));
}

/* Tables that are declared together have one copy. first is the first of them. */
static bool needs_copy(const Unit *unit, const Declaration *first, const Declaration *function) {
  if (first->kind != DECLARES_TABLE || function->kind != DECLARES_FUNCTION || function < first ||
      !unit->is_reached[unit_number(unit, first)] ||
      !unit->is_reached[unit_number(unit, function)] || returns_pointer(function) ||
      directive_after(&unit->outline->tokens, first->begin)->text < first->end->text)
    return false;
  for (const Declaration *table = first; table->begin == first->begin; table++)
    if (!token_find(table->name, function->name, function->body) &&
        needs_own_copy(unit, table, function))
      return true;
  return false;
}

static bool is_first(const Unit *unit, const Declaration *table) {
  return table == unit->outline->declarations || table[-1].begin != table->begin;
}

bool tables_is_copied(const Unit *unit, const Declaration *function, const Token *name) {
  const Declaration *table = outline_find(unit->outline, DECLARES_TABLE, name);
  while (!is_first(unit, table)) table--;
  return needs_copy(unit, table, function);
}

static bool is_ever_copied(const Unit *unit, const Declaration *first) {
  for (size_t i = unit_number(unit, first); i < unit->outline->code_count; i++)
    if (needs_copy(unit, first, &unit->outline->declarations[i])) return true;
  return false;
}

static void define_copy(const Unit *unit, const Declaration *table, Text *text) {
  size_t number = unit_number(unit, table);
  text_printf(text, "#define MIRRORED_COPY%zu", number);
  for (const Token *token = table->begin; token <= table->end; token++) {
    if (token == table->begin || !token_is_attached(token)) text_add(text, " ");
    if (!token_is(token, "static")) spell(token, unit->dialect, text);
    bool is_tag = token->kind == TOKEN_WORD && token_is_among(token - 1, " struct union enum ");
    if (is_tag && token_is(token + 1, "{")) token = token[1].last; /* or it would be a new type */
  }
  text_printf(text,
              "\n#ifndef MIRRORED_ESTIMATE\n#pragma push_macro(\"MIRRORED_COPY%zu\")\n"
              "#undef MIRRORED_COPY%zu\n#define MIRRORED_COPY%zu\n#endif\n",
              number, number, number);
}

void tables_define_copies(const Unit *unit, Text *text) {
  for (size_t i = 0; i < unit->outline->code_count; i++) {
    const Declaration *table = &unit->outline->declarations[i];
    if (is_first(unit, table) && is_ever_copied(unit, table)) define_copy(unit, table, text);
  }
}

void tables_enable_copy(const Unit *unit, const Declaration *table, Text *text) {
  if (is_ever_copied(unit, table))
    text_printf(text, " _Pragma(\"pop_macro(\\\"MIRRORED_COPY%zu\\\")\")",
                unit_number(unit, table));
}

bool tables_write_copies(const Unit *unit, const Declaration *function, Text *text) {
  bool has_copies = false;
  for (const Declaration *table = unit->outline->declarations; table < function; table++) {
    if (!is_first(unit, table) || !needs_copy(unit, table, function)) continue;
    text_printf(text, " MIRRORED_COPY%zu", unit_number(unit, table));
    has_copies = true;
  }
  return has_copies;
}
