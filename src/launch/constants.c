#include "launch/constants.h"

#include <stdlib.h>

#include "launch/reach.h"
#include "launch/spelling.h"

bool *constants_find_takers(const Unit *unit) {
  const Outline *outline = unit->outline;
  bool *takers = calloc(outline->count + 1, sizeof *takers);
  if (!takers) return NULL;
  for (size_t i = 0; i < outline->count; i++) {
    const Declaration *declaration = &outline->declarations[i];
    for (size_t k = 0; k < unit->constant_count && declaration->body && !takers[i]; k++)
      takers[i] = reach_names(outline, declaration, &unit->constants[k].name);
  }
  reach_add_callers(outline, takers);
  return takers;
}

bool constants_are_taken_by(const Unit *unit, const bool *takers, const Token *name) {
  for (const Declaration *named = outline_named(unit->outline, name); named;
       named = outline_namesake(unit->outline, named))
    if (named->kind != DECLARES_MACRO && takers[unit_number(unit, named)]) return true;
  return false;
}

bool constants_are_announced_by(const Unit *unit, const Declaration *first) {
  const Declaration *end = unit->outline->declarations + unit->outline->code_count;
  for (const Declaration *object = first; object < end && object->begin == first->begin; object++)
    if (object->kind == DECLARES_OBJECT && unit_constant(unit, object->name)) return true;
  return false;
}

void constants_define_lists(const Unit *unit, Text *text) {
  if (!unit->constant_count) return;
  text_add(text, "#define MIRRORED_CONSTANT_PARAMETERS");
  for (size_t i = 0; i < unit->constant_count; i++)
    text_printf(text, "%s const mirrored_type%zu *mirrored_values%zu", i ? "," : "",
                unit->constants[i].argument, unit->constants[i].argument);
  text_add(text, "\n#define MIRRORED_CONSTANT_ARGUMENTS");
  for (size_t i = 0; i < unit->constant_count; i++)
    text_printf(text, "%s mirrored_values%zu", i ? "," : "", unit->constants[i].argument);
  text_add(text, "\n");
}

/* C has no array of extent 0. */
static void write_extents(const Constant *constant, size_t first, Text *text) {
  for (size_t axis = first; axis < constant->rank; axis++)
    text_printf(text, "[%zu]", constant->shape[axis] ? constant->shape[axis] : 1);
}

static void write_pointer(const Constant *constant, size_t first_axis, Text *text) {
  text_printf(text, "(const mirrored_type%zu (*)", constant->argument);
  write_extents(constant, first_axis, text);
  text_printf(text, ")mirrored_values%zu", constant->argument);
}

static void declare(const Constant *constant, const Dialect *dialect, Text *text) {
  if (constant->rank == 0) {
    text_printf(text, " const %s ", constant->type);
    spell_name(constant->name.text, dialect, text);
    text_printf(text, " = *mirrored_values%zu;", constant->argument);
    return;
  }
  text_printf(text, " const mirrored_type%zu (*const ", constant->argument);
  spell_name(constant->name.text, dialect, text);
  text_add(text, ")");
  write_extents(constant, 1, text);
  text_add(text, " = ");
  write_pointer(constant, 1, text);
  text_add(text, ";");
}

void constants_declare(const Unit *unit, const Declaration *function, Text *text) {
  for (size_t i = 0; i < unit->constant_count; i++) {
    const Constant *constant = &unit->constants[i];
    bool is_hidden = false;
    for (size_t k = 0; k < function->parameter_count; k++) {
      const Token *name = function->variables[k].name;
      is_hidden |= name && tokens_match(name, &constant->name);
    }
    if (!is_hidden) declare(constant, unit->dialect, text);
  }
}

static bool is_measured(const Outline *outline, const Token *token) {
  if (token_is(token - 1, "sizeof")) return true;
  if (!token_is_sign(token - 1, "(,") || !token_is_sign(token + 1, ",)")) return false;
  const Token *open = token_enclosure(token, NULL);
  if (!open) return false;
  const Declaration *macro = outline_find(outline, DECLARES_MACRO, open - 1);
  return token_is(open - 1, "sizeof") || (macro && outline_macro_has(macro, "sizeof"));
}

bool constants_spell_measured(const Unit *unit, const Token *token, Text *text) {
  const Constant *constant = unit_constant(unit, token);
  if (!constant || constant->rank == 0 || !is_measured(unit->outline, token)) return false;
  text_add(text, "(*");
  write_pointer(constant, 0, text);
  text_add(text, ")");
  return true;
}
