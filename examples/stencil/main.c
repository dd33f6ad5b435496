/* stencil [RESOURCE [HEIGHT WIDTH [int8]]]
 *
 * Times a 3 by 3 mean twice: with the images resident on the device, and from an image on the host
 * to its result there. Neither time includes compiling, and both wait for the device. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "mean.h"

enum { RUNS = 5 };

typedef struct {
  MirroredContext *context;
  MirroredArray *in, *out;
  MirroredKernel *kernel;
} Stencil;

static _Noreturn void stop(const char *message) {
  fprintf(stderr, "stencil: %s\n", message);
  exit(EXIT_FAILURE);
}

static void check(MirroredStatus status) {
  if (status != MIRRORED_OK) stop(mirrored_last_error());
}

/* ---- Pixels ---- */

static int pixel(size_t y, size_t x) {
  return (int)((y * 131 + x * x * 7) % 256) - 128;
}

static void draw(MirroredArray *image) {
  MirroredPointer pointer;
  size_t width = mirrored_array_shape(image)[1];
  check(mirrored_array_acquire(image, MIRRORED_HOST, MIRRORED_WRITE, &pointer));
  for (size_t i = 0; i < pointer.count; i++) {
    if (mirrored_array_type(image) == MIRRORED_INT8) {
      ((int8_t *)pointer.write)[i] = (int8_t)pixel(i / width, i % width);
    } else {
      ((float *)pointer.write)[i] = (float)pixel(i / width, i % width);
    }
  }
  check(mirrored_pointer_release(&pointer));
}

static double exact_mean(const size_t *shape, size_t y, size_t x) {
  if (y == 0 || x == 0 || y == shape[0] - 1 || x == shape[1] - 1) return 0;
  double sum = 0;
  for (size_t i = 0; i < 9; i++) sum += pixel(y - 1 + i / 3, x - 1 + i % 3);
  return sum / 9;
}

static double largest_error(MirroredArray *image) {
  MirroredPointer pointer;
  const size_t *shape = mirrored_array_shape(image);
  double largest = 0;
  check(mirrored_array_acquire(image, MIRRORED_HOST, MIRRORED_READ, &pointer));
  for (size_t i = 0; i < pointer.count; i++) {
    double exact = exact_mean(shape, i / shape[1], i % shape[1]);
    double error = mirrored_array_type(image) == MIRRORED_INT8
                       ? fabs(((const int8_t *)pointer.read)[i] - floor(exact))
                       : fabs(((const float *)pointer.read)[i] - exact);
    if (error > largest || isnan(error)) largest = error;
  }
  check(mirrored_pointer_release(&pointer));
  return largest;
}

/* ---- Timing ---- */

static void visit_on_host(MirroredArray *image, MirroredAccess access) {
  MirroredPointer pointer;
  check(mirrored_array_acquire(image, MIRRORED_HOST, access, &pointer));
  check(mirrored_pointer_release(&pointer));
}

static void run_resident(const Stencil *stencil) {
  check(mean_run(stencil->kernel, stencil->in));
  check(mirrored_context_synchronize(stencil->context));
}

static void run_with_transfers(const Stencil *stencil) {
  visit_on_host(stencil->in,
                MIRRORED_READ_WRITE); /* as a new image would, leaves the device stale */
  check(mean_run(stencil->kernel, stencil->in));
  visit_on_host(stencil->out, MIRRORED_READ);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void report(const Stencil *stencil, const char *title, void (*run)(const Stencil *)) {
  run(stencil); /* compiles and allocates */
  uint64_t up = mirrored_context_counter(stencil->context, MIRRORED_BYTES_TO_DEVICE);
  uint64_t down = mirrored_context_counter(stencil->context, MIRRORED_BYTES_TO_HOST);
  double start = now();
  for (int i = 0; i < RUNS; i++) run(stencil);
  printf("%-14s %9.3f ms, %" PRIu64 " bytes to the device, %" PRIu64 " back\n", title,
         1e3 * (now() - start) / RUNS,
         (mirrored_context_counter(stencil->context, MIRRORED_BYTES_TO_DEVICE) - up) / RUNS,
         (mirrored_context_counter(stencil->context, MIRRORED_BYTES_TO_HOST) - down) / RUNS);
}

static size_t read_extent(const char *text) {
  if (!*text || strlen(text) > 9 || text[strspn(text, "0123456789")])
    stop("the height and the width must be whole numbers below 1,000,000,000");
  return strtoul(text, NULL, 10);
}

int main(int argc, char **argv) {
  if (argc == 3 || argc > 5 || (argc == 5 && strcmp(argv[4], "int8") != 0))
    stop("the arguments are [RESOURCE [HEIGHT WIDTH [int8]]]");
  const size_t shape[] = {argc > 2 ? read_extent(argv[2]) : 4000,
                          argc > 2 ? read_extent(argv[3]) : 4000};
  MirroredType type = argc == 5 ? MIRRORED_INT8 : MIRRORED_FLOAT32;
  Stencil stencil;
  check(mirrored_context_create(argc > 1 ? argv[1] : NULL, &stencil.context));
  check(mirrored_array_create(stencil.context, type, 2, shape, &stencil.in));
  check(mirrored_array_create(stencil.context, type, 2, shape, &stencil.out));
  check(mean_create(stencil.in, stencil.out, &stencil.kernel));
  draw(stencil.in);

  printf("%zu by %zu %s on %s\n", shape[0], shape[1], mirrored_type_name(type),
         mirrored_context_device_name(stencil.context));
  report(&stencil, "resident", run_resident);
  report(&stencil, "with transfers", run_with_transfers);
  double error = largest_error(stencil.out);
  printf("largest error  %g\n", error);

  mirrored_kernel_destroy(stencil.kernel);
  mirrored_array_destroy(stencil.out);
  mirrored_array_destroy(stencil.in);
  mirrored_context_destroy(stencil.context);
  return error < 1e-4 ? EXIT_SUCCESS : EXIT_FAILURE;
}
