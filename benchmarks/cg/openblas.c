#include <cblas.h>
#include <stdlib.h>

#include "cg.h"
#include "harness/harness.h"

struct Calls {
  const double *diagonal;
  double *x, *r, *p, *q;
  double rr;
  bool use_axpby;
};

#define COUNT ((int)LENGTH)

static double *vector(const double *values) {
  double *made = allocate(LENGTH, sizeof *made);
  if (values) cblas_dcopy(COUNT, values, 1, made, 1);
  return made;
}

Calls *calls_open(System system, bool use_axpby) {
  openblas_set_num_threads(core_count());
  Calls *cg = allocate(1, sizeof *cg);
  *cg = (Calls){.diagonal = system.diagonal,
                .x = vector(NULL),
                .r = vector(system.b),
                .p = vector(system.b),
                .q = vector(NULL),
                .rr = cblas_ddot(COUNT, system.b, 1, system.b, 1),
                .use_axpby = use_axpby};
  return cg;
}

double calls_step(void *calls) {
  Calls *cg = calls;
  for (size_t i = 0; i < LENGTH; i++) cg->q[i] = cg->diagonal[i] * cg->p[i];

  double start = now();
  double alpha = cg->rr / cblas_ddot(COUNT, cg->p, 1, cg->q, 1);
  cblas_daxpy(COUNT, alpha, cg->p, 1, cg->x, 1);
  cblas_daxpy(COUNT, -alpha, cg->q, 1, cg->r, 1);
  double next_rr = cblas_ddot(COUNT, cg->r, 1, cg->r, 1);
  if (cg->use_axpby) {
    cblas_daxpby(COUNT, 1, cg->r, 1, next_rr / cg->rr, cg->p, 1);
  } else {
    cblas_dscal(COUNT, next_rr / cg->rr, cg->p, 1);
    cblas_daxpy(COUNT, 1, cg->r, 1, cg->p, 1);
  }
  cg->rr = next_rr;
  return now() - start;
}

void calls_close(Calls *cg, double *x) {
  cblas_dcopy(COUNT, cg->x, 1, x, 1);
  free(cg->x);
  free(cg->r);
  free(cg->p);
  free(cg->q);
  free(cg);
}
