/* The element-wise operations: which checks and which macro of kernels/operations.h each needs. */
#include "algebra/builtin.h"

#define READS(array) ARRAY_ARGUMENT(ROLE_READ, array)
#define WRITES(array) ARRAY_ARGUMENT(ROLE_WRITE, array)
#define UPDATES(array) ARRAY_ARGUMENT(ROLE_READ_WRITE, array)

/* For operands that all have one type. */
static MirroredStatus run_alike(const char *operation, const Argument *arguments, size_t count) {
  Sweep sweep;
  TRY(builtin_bind(&sweep, arguments, count));
  TRY(builtin_check_output(&sweep, builtin_input_type(&sweep)));
  return builtin_run(&sweep, operation);
}

static MirroredStatus fill(MirroredScalar value, MirroredArray *x) {
  Sweep sweep;
  TRY(builtin_bind(&sweep, ARGUMENTS(SCALAR_ARGUMENT(value), WRITES(x))));
  const uint64_t *bits = sweep.bindings[0].number.words;
  if (scalar_array(&value) || bits[0] || bits[1]) return builtin_run(&sweep, "FILL");
  TRY_IN(span_zero(x->span), "array \"%s\"", sweep.bindings[1].name);
  return MIRRORED_OK;
}

MirroredStatus mirrored_array_fill(MirroredScalar value, MirroredArray *x) {
  return BUILTIN_CALL(fill(value, x));
}

MirroredStatus mirrored_array_copy(MirroredArray *x, MirroredArray *y) {
  return BUILTIN_CALL(run_alike("CAST", ARGUMENTS(READS(x), WRITES(y))));
}

MirroredStatus mirrored_array_cast(MirroredArray *x, MirroredArray *y) {
  Sweep sweep;
  TRY(builtin_status(__func__, builtin_bind(&sweep, ARGUMENTS(READS(x), WRITES(y)))));
  bool saturates = type_is_integer(y->type) && !type_is_integer(x->type);
  return BUILTIN_CALL(builtin_run(&sweep, saturates ? "SATURATE" : "CAST"));
}

/* ---- The axpy family ---- */

MirroredStatus mirrored_array_scale(MirroredScalar a, MirroredArray *x) {
  return BUILTIN_CALL(run_alike("SCALE", ARGUMENTS(SCALAR_ARGUMENT(a), READS(x), WRITES(x))));
}

MirroredStatus mirrored_array_axpy(MirroredScalar a, MirroredArray *x, MirroredArray *y) {
  return BUILTIN_CALL(run_alike("AXPY", ARGUMENTS(SCALAR_ARGUMENT(a), READS(x), UPDATES(y))));
}

static MirroredStatus axpby(MirroredScalar a, MirroredArray *x, MirroredScalar b,
                            MirroredArray *y) {
  if (scalar_is_zero(&b))
    return run_alike("SCALE", ARGUMENTS(SCALAR_ARGUMENT(a), READS(x), WRITES(y)));
  return run_alike(
      "WAXPBY", ARGUMENTS(SCALAR_ARGUMENT(a), READS(x), SCALAR_ARGUMENT(b), READS(y), WRITES(y)));
}

MirroredStatus mirrored_array_axpby(MirroredScalar a, MirroredArray *x, MirroredScalar b,
                                    MirroredArray *y) {
  return BUILTIN_CALL(axpby(a, x, b, y));
}

static MirroredStatus axpbypcz(MirroredScalar a, MirroredArray *x, MirroredScalar b,
                               MirroredArray *y, MirroredScalar c, MirroredArray *z) {
  if (scalar_is_zero(&c))
    return run_alike(
        "WAXPBY", ARGUMENTS(SCALAR_ARGUMENT(a), READS(x), SCALAR_ARGUMENT(b), READS(y), WRITES(z)));
  return run_alike("AXPBYPCZ", ARGUMENTS(SCALAR_ARGUMENT(a), READS(x), SCALAR_ARGUMENT(b), READS(y),
                                         SCALAR_ARGUMENT(c), UPDATES(z)));
}

MirroredStatus mirrored_array_axpbypcz(MirroredScalar a, MirroredArray *x, MirroredScalar b,
                                       MirroredArray *y, MirroredScalar c, MirroredArray *z) {
  return BUILTIN_CALL(axpbypcz(a, x, b, y, c, z));
}

/* ---- Pointwise operations ---- */

static MirroredStatus unary(MirroredUnary op, MirroredArray *x, MirroredArray *y) {
  static const char *const names[] = {"NEGATE", "ABS", "CONJUGATE", "RECIPROCAL",
                                      "SQRT",   "EXP", "LOG"};
  if ((unsigned)op >= COUNT_OF(names)) return FAIL_ARGUMENT("%d is not a MirroredUnary", (int)op);
  Sweep sweep;
  TRY(builtin_bind(&sweep, ARGUMENTS(READS(x), WRITES(y))));
  const TypeInfo *type = type_info(x->type);
  if (op >= MIRRORED_UNARY_RECIPROCAL && type_is_integer(x->type))
    return FAIL_ARGUMENT("%s is not for integers, and array \"%s\" is %s", names[op],
                         sweep.bindings[0].name, type->name);
  if (op != MIRRORED_UNARY_ABS || y->type != type->part) TRY(builtin_check_output(&sweep, x->type));
  return builtin_run(&sweep, names[op]);
}

MirroredStatus mirrored_array_unary(MirroredUnary op, MirroredArray *x, MirroredArray *y) {
  return BUILTIN_CALL(unary(op, x, y));
}

static MirroredStatus binary(MirroredBinary op, MirroredArray *x, MirroredArray *y,
                             MirroredArray *z) {
  static const char *const names[] = {"ADD", "SUBTRACT", "MULTIPLY", "DIVIDE", "LESSER", "GREATER"};
  if ((unsigned)op >= COUNT_OF(names)) return FAIL_ARGUMENT("%d is not a MirroredBinary", (int)op);
  if (op >= MIRRORED_BINARY_MIN && x && type_is_complex(x->type))
    return FAIL_ARGUMENT("MIN and MAX are not for complex types, and array \"%s\" is %s",
                         builtin_label(x, "x"), type_info(x->type)->name);
  return run_alike(names[op], ARGUMENTS(READS(x), READS(y), WRITES(z)));
}

MirroredStatus mirrored_array_binary(MirroredBinary op, MirroredArray *x, MirroredArray *y,
                                     MirroredArray *z) {
  return BUILTIN_CALL(binary(op, x, y, z));
}
