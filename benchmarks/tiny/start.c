/* From a kernel's source to its first result when the caches on disk are warm: Mirrored's, against
 * the driver's alone. Every run is a new process, so nothing is cached in memory. The clock starts
 * once the device is open and holds the data. */
#include <stdio.h>
#include <string.h>

#include "harness/child.h"
#include "tiny.h"

static double start_loop(MirroredContext *context) {
  TinyLoop tiny;
  tiny_loop_open(&tiny, context);
  double start = now();
  tiny_loop_prepare(&tiny);
  tiny_loop_run_and_wait(&tiny, 1);
  double seconds = now() - start;
  tiny_loop_close(&tiny);
  return seconds;
}

static double start_kernel(const MirroredContext *context) {
  TinyKernel tiny;
  tiny_kernel_open(&tiny, context);
  double start = now();
  tiny_kernel_prepare(&tiny);
  tiny_kernel_run_and_wait(&tiny, 1);
  double seconds = now() - start;
  tiny_kernel_close(&tiny);
  return seconds;
}

/* Prints the seconds, then how many kernels Mirrored compiled. */
static void be_child(const char *side) {
  MirroredContext *context = open_context("opencl");
  printf("%.9f\n", strcmp(side, "mirrored") == 0 ? start_loop(context) : start_kernel(context));
  printf("%zu\n", (size_t)mirrored_context_counter(context, MIRRORED_KERNEL_BUILDS));
  mirrored_context_destroy(context);
}

typedef struct {
  const char *side;
  uint64_t builds;
} Starts;

static double run_child(void *state) {
  Starts *starts = state;
  Child child = child_start((const char *[]){"/proc/self/exe", starts->side, NULL});
  double seconds = child_read_number(&child);
  starts->builds += (uint64_t)child_read_number(&child);
  child_finish(&child);
  return seconds;
}

int main(int argc, char **argv) {
  if (argc > 1) {
    be_child(argv[1]);
    return 0;
  }
  Starts ours = {.side = "mirrored"}, theirs = {.side = "raw"};
  run_child(&ours); /* these two warm the caches */
  run_child(&theirs);
  ours.builds = 0;

  const char *work = "source to first result, warm cache, OpenCL";
  Side sides[] = {{.name = "Mirrored", .run = run_child, .state = &ours},
                  {.name = "build from source", .run = run_child, .state = &theirs}};
  race(work, (Schedule){.rounds = 11, .timed_runs = 1}, sides, COUNT_OF(sides));
  report_speed(work, &sides[0], &sides[1], 20);
  report_count("kernels compiled in those starts", ours.builds, NULL, 0);
}
