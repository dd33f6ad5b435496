#include "algebra/builtin.h"

#include <string.h>

#include "algebra/generate.h"

extern const char algebra_arithmetic_text[];
extern const char algebra_operations_text[];
extern const char algebra_squares_text[];

/* ---- Binding ---- */

static MirroredStatus check_type(const Sweep *sweep, size_t i, MirroredType type) {
  MirroredType found = sweep->signature.slots[i].type;
  if (found == type) return MIRRORED_OK;
  return FAIL_ARGUMENT("array \"%s\" is %s, but must be %s here", sweep->bindings[i].name,
                       type_info(found)->name, type_info(type)->name);
}

static MirroredStatus bind_scalar(Sweep *sweep, size_t i, const Argument *argument,
                                  MirroredType type) {
  const MirroredArray *array = scalar_array(argument->scalar);
  Binding *binding = &sweep->bindings[i];
  sweep->signature.slots[i] = (Slot){ROLE_SCALAR, type};
  binding->name = array ? builtin_label(array, argument->name) : argument->name;
  binding->span = array ? array->span : (Span){0};
  TRY_IN(scalar_convert(argument->scalar, sweep->context, type, &binding->number), "scalar %s",
         argument->name);
  return MIRRORED_OK;
}

static MirroredStatus bind_array(Sweep *sweep, size_t i, const Argument *argument) {
  const MirroredArray *array = argument->array;
  const char *name = builtin_label(array, argument->name);
  if (array_context(array) != sweep->context)
    return FAIL_ARGUMENT("array \"%s\" belongs to another context", name);
  if (role_is_reduction(argument->role) && array->count != 1)
    return FAIL_ARGUMENT("array \"%s\" has %zu elements, not 1", name, array->count);
  sweep->signature.slots[i] = (Slot){argument->role, array->type};
  sweep->bindings[i] = (Binding){.name = name, .span = array->span};
  return MIRRORED_OK;
}

MirroredStatus builtin_bind(Sweep *sweep, const Argument *arguments, size_t count) {
  const MirroredArray *first = NULL;
  for (size_t i = 0; i < count; i++) {
    if (arguments[i].scalar) continue;
    if (!arguments[i].array) return FAIL_ARGUMENT("%s is NULL", arguments[i].name);
    if (!first) first = arguments[i].array;
  }
  if (!first) return FAIL_ARGUMENT("there is no array to run over");
  sweep->context = array_context(first);
  sweep->signature = (Signature){.count = (uint8_t)count};
  for (size_t i = 0; i < count; i++) {
    TRY(arguments[i].scalar ? bind_scalar(sweep, i, &arguments[i], first->type)
                            : bind_array(sweep, i, &arguments[i]));
    if (i + 1 < count) TRY(check_type(sweep, i, first->type));
  }
  return sweep_check(sweep);
}

MirroredType builtin_input_type(const Sweep *sweep) {
  return sweep->signature.slots[0].type;
}

MirroredStatus builtin_check_output(const Sweep *sweep, MirroredType type) {
  return check_type(sweep, sweep->signature.count - 1U, type);
}

/* ---- Programs ---- */

void builtin_write_arithmetic(Text *text, MirroredType type) {
  const TypeInfo *info = type_info(type);
  text_line(text, "typedef %s Value;", info->c_name);
  text_line(text, "typedef %s Part;", type_info(info->part)->c_name);
  text_line(text, "#define IS_INTEGER %d", type_is_integer(type));
  text_line(text, "#define IS_SIGNED %d", info->kind == KIND_SIGNED);
  text_line(text, "#define IS_COMPLEX %d", type_is_complex(type));
  text_line(text, "#define IS_SINGLE %d", info->part == MIRRORED_FLOAT32);
  text_add(text, algebra_arithmetic_text);
}

typedef struct {
  const Executor *executor;
  const char *operation;
  Signature signature;
} Recipe;

static MirroredStatus generate(const void *bytes, ProgramSource *source) {
  const Recipe *recipe = bytes;
  const Signature *signature = &recipe->signature;
  TRY(generate_head(source, recipe->executor, signature, false, false));

  Text *text = &source->text;
  Slot output = signature->slots[signature->count - 1];
  const TypeInfo *info = type_info(output.type);
  builtin_write_arithmetic(text, signature->slots[0].type);
  text_line(text, "typedef %s Output;", info->c_name);
  if (type_is_integer(output.type)) {
    text_line(text, "#define OUTPUT_LEAST %s", info->least);
    text_line(text, "#define OUTPUT_GREATEST %s", info->greatest);
  }
  text_add(text, algebra_operations_text);
  if (output.role == ROLE_ROOT) text_add(text, algebra_squares_text);
  generate_kernels(source, recipe->executor, signature, recipe->operation);
  return MIRRORED_OK;
}

MirroredStatus builtin_run(const Sweep *sweep, const char *operation) {
  MirroredSide side = context_active_side(sweep->context);
  Executor *executor = context_executor(sweep->context, side);
  Recipe recipe;
  memset(&recipe, 0, sizeof recipe);
  recipe.executor = executor;
  recipe.operation = operation;
  recipe.signature = sweep->signature;
  Kernels kernels;
  TRY(programs_from_recipe(&executor->programs, generate, &recipe, sizeof recipe, &kernels));
  return sweep_run(sweep, side, kernels);
}
