/* The 3 by 3 mean of examples/stencil, as it is and tuned, against Numba.
 * Usage: bench-stencil PYTHON
 *
 * PYTHON has Numba, or does not exist. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/child.h"
#include "harness/harness.h"
#include "mean.h"

extern const char tuned_mean[];

enum { NUMBA_WAYS = 3 };

static const struct {
  const char *detail, *resource;
  bool is_tuned, transfers;
} variants[] = {
    {"tuned", "host", true, false},
    {"tuned", "opencl", true, false},
    {"tuned, with transfers", SEPARATE_MEMORY, true, true},
    {"plain C", "host", false, false},
    {"plain C", "opencl", false, false},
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
  Ours ours = {.context = open_context_for(NULL, variants[variant].resource)};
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

/* The border is zero. */
static float *exact_means(MirroredType type, size_t size, const void *pixels) {
  float *means = allocate(size * size, sizeof *means);
  for (size_t y = 1; y < size - 1; y++) {
    for (size_t x = 1; x < size - 1; x++) {
      double sum = 0;
      for (size_t row = y - 1; row <= y + 1; row++)
        for (size_t k = 0; k < 3; k++) sum += pixel_at(pixels, type, row * size + x - 1 + k);
      means[y * size + x] = (float)(type == MIRRORED_INT8 ? floor(sum / 9) : sum / 9);
    }
  }
  return means;
}

static void check_and_close(const Ours *ours, MirroredType type, size_t size, const float *means) {
  if (!ours->context) return;
  MirroredPointer out;
  check(mirrored_array_acquire(ours->out, MIRRORED_HOST, MIRRORED_READ, &out));
  for (size_t i = 0; i < size * size; i++)
    if (!(fabs(pixel_at(out.read, type, i) - means[i]) < 1e-4))
      fail("%s is wrong at row %zu, column %zu", mirrored_context_resource(ours->context), i / size,
           i % size);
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
  const Label name = label("3 by 3 mean, %zu squared %s", size, mirrored_type_name(type));
  if (!is_wanted(name.text, NULL)) return;
  bool has_numba = access(python, X_OK) == 0;
  Child child = {0};
  if (has_numba) {
    Label extent = label("%zu", size);
    child = child_start_threads(
        (const char *[]){python, NUMBA_PEER, mirrored_type_name(type), extent.text, NULL});
    if (child_read_number(&child) != NUMBA_WAYS) fail("Numba did not start");
  }
  Numba numba[NUMBA_WAYS] = {{&child, 0}, {&child, 1}, {&child, 2}};
  void *pixels = make_pixels(type, size * size);
  Ours ours[VARIANTS];
  Label names[VARIANTS];
  Side sides[VARIANTS + NUMBA_WAYS] = {
      [VARIANTS] = {.name = "Numba by rows",
                    .run = has_numba ? run_numba : NULL,
                    .state = &numba[0]},
      {.name = "Numba by column sums", .run = has_numba ? run_numba : NULL, .state = &numba[1]},
      {.name = "Numba by pairs of rows", .run = has_numba ? run_numba : NULL, .state = &numba[2]},
  };
  for (size_t i = 0; i < VARIANTS; i++) {
    ours[i] = open_ours(i, type, size, pixels);
    names[i] = label("%s, %s", variants[i].resource, variants[i].detail);
    sides[i] = (Side){.name = names[i].text, .state = &ours[i]};
    if (ours[i].context) sides[i].run = variants[i].transfers ? run_with_transfers : run_resident;
  }
  race(name.text, USUAL_SCHEDULE, sides, COUNT_OF(sides));
  float *means = exact_means(type, size, pixels);
  for (size_t i = 0; i < VARIANTS; i++) check_and_close(&ours[i], type, size, means);
  if (has_numba) child_finish(&child);
  free(means);
  free(pixels);

  const Side *peer = fastest(sides + VARIANTS, NUMBA_WAYS);
  for (size_t i = 0; i < VARIANTS; i++) {
    const Work work = {.name = name.text,
                       .device = variants[i].resource,
                       .detail = variants[i].detail,
                       .bytes = (double)(2 * size * size * mirrored_type_size(type))};
    report_speed(work, &sides[i], peer,
                 variants[i].is_tuned && !variants[i].transfers ? 1.2 : NO_TARGET);
  }
}

int main(int argc, char **argv) {
  if (argc != 2) fail("usage: bench-stencil PYTHON");
  compare(argv[1], MIRRORED_INT8, is_small_run ? 1250 : 10000);
  compare(argv[1], MIRRORED_FLOAT32, is_small_run ? 500 : 4000);
}
