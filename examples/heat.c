/* Heat spreads through a square plate while a torch moves along one edge.
 *
 *   heat whole|edge [SIDE [STEPS]]
 *
 * Both ways of setting that edge give the same answer. docs/finding-copies.md shows why one is
 * slow. */
#include <math.h>
#include <mirrored/mirrored.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char kernel[] =
    "void conduct(const double *here, const double near[4], double *flow) {\n"
    "  *flow = near[0] + near[1] + near[2] + near[3] - 4 * *here;\n"
    "}\n";

static void check(MirroredStatus status) {
  if (status == MIRRORED_OK) return;
  fprintf(stderr, "%s\n", mirrored_last_error());
  exit(EXIT_FAILURE);
}

static double torch(size_t column, size_t side, size_t step) {
  double distance = 8.0 * (double)column / (double)side - 0.1 * (double)step;
  return 100 * exp(-distance * distance);
}

static void heat_whole(MirroredArray *temperature, size_t side, size_t step) {
  MirroredPointer pointer;
  check(mirrored_array_acquire(temperature, MIRRORED_HOST, MIRRORED_READ_WRITE, &pointer));
  double *values = pointer.write;
  for (size_t i = 0; i < side; i++) values[i] = torch(i, side, step);
  check(mirrored_pointer_release(&pointer));
}

static void heat_edge(MirroredArray *temperature, size_t side, size_t step) {
  MirroredArray *edge;
  MirroredPointer pointer;
  check(mirrored_array_view(temperature, 0, side, &edge));
  check(mirrored_array_acquire(edge, MIRRORED_HOST, MIRRORED_WRITE, &pointer));
  double *values = pointer.write;
  for (size_t i = 0; i < side; i++) values[i] = torch(i, side, step);
  check(mirrored_pointer_release(&pointer));
  mirrored_array_destroy(edge);
}

/* At an edge a cell is its own neighbour, so no heat leaves there. */
static MirroredMap *find_neighbours(MirroredContext *context, MirroredSet *cells, size_t side) {
  MirroredArray *table;
  MirroredPointer pointer;
  check(mirrored_array_create(context, MIRRORED_INT32, 2, (size_t[]){side * side, 4}, &table));
  check(mirrored_array_acquire(table, MIRRORED_HOST, MIRRORED_WRITE, &pointer));
  int32_t(*rows)[4] = pointer.write;
  for (int32_t n = (int32_t)side, cell = 0; cell < n * n; cell++) {
    rows[cell][0] = cell % n > 0 ? cell - 1 : cell;
    rows[cell][1] = cell % n < n - 1 ? cell + 1 : cell;
    rows[cell][2] = cell >= n ? cell - n : cell;
    rows[cell][3] = cell < n * n - n ? cell + n : cell;
  }
  check(mirrored_pointer_release(&pointer));
  MirroredMap *map;
  check(mirrored_map_create(cells, cells, table, &map));
  check(mirrored_map_set_name(map, "neighbours"));
  mirrored_array_destroy(table);
  return map;
}

static MirroredDat *new_field(MirroredSet *cells, const char *name) {
  MirroredDat *field;
  check(mirrored_dat_create(cells, MIRRORED_FLOAT64, 1, &field));
  check(mirrored_dat_set_name(field, name));
  return field;
}

static double total_of(MirroredArray *array) {
  MirroredPointer pointer;
  double total = 0;
  check(mirrored_array_acquire(array, MIRRORED_HOST, MIRRORED_READ, &pointer));
  for (size_t i = 0; i < pointer.count; i++) total += ((const double *)pointer.read)[i];
  check(mirrored_pointer_release(&pointer));
  return total;
}

static void simulate(void (*heat)(MirroredArray *, size_t, size_t), size_t side, size_t steps) {
  MirroredContext *context;
  MirroredSet *cells;
  MirroredParloop *loop;
  check(mirrored_context_create(NULL, &context));
  check(mirrored_set_create(context, side * side, &cells));
  MirroredMap *neighbours = find_neighbours(context, cells, side);
  MirroredDat *field = new_field(cells, "temperature");
  MirroredDat *flow = new_field(cells, "flow");
  MirroredArray *temperature = mirrored_dat_owned(field);
  check(mirrored_parloop_create(cells, "conduct", kernel, &loop));
  check(mirrored_parloop_add_dat(loop, field, NULL, MIRRORED_READ));
  check(mirrored_parloop_add_dat(loop, field, neighbours, MIRRORED_READ));
  check(mirrored_parloop_add_dat(loop, flow, NULL, MIRRORED_WRITE));

  for (size_t step = 0; step < steps; step++) {
    check(mirrored_trace_begin("step"));
    heat(temperature, side, step);
    check(mirrored_parloop_run(loop));
    check(mirrored_array_axpy(mirrored_scalar_real(0.2), mirrored_dat_owned(flow), temperature));
    check(mirrored_trace_end());
  }
  printf("mean temperature %.9g\n", total_of(temperature) / (double)(side * side));

  mirrored_parloop_destroy(loop);
  mirrored_dat_destroy(flow);
  mirrored_dat_destroy(field);
  mirrored_map_destroy(neighbours);
  mirrored_set_destroy(cells);
  mirrored_context_destroy(context);
}

/* 0 unless the text is a number from 1 to `most`. */
static size_t count_in(const char *text, long most) {
  char *end;
  long count = strtol(text, &end, 10);
  return *end || count < 1 || count > most ? 0 : (size_t)count;
}

int main(int argc, char **argv) {
  bool is_whole = argc > 1 && strcmp(argv[1], "whole") == 0;
  bool is_edge = argc > 1 && strcmp(argv[1], "edge") == 0;
  size_t side = argc > 2 ? count_in(argv[2], 40000) : 512;
  size_t steps = argc > 3 ? count_in(argv[3], 1000000000) : 20;
  if (!(is_whole || is_edge) || !side || !steps || argc > 4) {
    fputs("usage: heat whole|edge [SIDE [STEPS]], with a side of 1 to 40000\n", stderr);
    return 2;
  }
  simulate(is_whole ? heat_whole : heat_edge, side, steps);
}
