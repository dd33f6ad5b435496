/* cvt. Its source is the instruction's type, and its destination the result type. */
#include "decode.h"
#include "real.h"

static uint64_t largest(Type type) {
  return low_bits(type.bits - (type.class == SIGNED));
}

static uint64_t smallest(Type type) {
  return type.class == SIGNED ? ~largest(type) : 0;
}

/* The register may be wider than the result type. */
static uint64_t extend_result(const Instruction *in, uint64_t value) {
  uint64_t mask = low_bits(in->result_type.bits);
  uint64_t sign = in->result_type.class == SIGNED ? mask / 2 + 1 : 0;
  return ((value & mask) ^ sign) - sign;
}

static uint64_t clamped(const Instruction *in, uint64_t value) {
  uint64_t low = smallest(in->result_type), high = largest(in->result_type);
  if (value & in->sign) return (int64_t)value < (int64_t)low ? low : value;
  return value > high ? high : value;
}

static double integral(const Instruction *in, double value) {
  switch (in->rounding) {
  case TO_ZERO: return trunc(value);
  case DOWN: return floor(value);
  case UP: return ceil(value);
  default: return rint(value);
  }
}

/* It always saturates. NaN gives 0 if neither type has 64 bits, and else only the top bit. */
static uint64_t integer_from(const Instruction *in, double value) {
  Type type = in->result_type;
  if (isnan(value))
    return in->type.bits < 64 && type.bits < 64 ? 0
                                                : extend_result(in, UINT64_C(1) << (type.bits - 1));
  if (value >= (double)largest(type)) return largest(type);
  if (value <= (double)(int64_t)smallest(type)) return smallest(type);
  return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

/* Of a magnitude, to the result type's precision, so that converting it is then exact. */
static double rounded_magnitude(const Instruction *in, uint64_t magnitude, bool negative) {
  int precision = in->result_type.bits == 32 ? FLT_MANT_DIG : DBL_MANT_DIG;
  int extra = magnitude ? 64 - __builtin_clzll(magnitude) - precision : 0;
  if (extra <= 0) return (double)magnitude;
  uint64_t unit = UINT64_C(1) << extra, kept = magnitude >> extra, rest = magnitude % unit;
  if (in->rounding == NEAREST)
    kept += rest > unit / 2 || (rest == unit / 2 && kept % 2);
  else
    kept += rest && in->rounding == (negative ? DOWN : UP);
  return (double)kept * (double)unit;
}

static double real_from(const Instruction *in, uint64_t value) {
  return value & in->sign ? -rounded_magnitude(in, 0 - value, true)
                          : rounded_magnitude(in, value, false);
}

static double narrowed(const Instruction *in, double value) {
  float nearest = (float)value;
  unsigned rounding = in->rounding != TO_ZERO ? in->rounding : value < 0 ? UP : DOWN;
  if (rounding == DOWN && nearest > value) return nextafterf(nearest, -INFINITY);
  if (rounding == UP && nearest < value) return nextafterf(nearest, INFINITY);
  return nearest;
}

COMPUTE(integer_to_integer, extend_result(in, extend(in, A)))
COMPUTE(integer_to_integer_saturating, clamped(in, extend(in, A)))
COMPUTE(integer_to_real, real_result(in, real_from(in, extend(in, A))))
COMPUTE(real_to_integer, integer_from(in, integral(in, real_operand(in, A))))
COMPUTE(real_to_integral, real_result(in, integral(in, real_operand(in, A))))
COMPUTE(real_to_real, real_result(in, real_operand(in, A)))
COMPUTE(double_to_float, real_result(in, narrowed(in, to_double(A))))

bool ptx_decode_convert(Statement *statement) {
  Type from = statement->type, to = statement->result_type;
  if (!ptx_is(statement, "cvt") || from.class == NO_TYPE) return false;
  ptx_take_float_flags(statement);
  Handler *run =
      statement->in.flags & SATURATE ? integer_to_integer_saturating : integer_to_integer;
  int rounding = NEAREST;
  if (to.class == FLOAT && (from.class != FLOAT || from.bits > to.bits)) {
    rounding = ptx_choose(statement, "rn rz rm rp");
    run = from.class == FLOAT ? double_to_float : integer_to_real;
  } else if (from.class == FLOAT) {
    rounding = ptx_choose(statement, "rni rzi rmi rpi");
    run = to.class == FLOAT ? real_to_integral : real_to_integer;
    if (rounding < 0 && to.class == FLOAT) return ptx_emit(statement, real_to_real, "ds");
  }
  statement->in.rounding = (unsigned char)rounding;
  return rounding >= 0 && ptx_emit(statement, run, "ds");
}
