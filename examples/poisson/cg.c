#include "cg.h"

#include "console.h"
#include "embedded.h"
#include "try.h"

#include <math.h>

/* The residual is the largest entry of r, or of r over the diagonal. The second sees errors among
 * very small cells, and the first among very thin ones; a 2-norm would overlook both. */
static const double TOLERANCE = 1e-14;

/* Reading the residual is the only wait for the device, and the only copy. */
enum { ITERATIONS_PER_READ = 10 };

static const double SECONDS_PER_PROGRESS = 0.1;

typedef struct {
  MirroredContext *context;
  System *system;
  MirroredDat *p, *q;
  MirroredArray *r, *jacobi;                   /* the system's load and diagonal */
  MirroredArray *rz, *next_rz, *pq, *residual; /* one element each */
  MirroredExpression *start, *step, *turn;     /* see kernels/cg_*.c */
} Cg;

static MirroredStatus create_scalar(const Cg *cg, const char *name, MirroredArray **scalar) {
  TRY(mirrored_array_create(cg->context, MIRRORED_FLOAT64, 0, NULL, scalar));
  return mirrored_array_set_name(*scalar, name);
}

/* The kernel reads the scalar where it is, so its value never visits the host. */
static MirroredStatus bind_scalar(MirroredExpression *expression, const char *name,
                                  MirroredArray *scalar) {
  return mirrored_expression_set_scalar(expression, name, MIRRORED_FLOAT64,
                                        mirrored_scalar_array(scalar));
}

static MirroredStatus create_start(Cg *cg) {
  TRY(mirrored_expression_create(cg->context, "cg_start", embedded_cg_start, &cg->start));
  MirroredExpression *start = cg->start;
  MirroredArray *interior = mirrored_dat_owned(cg->system->interior);
  TRY(mirrored_expression_set_array(start, "interior", interior, MIRRORED_READ));
  TRY(mirrored_expression_set_array(start, "q", mirrored_dat_owned(cg->q), MIRRORED_READ));
  TRY(mirrored_expression_set_array(start, "jacobi", cg->jacobi, MIRRORED_READ_WRITE));
  TRY(mirrored_expression_set_array(start, "r", cg->r, MIRRORED_READ_WRITE));
  TRY(mirrored_expression_set_array(start, "p", mirrored_dat_owned(cg->p), MIRRORED_WRITE));
  return mirrored_expression_set_reduction(start, "residual", MIRRORED_REDUCE_MAX, cg->residual);
}

static MirroredStatus create_step(Cg *cg) {
  TRY(mirrored_expression_create(cg->context, "cg_step", embedded_cg_step, &cg->step));
  MirroredExpression *step = cg->step;
  MirroredArray *u = mirrored_dat_owned(cg->system->u);
  TRY(mirrored_expression_set_array(step, "p", mirrored_dat_owned(cg->p), MIRRORED_READ));
  TRY(mirrored_expression_set_array(step, "q", mirrored_dat_owned(cg->q), MIRRORED_READ));
  TRY(mirrored_expression_set_array(step, "jacobi", cg->jacobi, MIRRORED_READ));
  TRY(mirrored_expression_set_array(step, "u", u, MIRRORED_READ_WRITE));
  TRY(mirrored_expression_set_array(step, "r", cg->r, MIRRORED_READ_WRITE));
  TRY(bind_scalar(step, "pq", cg->pq));
  return mirrored_expression_set_reduction(step, "residual", MIRRORED_REDUCE_MAX, cg->residual);
}

static MirroredStatus create_turn(Cg *cg) {
  TRY(mirrored_expression_create(cg->context, "cg_turn", embedded_cg_turn, &cg->turn));
  MirroredExpression *turn = cg->turn;
  TRY(mirrored_expression_set_array(turn, "jacobi", cg->jacobi, MIRRORED_READ));
  TRY(mirrored_expression_set_array(turn, "r", cg->r, MIRRORED_READ));
  return mirrored_expression_set_array(turn, "p", mirrored_dat_owned(cg->p), MIRRORED_READ_WRITE);
}

static MirroredStatus create(Cg *cg) {
  cg->r = mirrored_dat_owned(cg->system->load);
  cg->jacobi = mirrored_dat_owned(cg->system->diagonal);
  TRY(system_create_vector(cg->system, "p", &cg->p));
  TRY(system_create_vector(cg->system, "q", &cg->q));
  TRY(create_scalar(cg, "rz", &cg->rz));
  TRY(create_scalar(cg, "rz", &cg->next_rz)); /* the two take turns */
  TRY(create_scalar(cg, "pq", &cg->pq));
  TRY(create_scalar(cg, "residual", &cg->residual));
  TRY(create_start(cg));
  TRY(create_step(cg));
  return create_turn(cg);
}

static void destroy(Cg *cg) {
  mirrored_expression_destroy(cg->turn);
  mirrored_expression_destroy(cg->step);
  mirrored_expression_destroy(cg->start);
  mirrored_array_destroy(cg->residual);
  mirrored_array_destroy(cg->pq);
  mirrored_array_destroy(cg->next_rz);
  mirrored_array_destroy(cg->rz);
  mirrored_dat_destroy(cg->q);
  mirrored_dat_destroy(cg->p);
}

/* Only queues work: nothing here waits or copies. Binding an operand again compiles nothing. */
static MirroredStatus iterate(Cg *cg) {
  TRY(system_multiply(cg->system, cg->p, cg->q));
  TRY(mirrored_array_dot_into(mirrored_dat_owned(cg->p), mirrored_dat_owned(cg->q), cg->pq));

  TRY(bind_scalar(cg->step, "rz", cg->rz));
  TRY(mirrored_expression_set_reduction(cg->step, "next_rz", MIRRORED_REDUCE_SUM, cg->next_rz));
  TRY(mirrored_expression_run(cg->step));

  TRY(bind_scalar(cg->turn, "rz", cg->rz));
  TRY(bind_scalar(cg->turn, "next_rz", cg->next_rz));
  TRY(mirrored_expression_run(cg->turn));

  MirroredArray *spare = cg->rz;
  cg->rz = cg->next_rz;
  cg->next_rz = spare;
  return MIRRORED_OK;
}

static MirroredStatus read_residual(const Cg *cg, CgOutcome *outcome) {
  TRY(mirrored_array_read(cg->residual, sizeof outcome->residual, &outcome->residual));
  outcome->converged = outcome->residual <= TOLERANCE;
  return MIRRORED_OK;
}

static MirroredStatus prepare(Cg *cg, CgOutcome *outcome) {
  /* While p is zero an iteration leaves u and r alone, but it compiles, plans and uploads all that
   * the timed ones need. */
  TRY(iterate(cg));

  TRY(system_multiply(cg->system, cg->system->u, cg->q));
  TRY(mirrored_expression_set_reduction(cg->start, "rz", MIRRORED_REDUCE_SUM, cg->rz));
  TRY(mirrored_expression_run(cg->start));
  return read_residual(cg, outcome);
}

static MirroredStatus converge(Cg *cg, CgOutcome *outcome) {
  /* Without rounding, one iteration for each node would do. */
  const size_t most_iterations = 10000 + 20 * mirrored_set_size(cg->system->nodes);
  const uint64_t to_device = mirrored_context_counter(cg->context, MIRRORED_BYTES_TO_DEVICE);
  const uint64_t to_host = mirrored_context_counter(cg->context, MIRRORED_BYTES_TO_HOST);
  const double began = seconds_now();
  double shown = -INFINITY;

  while (!outcome->converged && isfinite(outcome->residual) &&
         outcome->iterations < most_iterations) {
    if (seconds_now() - shown >= SECONDS_PER_PROGRESS) {
      show_progress("iteration %zu: residual %.1e, aiming for %.0e", outcome->iterations,
                    outcome->residual, TOLERANCE);
      shown = seconds_now();
    }
    for (int i = 0; i < ITERATIONS_PER_READ; i++) TRY(iterate(cg));
    outcome->iterations += ITERATIONS_PER_READ;
    TRY(read_residual(cg, outcome));
  }
  TRY(mirrored_context_synchronize(cg->context));

  outcome->seconds = seconds_now() - began;
  outcome->bytes_to_device =
      mirrored_context_counter(cg->context, MIRRORED_BYTES_TO_DEVICE) - to_device;
  outcome->bytes_to_host = mirrored_context_counter(cg->context, MIRRORED_BYTES_TO_HOST) - to_host;
  return MIRRORED_OK;
}

MirroredStatus cg_solve(MirroredContext *context, System *system, CgOutcome *outcome) {
  *outcome = (CgOutcome){0};
  Cg cg = {.context = context, .system = system};
  MirroredStatus status = create(&cg);
  if (status == MIRRORED_OK) status = prepare(&cg, outcome);
  if (status == MIRRORED_OK) status = converge(&cg, outcome);
  destroy(&cg);
  return status;
}
