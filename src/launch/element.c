#include "launch/element.h"

#include <stdlib.h>

#include "base/types.h"
#include "launch/adapter.h"
#include "launch/call.h"
#include "launch/constants.h"
#include "launch/directives.h"
#include "launch/library.h"
#include "launch/pointers.h"
#include "launch/reach.h"
#include "launch/source_text.h"

/* NULL if a macro hides it, or it is missing. */
static const Declaration *find_function(const Element *element) {
  Token name = token_word(element->function);
  return outline_find(&element->outline, DECLARES_FUNCTION, &name);
}

MirroredStatus element_open(Element *element, const char *source, const char *function,
                            const char *label, const Dialect *dialect) {
  *element = (Element){.function = function, .label = label, .dialect = dialect};
  TRY(outline_read(source, &element->outline));
  element->is_reached = reach_from(&element->outline, find_function(element), "");
  if (element->is_reached) return MIRRORED_OK;
  outline_free(&element->outline);
  return FAIL_HOST_MEMORY("a kernel's declarations");
}

MirroredStatus element_keep_named(Element *element, const char *flags) {
  if (!flags) return MIRRORED_OK;
  bool *is_reached = reach_from(&element->outline, find_function(element), flags);
  if (!is_reached) return FAIL_HOST_MEMORY("a kernel's declarations");
  free(element->is_reached);
  element->is_reached = is_reached;
  return MIRRORED_OK;
}

void element_close(Element *element) {
  free(element->is_reached);
  element->is_reached = NULL;
  outline_free(&element->outline);
}

static Unit make_unit(const Element *element) {
  Unit unit = {
      .outline = &element->outline, .is_reached = element->is_reached, .dialect = element->dialect};
  for (size_t i = 0; i < element->count; i++) {
    const ElementArgument *argument = &element->arguments[i];
    if (!argument->name) continue;
    unit.constants[unit.constant_count++] = (Constant){.name = token_word(argument->name),
                                                       .argument = i,
                                                       .type = type_info(argument->type)->c_name,
                                                       .rank = (size_t)argument->ndim,
                                                       .shape = argument->shape,
                                                       .is_in_buffer = argument->is_in_buffer};
  }
  return unit;
}

/* ---- What can stay in a buffer ---- */

static bool constant_stays_in_buffer(const Element *element, const ElementArgument *argument) {
  if (!element->dialect->has_address_spaces || argument->ndim == 0) return true;
  const Unit unit = make_unit(element);
  const Token name = token_word(argument->name);
  for (size_t i = 0; i < element->outline.code_count; i++) {
    const Declaration *function = &element->outline.declarations[i];
    if (element->is_reached[i] && function->kind == DECLARES_FUNCTION &&
        !pointers_follow_name(&unit, function, &name, (size_t)argument->ndim))
      return false;
  }
  return true;
}

bool element_reads_in_buffer(const Element *element, size_t argument) {
  if (element->arguments[argument].name)
    return constant_stays_in_buffer(element, &element->arguments[argument]);
  return element_writes_in_buffer(element, argument) &&
         find_function(element)->variables[argument].is_const;
}

bool element_writes_in_buffer(const Element *element, size_t argument) {
  const Declaration *function = find_function(element);
  if (!function || argument >= function->parameter_count) return false;
  Variable *parameter = &function->variables[argument];
  if (!parameter->name) return false;
  if (!element->dialect->has_address_spaces) return true;
  const Unit unit = make_unit(element);
  return parameter->is_pointer && pointers_find_function(&unit, function->name) &&
         pointers_follow_variable(&unit, function, parameter);
}

bool element_uses_complex(const Element *element) {
  for (size_t i = 0; i < element->count; i++)
    if (type_is_complex(element->arguments[i].type)) return true;
  return library_uses_complex(&element->outline);
}

/* ---- Writing ---- */

static void write_head(const Element *element, Text *text) {
  text_add(text, "MIRRORED_FUNCTION void mirrored_element(");
  for (size_t i = 0; i < element->count; i++)
    text_printf(text, "%smirrored_type%zu *mirrored_values%zu", i ? ", " : "", i, i);
  text_add(text, element->count ? ")" : "void)");
}

void element_declare(const Element *element, Text *text) {
  text_add(text, "\n");
  for (size_t i = 0; i < element->count; i++) {
    const ElementArgument *argument = &element->arguments[i];
    text_line(text, "typedef %s%s%s mirrored_type%zu;",
              argument->is_in_buffer && !argument->is_stored ? "const " : "",
              argument->is_in_buffer ? "MIRRORED_GLOBAL " : "", type_info(argument->type)->c_name,
              i);
  }
  write_head(element, text);
  text_add(text, ";\n");
}

/* The label is the user's text, so only harmless characters of it enter the program. */
static void write_line_directive(const char *prefix, const char *label, Text *text) {
  text_printf(text, "\n#line 1 \"%s", prefix);
  for (size_t i = 0; label[i] && i < 200; i++) {
    char word[] = {'_', label[i], '\0'};
    text_append(text, is_identifier(word) || strchr(" .-+", label[i]) ? &label[i] : "_", 1);
  }
  text_add(text, "\"\n");
}

static void write_definition(const Element *element, const Unit *unit, const Variant *kernel,
                             const Variants *variants, const bool *takers, Text *text) {
  library_write(unit, text);
  if (unit->dialect->confines_warnings) text_add(text, "\nMIRRORED_WARNINGS_ON");
  /* With the bare label, GCC's log would quote from any file that happens to have that name. */
  write_line_directive("the source of ", element->label, text);
  adapter_write(unit, variants, takers, element->unrolls, text);

  write_line_directive("the call of ", element->label, text);
  write_head(element, text);
  text_add(text, " {\n");
  for (size_t i = 0; i < element->count; i++)
    if (element->arguments[i].is_unused || element->arguments[i].name)
      text_printf(text, "  (void)mirrored_values%zu;\n", i);
  const Token name = token_word(element->function);
  call_write(element, unit, kernel, constants_are_taken_by(unit, takers, &name), text);
  text_add(text, "}\n");
}

void element_define(const Element *element, Text *text) {
  const Unit unit = make_unit(element);
  Variant kernel = {.function = find_function(element)};
  for (size_t i = 0; i < element->count && element->dialect->has_address_spaces; i++)
    if (element->arguments[i].is_in_buffer && !element->arguments[i].name)
      variant_set_space(&kernel, i, SPACE_GLOBAL);
  Variants variants;
  bool *takers = constants_find_takers(&unit);
  if (variants_find(&unit, &kernel, &variants) && takers) {
    write_definition(element, &unit, &kernel, &variants, takers, text);
  } else {
    text->failed = true;
  }
  free(variants.list);
  free(takers);
}

MirroredStatus element_explain(const char *source, MirroredStatus status) {
  if (status != MIRRORED_ERROR_COMPILE) return status;
  Tokens tokens;
  TRY(tokens_split(source, &tokens));
  Text headers = {0};
  for (const Token *hash = tokens.directives; hash->kind != TOKEN_END;
       hash = directive_next(hash)) {
    const Token *last = directive_next(hash) - 1;
    if (directive_includes_unknown(hash) && last > hash + 1)
      text_printf(&headers, "%s%.*s (line %u)", headers.length ? ", " : "",
                  (int)(last->text + last->length - hash[2].text), hash[2].text, hash->line);
  }
  if (headers.length)
    error_prefix("compiled without %s, since a kernel can include only standard headers",
                 text_string(&headers));
  text_free(&headers);
  tokens_free(&tokens);
  return source_text_explain(source, status);
}
