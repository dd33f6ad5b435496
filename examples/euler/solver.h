/* Euler's equations in a closed box, by first-order finite volumes. */
#ifndef EULER_SOLVER_H
#define EULER_SOLVER_H

#include "common/objects.h"
#include "common/strip.h"

/* The step, as a part of the least time that a wave takes to cross a cell's inner radius. */
#define COURANT_NUMBER 0.45

/* A strip's cells, interior edges and boundary edges: all distributed, or none. */
typedef struct {
  MirroredSet *cells, *edges, *walls;
} Sets;

typedef struct {
  MirroredDat *q;    /* on each cell: the density, the two momenta and the energy */
  MirroredDat *rate; /* the flux into each cell */
  MirroredParloop *edge, *wall, *survey, *update;
  MirroredArray *step;
  MirroredArray *residual;              /* the integral of |d density / dt| */
  MirroredArray *crossing_time, *place; /* the least, and that cell's number in the whole mesh */
} Solver;

/* Takes over the sets. q is the first state of the owned cells. */
Solver solver_create(const Strip *strip, Sets sets, double heat_ratio, const double *q);
void solver_destroy(Solver *solver);

/* Takes the longest stable step, up to `most`, and gives its length. */
double solver_step(Solver *solver, double most);

/* The cell that limited that step. */
int64_t solver_place(const Solver *solver);

#endif
