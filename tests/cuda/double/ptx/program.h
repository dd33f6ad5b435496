/* A loaded module: decoded instructions, functions, variables and their addresses. */
#ifndef PTX_PROGRAM_H
#define PTX_PROGRAM_H

#include "arena.h"
#include "ptx.h"

/* ---- Addresses ---- */

typedef enum { GENERIC, GLOBAL, SHARED, CONSTANT, LOCAL, PARAMETER, CODE } Space;

/* Addresses are sparse, so that each object has bounds of its own.
 *   shared, const  the variable's number from bit OBJECT_SHIFT up
 *   local          the depth of the call, from 1, likewise; FRAME_PARAMETERS picks its .param area
 *   parameter      the offset in the kernel's parameters
 *   global         the driver's own, or window(GLOBAL) with the variable's number from bit 32 up
 *   generic        a global address, or window(space) plus one of the other, 32-bit, addresses */
enum { OBJECT_SHIFT = 20, MAX_OBJECTS = 4096, FRAME_PARAMETERS = 1 << 19, WINDOW_SHIFT = 48 };

static inline uint64_t window(Space space) {
  return PTX_RESERVED + ((uint64_t)space << WINDOW_SHIFT);
}

/* An allocation, or a variable of the module. */
typedef struct Region {
  uint64_t address;
  size_t bytes;
  unsigned char *data;
  Space space;
  const char *name;    /* of a variable */
  struct Page **pages; /* what the race check knows of it in this launch, or NULL */
  struct Region *next; /* among this launch's allocations */
} Region;

/* ---- Instructions ---- */

typedef enum { NO_TYPE, PREDICATE, BITS, UNSIGNED, SIGNED, FLOAT } TypeClass;

typedef struct {
  unsigned char class, bits;
} Type;

typedef struct Instruction Instruction;
typedef struct Thread Thread;

/* Gives the next instruction, or NULL if the thread now waits or has ended. r is its registers. */
typedef const Instruction *Handler(Thread *thread, const Instruction *in, uint64_t *r);

/* A register is 64 bits, and those above its type's width mean nothing: whoever reads it drops
 * them. Every frame starts with these. */
enum { ZERO_SLOT, SINK_SLOT, FRAME_SLOT /* its local address */, FIXED_SLOTS };

enum { MAX_OPERANDS = 6 };

/* Operands are in the order written, with vectors flattened. Each is a register plus a constant,
 * which covers registers, literals, symbols, addresses and negated predicates alike. */
struct Instruction {
  Handler *run;
  uint64_t mask, sign; /* the bits of the last type, and its sign bit if it is SIGNED */
  uint32_t slot[MAX_OPERANDS];
  uint64_t constant[MAX_OPERANDS];
  const void *link; /* a branch's target, or whatever else the handler needs */
  uint32_t line;
  Type type, result_type; /* the last type named, and the first */
  unsigned char mode, flags, rounding, space, count;
};

// NOLINTBEGIN(readability-non-const-parameter): every handler has the one signature
#define HANDLER(name)                                                           \
  static const Instruction *name(Thread *thread __attribute__((unused)),        \
                                 const Instruction *in __attribute__((unused)), \
                                 uint64_t *r __attribute__((unused)))
// NOLINTEND(readability-non-const-parameter)

#define OPERAND(i) (r[in->slot[i]] + in->constant[i])
#define RESULT(i) r[in->slot[i]]

/* A handler that sets operand 0 to an expression of the next three, A, B and C. */
#define COMPUTE(name, ...)     \
  HANDLER(name) {              \
    RESULT(0) = (__VA_ARGS__); \
    return in + 1;             \
  }
#define A OPERAND(1)
#define B OPERAND(2)
#define C OPERAND(3)

static inline uint64_t low_bits(unsigned count) {
  return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* To 64 bits from the instruction's type, by its signedness. */
static inline uint64_t extend(const Instruction *in, uint64_t value) {
  return ((value & in->mask) ^ in->sign) - in->sign;
}

/* A number that sorts, unsigned, as the value does in the instruction's type. */
static inline uint64_t rank(const Instruction *in, uint64_t value) {
  return (value & in->mask) ^ in->sign;
}

/* ---- Functions and modules ---- */

typedef struct {
  PtxParameter *items;
  size_t count;
} Parameters;

/* What a function or an initialiser names. */
typedef struct Use {
  struct Object *object;
  struct Use *next;
} Use;

typedef struct Function {
  const Instruction *code; /* NULL if it is only declared */
  size_t slots, local_bytes, parameter_bytes;
  Parameters parameters, results;
} Function;

/* A function, in the space CODE, or a variable. */
typedef struct Object {
  Region region;
  Function function;
  PtxKernel *kernel; /* if it is an entry */
  Use *uses;
  const PtxKernel *reached_by;
} Object;

struct PtxKernel {
  PtxModule *module;
  Object *object;
  PtxKernelFacts facts;
  Use *shared; /* the static shared variables that it can reach */
};

enum { DYNAMIC_SHARED = 1 }; /* the number of every .extern .shared array; none has 0 */

struct PtxModule {
  Arena arena;
  Object **objects;
  size_t object_count;
};

#endif
