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
  WORD_LAYERS,      /* of columns that are all alike */
  WORD_SPREAD,      /* the units for each element: 1, unless the layout spreads columns */
  WORD_ORIGIN,      /* the element that the direct arguments start with */
  WORD_COUNT,
} Word;

enum { MAX_SCRATCH_BYTES = 64 << 20 }; /* of one element, and of one group */

#define NO_OPERAND SIZE_MAX

/* Where the values that the kernel sees are. */
typedef enum {
  HOME_STACK,
  HOME_DATA,    /* a READ Global, where it is */
  HOME_SCRATCH, /* this worker's part of a buffer */
} Home;

/* What the kernel is called with: one argument, or several that are joined. */
typedef struct {
  Range arguments;
  size_t width;
  Home home;
  size_t scratch_offset;
} Passed;

typedef struct {
  Strategy strategy; /* STRATEGY_ATOMICS also stands for one element each, with no conflicts */
  size_t group_size;
  size_t lanes;           /* elements in one batch; 1 if there are no batches */
  bool has_doubles_alone; /* every Dat is of FLOAT64 */
  bool is_small;          /* loops over an argument's values are worth unrolling */
  bool spreads_columns;   /* several workers share the cells of a column */

  size_t passed_count; /* in the order of the element's arguments */
  Passed passed[LOOP_MAX_OPERANDS];
  size_t scratch_bytes; /* of each worker */

  uint64_t stored_maps; /* bit i: some argument stores through map i */
  bool shares_own_row;  /* a direct argument may be the data that such a map stores into */

  /* The operands are the arguments, then the maps, then those of these that are needed. */
  size_t order_operand, block_order_operand, partials_operand, layers_operand, scratch_operand;
  size_t operands;

  /* Each group has a slot for its partial results, with a place for each reduced Global. */
  size_t slot_bytes;
  size_t slot_offsets[LOOP_MAX_OPERANDS];
} Layout;

/* Whether a wrapper needs 64 bits for the set's elements, or for the map's values. */

static inline bool has_wide_elements(const MirroredSet *set) {
  return (uint64_t)set_base(set)->size > UINT32_MAX;
}

static inline bool has_wide_targets(const MirroredMap *map) {
  return (uint64_t)map->to->rows > (map->allows_negative ? INT32_MAX : UINT32_MAX);
}

/* Also gives the element its arguments. Refuses types and sizes that the device cannot take. */
MirroredStatus layout_choose(const Signature *signature, const Executor *executor, Element *element,
                             Layout *layout);

/* passing.c: the part of that which sets `passed`, scratch_bytes and is_small. It adds the bytes of
 * one element that are on the stack to *stack_bytes. */
MirroredStatus layout_place_values(const Signature *signature, Element *element, Layout *layout,
                                   size_t *stack_bytes);

/* Whether other elements may store into that argument's rows at the same time. */
bool layout_is_atomic(const Layout *layout, const Argument *argument);

#endif
