#include "action.h"

#include "harness/harness.h"

static MirroredDat *field(MirroredSet *nodes, size_t components, const double *values) {
  MirroredDat *dat;
  check(mirrored_dat_create(nodes, MIRRORED_FLOAT64, components, &dat));
  size_t bytes = mirrored_set_size(nodes) * components * sizeof *values;
  if (values) check(mirrored_array_write(mirrored_dat_owned(dat), bytes, values));
  return dat;
}

Action action_create(MirroredContext *context, const Grid *grid) {
  MirroredSet *cells, *nodes;
  MirroredArray *values;
  MirroredMap *cell_nodes;
  check(mirrored_set_create(context, grid->cells, &cells));
  check(mirrored_set_create(context, grid->nodes, &nodes));
  const size_t shape[] = {grid->cells, grid->corners};
  check(mirrored_array_create_from(context, MIRRORED_INT32, 2, shape, grid->cell_nodes, &values));
  check(mirrored_map_create(cells, nodes, values, &cell_nodes));
  MirroredDat *coordinates = field(nodes, grid->dimension, grid->coordinates);
  MirroredDat *u = field(nodes, 1, grid->u);

  Action action = {.context = context, .y = field(nodes, 1, NULL)};
  const char *source = grid->dimension == 2 ? triangle_kernel : tetrahedron_kernel;
  check(mirrored_parloop_create(cells, "laplacian", source, &action.loop));
  check(mirrored_parloop_add_dat(action.loop, coordinates, cell_nodes, MIRRORED_READ));
  check(mirrored_parloop_add_dat(action.loop, u, cell_nodes, MIRRORED_READ));
  check(mirrored_parloop_add_dat(action.loop, action.y, cell_nodes, MIRRORED_INC));

  mirrored_dat_destroy(u); /* the loop keeps what it uses */
  mirrored_dat_destroy(coordinates);
  mirrored_map_destroy(cell_nodes);
  mirrored_array_destroy(values);
  mirrored_set_destroy(nodes);
  mirrored_set_destroy(cells);
  return action;
}

/* The map, the coordinates and u are read once, and y is written once. The flops are those of the
 * element kernel and its scatter. */
Work action_work(const char *name, const Grid *grid) {
  const size_t bytes = grid->cells * grid->corners * sizeof(int32_t) +
                       grid->nodes * (grid->dimension + 2) * sizeof(double);
  const size_t flops = grid->cells * (grid->dimension == 2 ? 28 : 84);
  return (Work){.name = name, .bytes = (double)bytes, .flops = (double)flops};
}

double action_run(void *action) {
  const Action *laplacian = action;
  double start = now();
  check(mirrored_array_fill(mirrored_scalar_real(0), mirrored_dat_owned(laplacian->y)));
  check(mirrored_parloop_run(laplacian->loop));
  check(mirrored_context_synchronize(laplacian->context));
  return now() - start;
}

void action_check(const Action *action, const double *expected) {
  MirroredPointer y;
  check(mirrored_array_acquire(mirrored_dat_owned(action->y), MIRRORED_HOST, MIRRORED_READ, &y));
  check_all_close(mirrored_context_resource(action->context), y.read, expected, y.count, 1e-12);
  check(mirrored_pointer_release(&y));
}

void action_destroy(Action *action) {
  mirrored_parloop_destroy(action->loop);
  mirrored_dat_destroy(action->y);
}

double action_set_up(void *state) {
  SetUp *set_up = state;
  MirroredContext *context = set_up->context;
  action_destroy(&set_up->action);
  uint64_t builds = mirrored_context_counter(context, MIRRORED_KERNEL_BUILDS);
  uint64_t plans = mirrored_context_counter(context, MIRRORED_PLAN_BUILDS);
  set_up->action = action_create(context, set_up->grid);
  double seconds = action_run(&set_up->action);
  if (mirrored_context_counter(context, MIRRORED_KERNEL_BUILDS) != builds ||
      mirrored_context_counter(context, MIRRORED_PLAN_BUILDS) == plans)
    fail("a timed set-up must make a plan, and compile nothing");
  return seconds;
}
