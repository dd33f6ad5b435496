/* The action of the P1 Laplacian, against a hand-written atomic kernel at its best block size. */
#include <stdio.h>
#include <stdlib.h>

#include "gpu.h"
#include "laplacian/action.h"
#include "laplacian/serial.h"
#include "raw_cuda.h"

extern const char atomic_action_text[];

/* USUAL_CELLS would be over in little more than the time of a launch. */
enum { CELLS = 8 * USUAL_CELLS, BYTES_PER_CELL = 128 };

static const unsigned block_sizes[] = {128, 256, 512};
enum { PEERS = COUNT_OF(block_sizes) };

typedef struct {
  CUmodule module;
  CUfunction kernel;
  unsigned block_size;
  int cells;
  size_t y_bytes;
  CUdeviceptr cell_nodes, coordinates, u, y;
} Atomic;

static Atomic atomic_create(const Grid *grid) {
  Atomic made = {.cells = (int)grid->cells, .y_bytes = grid->nodes * sizeof(double)};
  char *source;
  if (asprintf(&source, "%s\n%s", grid->dimension == 2 ? triangle_kernel : tetrahedron_kernel,
               atomic_action_text) < 0)
    fail("no memory for the kernel's source");
  made.module = raw_compile(source);
  free(source);
  CHECK_PEER(raw.cuModuleGetFunction(&made.kernel, made.module, "atomic_action"));
  made.cell_nodes = raw_allocate(grid->cells * grid->corners * sizeof(int32_t), grid->cell_nodes);
  made.coordinates = raw_allocate(made.y_bytes * grid->dimension, grid->coordinates);
  made.u = raw_allocate(made.y_bytes, grid->u);
  made.y = raw_allocate(made.y_bytes, NULL);
  return made;
}

/* Zeroes y, adds every cell's share and waits, as action_run does. */
static double atomic_run(void *state) {
  Atomic *with = state;
  void *arguments[] = {&with->cells, &with->cell_nodes, &with->coordinates, &with->u, &with->y};
  unsigned blocks = ((unsigned)with->cells + with->block_size - 1) / with->block_size;
  double start = now();
  CHECK_PEER(raw.cuMemsetD8Async(with->y, 0, with->y_bytes, raw.stream));
  CHECK_PEER(raw.cuLaunchKernel(with->kernel, blocks, 1, 1, with->block_size, 1, 1, 0, raw.stream,
                                arguments, NULL));
  return raw_finish(start);
}

static void atomic_check(Atomic *atomic, const double *expected, size_t nodes) {
  double *y = allocate(nodes, sizeof *y);
  atomic_run(atomic);
  raw_read(atomic->y, atomic->y_bytes, y);
  check_all_close("the atomic kernel", y, expected, nodes, 1e-12);
  free(y);
}

static void atomic_destroy(const Atomic *atomic) {
  const CUdeviceptr buffers[] = {atomic->cell_nodes, atomic->coordinates, atomic->u, atomic->y};
  for (size_t i = 0; i < COUNT_OF(buffers); i++) CHECK_PEER(raw.cuMemFree(buffers[i]));
  CHECK_PEER(raw.cuModuleUnload(atomic->module));
}

static void compare(const Gpu *gpu, size_t dimension) {
  Grid grid = grid_create(dimension, gpu_size(gpu, CELLS, BYTES_PER_CELL));
  Action action = action_create(gpu->context, &grid);
  Atomic atomic = atomic_create(&grid), peers[PEERS];
  Label names[PEERS];
  Side sides[1 + PEERS] = {{.name = "Mirrored", .run = action_run, .state = &action}};
  for (size_t i = 0; i < PEERS; i++) {
    peers[i] = atomic;
    peers[i].block_size = block_sizes[i];
    names[i] = label("atomic kernel, blocks of %u", block_sizes[i]);
    sides[1 + i] = (Side){.name = names[i].text, .run = atomic_run, .state = &peers[i]};
  }
  Label work = label("P1 action, %s", grid_name(&grid).text);
  gpu_race(work.text, sides, COUNT_OF(sides));

  const Side *best = fastest(sides + 1, PEERS);
  double *expected = serial_action(&grid);
  action_check(&action, expected);
  atomic_check(best->state, expected, grid.nodes);
  gpu_report(gpu, work.text, &sides[0], best, 1);
  free(expected);
  atomic_destroy(&atomic);
  action_destroy(&action);
  grid_destroy(&grid);
}

void compare_laplacian(const Gpu *gpu) {
  compare(gpu, 2);
  compare(gpu, 3);
}
