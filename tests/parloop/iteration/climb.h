/* One loop over uneven columns, for the tests that are not about the kernel: each cell adds its
 * layer plus 1 to the node below it and ten times that to the one above, and counts itself. */
#ifndef TESTS_ITERATION_CLIMB_H
#define TESTS_ITERATION_CLIMB_H

#include "making.h"

#define CLIMB_SOURCE                                                      \
  KERNEL(void climb(const int32_t *layer, double *sums, double *visits) { \
    sums[0] += *layer + 1;                                                \
    sums[1] += 10 * (*layer + 1);                                         \
    *visits += 1;                                                         \
  })

/* The map has two entries, with offsets of 1. */
static inline MirroredParloop *climb_loop(MirroredSet *set, MirroredDat *sums, MirroredMap *map,
                                          MirroredArray *visits) {
  MirroredParloop *loop = test_new_loop(set, "climb", CLIMB_SOURCE);
  ASSERT_OK(mirrored_parloop_add_index(loop, MIRRORED_INDEX_LAYER, MIRRORED_INT32));
  ASSERT_OK(mirrored_parloop_add_dat(loop, sums, map, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_add_global(loop, visits, MIRRORED_INC));
  return loop;
}

typedef struct {
  MirroredSet *base, *columns, *nodes;
  MirroredMap *ends;
  MirroredDat *sums;
  MirroredArray *visits;
} Towers;

/* Three columns of 1, 2 and that many cells, which start in layers 0, 1 and 0. */
static inline Towers towers_create(size_t tallest) {
  Towers t = {.base = test_set("base", 3), .nodes = test_set("nodes", 6 + tallest)};
  t.columns = test_extrude_unevenly(t.base, 3, NUMBERS(0, 1, 1, 3, 0, (double)tallest));
  t.ends = test_extruded_map("ends", t.columns, t.nodes,
                             test_table(MIRRORED_INT32, 3, 2, NUMBERS(0, 1, 2, 3, 5, 6)),
                             OFFSETS(1, 1), NULL);
  t.sums = test_dat("sums", t.nodes, MIRRORED_FLOAT64, 1, NULL);
  t.visits = test_array(MIRRORED_FLOAT64, 1, NULL);
  return t;
}

#endif
