/* Loads, stores and moves, and the conversion of addresses. */
#include <string.h>

#include "decode.h"
#include "machine.h"

/* A load's or a store's mode is its Access, and its count is the length of its vector. */
#define TRANSFERS(bits)                                                                            \
  HANDLER(load_##bits) {                                                                           \
    uint##bits##_t value;                                                                          \
    const unsigned char *data =                                                                    \
        ptx_locate(thread, in, in->space, OPERAND(in->count), in->count * sizeof value, in->mode); \
    for (size_t i = 0; i < in->count; i++) {                                                       \
      memcpy(&value, data + i * sizeof value, sizeof value);                                       \
      RESULT(i) = extend(in, value);                                                               \
    }                                                                                              \
    return in + 1;                                                                                 \
  }                                                                                                \
  HANDLER(store_##bits) {                                                                          \
    uint##bits##_t value;                                                                          \
    unsigned char *data =                                                                          \
        ptx_locate(thread, in, in->space, OPERAND(0), in->count * sizeof value, in->mode);         \
    for (size_t i = 0; i < in->count; i++) {                                                       \
      value = (uint##bits##_t)OPERAND(i + 1);                                                      \
      memcpy(data + i * sizeof value, &value, sizeof value);                                       \
    }                                                                                              \
    return in + 1;                                                                                 \
  }                                                                                                \
  /* Of a kernel's parameter, at an offset that the decoder has checked. */                        \
  HANDLER(parameter_##bits) {                                                                      \
    uint##bits##_t value;                                                                          \
    const unsigned char *parameters = thread->machine->launch->parameters;                         \
    memcpy(&value, parameters + in->constant[1], sizeof value);                                    \
    RESULT(0) = extend(in, value);                                                                 \
    return in + 1;                                                                                 \
  }
TRANSFERS(8)
TRANSFERS(16)
TRANSFERS(32)
TRANSFERS(64)

COMPUTE(move, A)
COMPUTE(choose, C & 1 ? A : B)
COMPUTE(to_generic, window(in->space) + (uint32_t)A)
COMPUTE(from_generic, A - window(in->space))
COMPUTE(is_in_space, space_of(A) == in->space)

HANDLER(pack) {
  unsigned width = in->type.bits / in->count;
  uint64_t value = 0;
  for (unsigned i = 0; i < in->count; i++) value |= (OPERAND(i + 1) & low_bits(width)) << i * width;
  RESULT(0) = value;
  return in + 1;
}

HANDLER(unpack) {
  unsigned width = in->type.bits / in->count;
  uint64_t value = OPERAND(in->count);
  for (unsigned i = 0; i < in->count; i++) RESULT(i) = value >> i * width;
  return in + 1;
}

/* Modifiers that only tune the caches. */
static void take_hints(Statement *statement) {
  while (ptx_take(statement, "weak ca cg cs lu cv wb wt L1::evict_normal L1::evict_unchanged "
                             "L1::evict_first L1::evict_last L1::no_allocate L2::64B L2::128B "
                             "L2::256B")) {
  }
}

/* PTX makes a volatile access a relaxed atomic one. Here a volatile store is an ordinary one, as
 * code that leans on it, such as a reduction within a warp, is what the race check is for. */
static Access take_access(Statement *statement, bool is_load) {
  if (is_load && ptx_take(statement, "nc")) return CACHED_READ;
  if (ptx_take(statement, "volatile")) return is_load ? ATOMIC_READ : WRITE;
  if (!ptx_take(statement, "relaxed acquire release")) return is_load ? READ : WRITE;
  ptx_take(statement, "cta cluster gpu sys");
  return is_load ? ATOMIC_READ : ATOMIC_WRITE;
}

/* Only a kernel's own parameters are in PARAMETER; those of calls are in the frame. */
static Space space_of_operand(const Statement *statement, Space space, const Operand *address) {
  if (space != PARAMETER) return space;
  return statement->parser->object->kernel && address->slot != FRAME_SLOT ? PARAMETER : LOCAL;
}

/* A generic access may name a variable of any space. */
static Space space_of_symbol(const Symbol *symbol) {
  if (!symbol || symbol->kind == REGISTER || symbol->kind == LABEL) return GENERIC;
  if (symbol->object)
    return symbol->object->region.space == CODE ? GENERIC : symbol->object->region.space;
  return symbol->kind == FRAME_VARIABLE ? LOCAL : PARAMETER;
}

static bool is_fixed_parameter(const Operand *address, size_t bytes) {
  const Symbol *symbol = address->symbol;
  return symbol && symbol->kind == KERNEL_PARAMETER && address->constant % bytes == 0 &&
         bytes <= symbol->bytes && address->constant - symbol->value <= symbol->bytes - bytes;
}

static bool decode_transfer(Statement *statement, bool is_load) {
  static const struct {
    Handler *load, *store, *parameter;
  } widths[] = {{load_8, store_8, parameter_8},
                {load_16, store_16, parameter_16},
                {load_32, store_32, parameter_32},
                {load_64, store_64, parameter_64}};
  static const char *const forms[2][3] = {{"as", "ass", "assss"}, {"da", "dda", "dddda"}};
  size_t bytes = statement->type.bits / 8U;
  if (!bytes) return false;
  Instruction *in = &statement->in;
  int vector = 1 + ptx_choose(statement, "v2 v4"), width = __builtin_ctzll(bytes);
  in->count = (unsigned char)(1 << vector);
  in->mode = take_access(statement, is_load);
  Space space = ptx_take_space(statement);
  take_hints(statement);
  ptx_parse_operands(statement);
  const Operand *address = &statement->operands[is_load ? in->count : 0];
  in->space = space == GENERIC ? space_of_symbol(address->symbol)
                               : space_of_operand(statement, space, address);
  Handler *run = is_load ? widths[width].load : widths[width].store;
  if (is_load && !vector && in->space == PARAMETER && is_fixed_parameter(address, bytes))
    run = widths[width].parameter;
  return ptx_emit(statement, run, forms[is_load][vector]);
}

static bool decode_mov(Statement *statement) {
  ptx_parse_operands(statement);
  if (statement->operand_count <= 2) return ptx_emit(statement, move, "ds");
  bool two = statement->operand_count == 3;
  statement->in.count = two ? 2 : 4;
  if (statement->operands[0].in_vector) return ptx_emit(statement, unpack, two ? "dds" : "dddds");
  return ptx_emit(statement, pack, two ? "dss" : "dssss");
}

bool ptx_decode_move(Statement *statement) {
  if (ptx_is(statement, "ld") || ptx_is(statement, "ldu")) return decode_transfer(statement, true);
  if (ptx_is(statement, "st")) return decode_transfer(statement, false);
  if (ptx_is(statement, "mov")) return decode_mov(statement);
  if (ptx_is(statement, "selp")) return ptx_emit(statement, choose, "dsss");
  if (!ptx_is(statement, "cvta") && !ptx_is(statement, "isspacep")) return false;
  Space space = statement->in.space = ptx_take_space(statement);
  if (ptx_is(statement, "isspacep")) return ptx_emit(statement, is_in_space, "ds");
  Handler *run = ptx_take(statement, "to") ? from_generic : to_generic;
  return ptx_emit(statement, space == GLOBAL ? move : run, "ds");
}
