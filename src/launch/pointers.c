#include "launch/pointers.h"

#include "launch/directives.h"

enum { MAX_STEPS = 32 }; /* from one pointer variable to another */

const Declaration *pointers_find_function(const Unit *unit, const Token *name) {
  const Outline *outline = unit->outline;
  const Declaration *function = outline_find(outline, DECLARES_FUNCTION, name);
  if (!function || function->parameter_count > LAUNCH_MAX_BUFFERS ||
      outline_find(outline, DECLARES_MACRO, name))
    return NULL;
  for (size_t i = 0; i < outline->code_count; i++) {
    const Declaration *other = &outline->declarations[i];
    /* It may be a prototype that was not understood. */
    if (other->kind == DECLARES_UNKNOWN && token_find(name, other->begin, other->end)) return NULL;
  }
  for (const Declaration *other = outline_named(outline, name); other;
       other = outline_namesake(outline, other)) {
    if ((other != function && other->kind != DECLARES_PROTOTYPE) ||
        other->parameter_count != function->parameter_count ||
        !directives_are_absent(&outline->tokens, other->begin, other->name[1].last))
      return NULL;
  }
  return directives_can_repeat(&outline->tokens, function->begin, function->end) ? function : NULL;
}

Use pointers_use(const Unit *unit, const Token *name) {
  const Outline *outline = unit->outline;
  const Variable *variable = outline_variable(outline, name);
  if (variable) return use_find(outline, name, variable->rank);
  const Constant *constant = unit_constant(unit, name);
  if (constant) return use_find(outline, name, constant->rank);
  const Declaration *table = outline_find(outline, DECLARES_TABLE, name);
  if (table) return use_find(outline, name, outline_rank(outline, table));
  return (Use){USE_ESCAPES, name, NULL, 0};
}

/* ---- Pointer variables ---- */

static bool is_null(const Token *value) {
  return (token_is(value, "0") || token_is(value, "NULL")) && token_is_sign(value + 1, ",;)&|?");
}

/* The name that a value comes from, if all of the value is an address in it. */
static const Token *find_source(const Unit *unit, const Token *value) {
  const Token *root = use_find_root(unit->outline, value);
  if (!root) return NULL;
  Use use = pointers_use(unit, root);
  return use.kind == USE_ASSIGNED && use.first == value ? root : NULL;
}

static const Token *first_value(const Outline *outline, const Variable *pointer) {
  if (pointer->value && !is_null(pointer->value)) return pointer->value;
  for (const Token *token = pointer->end; token < pointer->scope_end; token++) {
    if (outline_variable(outline, token) != pointer) continue;
    Use use = use_find(outline, token, pointer->rank);
    if (use.kind == USE_REPLACED && !is_null(use.other)) return use.other;
  }
  return NULL;
}

const Token *pointers_origin(const Unit *unit, const Token *name) {
  for (int step = 0; step < MAX_STEPS; step++) {
    const Variable *variable = outline_variable(unit->outline, name);
    if (!variable || !variable->is_pointer || variable->is_parameter) break;
    const Token *value = first_value(unit->outline, variable);
    const Token *source = value ? find_source(unit, value) : NULL;
    if (!source) break;
    name = source;
  }
  return name;
}

static bool share_origin(const Unit *unit, const Token *a, const Token *b) {
  if (!a || !b) return false;
  a = pointers_origin(unit, a);
  b = pointers_origin(unit, b);
  return tokens_match(a, b) &&
         outline_variable(unit->outline, a) == outline_variable(unit->outline, b);
}

/* A declaration can be split in two, but not in the head of a loop. Under an #if, a name may have
 * two declarations. */
static bool can_be_qualified(const Unit *unit, const Declaration *function,
                             const Variable *pointer) {
  if (!pointer->is_pointer || pointer->is_static ||
      !directives_are_absent(&unit->outline->tokens, function->begin, function->end))
    return false;
  if (pointer->is_parameter || !token_is(pointer->begin - 1, "(")) return true;
  for (size_t i = 0; i < function->variable_count; i++) {
    const Variable *other = &function->variables[i];
    if (other->begin == pointer->begin && !share_origin(unit, other->name, pointer->name))
      return false;
  }
  return true;
}

/* ---- Following ---- */

static bool follow_argument(const Unit *unit, Use use) {
  const Declaration *callee = pointers_find_function(unit, use.other);
  return callee && use.index < callee->parameter_count && callee->variables[use.index].is_pointer &&
         pointers_follow_variable(unit, callee, &callee->variables[use.index]);
}

static bool follow_use(const Unit *unit, const Declaration *function, const Token *name,
                       size_t rank) {
  Use use = use_find(unit->outline, name, rank);
  switch (use.kind) {
  case USE_ENDS: return true;
  case USE_PASSED: return follow_argument(unit, use);
  case USE_ASSIGNED: {
    Variable *target = outline_variable(unit->outline, use.other);
    return can_be_qualified(unit, function, target) && share_origin(unit, name, target->name) &&
           pointers_follow_variable(unit, function, target);
  }
  case USE_REPLACED:
    return is_null(use.other) || share_origin(unit, name, find_source(unit, use.other));
  case USE_COMPARED:
    return is_null(use.other) || token_is(use.other, "NULL") ||
           share_origin(unit, name, use_find_root(unit->outline, use.other));
  default: return false;
  }
}

static bool follow_uses(const Unit *unit, const Declaration *function, const Variable *variable) {
  if (!variable->name) return true;
  if (variable->holds_pointers || variable->is_obscure ||
      use_may_be_in_macro(unit->outline, variable->name, variable->rank))
    return false;
  for (const Token *token = variable->end; token < variable->scope_end; token++)
    if (outline_variable(unit->outline, token) == variable &&
        !follow_use(unit, function, token, variable->rank))
      return false;
  return true;
}

/* While the question is open the answer is yes, for `p = p + 1`. If it turns out to be no, the
 * answers that were built on it are forgotten. */
bool pointers_follow_variable(const Unit *unit, const Declaration *function, Variable *variable) {
  if (variable->verdict) return variable->verdict > 0;
  variable->verdict = 1;
  if (follow_uses(unit, function, variable)) return true;
  for (size_t i = 0; i < function->variable_count; i++)
    if (function->variables[i].verdict > 0) function->variables[i].verdict = 0;
  variable->verdict = -1;
  return false;
}

bool pointers_follow_name(const Unit *unit, const Declaration *function, const Token *name,
                          size_t rank) {
  if (use_may_be_in_macro(unit->outline, name, rank)) return false;
  for (const Token *token = function->body; token < function->end; token++)
    if (tokens_match(token, name) && outline_is_free(unit->outline, token) &&
        !follow_use(unit, function, token, rank))
      return false;
  return true;
}
