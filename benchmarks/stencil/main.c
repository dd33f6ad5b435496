/* The 3 by 3 mean of examples/stencil, as it is and tuned, against Numba.
 * Usage: bench-stencil PYTHON [DIVISOR]
 *
 * PYTHON has Numba, or does not exist. The sides of the images are divided by DIVISOR. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/child.h"
#include "harness/harness.h"
#include "mean.h"

extern const char tuned_mean[];

enum { NUMBA_WAYS = 2 };

static const struct {
  const char *name, *resource;
  bool is_tuned, transfers;
} variants[] = {
    {"host", "host", true, false},
    {"OpenCL", "opencl", true, false},
    {"OpenCL with transfers", "opencl,zero_copy=off", true, true},
    {"host, plain C", "host", false, false},
    {"OpenCL, plain C", "opencl", false, false},
};

enum { VARIANTS = COUNT_OF(variants) };

typedef struct {
  MirroredContext *context;
  MirroredArray *in, *out;
  MirroredKernel *kernel;
} Ours;

typedef struct {
  const Child *python;
  int way;
} Numba;

static double pixel_at(const void *pixels, MirroredType type, size_t i) {
  return type == MIRRORED_INT8 ? (double)((const int8_t *)pixels)[i] : ((const float *)pixels)[i];
}

static void *make_pixels(MirroredType type, size_t count) {
  void *pixels = allocate(count, mirrored_type_size(type));
  for (size_t i = 0; i < count; i++) {
    int value = (int)random_below(i, 256) - 128;
    if (type == MIRRORED_INT8) {
      ((int8_t *)pixels)[i] = (int8_t)value;
    } else {
      ((float *)pixels)[i] = (float)value;
    }
  }
  return pixels;
}

/* With no context if there is no such device. */
static Ours open_ours(size_t variant, MirroredType type, size_t size, const void *pixels) {
  Ours ours = {.context = open_context_if_present(variants[variant].resource)};
  if (!ours.context) return ours;
  const size_t shape[] = {size, size};
  check(mirrored_array_create_from(ours.context, type, 2, shape, pixels, &ours.in));
  check(mirrored_array_create(ours.context, type, 2, shape, &ours.out));
  check(mean_create(ours.in, ours.out, &ours.kernel));
  if (variants[variant].is_tuned &&
      mirrored_context_property(ours.context, MIRRORED_PROPERTY_IS_CPU))
    check(mirrored_kernel_set_source(ours.kernel, mirrored_context_language(ours.context),
                                     tuned_mean));
  return ours;
}

static void check_and_close(const Ours *ours, MirroredType type, size_t size, const void *pixels) {
  if (!ours->context) return;
  MirroredPointer out;
  check(mirrored_array_acquire(ours->out, MIRRORED_HOST, MIRRORED_READ, &out));
  for (size_t y = 0; y < size; y++) {
    for (size_t x = 0; x < size; x++) {
      double sum = 0;
      for (size_t i = 0; i < 9 && y % (size - 1) && x && x < size - 1; i++)
        sum += pixel_at(pixels, type, (y - 1 + i / 3) * size + x - 1 + i % 3);
      double exact = type == MIRRORED_INT8 ? floor(sum / 9) : sum / 9;
      if (!(fabs(pixel_at(out.read, type, y * size + x) - exact) < 1e-4))
        fail("%s is wrong at row %zu, column %zu", mirrored_context_resource(ours->context), y, x);
    }
  }
  check(mirrored_pointer_release(&out));
  mirrored_kernel_destroy(ours->kernel);
  mirrored_array_destroy(ours->out);
  mirrored_array_destroy(ours->in);
  mirrored_context_destroy(ours->context);
}

static double run_resident(void *state) {
  const Ours *ours = state;
  double start = now();
  check(mean_run(ours->kernel, ours->in));
  check(mirrored_context_synchronize(ours->context));
  return now() - start;
}

static void visit_on_host(MirroredArray *image, MirroredAccess access) {
  MirroredPointer pointer;
  check(mirrored_array_acquire(image, MIRRORED_HOST, access, &pointer));
  check(mirrored_pointer_release(&pointer));
}

static double run_with_transfers(void *state) {
  const Ours *ours = state;
  double start = now();
  visit_on_host(ours->in, MIRRORED_READ_WRITE); /* makes the device stale */
  check(mean_run(ours->kernel, ours->in));
  visit_on_host(ours->out, MIRRORED_READ);
  return now() - start;
}

static double run_numba(void *state) {
  const Numba *numba = state;
  fprintf(numba->python->input, "%d\n", numba->way);
  fflush(numba->python->input);
  return child_read_number(numba->python);
}

static void compare(const char *python, MirroredType type, size_t size) {
  bool has_numba = access(python, X_OK) == 0;
  Child child = {0};
  if (has_numba) {
    Label extent = label("%zu", size);
    child = child_start(
        (const char *[]){python, NUMBA_PEER, mirrored_type_name(type), extent.text, NULL});
    if (child_read_number(&child) != NUMBA_WAYS) fail("Numba did not start");
  }
  Numba numba[NUMBA_WAYS] = {{&child, 0}, {&child, 1}};
  void *pixels = make_pixels(type, size * size);
  Ours ours[VARIANTS];
  Side sides[VARIANTS + NUMBA_WAYS] = {
      [VARIANTS] = {.name = "Numba by rows",
                    .run = has_numba ? run_numba : NULL,
                    .state = &numba[0]},
      {.name = "Numba by column sums", .run = has_numba ? run_numba : NULL, .state = &numba[1]},
  };
  for (size_t i = 0; i < VARIANTS; i++) {
    ours[i] = open_ours(i, type, size, pixels);
    sides[i] = (Side){.name = variants[i].name, .state = &ours[i]};
    if (ours[i].context) sides[i].run = variants[i].transfers ? run_with_transfers : run_resident;
  }
  Label work = label("3 by 3 mean, %zu squared %s", size, mirrored_type_name(type));
  race(work.text, USUAL_SCHEDULE, sides, COUNT_OF(sides));
  for (size_t i = 0; i < VARIANTS; i++) check_and_close(&ours[i], type, size, pixels);
  if (has_numba) child_finish(&child);
  free(pixels);

  const Side *peer = fastest(sides + VARIANTS, NUMBA_WAYS);
  for (size_t i = 0; i < VARIANTS; i++)
    report_speed(label("%s, %s", work.text, sides[i].name).text, &sides[i], peer,
                 variants[i].is_tuned && !variants[i].transfers ? 1.2 : NO_TARGET);
}

int main(int argc, char **argv) {
  size_t divisor = argc == 3 ? strtoul(argv[2], NULL, 10) : 1;
  if (argc < 2 || argc > 3 || divisor < 1 || divisor > 50)
    fail("usage: bench-stencil PYTHON [DIVISOR of 1 to 50]");
  compare(argv[1], MIRRORED_INT8, 10000 / divisor);
  compare(argv[1], MIRRORED_FLOAT32, 4000 / divisor);
}
