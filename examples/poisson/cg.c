#include "cg.h"

#include "console.h"
#include "embedded.h"
#include "ranks.h"
#include "try.h"

#include <math.h>

/* The residual is the largest entry of r, or of r over the diagonal. The second sees errors among
 * very small cells, and the first among very thin ones; a 2-norm would overlook both. */
static const double TOLERANCE = 1e-14;

/* On one rank, reading the residual is the only wait for the device, and the only copy. */
enum { ITERATIONS_PER_READ = 10 };

static const double SECONDS_PER_PROGRESS = 0.1;

enum { SUM_COUNT = 5 };
static const char *const sum_names[SUM_COUNT] = {"pq", "rp", "rz", "zq", "qjq"};

typedef struct {
  MirroredContext *context;
  System *system;
  MirroredDat *p, *q;
  MirroredArray *r, *jacobi; /* the system's load and diagonal */
  MirroredArray *sums;       /* in one array, so that one copy fetches them all for a collective */
  MirroredArray *residual;
  MirroredExpression *start, *measure, *step; /* see kernels/cg_*.c */
} Cg;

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

static MirroredStatus create_measure(Cg *cg) {
  TRY(mirrored_expression_create(cg->context, "cg_measure", embedded_cg_measure, &cg->measure));
  MirroredExpression *measure = cg->measure;
  TRY(mirrored_expression_set_array(measure, "p", mirrored_dat_owned(cg->p), MIRRORED_READ));
  TRY(mirrored_expression_set_array(measure, "q", mirrored_dat_owned(cg->q), MIRRORED_READ));
  TRY(mirrored_expression_set_array(measure, "jacobi", cg->jacobi, MIRRORED_READ));
  TRY(mirrored_expression_set_array(measure, "r", cg->r, MIRRORED_READ));
  return mirrored_expression_set_reduction(measure, "residual", MIRRORED_REDUCE_MAX, cg->residual);
}

static MirroredStatus create_step(Cg *cg) {
  TRY(mirrored_expression_create(cg->context, "cg_step", embedded_cg_step, &cg->step));
  MirroredExpression *step = cg->step;
  MirroredArray *u = mirrored_dat_owned(cg->system->u);
  TRY(mirrored_expression_set_array(step, "q", mirrored_dat_owned(cg->q), MIRRORED_READ));
  TRY(mirrored_expression_set_array(step, "jacobi", cg->jacobi, MIRRORED_READ));
  TRY(mirrored_expression_set_array(step, "u", u, MIRRORED_READ_WRITE));
  TRY(mirrored_expression_set_array(step, "r", cg->r, MIRRORED_READ_WRITE));
  return mirrored_expression_set_array(step, "p", mirrored_dat_owned(cg->p), MIRRORED_READ_WRITE);
}

/* One kernel leaves the sum where the next reads it, so on one rank it never visits the host. */
static MirroredStatus bind_sum(const Cg *cg, size_t which) {
  const char *name = sum_names[which];
  MirroredArray *sum;
  TRY(mirrored_array_view(cg->sums, which, 1, &sum));
  MirroredStatus status =
      mirrored_expression_set_reduction(cg->measure, name, MIRRORED_REDUCE_SUM, sum);
  if (status == MIRRORED_OK)
    status = mirrored_expression_set_scalar(cg->step, name, MIRRORED_FLOAT64,
                                            mirrored_scalar_array(sum));
  mirrored_array_destroy(sum); /* the expressions keep what they need alive */
  return status;
}

static MirroredStatus create_scalars(const Cg *cg, const char *name, size_t count,
                                     MirroredArray **scalars) {
  TRY(mirrored_array_create(cg->context, MIRRORED_FLOAT64, 1, &count, scalars));
  return mirrored_array_set_name(*scalars, name);
}

static MirroredStatus create(Cg *cg) {
  cg->r = mirrored_dat_owned(cg->system->load);
  cg->jacobi = mirrored_dat_owned(cg->system->diagonal);
  TRY(system_create_vector(cg->system, "p", &cg->p));
  TRY(system_create_vector(cg->system, "q", &cg->q));
  TRY(create_scalars(cg, "sums", SUM_COUNT, &cg->sums));
  TRY(create_scalars(cg, "residual", 1, &cg->residual));
  TRY(create_start(cg));
  TRY(create_measure(cg));
  TRY(create_step(cg));
  for (size_t which = 0; which < SUM_COUNT; which++) TRY(bind_sum(cg, which));
  return MIRRORED_OK;
}

static void destroy(Cg *cg) {
  mirrored_expression_destroy(cg->step);
  mirrored_expression_destroy(cg->measure);
  mirrored_expression_destroy(cg->start);
  mirrored_array_destroy(cg->residual);
  mirrored_array_destroy(cg->sums);
  mirrored_dat_destroy(cg->q);
  mirrored_dat_destroy(cg->p);
}

/* An expression reduces over this rank's rows only. One collective completes all its results, on
 * the host. */
static MirroredStatus combine(const Cg *cg) {
  if (rank_count() == 1) return MIRRORED_OK;
  TRY(mirrored_array_prefetch(cg->sums, MIRRORED_HOST));
  TRY(mirrored_array_prefetch(cg->residual, MIRRORED_HOST));
  MirroredArray *const results[] = {cg->sums, cg->residual};
  const MirroredAccess accesses[] = {MIRRORED_INC, MIRRORED_MAX};
  return mirrored_set_allreduce(cg->system->part->nodes, 2, results, accesses);
}

/* On one rank this only queues work: nothing waits or copies. */
static MirroredStatus iterate(Cg *cg) {
  TRY(system_multiply(cg->system, cg->p, cg->q));
  TRY(mirrored_expression_run(cg->measure));
  TRY(combine(cg));
  TRY(mirrored_array_prefetch(cg->sums, MIRRORED_ACTIVE));
  return mirrored_expression_run(cg->step);
}

static MirroredStatus read_residual(const Cg *cg, Outcome *outcome) {
  TRY(mirrored_array_prefetch(cg->residual, MIRRORED_HOST));
  TRY(mirrored_array_read(cg->residual, sizeof outcome->residual, &outcome->residual));
  outcome->converged = outcome->residual <= TOLERANCE;
  return MIRRORED_OK;
}

static MirroredStatus prepare(Cg *cg, Outcome *outcome) {
  /* While p is zero an iteration leaves u and r alone, but it compiles, plans and uploads all that
   * the timed ones need. */
  TRY(iterate(cg));

  TRY(system_multiply(cg->system, cg->system->u, cg->q));
  TRY(mirrored_expression_run(cg->start));
  TRY(combine(cg));
  return read_residual(cg, outcome);
}

static MirroredStatus advance(Cg *cg, Outcome *outcome) {
  for (int i = 0; i < ITERATIONS_PER_READ; i++) TRY(iterate(cg));
  outcome->iterations += ITERATIONS_PER_READ;
  return read_residual(cg, outcome);
}

/* Fails if it would copy any array that it does not prefetch. */
static MirroredStatus advance_without_copies(Cg *cg, Outcome *outcome) {
  TRY(mirrored_context_forbid_copies_begin(cg->context));
  MirroredStatus status = advance(cg, outcome);
  mirrored_context_forbid_copies_end(cg->context);
  return status;
}

/* Over all ranks. */
static MirroredStatus count_evictions(const Cg *cg, uint64_t *evictions) {
  *evictions = mirrored_context_counter(cg->context, MIRRORED_EVICTIONS);
  MirroredArray *count;
  TRY(mirrored_array_create_from(cg->context, MIRRORED_UINT64, 0, NULL, evictions, &count));
  MirroredStatus status =
      mirrored_set_allreduce(cg->system->part->nodes, 1, &count, (MirroredAccess[]){MIRRORED_INC});
  if (status == MIRRORED_OK) status = mirrored_array_read(count, sizeof *evictions, evictions);
  mirrored_array_destroy(count);
  return status;
}

static MirroredStatus converge(Cg *cg, Outcome *outcome) {
  /* Without rounding, one iteration for each node would do. */
  const size_t most_iterations = 10000 + 20 * cg->system->part->whole_node_count;
  double shown = -INFINITY;
  uint64_t evictions; /* a problem that is too large for the device has to copy */
  TRY(count_evictions(cg, &evictions));
  TRY(outcome_begin(outcome, cg->context));

  while (!outcome->converged && isfinite(outcome->residual) &&
         outcome->iterations < most_iterations) {
    if (seconds_now() - shown >= SECONDS_PER_PROGRESS) {
      show_progress("iteration %zu: residual %.1e, aiming for %.0e", outcome->iterations,
                    outcome->residual, TOLERANCE);
      shown = seconds_now();
    }
    /* On several ranks the check costs collectives, so the first iterations stand for the rest. */
    bool checks = !evictions && (rank_count() == 1 || !outcome->iterations);
    TRY(checks ? advance_without_copies(cg, outcome) : advance(cg, outcome));
  }
  return outcome_end(outcome, cg->context);
}

MirroredStatus cg_solve(System *system, Outcome *outcome) {
  *outcome = (Outcome){.traffic = system->part->traffic};
  Cg cg = {.context = mirrored_set_context(system->part->nodes), .system = system};
  MirroredStatus status = create(&cg);
  if (status == MIRRORED_OK) status = prepare(&cg, outcome);
  if (status == MIRRORED_OK) status = converge(&cg, outcome);
  destroy(&cg);
  return status;
}
