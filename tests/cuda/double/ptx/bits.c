/* Logic, shifts and bit fields. */
#include "decode.h"

static unsigned length_of(uint64_t value) {
  return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* All ones for a negative value of a signed type. */
static uint64_t sign_fill(const Instruction *in, uint64_t value) {
  return value & in->sign ? UINT64_MAX : 0;
}

/* Shifts by the width or more are clamped to it. */
static uint64_t shifted_right(const Instruction *in, uint64_t value, uint32_t amount) {
  uint64_t fill = sign_fill(in, value);
  return amount > 63 ? fill : ((extend(in, value) ^ fill) >> amount) ^ fill;
}

static uint64_t reversed(const Instruction *in, uint64_t value) {
  uint64_t result = 0;
  for (unsigned i = 0; i < in->type.bits; i++) result = result << 1 | (value >> i & 1);
  return result;
}

/* The highest bit that is not a sign bit. The mode asks for its distance from the top instead. */
static uint64_t highest_bit(const Instruction *in, uint64_t value) {
  unsigned length = length_of(extend(in, value) ^ sign_fill(in, value));
  return !length ? UINT32_MAX : in->mode ? in->type.bits - length : length - 1;
}

static uint64_t extracted(const Instruction *in, uint64_t value, uint8_t start, uint8_t length) {
  if (!length) return 0;
  uint64_t fill = in->sign && shifted_right(in, value, start + length - 1U) & 1 ? UINT64_MAX : 0;
  return (shifted_right(in, value, start) & low_bits(length)) | (fill & ~low_bits(length));
}

static uint64_t inserted(uint64_t field, uint64_t value, uint8_t start, uint8_t length) {
  if (start > 63) return value;
  uint64_t mask = low_bits(length) << start;
  return (value & ~mask) | (field << start & mask);
}

static uint64_t joined(uint64_t low, uint64_t high) {
  return high << 32 | (uint32_t)low;
}

/* Each digit of the selector picks a byte, or with its top bit, that byte's sign. */
static uint64_t permuted(uint64_t bytes, uint64_t selector) {
  uint64_t result = 0;
  for (unsigned i = 0; i < 4; i++, selector >>= 4) {
    uint64_t byte = bytes >> 8 * (selector & 7) & 0xFF;
    result |= (selector & 8 ? (byte >> 7) * 0xFF : byte) << 8 * i;
  }
  return result;
}

static uint64_t looked_up(uint64_t a, uint64_t b, uint64_t c, uint64_t table) {
  uint64_t result = 0;
  for (unsigned i = 0; i < 8; i++)
    if (table >> i & 1) result |= (i & 4 ? a : ~a) & (i & 2 ? b : ~b) & (i & 1 ? c : ~c);
  return result;
}

/* The mode is set for .clamp. */
static unsigned funnel_amount(const Instruction *in, uint32_t amount) {
  return !in->mode ? amount % 32 : amount < 32 ? amount : 32;
}

COMPUTE(bitwise_and, (A) & (B))
COMPUTE(bitwise_or, A | B)
COMPUTE(bitwise_xor, A ^ B)
COMPUTE(bitwise_not, ~A)
COMPUTE(logical_not, !(A & in->mask))
COMPUTE(shift_left, (uint32_t)B > 63 ? 0 : A << (uint32_t)B)
COMPUTE(shift_right, shifted_right(in, A, (uint32_t)B))
COMPUTE(count_ones, (uint64_t)__builtin_popcountll(A & in->mask))
COMPUTE(count_leading_zeros, in->type.bits - length_of(A & in->mask))
COMPUTE(reverse, reversed(in, A))
COMPUTE(find_highest, highest_bit(in, A))
COMPUTE(extract, extracted(in, A, (uint8_t)B, (uint8_t)C))
COMPUTE(insert, inserted(A, B, (uint8_t)C, (uint8_t)OPERAND(4)))
COMPUTE(permute, permuted(joined(A, B), C))
COMPUTE(look_up, looked_up(A, B, C, OPERAND(4)))
COMPUTE(funnel_left, joined(A, B) << funnel_amount(in, (uint32_t)C) >> 32)
COMPUTE(funnel_right, joined(A, B) >> funnel_amount(in, (uint32_t)C))

bool ptx_decode_bits(Statement *statement) {
  static const Opcode opcodes[] = {
      {"and", bitwise_and, "dss"},        {"or", bitwise_or, "dss"},
      {"xor", bitwise_xor, "dss"},        {"not", bitwise_not, "ds"},
      {"cnot", logical_not, "ds"},        {"shl", shift_left, "dss"},
      {"shr", shift_right, "dss"},        {"popc", count_ones, "ds"},
      {"clz", count_leading_zeros, "ds"}, {"brev", reverse, "ds"},
      {"bfe", extract, "dsss"},           {"bfi", insert, "dssss"},
      {"bfind", find_highest, "ds"},      {"prmt", permute, "dsss"},
      {"lop3", look_up, "dssss"},
  };
  static Handler *const funnels[] = {NULL, funnel_left, funnel_right};
  if (ptx_is(statement, "shf")) {
    statement->in.mode = ptx_choose(statement, "wrap clamp") == 1;
    return ptx_emit(statement, funnels[1 + ptx_choose(statement, "l r")], "dsss");
  }
  if (ptx_is(statement, "bfind")) statement->in.mode = ptx_take(statement, "shiftamt");
  return ptx_emit_from(statement, opcodes, COUNT(opcodes));
}
