/* The decisions that a loop's wrapper and its launches must agree on. They follow from the
 * signature and the device alone, so that neither new data nor a new plan needs new code. */
#ifndef PARLOOP_LAYOUT_H
#define PARLOOP_LAYOUT_H

#include "launch/element.h"
#include "parloop/argument.h"

/* The words of a launch. A unit is a block of elements under STRATEGY_BLOCKS, else one element. */
typedef enum {
  WORD_FIRST, /* the launch runs the units from this turn ... */
  WORD_END,   /* ... up to this one */
  WORD_WORKERS,
  WORD_BLOCK_SIZE,
  WORD_BASE, /* the units are made of the elements from this turn on ... */
  WORD_SIZE, /* ... and of this many */
  WORD_HAS_ORDER,
  WORD_BLOCK_ORDER, /* 1 more than where the order of those blocks starts, or 0 if they have none */
  WORD_FILLED,      /* slots of partial results that earlier launches have written */
  WORD_CONTRIBUTES, /* a reduced Global is this rank's part alone, and has no old value */
  WORD_COUNT,
} Word;

#define NO_OPERAND SIZE_MAX

typedef struct {
  Strategy strategy; /* STRATEGY_ATOMICS also stands for one element each, with no conflicts */
  size_t group_size;
  size_t lanes;  /* elements in one batch; 1 if there are no batches */
  bool is_small; /* loops over an argument's values are worth unrolling */

  uint64_t stored_maps; /* bit i: some argument stores through map i */
  bool shares_own_row;  /* a direct argument may be the data that such a map stores into */

  /* The operands are the arguments, then the maps, then those of these three that are needed. */
  size_t order_operand, block_order_operand, partials_operand;
  size_t operands;

  /* Each group has a slot for its partial results, with a place for each reduced Global. */
  size_t slot_bytes;
  size_t slot_offsets[LOOP_MAX_OPERANDS];
} Layout;

/* Whether indices into that many rows need 64 bits. */
static inline bool needs_wide_index(size_t rows) {
  return (uint64_t)rows > UINT32_MAX;
}

/* Also gives the element its arguments. Refuses types and sizes that the device cannot take. */
MirroredStatus layout_choose(const Signature *signature, const Executor *executor, Element *element,
                             Layout *layout);

/* Whether other elements may store into that argument's rows at the same time. */
bool layout_is_atomic(const Layout *layout, const Argument *argument);

#endif
