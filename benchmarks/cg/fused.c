#include <stdlib.h>

#include "cg.h"
#include "harness/harness.h"

/* The scalars are arrays of one element, so a step never waits for the device. */
struct Fused {
  MirroredContext *context;
  MirroredArray *diagonal, *x, *r, *p, *q;
  MirroredArray *pq, *rr, *next_rr;
  MirroredExpression *residual, *direction;
};

static MirroredArray *vector(MirroredContext *context, const double *values) {
  MirroredArray *array;
  check(mirrored_array_create(context, MIRRORED_FLOAT64, 1, &(size_t){LENGTH}, &array));
  if (values) check(mirrored_array_write(array, LENGTH * sizeof *values, values));
  return array;
}

static MirroredArray *scalar(MirroredContext *context) {
  MirroredArray *array;
  check(mirrored_array_create(context, MIRRORED_FLOAT64, 0, NULL, &array));
  return array;
}

static void set_scalar(MirroredExpression *expression, const char *name, MirroredArray *value) {
  check(mirrored_expression_set_scalar(expression, name, MIRRORED_FLOAT64,
                                       mirrored_scalar_array(value)));
}

Fused *fused_open(MirroredContext *context, System system) {
  Fused *cg = allocate(1, sizeof *cg);
  *cg = (Fused){.context = context,
                .diagonal = vector(context, system.diagonal),
                .x = vector(context, NULL),
                .r = vector(context, system.b),
                .p = vector(context, system.b),
                .q = vector(context, NULL),
                .pq = scalar(context),
                .rr = scalar(context),
                .next_rr = scalar(context)};
  check(mirrored_array_dot_into(cg->r, cg->r, cg->rr));

  check(mirrored_expression_create(context, "residual", "r -= rr / pq * q; next_rr += r * r;",
                                   &cg->residual));
  check(mirrored_expression_set_array(cg->residual, "r", cg->r, MIRRORED_READ_WRITE));
  check(mirrored_expression_set_array(cg->residual, "q", cg->q, MIRRORED_READ));
  set_scalar(cg->residual, "rr", cg->rr);
  set_scalar(cg->residual, "pq", cg->pq);
  check(
      mirrored_expression_set_reduction(cg->residual, "next_rr", MIRRORED_REDUCE_SUM, cg->next_rr));

  /* x is updated here, where p has to be read anyway. */
  check(mirrored_expression_create(context, "direction",
                                   "x += rr / pq * p; p = r + next_rr / rr * p;", &cg->direction));
  check(mirrored_expression_set_array(cg->direction, "x", cg->x, MIRRORED_READ_WRITE));
  check(mirrored_expression_set_array(cg->direction, "p", cg->p, MIRRORED_READ_WRITE));
  check(mirrored_expression_set_array(cg->direction, "r", cg->r, MIRRORED_READ));
  set_scalar(cg->direction, "rr", cg->rr);
  set_scalar(cg->direction, "pq", cg->pq);
  set_scalar(cg->direction, "next_rr", cg->next_rr);
  return cg;
}

double fused_step(void *fused) {
  const Fused *cg = fused;
  check(mirrored_array_binary(MIRRORED_BINARY_MULTIPLY, cg->diagonal, cg->p, cg->q));
  check(mirrored_context_synchronize(cg->context));

  double start = now();
  check(mirrored_array_dot_into(cg->p, cg->q, cg->pq));
  check(mirrored_expression_run(cg->residual));
  check(mirrored_expression_run(cg->direction));
  check(mirrored_array_copy(cg->next_rr, cg->rr));
  check(mirrored_context_synchronize(cg->context));
  return now() - start;
}

void fused_close(Fused *cg, double *x) {
  check(mirrored_array_read(cg->x, LENGTH * sizeof *x, x));
  MirroredArray *arrays[] = {cg->diagonal, cg->x, cg->r, cg->p, cg->q, cg->pq, cg->rr, cg->next_rr};
  for (size_t i = 0; i < COUNT_OF(arrays); i++) mirrored_array_destroy(arrays[i]);
  mirrored_expression_destroy(cg->residual);
  mirrored_expression_destroy(cg->direction);
  free(cg);
}
