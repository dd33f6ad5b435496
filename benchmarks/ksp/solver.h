/* One problem and one solver for every side: diffusion with a rough coefficient, by seven points on
 * a cube, and a fixed number of iterations of CG with Jacobi. */
#ifndef KSP_SOLVER_H
#define KSP_SOLVER_H

#include <petscksp.h>

#include "harness/choice.h"

#define CUBE_SIDE (is_small_run ? 25 : 100)
#define UNKNOWNS (is_small_run ? 25 * 25 * 25 : 100 * 100 * 100)

enum { ITERATIONS = 30 };

/* AIJ, on every rank of PETSC_COMM_WORLD. */
Mat assemble_diffusion(void);

typedef struct {
  KSP ksp;
  Vec b, x; /* of the Mat's own type */
} Solver;

Solver solver_create(Mat mat);
void solver_destroy(Solver *solver);

/* From an x of zeros. Gives the last residual norm, which has waited for any device. */
double solver_run(const Solver *solver, int iterations);

#endif
