/* A sweep is one pass over arrays of equal length, with any scalars and reductions: what every
 * element-wise operation, reduction and expression comes down to. Its Signature decides the kernels
 * (generate.h), and its Bindings are what they run on. */
#ifndef ALGEBRA_SWEEP_H
#define ALGEBRA_SWEEP_H

#include "algebra/scalar.h"
#include "array/array.h"

enum { SWEEP_MAX_OPERANDS = 32 };

typedef enum {
  ROLE_READ = MIRRORED_READ, /* an array with one value for each element */
  ROLE_WRITE = MIRRORED_WRITE,
  ROLE_READ_WRITE = MIRRORED_READ_WRITE,
  ROLE_SUM = MIRRORED_INC, /* a reduction into an array of one element */
  ROLE_MIN = MIRRORED_MIN,
  ROLE_MAX = MIRRORED_MAX,
  ROLE_PEAK,   /* a maximum that starts from zero */
  ROLE_ROOT,   /* the root of a sum of squares, as the only reduction: see kernels/squares.h */
  ROLE_SCALAR, /* a number or an array of one element; the same kernel takes both */
} Role;

static inline bool role_is_array(Role role) {
  return role <= ROLE_READ_WRITE;
}

static inline bool role_is_reduction(Role role) {
  return role >= ROLE_SUM && role <= ROLE_ROOT;
}

static inline bool role_writes(Role role) {
  return role != ROLE_READ && role != ROLE_SCALAR;
}

/* Bytes, so that a recipe has no padding and is quick to hash. */
typedef struct {
  uint8_t role, type;
} Slot;

typedef struct {
  uint8_t count;
  Slot slots[SWEEP_MAX_OPERANDS];
} Signature;

typedef struct {
  const char *name; /* for messages */
  Span span;        /* all zeros for a number */
  Number number;
} Binding;

typedef struct {
  MirroredContext *context;
  Signature signature;
  Binding bindings[SWEEP_MAX_OPERANDS];
} Sweep;

/* ---- What the kernels and their runner agree on ----
 *
 * Operand i of the job is operand i of the sweep. With reductions, one more holds the groups'
 * partial results: for each reduction in turn, PARTIAL_BYTES for each group. */

enum {
  PARAMETER_ELEMENTS,
  PARAMETER_GROUPS,
  PARAMETER_CARRIES, /* the partial results have earlier blocks' in them */
  PARAMETER_SOURCES, /* bit i: scalar i is in an array; bit 32 + i: only its real part is */
  PARAMETER_NUMBERS, /* from here on, the number of each scalar in turn */
};

enum { PARTIAL_BYTES = 32 };

static inline size_t number_words(MirroredType type) {
  return divide_up(type_info(type)->size, sizeof(uint64_t));
}

size_t signature_reductions(const Signature *signature);

/* A group of one work-item takes a contiguous chunk, as suits a CPU. Larger groups interleave their
 * items across the whole array, as suits a GPU. */
static inline bool sweep_is_chunked(const Executor *executor) {
  return executor->group_size == 1;
}

/* ---- Running ---- */

/* The arrays must be equally long, and an output may overlap only an input of the very same range.
 */
MirroredStatus sweep_check(const Sweep *sweep);

/* The sweep has passed sweep_check, and the kernels are for its signature and that side. */
MirroredStatus sweep_run(const Sweep *sweep, MirroredSide side, Kernels kernels);

#endif
