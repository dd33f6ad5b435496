/* mirrored-extruded: a tracer on prisms over a hill, on any device and any number of MPI ranks. To
 * see the library at work, read prisms.c, transport.c and kernels/. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/objects.h"
#include "transport.h"

#include "kernels/flow.c" // NOLINT(bugprone-suspicious-include): the kernels share exact()

static const double END = 0.4;
enum { STEPS_PER_LAYER = 4 }; /* so that no prism loses more than it holds */

/* The exact tracer at the centre of each owned prism, for free(). */
static double *sample(const Strip *strip, const Prisms *mesh, double time, double amplitude) {
  double *values = zeros(mirrored_set_size(mesh->prisms), sizeof *values), *next = values;
  for (size_t cell = 0; cell < strip->cells; cell++) {
    const Triangle base = strip_triangle(strip, cell);
    for (size_t layer = mesh->bottoms[cell]; layer < mesh->layers; layer++)
      *next++ =
          exact(base.x, base.y, ((double)layer + 0.5) / (double)mesh->layers, time, amplitude);
  }
  return values;
}

/* Collective. */
static void report(const Program *program, const Strip *strip, const Prisms *mesh,
                   const double *first, const double *last, const double *expected,
                   double departed) {
  enum { PRISMS, VOLUME, WAS, IS, ERROR, SUMS };
  double sums[SUMS] = {[PRISMS] = (double)mirrored_set_size(mesh->prisms)};
  double least = INFINITY, most = -INFINITY;
  for (size_t cell = 0, prism = 0; cell < strip->cells; cell++) {
    const double volume = strip_triangle(strip, cell).area / (double)mesh->layers;
    for (size_t layer = mesh->bottoms[cell]; layer < mesh->layers; layer++, prism++) {
      sums[VOLUME] += volume;
      sums[WAS] += volume * first[prism];
      sums[IS] += volume * last[prism];
      sums[ERROR] += volume * fabs(last[prism] - expected[prism]);
      least = fmin(least, last[prism]), most = fmax(most, last[prism]);
    }
  }
  program_combine(MPI_SUM, SUMS, sums);
  program_combine(MPI_MIN, 1, &least);
  program_combine(MPI_MAX, 1, &most);
  if (program->rank != 0) return;
  printf("mesh           %.0f prisms, in up to %zu layers\n", sums[PRISMS], mesh->layers);
  printf("steps          %zu, to time %g\n", STEPS_PER_LAYER * mesh->layers, END);
  printf("range          %.12e to %.12e\n", least, most);
  printf("mean error     %.12e\n", sums[ERROR] / sums[VOLUME]);
  printf("net outflow    %.12e\n", departed);
  printf("mass drift     %.1e\n", (sums[IS] + departed) / sums[WAS] - 1);
}

static void simulate(const Program *program, size_t size, double amplitude) {
  const size_t steps = STEPS_PER_LAYER * size;
  const double step = END / (double)steps;
  Strip strip = strip_create(size, program->rank, program->ranks);
  Prisms mesh = prisms_create(program, &strip, size);
  double *first = sample(&strip, &mesh, 0, amplitude);
  Transport transport = transport_create(&mesh, first, amplitude, step);

  Traffic before = {0};
  for (size_t i = 0; i < steps; i++) {
    before = program_traffic(program);
    transport_step(&transport, (double)i * step);
  }
  const Traffic after = program_traffic(program);

  double *last = read_field(transport.tracer), *expected = sample(&strip, &mesh, END, amplitude);
  report(program, &strip, &mesh, first, last, expected, step * read_real(transport.outflow));
  program_print_traffic(program, before, after);

  free(expected);
  free(last);
  free(first);
  transport_destroy(&transport);
  prisms_destroy(&mesh);
  strip_destroy(&strip);
}

int main(int argc, char **argv) {
  enum { SIZE, AMPLITUDE, OPTIONS };
  Option options[OPTIONS] = {
      [SIZE] = {"--size", "layers, and squares along a side", 32, 1, 1000, true},
      [AMPLITUDE] = {"--amplitude", "of the tracer's wave about 1", 1, 0, 1, false},
  };
  Program program = {.name = "mirrored-extruded",
                     .summary = "Carries a tracer through prisms over a hill, and compares with "
                                "the exact solution.",
                     .options = options,
                     .option_count = OPTIONS};
  program_begin(&program, argc, argv);
  simulate(&program, (size_t)options[SIZE].value, options[AMPLITUDE].value);
  return program_end(&program);
}
