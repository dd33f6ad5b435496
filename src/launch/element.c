#include "launch/element.h"

#include "base/numbers.h"
#include "base/types.h"
#include "launch/adapter.h"

MirroredStatus element_open(Element *element, const char *source, const char *function,
                            const char *label, const Dialect *dialect) {
  *element = (Element){.function = function, .label = label, .dialect = dialect};
  return outline_read(source, &element->outline);
}

void element_close(Element *element) {
  outline_free(&element->outline);
}

static Token function_name(const Element *element) {
  return (Token){element->function, strlen(element->function), TOKEN_WORD, NULL};
}

/* NULL if a macro hides it, or it is missing. */
static const Declaration *find_function(const Element *element) {
  Token name = function_name(element);
  return outline_find(&element->outline, DECLARES_FUNCTION, &name);
}

static Parameter find_parameter(const Element *element, size_t index) {
  const Declaration *function = find_function(element);
  Parameter parameter = {0};
  if (function) outline_parameter(&element->outline, function, index, &parameter);
  return parameter;
}

bool element_reads_in_buffer(const Element *element, size_t argument) {
  return find_parameter(element, argument).is_const && element_writes_in_buffer(element, argument);
}

bool element_writes_in_buffer(const Element *element, size_t argument) {
  const Declaration *function = find_function(element);
  Parameter parameter = find_parameter(element, argument);
  if (!function || !parameter.name) return false;
  if (!element->dialect->has_address_spaces) return true;
  const Token *name = function->name;
  bool is_named_once = token_find(name, element->outline.tokens.code, NULL) == name &&
                       !token_find(name, name + 1, NULL);
  return is_named_once && !outline_may_escape(&element->outline, parameter.name, parameter.rank,
                                              function->body, function->end);
}

bool element_uses_complex(const Element *element) {
  for (size_t i = 0; i < element->count; i++)
    if (type_is_complex(element->arguments[i].type)) return true;
  return adapter_uses_complex(&element->outline);
}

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

/* ---- The call ---- */

/* The first token of an extent's expression, or NULL if it has none. */
static const Token *extent_value(const Token *bracket) {
  if (!bracket) return NULL;
  const Token *token = bracket + 1;
  while (token_is_among(token, " static const volatile restrict __restrict __restrict__ ")) token++;
  return token < bracket->last ? token : NULL;
}

/* A `static const int` can size an array, but _Static_assert does not take it. */
static bool extent_is_constant(const Element *element, const Token *bracket) {
  if (!extent_value(bracket)) return false;
  for (const Token *token = bracket; token < bracket->last; token++)
    if (outline_find(&element->outline, DECLARES_TABLE, token)) return false;
  return true;
}

static void write_extents(const Element *element, const Parameter *parameter, size_t first,
                          Text *text) {
  for (size_t axis = first; axis < parameter->rank; axis++) {
    const Token *bracket = parameter->extents[axis];
    text_add(text, "[");
    for (const Token *token = extent_value(bracket); token && token < bracket->last; token++) {
      if (token[-1].text + token[-1].length != token->text) text_add(text, " ");
      adapter_spell(token, element->dialect, text);
    }
    text_add(text, "]");
  }
}

/* The product of the extents from `first` on must stand in that relation to a number. */
static void assert_extents(const Element *element, size_t index, size_t first, const char *relation,
                           size_t number, Text *text) {
  const ElementArgument *argument = &element->arguments[index];
  Parameter parameter = find_parameter(element, index);
  if (first >= parameter.rank) return;
  for (size_t axis = first; axis < parameter.rank; axis++)
    if (!extent_is_constant(element, parameter.extents[axis])) return;
  text_add(text, "  _Static_assert(sizeof(char");
  write_extents(element, &parameter, first, text);
  text_printf(text, ") %s %zu, \"the extents of parameter %zu do not fit its argument, which is ",
              relation, number, index);
  if (argument->rows) text_printf(text, "[%zu]", argument->rows);
  text_printf(text, "[%zu]\");\n", argument->components);
}

static void write_checks(const Element *element, Text *text) {
  const Declaration *function = find_function(element);
  if (function && element->count && token_is(function->name + 2, ")"))
    text_printf(text, "  _Static_assert(0, \"there are %zu arguments, but no parameters\");\n",
                element->count);
  for (size_t i = 0; i < element->count; i++) {
    const ElementArgument *argument = &element->arguments[i];
    size_t width = size_max(argument->rows, 1) * argument->components;
    Parameter parameter = find_parameter(element, i);
    /* C turns any pointer into a bool without a word. */
    if (parameter.name && !parameter.rank && token_is_among(parameter.name - 1, " bool _Bool "))
      text_printf(text, "  _Static_assert(0, \"parameter %zu is not a pointer\");\n", i);
    assert_extents(element, i, 0, "<=", width, text);
    assert_extents(element, i, 1, argument->rows ? "==" : "<=", argument->components, text);
  }
}

/* The cast changes only the shape, so the compiler still compares the types. */
static void write_call(const Element *element, Text *text) {
  Token name[2] = {{0}, function_name(element)};
  text_add(text, "  ");
  adapter_spell(&name[1], element->dialect, text);
  text_add(text, "(");
  for (size_t i = 0; i < element->count; i++) {
    Parameter parameter = find_parameter(element, i);
    text_add(text, i ? ",\n    " : "\n    ");
    if (parameter.rank > 1) {
      text_printf(text, "(mirrored_type%zu (*)", i);
      write_extents(element, &parameter, 1, text);
      text_add(text, ")");
    }
    text_printf(text, "mirrored_values%zu", i);
  }
  text_add(text, ");\n");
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

void element_define(const Element *element, Text *text) {
  const Token *in_buffers[LAUNCH_MAX_BUFFERS + 1] = {0};
  for (size_t i = 0, marked = 0; i < element->count; i++)
    if (element->arguments[i].is_in_buffer) in_buffers[marked++] = find_parameter(element, i).begin;
  /* With the bare label, GCC's log would quote from any file that happens to have that name. */
  write_line_directive("the source of ", element->label, text);
  adapter_write(&element->outline, element->dialect, in_buffers, element->unrolls, text);

  write_line_directive("the call of ", element->label, text);
  write_head(element, text);
  text_add(text, " {\n");
  write_checks(element, text);
  write_call(element, text);
  text_add(text, "}\n");
}
