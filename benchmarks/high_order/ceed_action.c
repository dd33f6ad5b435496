#include "ceed_action.h"

#include "harness/binding.h"
#include "harness/harness.h"

static const char *const backends[CEED_SIDES] = {"/cpu/self/opt/serial",  "/cpu/self/opt/blocked",
                                                 "/cpu/self/avx/serial",  "/cpu/self/avx/blocked",
                                                 "/cpu/self/xsmm/serial", "/cpu/self/xsmm/blocked"};

#ifdef HAVE_CEED
#include <ceed.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { METRIC = 6 }; /* the upper triangle, row by row */

typedef struct {
  size_t first_node, nodes;
  CeedOperator op;
  CeedVector u, y;
} Slab;

typedef struct {
  int count;
  Slab slabs[];
} Slabs;

static int find_flux(void *context, const CeedInt q, const CeedScalar *const *in,
                     CeedScalar *const *out) {
  (void)context;
  const CeedScalar *restrict g = in[0], *restrict metric = in[1];
  CeedScalar *restrict flux = out[0];
#pragma omp simd
  for (CeedInt i = 0; i < q; i++) {
    const CeedScalar *m = metric + i, x = g[i], y = g[q + i], z = g[2L * q + i];
    flux[i] = m[0] * x + m[q] * y + m[2L * q] * z;
    flux[q + i] = m[q] * x + m[3L * q] * y + m[4L * q] * z;
    flux[2L * q + i] = m[2L * q] * x + m[4L * q] * y + m[5L * q] * z;
  }
  return 0;
}

/* It gets our modes as its points, which are fewer than any quadrature rule's. */
static CeedBasis create_basis(Ceed ceed, CeedInt components, CeedInt nodes, const double *values) {
  static const double unused[3 * MODES * NODES];
  CeedBasis basis;
  CHECK_PEER(CeedBasisCreateH1(ceed, CEED_TOPOLOGY_TET, components, nodes, MODES,
                               values ? values : unused, reference_element()->derivatives[0][0],
                               unused, unused, &basis));
  return basis;
}

/* Worked out beforehand, once for each cell: a field with one node, which is constant on it. */
static void set_metrics(Ceed ceed, CeedOperator op, const Space *space, size_t first, size_t end) {
  const CeedInt cells = (CeedInt)(end - first);
  CeedVector vector;
  CeedScalar *values = allocate((size_t)cells * METRIC, sizeof *values);
  CHECK_PEER(CeedVectorCreate(ceed, (CeedSize)cells * METRIC, &vector));
  for (size_t cell = first, next = 0; cell < end; cell++) {
    double corners[4][3], metric[3][3];
    space_corners(space, cell, corners);
    cell_metric(corners, metric);
    for (int a = 0; a < 3; a++)
      for (int b = a; b < 3; b++) values[next++] = metric[a][b];
  }
  CHECK_PEER(CeedVectorSetArray(vector, CEED_MEM_HOST, CEED_OWN_POINTER, values));

  double ones[MODES];
  for (int m = 0; m < MODES; m++) ones[m] = 1;
  CeedBasis basis = create_basis(ceed, METRIC, 1, ones);
  CeedElemRestriction restriction;
  CHECK_PEER(CeedElemRestrictionCreateStrided(ceed, cells, 1, METRIC, (CeedSize)cells * METRIC,
                                              CEED_STRIDES_BACKEND, &restriction));
  CHECK_PEER(CeedOperatorSetField(op, "metric", restriction, basis, vector));
  CHECK_PEER(CeedElemRestrictionDestroy(&restriction));
  CHECK_PEER(CeedBasisDestroy(&basis));
  CHECK_PEER(CeedVectorDestroy(&vector));
}

static void set_nodes(Ceed ceed, Slab *slab, const Space *space, size_t first, size_t end) {
  const int32_t *nodes = space->cell_nodes + first * NODES;
  const size_t count = (end - first) * NODES;
  int32_t least = nodes[0], most = nodes[0];
  for (size_t k = 0; k < count; k++) {
    if (nodes[k] < least) least = nodes[k];
    if (nodes[k] > most) most = nodes[k];
  }
  slab->first_node = least, slab->nodes = most - least + 1;
  CeedInt *offsets = allocate(count, sizeof *offsets);
  for (size_t k = 0; k < count; k++) offsets[k] = nodes[k] - least;

  CeedElemRestriction restriction;
  CHECK_PEER(CeedElemRestrictionCreate(ceed, (CeedInt)(end - first), NODES, 1, 1, most - least + 1,
                                       CEED_MEM_HOST, CEED_OWN_POINTER, offsets, &restriction));
  CHECK_PEER(CeedElemRestrictionCreateVector(restriction, &slab->u, NULL));
  CHECK_PEER(CeedElemRestrictionCreateVector(restriction, &slab->y, NULL));
  CHECK_PEER(CeedVectorSetArray(slab->u, CEED_MEM_HOST, CEED_USE_POINTER, space->u + least));
  CHECK_PEER(CeedVectorSetArray(slab->y, CEED_MEM_HOST, CEED_OWN_POINTER,
                                allocate(slab->nodes, sizeof(CeedScalar))));
  CeedBasis basis = create_basis(ceed, 1, NODES, NULL);
  CHECK_PEER(CeedOperatorSetField(slab->op, "gradient", restriction, basis, CEED_VECTOR_ACTIVE));
  CHECK_PEER(CeedOperatorSetField(slab->op, "flux", restriction, basis, CEED_VECTOR_ACTIVE));
  CHECK_PEER(CeedBasisDestroy(&basis));
  CHECK_PEER(CeedElemRestrictionDestroy(&restriction));
}

static Slab create_slab(const char *backend, const Space *space, size_t first, size_t end) {
  Slab slab;
  Ceed ceed;
  CeedQFunction function;
  CHECK_PEER(CeedInit(backend, &ceed));
  CHECK_PEER(CeedQFunctionCreateInterior(ceed, 1, find_flux, "", &function));
  CHECK_PEER(CeedQFunctionAddInput(function, "gradient", 3, CEED_EVAL_GRAD));
  CHECK_PEER(CeedQFunctionAddInput(function, "metric", METRIC, CEED_EVAL_INTERP));
  CHECK_PEER(CeedQFunctionAddOutput(function, "flux", 3, CEED_EVAL_GRAD));
  CHECK_PEER(CeedOperatorCreate(ceed, function, NULL, NULL, &slab.op));
  set_nodes(ceed, &slab, space, first, end);
  set_metrics(ceed, slab.op, space, first, end);
  CHECK_PEER(CeedQFunctionDestroy(&function));
  CHECK_PEER(CeedDestroy(&ceed));
  return slab;
}

static void apply(const Slab *slab) {
  CHECK_PEER(CeedOperatorApply(slab->op, slab->u, slab->y, CEED_REQUEST_IMMEDIATE));
}

static double run(void *state) {
  const Slabs *all = state;
  double start = now();
#pragma omp parallel for num_threads(all->count)
  for (int i = 0; i < all->count; i++) apply(&all->slabs[i]);
  return now() - start;
}

/* A child process tries it, since libCEED aborts for a backend that it was built without, and its
 * wheel may have instructions that this processor lacks. */
static bool can_run(const char *backend, const Space *space) {
  pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO);
    const Slab slab = create_slab(backend, space, 0, 100);
    apply(&slab);
    _exit(0);
  }
  int outcome;
  if (child < 0 || waitpid(child, &outcome, 0) < 0) fail("cannot start a process");
  if (outcome != 0) fprintf(stderr, "  this libCEED cannot run %s here\n", backend);
  return outcome == 0;
}

static void open_side(const Space *space, Side *side) {
  if (!can_run(side->name, space)) return;
  const int count = core_count();
  const size_t cells = space->grid.cells;
  Slabs *all = allocate(1, sizeof *all + count * sizeof *all->slabs);
  all->count = count;
  for (int i = 0; i < count; i++)
    all->slabs[i] = create_slab(side->name, space, cells * i / count, cells * (i + 1) / count);
  side->run = run;
  side->state = all;
}

static void close_side(const Space *space, const double *expected, const Side *side) {
  Slabs *all = side->state;
  double *sum = allocate(space->nodes, sizeof *sum);
  for (Slab *slab = all->slabs; slab < all->slabs + all->count; slab++) {
    const CeedScalar *y;
    CHECK_PEER(CeedVectorGetArrayRead(slab->y, CEED_MEM_HOST, &y));
    for (size_t node = 0; node < slab->nodes; node++) sum[slab->first_node + node] += y[node];
    CHECK_PEER(CeedVectorRestoreArrayRead(slab->y, &y));
    CHECK_PEER(CeedVectorDestroy(&slab->y));
    CHECK_PEER(CeedVectorDestroy(&slab->u));
    CHECK_PEER(CeedOperatorDestroy(&slab->op));
  }
  check_all_close(side->name, sum, expected, space->nodes, 1e-12);
  free(sum);
  free(all);
}
#else
static void open_side(const Space *space, Side *side) {
  (void)space, (void)side;
}

static void close_side(const Space *space, const double *expected, const Side *side) {
  (void)space, (void)expected, (void)side;
}
#endif

void ceed_actions_open(const Space *space, Side sides[CEED_SIDES]) {
  for (int i = 0; i < CEED_SIDES; i++) {
    sides[i] = (Side){.name = backends[i], .bind = bind_openmp};
    open_side(space, &sides[i]);
  }
}

void ceed_actions_close(const Space *space, const double *expected, const Side sides[CEED_SIDES]) {
  for (int i = 0; i < CEED_SIDES; i++)
    if (sides[i].state) close_side(space, expected, &sides[i]);
}
