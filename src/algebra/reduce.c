/* Reductions. Each ends in an array of one element on the active side; one that returns a value
 * then reads that array. */
#include "algebra/builtin.h"
#include "array/ban.h"

typedef struct {
  const char *operation;
  Role role;
} Reduction;

static const Reduction reductions[] = {
    [MIRRORED_REDUCE_SUM] = {"CAST", ROLE_SUM},
    [MIRRORED_REDUCE_MIN] = {"CAST", ROLE_MIN},
    [MIRRORED_REDUCE_MAX] = {"CAST", ROLE_MAX},
    [MIRRORED_REDUCE_NORM_1] = {"MAGNITUDE", ROLE_SUM},
    [MIRRORED_REDUCE_NORM_2] = {"SQUARE", ROLE_ROOT},
    [MIRRORED_REDUCE_NORM_INFINITY] = {"MAGNITUDE", ROLE_PEAK},
};

static MirroredStatus find_result_type(MirroredReduction op, const MirroredArray *x,
                                       MirroredType *type) {
  if ((unsigned)op >= COUNT_OF(reductions))
    return FAIL_ARGUMENT("%d is not a MirroredReduction", (int)op);
  if (!x) return FAIL_ARGUMENT("x is NULL");
  const TypeInfo *info = type_info(x->type);
  bool is_norm = op >= MIRRORED_REDUCE_NORM_1;
  if (is_norm && type_is_integer(x->type))
    return FAIL_ARGUMENT("norms are not for integers, and array \"%s\" is %s",
                         builtin_label(x, "x"), info->name);
  if (!is_norm && op != MIRRORED_REDUCE_SUM && type_is_complex(x->type))
    return FAIL_ARGUMENT("MIN and MAX are not for complex types, and array \"%s\" is %s",
                         builtin_label(x, "x"), info->name);
  *type = is_norm ? info->part : x->type;
  if (op == MIRRORED_REDUCE_SUM && type_is_integer(x->type))
    *type = info->kind == KIND_SIGNED ? MIRRORED_INT64 : MIRRORED_UINT64;
  return MIRRORED_OK;
}

/* Signed sums have the same bits as unsigned ones, whose overflow is defined. */
static void sum_without_sign(Sweep *sweep) {
  Slot *output = &sweep->signature.slots[sweep->signature.count - 1];
  if (output->role == ROLE_SUM && output->type == MIRRORED_INT64) output->type = MIRRORED_UINT64;
}

/* y is NULL, unless this is the sum of a dot product. */
static MirroredStatus reduce_into(MirroredReduction op, const MirroredArray *x,
                                  const MirroredArray *y, const MirroredArray *result) {
  MirroredType type = MIRRORED_INT8;
  TRY(find_result_type(op, x, &type));
  Argument input = ARRAY_ARGUMENT(ROLE_READ, x);
  Argument output = ARRAY_ARGUMENT(reductions[op].role, result);
  Sweep sweep;
  TRY(y ? builtin_bind(&sweep, ARGUMENTS(input, ARRAY_ARGUMENT(ROLE_READ, y), output))
        : builtin_bind(&sweep, ARGUMENTS(input, output)));
  TRY(builtin_check_output(&sweep, type));
  sum_without_sign(&sweep);
  /* The 2-norm of complex numbers is that of twice as many real ones. */
  if (op == MIRRORED_REDUCE_NORM_2) sweep.signature.slots[0].type = type;
  return builtin_run(&sweep, y ? "DOT" : reductions[op].operation);
}

static MirroredStatus reduce(MirroredReduction op, const MirroredArray *x, const MirroredArray *y,
                             MirroredScalar *result) {
  MirroredType type = MIRRORED_INT8;
  TRY(find_result_type(op, x, &type));
  MirroredArray *cell = NULL;
  TRY(mirrored_array_create(array_context(x), type, 0, NULL, &cell));
  mirrored_private_mark_internal(cell);
  Number number = {0};
  MirroredStatus status = reduce_into(op, x, y, cell);
  if (status == MIRRORED_OK) status = mirrored_array_read(cell, type_info(type)->size, &number);
  if (status == MIRRORED_OK) *result = scalar_from_number(&number, type);
  mirrored_array_destroy(cell);
  return status;
}

MirroredStatus mirrored_array_reduce(MirroredReduction op, MirroredArray *x,
                                     MirroredScalar *result) {
  REQUIRE(result);
  return BUILTIN_CALL(reduce(op, x, NULL, result));
}

MirroredStatus mirrored_array_reduce_into(MirroredReduction op, MirroredArray *x,
                                          MirroredArray *result) {
  return BUILTIN_CALL(reduce_into(op, x, NULL, result));
}

MirroredStatus mirrored_array_dot(MirroredArray *x, MirroredArray *y, MirroredScalar *result) {
  REQUIRE(y);
  REQUIRE(result);
  return BUILTIN_CALL(reduce(MIRRORED_REDUCE_SUM, x, y, result));
}

MirroredStatus mirrored_array_dot_into(MirroredArray *x, MirroredArray *y, MirroredArray *result) {
  REQUIRE(y);
  return BUILTIN_CALL(reduce_into(MIRRORED_REDUCE_SUM, x, y, result));
}
