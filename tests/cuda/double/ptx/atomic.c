/* atom and red, and fences. Only one thread runs at a time, so any update is atomic. A fence orders
 * nothing for the race check: threads of different blocks may meet only in atomics. */
#include <string.h>

#include "decode.h"
#include "machine.h"
#include "real.h"

#define OPERATIONS "add min max and or xor inc dec exch cas"
enum { ADD, MIN, MAX, AND, OR, XOR, INCREMENT, DECREMENT, EXCHANGE, COMPARE_AND_SWAP };

/* In global memory, though not in shared, a sum of singles flushes subnormals. */
static uint64_t real_sum(const Instruction *in, bool global, uint64_t a, uint64_t b) {
  if (in->type.bits == 64) return from_double(to_double(a) + to_double(b));
  if (!global) return from_float(to_float(a) + to_float(b));
  return flush_float(from_float(to_float(flush_float(a)) + to_float(flush_float(b))));
}

static uint64_t updated(const Instruction *in, uint64_t old, uint64_t b, uint64_t c) {
  switch (in->mode) {
  case ADD: return old + b;
  case MIN: return rank(in, b) < rank(in, old) ? b : old;
  case MAX: return rank(in, b) > rank(in, old) ? b : old;
  case AND: return old & b;
  case OR: return old | b;
  case XOR: return old ^ b;
  case INCREMENT: return old >= b ? 0 : old + 1;
  case DECREMENT: return old == 0 || old > b ? b : old - 1;
  case EXCHANGE: return b;
  default: return old == b ? c : old;
  }
}

static uint64_t update(Thread *thread, const Instruction *in, uint64_t address, uint64_t b,
                       uint64_t c) {
  size_t bytes = in->type.bits / 8U;
  unsigned char *data = ptx_locate(thread, in, in->space, address, bytes, ATOMIC_WRITE);
  Space space = in->space == GENERIC ? space_of(address) : in->space;
  uint64_t old = 0;
  memcpy(&old, data, bytes);
  uint64_t value = in->type.class == FLOAT ? real_sum(in, space == GLOBAL, old, b)
                                           : updated(in, old, b & in->mask, c);
  memcpy(data, &value, bytes);
  return old;
}

COMPUTE(atomic, update(thread, in, A, B, C))

HANDLER(reduce) {
  update(thread, in, OPERAND(0), OPERAND(1), 0);
  return in + 1;
}

HANDLER(fence) {
  return in + 1;
}

bool ptx_decode_atomic(Statement *statement) {
  bool is_fence = ptx_is(statement, "fence") || ptx_is(statement, "membar");
  if (!is_fence && !ptx_is(statement, "atom") && !ptx_is(statement, "red")) return false;
  ptx_take(statement, "relaxed acquire release acq_rel sc");
  ptx_take(statement, "cta cluster gpu gl sys");
  if (is_fence) return ptx_emit(statement, fence, "");
  int operation = ptx_choose(statement, OPERATIONS);
  if (operation < 0 || statement->type.bits < 16) return false;
  if (statement->type.class == FLOAT && operation != ADD) return false;
  statement->in.mode = (unsigned char)operation;
  statement->in.space = ptx_take_space(statement);
  if (ptx_is(statement, "red")) return ptx_emit(statement, reduce, "as");
  return ptx_emit(statement, atomic, operation == COMPARE_AND_SWAP ? "dass" : "das");
}
