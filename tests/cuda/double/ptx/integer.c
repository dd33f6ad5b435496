/* Integer arithmetic. */
#include "decode.h"
#include "machine.h"

__extension__ typedef unsigned __int128 Wide;

static Wide widen(const Instruction *in, uint64_t value) {
  return in->sign ? (Wide)(int64_t)extend(in, value) : value & in->mask;
}

static uint64_t high_product(const Instruction *in, uint64_t a, uint64_t b) {
  return (uint64_t)(widen(in, a) * widen(in, b) >> in->type.bits);
}

static uint64_t product_24(const Instruction *in, uint64_t a, uint64_t b) {
  uint64_t sign = in->sign ? 1U << 23 : 0;
  return (((a & 0xFFFFFF) ^ sign) - sign) * (((b & 0xFFFFFF) ^ sign) - sign);
}

/* PTX leaves division by zero unspecified. It does not fault. */
static uint64_t quotient(const Instruction *in, uint64_t a, uint64_t b) {
  a = extend(in, a);
  b = extend(in, b);
  if (!b) return UINT64_MAX;
  if (!in->sign) return a / b;
  return b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t saturate_32(uint64_t bits) {
  int64_t value = (int64_t)bits;
  return (uint64_t)(value > INT32_MAX ? INT32_MAX : value < INT32_MIN ? INT32_MIN : value);
}

COMPUTE(add, A + B)
COMPUTE(subtract, A - B)
COMPUTE(add_saturating, saturate_32(extend(in, A) + extend(in, B)))
COMPUTE(subtract_saturating, saturate_32(extend(in, A) - extend(in, B)))
COMPUTE(negate, 0 - A)
COMPUTE(absolute, A & in->sign ? 0 - A : A)
COMPUTE(minimum, rank(in, A) < rank(in, B) ? A : B)
COMPUTE(maximum, rank(in, A) > rank(in, B) ? A : B)
COMPUTE(add_difference, C + (rank(in, A) < rank(in, B) ? B - A : A - B))
COMPUTE(divide, quotient(in, A, B))
COMPUTE(remainder_of, A - quotient(in, A, B) * B)

/* These serve mul too, for which C, being absent, is zero. */
COMPUTE(multiply_low, C + A * B)
COMPUTE(multiply_high, C + high_product(in, A, B))
COMPUTE(multiply_wide, C + extend(in, A) * extend(in, B))
COMPUTE(multiply_24_low, C + product_24(in, A, B))
COMPUTE(multiply_24_high, C + (product_24(in, A, B) >> 16))

static uint64_t packed_element(Type type, uint64_t word, unsigned bits, unsigned index) {
  uint64_t sign = type.class == SIGNED ? UINT64_C(1) << (bits - 1) : 0;
  return ((word >> bits * index & low_bits(bits)) ^ sign) - sign;
}

/* Of the `count` parts of a, whose type is named first, with as many bytes of b. */
static uint64_t dot_product(const Instruction *in, uint64_t a, uint64_t b, unsigned count) {
  uint64_t sum = 0;
  for (unsigned i = 0; i < count; i++)
    sum += packed_element(in->result_type, a, 32 / count, i) * packed_element(in->type, b, 8, i);
  return sum;
}

COMPUTE(dot_4, C + dot_product(in, A, B, 4))
COMPUTE(dot_2_low, C + dot_product(in, A, B, 2))
COMPUTE(dot_2_high, C + dot_product(in, A, B >> 16, 2))

/* The flags of instructions that use the carry. */
enum { CARRY_IN = 1, CARRY_OUT = 2 };

static uint64_t carrying_sum(Thread *thread, const Instruction *in, uint64_t a, uint64_t b) {
  Wide sum = (Wide)(a & in->mask) + (b & in->mask) + (in->flags & CARRY_IN && thread->carry);
  if (in->flags & CARRY_OUT) thread->carry = sum > in->mask;
  return (uint64_t)sum;
}

static uint64_t borrowing_difference(Thread *thread, const Instruction *in, uint64_t a,
                                     uint64_t b) {
  Wide taken = (Wide)(b & in->mask) + (in->flags & CARRY_IN && thread->carry);
  if (in->flags & CARRY_OUT) thread->carry = taken > (a & in->mask);
  return a - (uint64_t)taken;
}

COMPUTE(add_carrying, carrying_sum(thread, in, A, B))
COMPUTE(subtract_borrowing, borrowing_difference(thread, in, A, B))
COMPUTE(multiply_low_carrying, carrying_sum(thread, in, C, (A) * (B)))
COMPUTE(multiply_high_carrying, carrying_sum(thread, in, C, high_product(in, A, B)))

static bool decode_carrying(Statement *statement) {
  if (ptx_is(statement, "add") || ptx_is(statement, "addc"))
    return ptx_emit(statement, add_carrying, "dss");
  if (ptx_is(statement, "sub") || ptx_is(statement, "subc"))
    return ptx_emit(statement, subtract_borrowing, "dss");
  static Handler *const halves[] = {NULL, multiply_low_carrying, multiply_high_carrying};
  return (ptx_is(statement, "mad") || ptx_is(statement, "madc")) &&
         ptx_emit(statement, halves[1 + ptx_choose(statement, "lo hi")], "dsss");
}

bool ptx_decode_integer(Statement *statement) {
  static const Opcode opcodes[] = {
      {"add", add, "dss"},     {"sub", subtract, "dss"},     {"neg", negate, "ds"},
      {"abs", absolute, "ds"}, {"min", minimum, "dss"},      {"max", maximum, "dss"},
      {"div", divide, "dss"},  {"rem", remainder_of, "dss"}, {"sad", add_difference, "dsss"},
      {"dp4a", dot_4, "dsss"},
  };
  static const Opcode saturating[] = {{"add", add_saturating, "dss"},
                                      {"sub", subtract_saturating, "dss"}};
  static Handler *const products[] = {NULL, multiply_low, multiply_high, multiply_wide};
  static Handler *const products_24[] = {NULL, multiply_24_low, multiply_24_high};
  static Handler *const dots_2[] = {NULL, dot_2_low, dot_2_high};
  if (ptx_is(statement, "addc") || ptx_is(statement, "subc") || ptx_is(statement, "madc"))
    statement->in.flags |= CARRY_IN;
  if (ptx_take(statement, "cc")) statement->in.flags |= CARRY_OUT;
  if (statement->in.flags) return decode_carrying(statement);
  if (ptx_take(statement, "sat")) return ptx_emit_from(statement, saturating, COUNT(saturating));
  const char *form = ptx_is(statement, "mul") || ptx_is(statement, "mul24") ? "dss" : "dsss";
  if (ptx_is(statement, "mul") || ptx_is(statement, "mad"))
    return ptx_emit(statement, products[1 + ptx_choose(statement, "lo hi wide")], form);
  if (ptx_is(statement, "mul24") || ptx_is(statement, "mad24"))
    return ptx_emit(statement, products_24[1 + ptx_choose(statement, "lo hi")], form);
  if (ptx_is(statement, "dp2a"))
    return ptx_emit(statement, dots_2[1 + ptx_choose(statement, "lo hi")], form);
  return ptx_emit_from(statement, opcodes, COUNT(opcodes));
}
