/* Speed on a CUDA device, against the driver's own copies, CuPy and a hand-written kernel.
 *
 * Usage: gpu [--tiny] [RESOURCE]
 *
 * The resource is "cuda" unless another is given. --tiny checks the results at a size that an
 * interpreter can run. */
#include <stdio.h>
#include <string.h>

#include "gpu.h"
#include "raw_cuda.h"

enum { TINY_SIZE = 3001 };

void gpu_race(const char *work, Side *sides, size_t count) {
  Schedule tiny = {.rounds = 1, .untimed_runs = 1, .timed_runs = 1};
  Schedule usual = {.rounds = 9, .untimed_runs = 3, .timed_runs = 5};
  race(work, is_small_run ? tiny : usual, sides, count);
}

void gpu_report(const Gpu *gpu, const char *work, const Side *ours, const Side *peer,
                double at_least) {
  report_speed((Work){.name = work, .device = mirrored_context_resource(gpu->context)}, ours, peer,
               at_least);
}

size_t gpu_size(const Gpu *gpu, size_t usual, size_t bytes_each) {
  if (is_small_run) return TINY_SIZE;
  size_t memory = mirrored_context_property(gpu->context, MIRRORED_PROPERTY_MEMORY_BYTES);
  size_t most = memory / 2 / bytes_each;
  return usual < most ? usual : most;
}

int main(int argc, char **argv) {
  is_small_run = argc > 1 && strcmp(argv[1], "--tiny") == 0;
  int first = 1 + is_small_run;
  const char *resource = argc > first ? argv[first] : "cuda";
  if (argc > first + 1 || resource[0] == '-') fail("usage: %s [--tiny] [RESOURCE]", argv[0]);
  const Gpu gpu = {open_context(resource)};
  if (strncmp(mirrored_context_resource(gpu.context), "cuda", 4) != 0)
    fail("%s is not a CUDA device", resource);
  if (is_small_run)
    fputs("  This tiny run only checks the results. Its times mean nothing.\n", stderr);

  raw_open(gpu.context);
  void (*const comparisons[])(const Gpu *) = {compare_vectors, compare_transfers, compare_laplacian,
                                              compare_pairwise, compare_streaming};
  for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
    comparisons[i](&gpu);
    check(mirrored_context_trim(gpu.context));
  }
  raw_close();
  check(mirrored_context_destroy(gpu.context));
}
