/* One loop for the tests that are not about the kernel, so that they share its compilation: each
 * edge adds scale * weight to its first node and twice that to its second. */
#ifndef PARLOOP_SCATTER_H
#define PARLOOP_SCATTER_H

#include "mesh/objects.h"

#define SCATTER_SOURCE                                                                          \
  KERNEL(void scatter(const double *scale, const double *weight, double *sums, double *total) { \
    sums[0] += *scale * *weight;                                                                \
    sums[1] += 2 * *scale * *weight;                                                            \
    *total += *weight;                                                                          \
  })

enum { SCALE_ARGUMENT, WEIGHT_ARGUMENT, SUMS_ARGUMENT, TOTAL_ARGUMENT };

typedef struct {
  MirroredSet *edges, *nodes;
  MirroredMap *ends;
  MirroredDat *weight, *sums;
  MirroredArray *scale, *total;
  MirroredParloop *loop;
} Scatter;

static inline MirroredParloop *scatter_loop(const Scatter *s) {
  return LOOP(s->edges, "scatter", SCATTER_SOURCE, GLOBAL(READ, s->scale), DIRECT(READ, s->weight),
              INDIRECT(INC, s->sums, s->ends), GLOBAL(INC, s->total));
}

static inline Scatter scatter_over(size_t edges, size_t nodes, const double *ends,
                                   const double *weights) {
  Scatter s = {.edges = test_set("edges", edges), .nodes = test_set("nodes", nodes)};
  s.ends = test_map("ends", s.edges, s.nodes, MIRRORED_INT32, 2, ends);
  s.weight = test_dat("weight", s.edges, MIRRORED_FLOAT64, 1, weights);
  s.sums = test_dat("sums", s.nodes, MIRRORED_FLOAT64, 1, NULL);
  s.scale = TEST_DOUBLES(1);
  s.total = test_array(MIRRORED_FLOAT64, 1, NULL);
  s.loop = scatter_loop(&s);
  return s;
}

/* A run adds 1, 12, 120, 200 to the sums, and 111 to the total. */
static inline Scatter scatter_path(void) {
  return scatter_over(3, 4, NUMBERS(0, 1, 1, 2, 2, 3), NUMBERS(1, 10, 100));
}

#endif
