/* The decisions of a pairwise product on one device: the shape of its kernel, and how a block is
 * divided within some scratch. Nothing here has an effect. */
#ifndef STREAM_PAIRWISE_PLAN_H
#define STREAM_PAIRWISE_PLAN_H

#include "stream/pairwise/tiles.h"

typedef enum {
  PATH_FEW,    /* all the axes of a pair at once */
  PATH_MANY,   /* dot products by gemm into a panel; with no panel, a few axes at a time */
  PATH_SPARSE, /* own points in full in a panel; with no panel, pair by pair */
  PATH_WHOLE,  /* a user's formula, one pair at a time */
} Path;

/* A panel has a multiple of this many own points. */
enum { STRIP = 32 };

/* All that decides a built-in kernel. It has no padding, so it can be a recipe. */
typedef struct {
  const Executor *executor;
  size_t kind, type, summation, path;
  size_t group_size;
  size_t lanes;   /* own points of one work-item */
  size_t depth;   /* axes that it takes at once */
  size_t length;  /* of a point, where that is fixed; else SIZE_MAX */
  size_t columns; /* that share an evaluation of the formula */
  size_t batch;   /* other points that it takes at once */
} Design;

Design design_choose(const Executor *executor, const PairProblem *problem);

/* Whether its group stages points in shared memory. */
static inline bool design_is_staged(const Design *design) {
  return design->path == PATH_FEW && design->executor->group_size > 1;
}

/* One block, with its points as a kernel sees them. */
typedef struct {
  size_t rows, others, dimensions, columns;
  /* For a user's formula: whether those points must first be made dense and contiguous. */
  bool packs_own, packs_others;
  bool is_deterministic;
} Workload;

/* The pieces of the scratch, in their order. */
typedef enum {
  PIECE_DOTS,
  PIECE_OWN,
  PIECE_OTHERS,
  PIECE_OWN_NORMS,
  PIECE_OTHER_NORMS,
  PIECE_CENTRE,
  PIECE_PARTIALS,
  PIECE_COUNT,
} ScratchPiece;

typedef struct {
  size_t rows, others; /* the most in one launch */
  size_t splits;       /* of a launch's others, among groups */
  bool has_panel;
  size_t values[PIECE_COUNT];
} Division;

/* It takes at most `room` values of scratch, unless a user's formula needs more for one pair. */
Division divide_workload(const Design *design, const Workload *workload, size_t room);

size_t division_values(const Division *division);

/* The values of scratch worth having for that workload and any smaller one, on the same terms. */
size_t workload_scratch(const Design *design, const Workload *workload, size_t room);

size_t design_tasks(const Design *design, size_t rows, size_t columns);

#endif
