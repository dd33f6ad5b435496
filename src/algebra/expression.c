/* An expression is a sweep that owns its names and its storages, and remembers its kernels. */
#include <stdlib.h>
#include <string.h>

#include <mirrored/expression.h>

#include "algebra/statements.h"
#include "base/trace.h"
#include "device/census.h"
#include "launch/source_text.h"

struct MirroredExpression {
  References references;
  char *name, *statements;
  char *operands[SWEEP_MAX_OPERANDS];
  Sweep sweep;        /* holds a reference to the context, and to each binding's storage */
  Kernels kernels[2]; /* by side_index; none until that side has run with this signature */
};

MirroredStatus mirrored_expression_create(MirroredContext *context, const char *name,
                                          const char *source, MirroredExpression **expression) {
  REQUIRE(expression);
  *expression = NULL;
  REQUIRE(context);
  REQUIRE(name);
  REQUIRE(source);
  MirroredExpression *made = calloc(1, sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("an expression");
  made->references = 1;
  made->sweep.context = context;
  references_add(&context->references);
  MirroredStatus status = name_assign(&made->name, name);
  if (status == MIRRORED_OK) status = source_text_assign(&made->statements, source);
  if (status != MIRRORED_OK) {
    mirrored_expression_destroy(made);
    error_prefix("expression \"%s\"", name_label(name));
    return status;
  }
  census_add(context, "expression", made, &made->name);
  *expression = made;
  return MIRRORED_OK;
}

MirroredStatus mirrored_expression_retain(MirroredExpression *expression) {
  REQUIRE(expression);
  references_add(&expression->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_expression_destroy(MirroredExpression *expression) {
  if (!expression || !references_drop(&expression->references)) return MIRRORED_OK;
  census_remove(expression->sweep.context, expression);
  for (size_t i = 0; i < expression->sweep.signature.count; i++) {
    storage_release(expression->sweep.bindings[i].span.storage);
    free(expression->operands[i]);
  }
  mirrored_context_destroy(expression->sweep.context);
  free(expression->statements);
  free(expression->name);
  free(expression);
  return MIRRORED_OK;
}

/* ---- Operands ---- */

static void forget_kernels(MirroredExpression *expression) {
  memset(expression->kernels, 0, sizeof expression->kernels);
}

static MirroredStatus find_or_declare(MirroredExpression *expression, const char *operand,
                                      size_t *index) {
  Signature *signature = &expression->sweep.signature;
  for (*index = 0; *index < signature->count; ++*index)
    if (strcmp(expression->operands[*index], operand) == 0) return MIRRORED_OK;
  TRY(statements_check_name(operand));
  if (*index == SWEEP_MAX_OPERANDS)
    return FAIL_ARGUMENT("an expression has at most %d operands", SWEEP_MAX_OPERANDS);
  TRY(name_assign(&expression->operands[*index], operand));
  signature->count++;
  forget_kernels(expression);
  return MIRRORED_OK;
}

/* array is NULL for a number. */
static MirroredStatus bind_operand(MirroredExpression *expression, const char *operand, Slot slot,
                                   const MirroredArray *array, Number number) {
  Sweep *sweep = &expression->sweep;
  if (array && array_context(array) != sweep->context)
    return FAIL_ARGUMENT("array \"%s\" belongs to another context", array_label(array));
  size_t i = 0;
  TRY(find_or_declare(expression, operand, &i));
  Slot *old = &sweep->signature.slots[i];
  if (old->role != slot.role || old->type != slot.type) forget_kernels(expression);
  *old = slot;

  Span span = array ? array->span : (Span){0};
  if (span.storage != sweep->bindings[i].span.storage) {
    if (span.storage) storage_retain(span.storage);
    storage_release(sweep->bindings[i].span.storage);
  }
  sweep->bindings[i] = (Binding){expression->operands[i], span, number};
  return MIRRORED_OK;
}

static MirroredStatus operand_status(const MirroredExpression *expression, const char *operand,
                                     MirroredStatus status) {
  if (status != MIRRORED_OK)
    error_prefix("expression \"%s\", operand \"%s\"", name_label(expression->name), operand);
  return status;
}

static MirroredStatus set_array(MirroredExpression *expression, const char *operand,
                                const MirroredArray *array, MirroredAccess access) {
  if (!array) return FAIL_ARGUMENT("array is NULL");
  if (!access_is_valid(access)) return FAIL_ARGUMENT("%d is not a MirroredAccess", (int)access);
  if (access_is_reduction(access))
    return FAIL_ARGUMENT("an array is READ, WRITE or READ_WRITE, not %s; see "
                         "mirrored_expression_set_reduction",
                         access_name(access));
  return bind_operand(expression, operand, (Slot){access, array->type}, array, (Number){0});
}

MirroredStatus mirrored_expression_set_array(MirroredExpression *expression, const char *operand,
                                             MirroredArray *array, MirroredAccess access) {
  REQUIRE(expression);
  REQUIRE(operand);
  return operand_status(expression, operand, set_array(expression, operand, array, access));
}

static MirroredStatus set_scalar(MirroredExpression *expression, const char *operand,
                                 MirroredType type, const MirroredScalar *value) {
  Number number;
  TRY(type_check(type));
  TRY(scalar_convert(value, expression->sweep.context, type, &number));
  return bind_operand(expression, operand, (Slot){ROLE_SCALAR, type}, scalar_array(value), number);
}

MirroredStatus mirrored_expression_set_scalar(MirroredExpression *expression, const char *operand,
                                              MirroredType type, MirroredScalar value) {
  REQUIRE(expression);
  REQUIRE(operand);
  return operand_status(expression, operand, set_scalar(expression, operand, type, &value));
}

static MirroredStatus set_reduction(MirroredExpression *expression, const char *operand,
                                    MirroredReduction op, const MirroredArray *result) {
  static const Role roles[] = {ROLE_SUM, ROLE_MIN, ROLE_MAX};
  if (!result) return FAIL_ARGUMENT("result is NULL");
  if ((unsigned)op >= COUNT_OF(roles))
    return FAIL_ARGUMENT("%d is not MIRRORED_REDUCE_SUM, MIN or MAX", (int)op);
  if (op != MIRRORED_REDUCE_SUM && type_is_complex(result->type))
    return FAIL_ARGUMENT("MIN and MAX are not for complex types, and array \"%s\" is %s",
                         array_label(result), type_info(result->type)->name);
  if (result->count != 1)
    return FAIL_ARGUMENT("array \"%s\" has %zu elements, not 1", array_label(result),
                         result->count);
  return bind_operand(expression, operand, (Slot){roles[op], result->type}, result, (Number){0});
}

MirroredStatus mirrored_expression_set_reduction(MirroredExpression *expression,
                                                 const char *operand, MirroredReduction op,
                                                 MirroredArray *result) {
  REQUIRE(expression);
  REQUIRE(operand);
  return operand_status(expression, operand, set_reduction(expression, operand, op, result));
}

/* ---- Running ---- */

static MirroredStatus run(MirroredExpression *expression) {
  const Sweep *sweep = &expression->sweep;
  TRY(sweep_check(sweep));
  MirroredSide side = context_active_side(sweep->context);
  Kernels *kernels = &expression->kernels[side_index(side)];
  if (!kernels->run)
    TRY(statements_compile(expression->statements, name_label(expression->name), sweep,
                           context_executor(sweep->context, side), kernels));
  return sweep_run(sweep, side, *kernels);
}

MirroredStatus mirrored_expression_run(MirroredExpression *expression) {
  REQUIRE(expression);
  TRY_IN(TRACED(OPERATION, "expression", expression->name, run(expression)), "expression \"%s\"",
         name_label(expression->name));
  return MIRRORED_OK;
}
