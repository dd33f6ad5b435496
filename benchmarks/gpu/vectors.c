/* Element-wise work and reductions, against the driver's copy within the device and against CuPy.
 * The copy's time is scaled to the bytes that the operation reads and writes. Every side leaves its
 * result on the device. */
#include <math.h>
#include <stdlib.h>

#include "gpu.h"
#include "harness/child.h"
#include "raw_cuda.h"

typedef enum { COPY, AXPY, MULTIPLY, SUM, DOT, NORM } Operation;

static const struct {
  const char *name; /* as cupy_peer.py has it */
  int passes;       /* over an array; a copy makes two */
} operations[] = {
    [COPY] = {"copy", 2}, [AXPY] = {"axpy", 3}, [MULTIPLY] = {"multiply", 3},
    [SUM] = {"sum", 1},   [DOT] = {"dot", 2},   [NORM] = {"2-norm", 1},
};

typedef struct {
  MirroredContext *context;
  size_t count;
  MirroredArray *x, *y, *z, *total;
  CUdeviceptr from, to;
  Child cupy;
  bool has_cupy;
  Operation operation;
  int runs; /* of this operation by us, and so by each side */
} Vectors;

/* These have few bits, so that sums are exact in any order. cupy_peer.py has them too. */
static double x_at(size_t i) {
  return (double)(i % 1021 + 1) / 1024;
}

static double y_at(size_t i) {
  return (double)(i % 509 + 1) / 512;
}

/* ---- The sides ---- */

static MirroredStatus apply(const Vectors *with) {
  switch (with->operation) {
  case COPY: return mirrored_array_copy(with->x, with->z);
  case AXPY: return mirrored_array_axpy(mirrored_scalar_real(0.5), with->x, with->z);
  case MULTIPLY: return mirrored_array_binary(MIRRORED_BINARY_MULTIPLY, with->x, with->y, with->z);
  case SUM: return mirrored_array_reduce_into(MIRRORED_REDUCE_SUM, with->x, with->total);
  case DOT: return mirrored_array_dot_into(with->x, with->y, with->total);
  case NORM: return mirrored_array_reduce_into(MIRRORED_REDUCE_NORM_2, with->x, with->total);
  }
  return MIRRORED_ERROR_ARGUMENT;
}

static double run_ours(void *state) {
  Vectors *with = state;
  with->runs++;
  double start = now();
  check(apply(with));
  check(mirrored_context_synchronize(with->context));
  return now() - start;
}

static double run_copy(void *state) {
  const Vectors *with = state;
  double start = now();
  CHECK_PEER(raw.cuMemcpyDtoDAsync(with->to, with->from, with->count * sizeof(double), raw.stream));
  return raw_finish(start);
}

static double ask_cupy(const Vectors *with, const char *request) {
  fprintf(with->cupy.input, "%s\n", request);
  fflush(with->cupy.input);
  return child_read_number(&with->cupy);
}

static double run_cupy(void *state) {
  const Vectors *with = state;
  return ask_cupy(with, operations[with->operation].name);
}

/* ---- Checking ---- */

/* An element of z, or a term of the reduction. */
static double expected_at(const Vectors *with, size_t i) {
  switch (with->operation) {
  case AXPY: return 0.5 * with->runs * x_at(i);
  case MULTIPLY:
  case DOT: return x_at(i) * y_at(i);
  case NORM: return x_at(i) * x_at(i);
  default: return x_at(i);
  }
}

static void check_results(const Vectors *with) {
  const char *name = operations[with->operation].name;
  double total = 0;
  for (size_t i = 0; i < with->count; i++) total += expected_at(with, i);
  if (with->operation == NORM) total = sqrt(total);
  if (with->has_cupy)
    check_close(label("CuPy's %s", name).text, ask_cupy(with, "result"), total, 1e-12);

  MirroredPointer result;
  bool reduces = with->operation >= SUM;
  check(mirrored_array_acquire(reduces ? with->total : with->z, MIRRORED_HOST, MIRRORED_READ,
                               &result));
  const double *values = result.read;
  for (size_t i = 0; i < result.count; i++)
    check_close(name, values[i], reduces ? total : expected_at(with, i), 1e-12);
  check(mirrored_pointer_release(&result));
}

static void check_copy(const Vectors *with) {
  double *values = allocate(with->count, sizeof *values);
  raw_read(with->to, with->count * sizeof *values, values);
  for (size_t i = 0; i < with->count; i++) check_close("the driver's copy", values[i], x_at(i), 0);
  free(values);
}

/* ---- Racing ---- */

static MirroredArray *device_array(const Vectors *with, const double *values) {
  MirroredArray *array;
  check(
      mirrored_array_create_from(with->context, MIRRORED_FLOAT64, 1, &with->count, values, &array));
  check(mirrored_array_drop(array, MIRRORED_HOST));
  return array;
}

static Vectors vectors_create(const Gpu *gpu) {
  /* Three arrays of ours, two of the driver's, and CuPy's three with two temporaries. */
  Vectors made = {.context = gpu->context, .count = gpu_size(gpu, 1 << 27, 10 * sizeof(double))};
  double *values = allocate(made.count, sizeof *values);
  for (size_t i = 0; i < made.count; i++) values[i] = y_at(i);
  made.y = device_array(&made, values);
  made.to = raw_allocate(made.count * sizeof *values, values);
  for (size_t i = 0; i < made.count; i++) values[i] = x_at(i);
  made.x = device_array(&made, values);
  made.from = raw_allocate(made.count * sizeof *values, values);
  free(values);
  check(mirrored_array_create(gpu->context, MIRRORED_FLOAT64, 1, &made.count, &made.z));
  check(mirrored_array_create(gpu->context, MIRRORED_FLOAT64, 0, NULL, &made.total));

  Label device = label("%d", raw.device), count = label("%zu", made.count);
  made.cupy = child_start(
      (const char *[]){"/usr/bin/env", "python3", CUPY_PEER, device.text, count.text, NULL});
  made.cupy.program = "CuPy";
  made.has_cupy = child_read_number(&made.cupy) == 1;
  return made;
}

static void vectors_destroy(const Vectors *vectors) {
  child_finish(&vectors->cupy);
  CHECK_PEER(raw.cuMemFree(vectors->from));
  CHECK_PEER(raw.cuMemFree(vectors->to));
  MirroredArray *arrays[] = {vectors->x, vectors->y, vectors->z, vectors->total};
  for (size_t i = 0; i < COUNT_OF(arrays); i++) check(mirrored_array_destroy(arrays[i]));
}

void compare_vectors(const Gpu *gpu) {
  Vectors with = vectors_create(gpu);
  for (size_t i = 0; i < COUNT_OF(operations); i++) {
    with.operation = (Operation)i;
    with.runs = 0;
    check(mirrored_array_fill(mirrored_scalar_real(0), with.z));
    Side sides[] = {
        {.name = "Mirrored", .run = run_ours, .state = &with},
        {.name = "device copy", .run = run_copy, .state = &with},
        {.name = "CuPy", .run = with.has_cupy ? run_cupy : NULL, .state = &with},
    };
    Label work = label("%s, %zu doubles", operations[i].name, with.count);
    gpu_race(work.text, sides, COUNT_OF(sides));
    check_results(&with);
    Side copy = sides[1];
    copy.name = "device copy of as many bytes";
    for (int round = 0; round < copy.rounds; round++)
      copy.by_round[round] *= operations[i].passes / 2.0;
    gpu_report(gpu, work.text, &sides[0], &copy, 0.9);
    gpu_report(gpu, work.text, &sides[0], &sides[2], 1);
  }
  check_copy(&with);
  vectors_destroy(&with);
}
