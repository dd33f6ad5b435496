#include "launch/variants.h"

#include <stdlib.h>

#include "launch/pointers.h"
#include "launch/reach.h"
#include "launch/tables.h"

void variant_set_space(Variant *variant, size_t parameter, char space) {
  if (space == SPACE_PRIVATE) return;
  for (size_t i = strlen(variant->spaces); i < parameter; i++) variant->spaces[i] = SPACE_PRIVATE;
  variant->spaces[parameter] = space;
}

char variant_parameter_space(const Variant *variant, size_t parameter) {
  if (parameter < strlen(variant->spaces)) return variant->spaces[parameter];
  return SPACE_PRIVATE;
}

void variant_write_suffix(const Variant *variant, Text *text) {
  if (variant->spaces[0]) text_printf(text, "__%s", variant->spaces);
}

char variant_space(const Unit *unit, const Variant *variant, const Token *name) {
  const Declaration *function = variant->function;
  name = pointers_origin(unit, name);
  Variable *variable = outline_variable(unit->outline, name);
  if (variable && variable->is_parameter)
    return variant_parameter_space(variant, (size_t)(variable - function->variables));
  if (variable) return tables_is_moved(unit, function, variable) ? SPACE_CONSTANT : SPACE_PRIVATE;
  const Constant *constant = unit_constant(unit, name);
  if (constant) return constant->is_in_buffer && constant->rank ? SPACE_GLOBAL : SPACE_PRIVATE;
  bool is_table = outline_find(unit->outline, DECLARES_TABLE, name);
  return is_table && !tables_is_copied(unit, function, name) ? SPACE_CONSTANT : SPACE_PRIVATE;
}

Variant variant_called(const Unit *unit, const Variant *caller, const Token *name) {
  Variant callee = {0};
  if (!outline_is_free(unit->outline, name)) return callee;
  callee.function = outline_find(unit->outline, DECLARES_FUNCTION, name);
  if (!callee.function || !token_is(name + 1, "(") || !pointers_find_function(unit, name))
    return callee;
  for (size_t i = 0; i < callee.function->parameter_count && i < token_count_items(name + 1); i++) {
    const Token *root = use_find_root(unit->outline, token_item(name + 1, i));
    if (!root) continue;
    Use use = pointers_use(unit, root);
    if (use.kind == USE_PASSED && use.other == name && callee.function->variables[i].is_pointer)
      variant_set_space(&callee, i, variant_space(unit, caller, root));
  }
  return callee;
}

/* ---- Finding them ---- */

static bool add(Variants *variants, const Variant *variant) {
  size_t count = variants->count;
  for (size_t i = 0; i < count; i++)
    if (variants->list[i].function == variant->function &&
        strcmp(variants->list[i].spaces, variant->spaces) == 0)
      return true;
  if ((count & (count - 1)) == 0) {
    Variant *grown = realloc(variants->list, (2 * count + 1) * sizeof *grown);
    if (!grown) return false;
    variants->list = grown;
  }
  variants->list[variants->count++] = *variant;
  return true;
}

/* Also adds all that it calls. */
static bool add_with_callees(const Unit *unit, Variants *variants, const Variant *variant) {
  size_t next = variants->count;
  if (!add(variants, variant)) return false;
  for (; next < variants->count && unit->dialect->has_address_spaces; next++) {
    const Variant caller = variants->list[next];
    for (const Token *token = caller.function->body; token < caller.function->end; token++) {
      if (token->kind != TOKEN_WORD) continue;
      Variant callee = variant_called(unit, &caller, token);
      if (callee.function && !add(variants, &callee)) return false;
    }
  }
  return true;
}

/* Calls are not followed into macros, or anywhere else outside functions. */
static bool needs_plain_variant(const Unit *unit, const Variants *variants,
                                const Declaration *function) {
  const Outline *outline = unit->outline;
  bool has_variant = false;
  for (size_t i = 0; i < variants->count; i++)
    has_variant |= variants->list[i].function == function;
  for (size_t i = 0; i < outline->count && has_variant; i++) {
    const Declaration *other = &outline->declarations[i];
    if (!unit->is_reached[i] || other->kind == DECLARES_FUNCTION) continue;
    if (reach_names(outline, other, function->name) ||
        (other->kind == DECLARES_MACRO && reach_may_paste(other, function->name)))
      return true;
  }
  return !has_variant;
}

bool variants_find(const Unit *unit, const Variant *kernel, Variants *variants) {
  *variants = (Variants){0};
  if (kernel->function && !add_with_callees(unit, variants, kernel)) return false;
  for (size_t i = unit->outline->code_count; i-- > 0;) {
    const Variant plain = {.function = &unit->outline->declarations[i]};
    if (unit->is_reached[i] && plain.function->kind == DECLARES_FUNCTION &&
        needs_plain_variant(unit, variants, plain.function) &&
        !add_with_callees(unit, variants, &plain))
      return false;
  }
  return true;
}
