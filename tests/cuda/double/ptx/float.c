/* Floating-point arithmetic. A mul and an add are never fused, though ptxas may fuse those that
 * name no rounding. An .approx instruction is as exact as its format allows, which is within the
 * error that PTX permits but need not be a GPU's bits. */
#include <fenv.h>

#include "decode.h"
#include "real.h"

/* ---- What IEEE 754 defines ---- */

/* Rounding to nearest with no flags has a handler for each precision. The rest share one, which
 * wraps those. */
typedef struct {
  const char *name, *form;
  Handler *single, *full;
} Exact;

#define EXACT(name, expression)                                                        \
  COMPUTE(name##_32, from_float(expression(to_float(A), to_float(B), to_float(C), f))) \
  COMPUTE(name##_64, from_double(expression(to_double(A), to_double(B), to_double(C), )))

#define SUM(a, b, c, suffix) ((a) + (b))
#define DIFFERENCE(a, b, c, suffix) ((a) - (b))
#define PRODUCT(a, b, c, suffix) ((a) * (b))
#define QUOTIENT(a, b, c, suffix) ((a) / (b))
#define FUSED(a, b, c, suffix) fma##suffix(a, b, c)
#define RECIPROCAL(a, b, c, suffix) (1 / (a))
#define ROOT(a, b, c, suffix) sqrt##suffix(a)

EXACT(add, SUM)
EXACT(subtract, DIFFERENCE)
EXACT(multiply, PRODUCT)
EXACT(divide, QUOTIENT)
EXACT(fuse, FUSED)
EXACT(invert, RECIPROCAL)
EXACT(root, ROOT)

static const Exact exact[] = {
    {"add", "dss", add_32, add_64},           {"sub", "dss", subtract_32, subtract_64},
    {"mul", "dss", multiply_32, multiply_64}, {"div", "dss", divide_32, divide_64},
    {"fma", "dsss", fuse_32, fuse_64},        {"mad", "dsss", fuse_32, fuse_64},
    {"rcp", "ds", invert_32, invert_64},      {"sqrt", "ds", root_32, root_64},
};

/* The call through a pointer keeps the compiler from moving the work out of the rounding mode. */
HANDLER(with_modes) {
  static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  static const Instruction plain = {.slot = {0, 1, 2, 3}};
  const Exact *operation = in->link;
  uint64_t values[] = {0, A, B, C};
  for (size_t i = 1; in->flags & FLUSH && i < COUNT(values); i++)
    values[i] = flush_float(values[i]);
  if (in->rounding != NEAREST) fesetround(modes[in->rounding]);
  (in->type.bits == 32 ? operation->single : operation->full)(thread, &plain, values);
  if (in->rounding != NEAREST) fesetround(FE_TONEAREST);
  RESULT(0) = real_result(in, to_real(in->type, values[0]));
  return in + 1;
}

static bool decode_exact(Statement *statement, const Exact *operation) {
  Instruction *in = &statement->in;
  int rounding = ptx_choose(statement, "rn rz rm rp");
  in->rounding = (unsigned char)(rounding < 0 ? NEAREST : rounding);
  in->link = operation;
  if (in->flags && in->type.bits == 64) return false;
  Handler *plain = in->type.bits == 32 ? operation->single : operation->full;
  return ptx_emit(statement, in->flags || in->rounding ? with_modes : plain, operation->form);
}

/* ---- Approximations ---- */

#define X real_operand(in, A)
#define Y real_operand(in, B)

/* It is a times the reciprocal of b, and that is flushed to zero. */
static double approximate_quotient(double a, double b) {
  return fabs(b) > 0x1p126 ? a * copysign(0, b) : a / b;
}

/* With .ftz, the double-precision approximations see and set only the upper 32 bits. */
static uint64_t upper_half(uint64_t bits) {
  if (isnan(to_double(bits))) return UINT64_C(0x7FFFFFFF00000000);
  return bits & (bits << 1 >> 53 ? UINT64_C(0xFFFFFFFF00000000) : UINT64_C(1) << 63);
}

COMPUTE(approximate_divide, real_result(in, approximate_quotient(X, Y)))
COMPUTE(approximate_invert, real_result(in, 1 / X))
COMPUTE(approximate_root, real_result(in, sqrt(X)))
COMPUTE(inverse_root, real_result(in, 1 / sqrt(X)))
COMPUTE(sine, real_result(in, sin(X)))
COMPUTE(cosine, real_result(in, cos(X)))
COMPUTE(hyperbolic_tangent, real_result(in, tanh(X)))
COMPUTE(logarithm, real_result(in, log2(X)))
COMPUTE(exponential, real_result(in, exp2(X)))
COMPUTE(coarse_invert, upper_half(from_double(1 / to_double(upper_half(A)))))
COMPUTE(coarse_inverse_root, upper_half(from_double(1 / sqrt(to_double(upper_half(A))))))

static bool decode_approximate(Statement *statement) {
  static const Opcode opcodes[] = {
      {"div", approximate_divide, "dss"},
      {"rcp", approximate_invert, "ds"},
      {"sqrt", approximate_root, "ds"},
      {"rsqrt", inverse_root, "ds"},
      {"sin", sine, "ds"},
      {"cos", cosine, "ds"},
      {"tanh", hyperbolic_tangent, "ds"},
      {"lg2", logarithm, "ds"},
      {"ex2", exponential, "ds"},
  };
  static const Opcode coarse[] = {{"rcp", coarse_invert, "ds"},
                                  {"rsqrt", coarse_inverse_root, "ds"}};
  if (statement->type.bits == 64 && statement->in.flags & FLUSH)
    return ptx_emit_from(statement, coarse, COUNT(coarse));
  return ptx_emit_from(statement, opcodes, COUNT(opcodes));
}

/* ---- Signs, order and classes ---- */

static uint64_t sign_bit(const Instruction *in) {
  return in->mask / 2 + 1;
}

static uint64_t flushed(const Instruction *in, uint64_t bits) {
  return in->flags & FLUSH ? flush_float(bits) : bits;
}

/* A NaN loses to a number, unless the mode, for .NaN, is set. -0 is less than +0. */
static double extreme(const Instruction *in, double a, double b, bool greatest) {
  if (isnan(a) || isnan(b)) return in->mode ? a + b : isnan(a) ? b : a;
  bool less = a < b || (a == b && signbit(a));
  return less == greatest ? b : a;
}

/* In the order of the modifiers of testp, for which zero is normal. */
static bool has_class(const Instruction *in, double value) {
  bool subnormal = value != 0 && fabs(value) < (in->type.bits == 32 ? FLT_MIN : DBL_MIN);
  const bool classes[] = {
      isfinite(value), isinf(value), !isnan(value), isnan(value), isfinite(value) && !subnormal,
      subnormal};
  return classes[in->mode];
}

COMPUTE(negate, flushed(in, A) ^ sign_bit(in))
COMPUTE(absolute, flushed(in, A) & ~sign_bit(in))
COMPUTE(copy_sign, (sign_bit(in) & A) | (~sign_bit(in) & B))
COMPUTE(minimum, real_result(in, extreme(in, X, Y, false)))
COMPUTE(maximum, real_result(in, extreme(in, X, Y, true)))
COMPUTE(test_class, has_class(in, X))

bool ptx_decode_float(Statement *statement) {
  static const Opcode opcodes[] = {{"neg", negate, "ds"},
                                   {"abs", absolute, "ds"},
                                   {"copysign", copy_sign, "dss"},
                                   {"min", minimum, "dss"},
                                   {"max", maximum, "dss"}};
  ptx_take_float_flags(statement);
  if (ptx_take(statement, "approx")) return decode_approximate(statement);
  if (ptx_is(statement, "div")) ptx_take(statement, "full");
  for (size_t i = 0; i < COUNT(exact); i++)
    if (ptx_is(statement, exact[i].name)) return decode_exact(statement, &exact[i]);
  if (ptx_is(statement, "testp")) {
    int class = ptx_choose(statement, "finite infinite number notanumber normal subnormal");
    statement->in.mode = (unsigned char)class;
    return class >= 0 && ptx_emit(statement, test_class, "ds");
  }
  statement->in.mode = ptx_take(statement, "NaN");
  return ptx_emit_from(statement, opcodes, COUNT(opcodes));
}
