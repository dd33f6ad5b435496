/* Comparisons: setp and set. The mode is the set of relations for which one holds. */
#include "decode.h"
#include "real.h"

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

static bool holds_for_integers(const Instruction *in, uint64_t a, uint64_t b) {
  a = rank(in, a);
  b = rank(in, b);
  return in->mode >> ((a >= b) + (a > b)) & 1;
}

static bool holds_for_reals(const Instruction *in, uint64_t a, uint64_t b) {
  double x = real_operand(in, a), y = real_operand(in, b);
  return in->mode & (x < y ? LESS : x > y ? GREATER : x == y ? EQUAL : UNORDERED);
}

static bool holds(const Instruction *in, uint64_t a, uint64_t b) {
  return in->type.class == FLOAT ? holds_for_reals(in, a, b) : holds_for_integers(in, a, b);
}

/* The count says how the outcome combines with a further predicate. */
enum { ALONE, AND, OR, XOR };

static bool combined(const Instruction *in, bool outcome, uint64_t predicate) {
  bool other = predicate & 1;
  return in->count == AND  ? outcome && other
         : in->count == OR ? outcome || other
                           : outcome != other;
}

static uint64_t truth(Type type) {
  return type.class == FLOAT ? from_real(type, 1) : UINT64_MAX;
}

COMPUTE(compare_integers, holds_for_integers(in, A, B))
COMPUTE(compare_reals, holds_for_reals(in, A, B))
COMPUTE(set, combined(in, holds(in, A, B), C) ? truth(in->result_type) : 0)

HANDLER(compare_and_combine) {
  bool outcome = holds(in, OPERAND(2), OPERAND(3));
  uint64_t predicate = OPERAND(4);
  RESULT(0) = combined(in, outcome, predicate);
  RESULT(1) = combined(in, !outcome, predicate);
  return in + 1;
}

bool ptx_decode_compare(Statement *statement) {
  if (!ptx_is(statement, "setp") && !ptx_is(statement, "set")) return false;
  if (statement->type.class == NO_TYPE) return false;
  Instruction *in = &statement->in;
  /* Each name's place in its list, from 1, is its set of relations. */
  int place = ptx_choose(statement, "lt eq le gt ne ge num nan ltu equ leu gtu neu geu");
  if (place < 0) place = ptx_choose(statement, "lo eq ls hi ne hs");
  if (place < 0) return false;
  in->mode = (unsigned char)(place + 1);
  in->count = (unsigned char)(1 + ptx_choose(statement, "and or xor"));
  if (ptx_take(statement, "ftz")) in->flags = FLUSH;
  if (ptx_is(statement, "set")) return ptx_emit(statement, set, in->count ? "dsss" : "dss");
  ptx_parse_operands(statement);
  if (in->count != ALONE || statement->operands[1].is_paired)
    return ptx_emit(statement, compare_and_combine, in->count ? "dpsss" : "dpss");
  return ptx_emit(statement, in->type.class == FLOAT ? compare_reals : compare_integers, "dss");
}
