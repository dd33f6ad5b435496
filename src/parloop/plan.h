/* A traversal, as the arrays that a wrapper reads. Loops over one set share a plan if they have the
 * same maps, store through the same ones, and run on the same side. A plan never changes. */
#ifndef PARLOOP_PLAN_H
#define PARLOOP_PLAN_H

#include "parloop/colouring.h"
#include "parloop/layout.h"

/* The elements that touch no ghost, and those that do. */
typedef enum { PART_INTERIOR, PART_BOUNDARY, PARTS } Part;

typedef struct {
  Range turns;  /* of its elements */
  Range phases; /* among the plan's; their units count from its first turn */
  size_t unit_size;
  size_t block_order; /* see WORD_BLOCK_ORDER */
} PlanPart;

typedef struct {
  Derived derived;
  PlanPart parts[PARTS];

  /* Each is NULL where the wrapper can do without it. */
  MirroredArray *order;                   /* the element of each turn */
  MirroredArray *block_order;             /* the block of each turn */
  MirroredArray *maps[LOOP_MAX_OPERANDS]; /* the key's maps, by turn and as narrow as can be */

  size_t phase_count;
  Phase phases[];
} Plan;

/* How many a plan keeps busy on a CPU. */
size_t plan_threads(const MirroredContext *context, const Executor *executor);

/* A reference to the plan for those versions of the signature's maps, which have been checked.
 * Gives NULL if another thread has written one since. */
MirroredStatus plan_get(const Signature *signature, const uint64_t *versions, const Layout *layout,
                        MirroredSide side, Plan **plan);

/* NULL is fine. */
void plan_release(Plan *plan);

/* What the wrapper reads in place of the map's own values, or NULL. */
MirroredArray *plan_map(const Plan *plan, const MirroredMap *map);

#endif
