/* Gaussian products in few and in many dimensions, against a hand-written tiled kernel. */
#include <stdio.h>
#include <stdlib.h>

#include "gpu.h"
#include "pairwise/gaussian.h"
#include "raw_cuda.h"

extern const char tiled_gaussian_text[];

typedef struct {
  size_t rows, others, dimensions;
} Size;

static const Size usual_sizes[] = {{1000000, 100000, 3}, {200000, 30000, 128}};
static const Size tiny_sizes[] = {{301, 270, 3}, {33, 40, 128}};

enum { BLOCK = 256, TILE_BYTES = 32 << 10 };

typedef struct {
  CUmodule module;
  CUfunction kernel;
  int rows, others;
  float rate;
  CUdeviceptr x, y, v, result;
} Tiled;

static Tiled tiled_create(const Gaussian *gaussian) {
  const size_t point_bytes = gaussian->dimensions * sizeof(float), fit = TILE_BYTES / point_bytes;
  Tiled made = {.rows = (int)gaussian->rows,
                .others = (int)gaussian->others,
                .rate = (float)(-0.5 / (gaussian->sigma * gaussian->sigma)),
                .x = raw_allocate(gaussian->rows * point_bytes, gaussian->x),
                .y = raw_allocate(gaussian->others * point_bytes, gaussian->y),
                .v = raw_allocate(gaussian->others * sizeof(float), gaussian->v),
                .result = raw_allocate(gaussian->rows * sizeof(float), NULL)};
  char *source;
  if (asprintf(&source, "enum { DIMENSIONS = %zu, BLOCK = %d, TILE = %zu };\n%s",
               gaussian->dimensions, BLOCK, fit < BLOCK ? fit : BLOCK, tiled_gaussian_text) < 0)
    fail("no memory for the kernel's source");
  made.module = raw_compile(source);
  free(source);
  CHECK_PEER(raw.cuModuleGetFunction(&made.kernel, made.module, "tiled_gaussian"));
  return made;
}

static double tiled_run(void *state) {
  Tiled *with = state;
  void *arguments[] = {&with->rows, &with->others, &with->rate,  &with->x,
                       &with->y,    &with->v,      &with->result};
  unsigned blocks = ((unsigned)with->rows + BLOCK - 1) / BLOCK;
  double start = now();
  CHECK_PEER(
      raw.cuLaunchKernel(with->kernel, blocks, 1, 1, BLOCK, 1, 1, 0, raw.stream, arguments, NULL));
  return raw_finish(start);
}

static void tiled_check_and_destroy(const Tiled *tiled, const Gaussian *gaussian) {
  float *result = allocate(gaussian->rows, sizeof *result);
  raw_read(tiled->result, gaussian->rows * sizeof *result, result);
  gaussian_check(gaussian, "the tiled kernel", result);
  free(result);
  const CUdeviceptr buffers[] = {tiled->x, tiled->y, tiled->v, tiled->result};
  for (size_t i = 0; i < COUNT_OF(buffers); i++) CHECK_PEER(raw.cuMemFree(buffers[i]));
  CHECK_PEER(raw.cuModuleUnload(tiled->module));
}

static void compare(const Gpu *gpu, Size size) {
  const Gaussian gaussian = gaussian_create(size.rows, size.others, size.dimensions);
  Ours ours = ours_create(gpu->context, &gaussian);
  Tiled tiled = tiled_create(&gaussian);
  Side sides[] = {{.name = "Mirrored", .run = ours_run, .state = &ours},
                  {.name = "tiled kernel", .run = tiled_run, .state = &tiled}};
  Label work = label("Gaussian product, %zu by %zu, %zu dimensions", size.rows, size.others,
                     size.dimensions);
  Schedule once = {.rounds = 1, .timed_runs = 1};
  Schedule usual = {.rounds = 3, .untimed_runs = 1, .timed_runs = 3};
  race(work.text, is_small_run ? once : usual, sides, COUNT_OF(sides));
  ours_check_and_destroy(&ours, &gaussian);
  tiled_check_and_destroy(&tiled, &gaussian);
  gaussian_destroy(&gaussian);

  const double billions = (double)size.rows * (double)size.others / 1e9;
  Label rates = label("%s: %.0f against %.0f billion pairs a second", work.text,
                      billions / sides[0].seconds, billions / sides[1].seconds);
  gpu_report(gpu, is_small_run ? work.text : rates.text, &sides[0], &sides[1], 1);
}

void compare_pairwise(const Gpu *gpu) {
  for (size_t i = 0; i < COUNT_OF(usual_sizes); i++)
    compare(gpu, is_small_run ? tiny_sizes[i] : usual_sizes[i]);
}
