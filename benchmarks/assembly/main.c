/* Zeroing and assembling the P1 and P2 Laplacians by a loop in one process, against MatSetValues
 * into a preallocated AIJ matrix with a rank for each core. Both use one element kernel. */
#include <math.h>
#include <stdlib.h>

#include "harness/child.h"
#include "harness/harness.h"
#include "problem.h"

#define TOLERANCE 1e-11

extern const char stiffness_kernel[];

typedef struct {
  MirroredContext *context; /* NULL if there is no such device */
  MirroredMatrix *matrix;
  MirroredParloop *loop;
} Ours;

static MirroredMap *create_map(MirroredSet *from, MirroredSet *to, size_t arity,
                               const int32_t *rows) {
  MirroredArray *values = NULL;
  MirroredMap *map = NULL;
  check(mirrored_array_create_from(mirrored_set_context(from), MIRRORED_INT32, 2,
                                   (size_t[]){mirrored_set_size(from), arity}, rows, &values));
  check(mirrored_map_create(from, to, values, &map));
  mirrored_array_destroy(values);
  return map;
}

static void add_coordinates(MirroredParloop *loop, MirroredSet *cells, const Grid *grid) {
  MirroredSet *nodes = NULL;
  MirroredDat *x = NULL;
  check(mirrored_set_create(mirrored_set_context(cells), grid->nodes, &nodes));
  check(mirrored_dat_create(nodes, MIRRORED_FLOAT64, grid->dimension, &x));
  check(mirrored_array_write(mirrored_dat_owned(x), grid->nodes * grid->dimension * sizeof(double),
                             grid->coordinates));
  MirroredMap *corners = create_map(cells, nodes, grid->corners, grid->cell_nodes);
  check(mirrored_parloop_add_dat(loop, x, corners, MIRRORED_READ));
  mirrored_map_destroy(corners);
  mirrored_dat_destroy(x);
  mirrored_set_destroy(nodes);
}

static double run_ours(void *state) {
  const Ours *ours = state;
  double start = now();
  check(mirrored_array_fill(mirrored_scalar_real(0), mirrored_matrix_values(ours->matrix)));
  check(mirrored_parloop_run(ours->loop));
  check(mirrored_context_synchronize(ours->context));
  return now() - start;
}

static Ours open_ours(MirroredContext *context, const Problem *problem) {
  Ours ours = {.context = context};
  if (!context) return ours;
  const size_t one = 1;
  MirroredSet *cells = NULL, *unknowns = NULL;
  MirroredSparsity *sparsity = NULL;
  check(mirrored_set_create(context, problem->grid.cells, &cells));
  check(mirrored_set_create(context, problem->unknowns, &unknowns));
  MirroredMap *map = create_map(cells, unknowns, problem->arity, problem->cell_unknowns);
  double start = now();
  check(mirrored_sparsity_create(1, &unknowns, &one, 1, &unknowns, &one, &sparsity));
  check(mirrored_sparsity_add(sparsity, cells, MIRRORED_REGION_ALL, 0, map, 0, map));
  check(mirrored_matrix_create_from_sparsity(sparsity, MIRRORED_FLOAT64, &ours.matrix));
  double seconds = now() - start;
  check(mirrored_parloop_create(cells, problem->arity == MAX_ARITY ? "quadratic" : "linear",
                                stiffness_kernel, &ours.loop));
  check(mirrored_parloop_add_matrix(ours.loop, ours.matrix, map, map, MIRRORED_INC));
  add_coordinates(ours.loop, cells, &problem->grid);
  fprintf(stderr, "  on %s, the sparsity took %s and the first run %s\n",
          mirrored_context_resource(context), duration(seconds).text,
          duration(run_ours(&ours)).text);
  mirrored_sparsity_destroy(sparsity);
  mirrored_map_destroy(map);
  mirrored_set_destroy(unknowns);
  mirrored_set_destroy(cells);
  return ours;
}

static void check_and_close(Ours *ours, const Problem *problem, double expected) {
  if (!ours->context) return;
  const size_t count = problem->unknowns;
  double *values = allocate(count, sizeof *values), squares = 0;
  for (size_t i = 0; i < count; i++) values[i] = problem_probe(i);
  MirroredArray *u = NULL, *product = NULL;
  check(mirrored_array_create_from(ours->context, MIRRORED_FLOAT64, 1, &count, values, &u));
  check(mirrored_array_create(ours->context, MIRRORED_FLOAT64, 1, &count, &product));
  check(mirrored_matrix_multiply(MIRRORED_NO_TRANSPOSE, mirrored_scalar_real(1), ours->matrix, u,
                                 mirrored_scalar_real(0), product));
  check(mirrored_array_read(product, count * sizeof *values, values));
  for (size_t i = 0; i < count; i++) squares += values[i] * values[i];
  check_close("the length of our product", sqrt(squares), expected, TOLERANCE);
  free(values);
  mirrored_array_destroy(u);
  mirrored_array_destroy(product);
  mirrored_parloop_destroy(ours->loop);
  mirrored_matrix_destroy(ours->matrix);
  mirrored_context_destroy(ours->context);
}

typedef struct {
  const Child *child;
  int request;
  double length;
} Ranks;

static double run_ranks(void *state) {
  Ranks *ranks = state;
  fputc(ranks->request, ranks->child->input);
  fflush(ranks->child->input);
  ranks->length = child_read_number(ranks->child);
  return child_read_number(ranks->child);
}

/* The maps and coordinates are read once, and the values written once. */
static double least_bytes(const Ours *ours, const Problem *problem) {
  if (!ours->context) return 0;
  const Grid *grid = &problem->grid;
  const size_t values = mirrored_array_count(mirrored_matrix_values(ours->matrix));
  return (double)(grid->cells * (grid->corners + problem->arity) * sizeof(int32_t) +
                  (grid->nodes * grid->dimension + values) * sizeof(double));
}

static void compare(const Child *child, int degree) {
  enum { HOST, OPENCL, PETSC };
  const Label name = problem_name(degree);
  if (!is_wanted(name.text, NULL)) return;
  Problem problem = problem_create(degree);
  Ours host = open_ours(open_context_for(name.text, "host"), &problem);
  Ours opencl = open_ours(open_context_for(name.text, "opencl"), &problem);
  Ranks ranks = {child, FIRST_REQUEST + degree - 1, 0};
  Label peer = label("MatSetValues on %d ranks", core_count());
  const Work work = {.name = name.text,
                     .bytes = least_bytes(host.context ? &host : &opencl, &problem)};
  Side sides[] = {
      {.name = "Mirrored on the host", .run = host.context ? run_ours : NULL, .state = &host},
      {.name = "Mirrored on OpenCL", .run = opencl.context ? run_ours : NULL, .state = &opencl},
      {.name = peer.text, .run = run_ranks, .state = &ranks},
  };
  race(work.name, (Schedule){.rounds = 9, .untimed_runs = 1, .timed_runs = 1}, sides,
       COUNT_OF(sides));
  check_and_close(&host, &problem, ranks.length);
  check_and_close(&opencl, &problem, ranks.length);
  report_speed(on_device(work, "host"), &sides[HOST], &sides[PETSC], 3);
  report_speed(on_device(work, "opencl"), &sides[OPENCL], &sides[PETSC], 3);
  problem_destroy(&problem);
}

int main(void) {
  if (!is_wanted(problem_name(1).text, NULL) && !is_wanted(problem_name(2).text, NULL)) return 0;
  Child ranks = child_start_ranks(MPIEXEC, ASSEMBLY_RANKS, core_count());
  for (int degree = 1; degree <= DEGREES; degree++) compare(&ranks, degree);
  child_finish(&ranks);
}
