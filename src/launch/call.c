#include "launch/call.h"

#include "base/numbers.h"
#include "base/types.h"
#include "launch/refusals.h"
#include "launch/spelling.h"
#include "launch/variables.h"

typedef struct {
  const Element *element;
  const Unit *unit;
  const Declaration *function; /* NULL if a macro hides it, or it is missing */
  size_t count;                /* of the arguments that have a parameter */
  Text *text;
} Call;

/* NULL if its shape is not known. It then gets a flat pointer. */
static const Variable *find_parameter(const Call *call, size_t index) {
  if (!call->function || call->function->parameter_count != call->count) return NULL;
  const Variable *parameter = &call->function->variables[index];
  return parameter->name && !(parameter->is_obscure && !parameter->rank) ? parameter : NULL;
}

/* ---- Extents ---- */

/* The first token of an extent's expression, or NULL if it has none. */
static const Token *extent_value(const Token *bracket) {
  if (!bracket) return NULL;
  const Token *token = bracket + 1;
  while (token_is_among(token, qualifiers)) token++;
  return token < bracket->last ? token : NULL;
}

/* A `static const int` can size an array, but _Static_assert does not take it. */
static bool extent_is_constant(const Call *call, const Token *bracket) {
  if (!extent_value(bracket) || is_variable_expression(call->unit, bracket, bracket->last))
    return false;
  for (const Token *token = bracket; token < bracket->last; token++)
    if (outline_find(call->unit->outline, DECLARES_TABLE, token)) return false;
  return true;
}

/* An extent that names another parameter stands for any: C compares no variable lengths. */
static void write_extents(const Call *call, const Variable *parameter, size_t first) {
  for (size_t axis = first; axis < parameter->rank; axis++) {
    const Token *bracket = parameter->extents[axis];
    const Token *value = extent_value(bracket);
    text_add(call->text, "[");
    if (value && is_variable_expression(call->unit, value, bracket->last)) {
      text_add(call->text, "1");
    } else if (value) {
      spell_all(value, bracket->last, call->unit->dialect, call->text);
    }
    text_add(call->text, "]");
  }
}

/* The product of the extents from `first` on must stand in that relation to a number. */
static void assert_extents(const Call *call, size_t index, size_t first, const char *relation,
                           size_t number) {
  const ElementArgument *argument = &call->element->arguments[index];
  const Variable *parameter = find_parameter(call, index);
  if (first >= parameter->rank) return;
  for (size_t axis = first; axis < parameter->rank; axis++)
    if (!extent_is_constant(call, parameter->extents[axis])) return;
  text_add(call->text, "  _Static_assert(sizeof(char");
  write_extents(call, parameter, first);
  text_printf(call->text,
              ") %s %zu, \"the extents of parameter %zu do not fit its argument, which is ",
              relation, number, index);
  if (argument->rows) text_printf(call->text, "[%zu]", argument->rows);
  text_printf(call->text, "[%zu]\");\n", argument->components);
}

/* ---- Checks ---- */

static size_t width_of(const ElementArgument *argument) {
  return size_max(argument->rows, 1) * argument->components;
}

/* C would convert the value to any other arithmetic type without a word. */
static void check_value(const Call *call, size_t index) {
  const ElementArgument *argument = &call->element->arguments[index];
  const Variable *parameter = find_parameter(call, index);
  const char *obstacle = argument->is_unused       ? "is a null pointer"
                         : argument->is_stored     ? "is stored"
                         : width_of(argument) != 1 ? "is not one value"
                                                   : NULL;
  if (obstacle) {
    text_printf(call->text,
                "  _Static_assert(0, \"parameter %zu is not a pointer, but its argument %s\");\n",
                index, obstacle);
    return;
  }
  text_add(call->text, "  typedef ");
  spell_all(parameter->begin, parameter->name, call->unit->dialect, call->text);
  text_printf(call->text,
              " mirrored_parameter%zu;\n"
              "  _Static_assert(MIRRORED_SAME_TYPE(mirrored_parameter%zu, %s),\n"
              "    \"parameter %zu does not have the type of its argument, which is %s\");\n",
              index, index, type_info(argument->type)->c_name, index,
              type_info(argument->type)->name);
}

static void write_checks(const Call *call) {
  if (call->function && call->count && token_is(call->function->name + 2, ")"))
    text_printf(call->text,
                "  _Static_assert(0, \"there are %zu arguments, but no parameters\");\n",
                call->count);
  for (size_t i = 0; i < call->count; i++) {
    const ElementArgument *argument = &call->element->arguments[i];
    const Variable *parameter = find_parameter(call, i);
    if (parameter && !parameter->rank) check_value(call, i);
    if (!parameter || argument->is_unused) continue;
    assert_extents(call, i, 0, "<=", width_of(argument));
    assert_extents(call, i, 1, argument->rows ? "==" : "<=", argument->components);
  }
}

/* ---- The call ---- */

/* A cast changes only the shape, so the compiler still compares the types. */
static void write_argument(const Call *call, size_t index) {
  const Variable *parameter = find_parameter(call, index);
  if (call->element->arguments[index].is_unused) {
    text_add(call->text, "0");
    return;
  }
  if (parameter && parameter->rank == 0) text_add(call->text, "*");
  if (parameter && parameter->rank > 1) {
    text_printf(call->text, "(mirrored_type%zu (*)", index);
    write_extents(call, parameter, 1);
    text_add(call->text, ")");
  }
  text_printf(call->text, "mirrored_values%zu", index);
}

void call_write(const Element *element, const Unit *unit, const Variant *kernel,
                bool takes_constants, Text *text) {
  const Call call = {element, unit, kernel->function, element->count - unit->constant_count, text};
  write_checks(&call);
  text_add(text, "  ");
  spell_name(element->function, unit->dialect, text);
  variant_write_suffix(kernel, text);
  text_add(text, takes_constants ? "(MIRRORED_CONSTANT_ARGUMENTS" : "(");
  for (size_t i = 0; i < call.count; i++) {
    text_add(text, i || takes_constants ? ",\n    " : "\n    ");
    write_argument(&call, i);
  }
  text_add(text, ");\n");
}
