#include "launch/refusals.h"

#include <stdlib.h>

#include "launch/reach.h"

enum { MAX_DEPTH = 200 }; /* of constants made from constants; beyond, the compiler is the judge */

static bool varies(const Unit *unit, const Token *from, const Token *end, int depth) {
  for (const Token *token = from; token < end; token++) {
    if (token_is(token, "sizeof")) {
      for (token++; token_is(token, "*"); token++) continue;
      token = skip_subscripts(token->last) - 1;
      continue;
    }
    if (!token_is_name(token)) continue;
    Variable *variable = outline_variable(unit->outline, token);
    if (!variable && unit_constant(unit, token)) return true;
    if (!variable) continue;
    if (!variable->is_const || !variable->value || variable->end > token) return true;
    if (!variable->varies && depth < MAX_DEPTH)
      variable->varies = varies(unit, variable->value, variable->end, depth + 1) ? 1 : -1;
    if (variable->varies > 0) return true;
  }
  return false;
}

bool is_variable_expression(const Unit *unit, const Token *from, const Token *end) {
  return varies(unit, from, end, 0);
}

/* A parameter's first extent means nothing, and the adapter leaves it out. */
static bool has_variable_length(const Unit *unit, const Variable *variable) {
  for (size_t axis = variable->is_parameter; axis < variable->rank; axis++) {
    const Token *bracket = variable->extents[axis];
    if (bracket && is_variable_expression(unit, bracket, bracket->last)) return true;
  }
  return false;
}

/* Every cycle of calls has one to the same function or to a later one. */
static bool is_recursive_call(const Outline *outline, const Declaration *function,
                              const Token *name) {
  const Declaration *callee = outline_find(outline, DECLARES_FUNCTION, name);
  if (!callee || callee < function) return false;
  bool *callers = calloc(outline->count, sizeof *callers);
  if (!callers) return false; /* the compiler has the last word */
  callers[function - outline->declarations] = true;
  reach_add_callers(outline, callers);
  bool is_recursive = callers[callee - outline->declarations];
  free(callers);
  return is_recursive;
}

/* `(*name)(` after a type or a star. */
static bool declares_function_pointer(const Token *token) {
  return token_is(token, "(") && token_is(token + 1, "*") && token_is(token->last + 1, "(") &&
         (token[-1].kind == TOKEN_WORD || token_is(token - 1, "*")) &&
         !token_is_among(token - 1, " if while for switch return ") &&
         token_skip_to(token + 1, "+-,.") == token->last;
}

/* `name : 3;` between the braces of a struct. */
static bool is_bit_field(const Token *token) {
  if (!token_is(token, ":") || token[-1].kind != TOKEN_WORD || token[-2].kind != TOKEN_WORD ||
      token[1].kind != TOKEN_NUMBER)
    return false;
  return token_is_sign(token + 2, ",;") && !token_is_among(token - 2, " case sizeof ");
}

const char *refusal_at(const Unit *unit, const Declaration *declaration, const Token *token) {
  const Outline *outline = unit->outline;
  unsigned lacks = unit->dialect->lacks;
  if (lacks & LACKS_FUNCTION_POINTERS && declares_function_pointer(token))
    return "function pointers";
  if (lacks & LACKS_BIT_FIELDS && is_bit_field(token)) return "bit-fields";
  if (token->kind != TOKEN_WORD) return NULL;
  if (lacks & LACKS_LONG_DOUBLE && token_is(token, "long") &&
      (token_is(token + 1, "double") || token_is(token - 1, "double")))
    return "long double";
  const Variable *variable = outline_variable(outline, token);
  if (lacks & LACKS_VARIABLE_LENGTHS && variable && variable->name == token &&
      has_variable_length(unit, variable))
    return "variable-length arrays";
  if (lacks & LACKS_RECURSION && declaration->kind == DECLARES_FUNCTION &&
      token > declaration->body && token_is(token + 1, "(") && outline_is_free(outline, token) &&
      is_recursive_call(outline, declaration, token))
    return "recursion";
  return NULL;
}

/* ---- Shared variables ---- */

static bool is_written(const Token *name) {
  const Token *next = skip_subscripts(name);
  if (token_starts(next, "++") || token_starts(next, "--")) return true;
  if (token_is_sign(next, "+-*/%&|^")) return next->text[1] == '=';
  return token_is(next, "=") && next->text[1] != '=';
}

static bool has_specifier(const Token *begin, const Token *name, const char *word) {
  const Token specifier = token_word(word);
  return token_find(&specifier, begin, name);
}

bool names_shared_variable(const Unit *unit, const Declaration *function, const Token *token) {
  if (function->kind != DECLARES_FUNCTION || token < function->body || !token_is_name(token))
    return false;
  const Variable *local = outline_variable(unit->outline, token);
  if (local && local->name == token)
    return has_specifier(local->begin, token, "extern") ||
           (local->is_static && !local->is_const && !local->value);
  if (local) return local->is_static && local->value && is_written(token);
  const Declaration *table = outline_find(unit->outline, DECLARES_TABLE, token);
  if (table) return !has_specifier(table->begin, table->name, "const") && is_written(token);
  const Declaration *object = outline_find(unit->outline, DECLARES_OBJECT, token);
  return object && !unit_constant(unit, token) &&
         (has_specifier(object->begin, object->name, "extern") ||
          !has_specifier(object->begin, object->name, "const"));
}
