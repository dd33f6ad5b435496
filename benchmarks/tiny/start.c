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

/* side is a resource, or "raw". Prints the seconds, then how many kernels Mirrored compiled. */
static void be_child(const char *side) {
  const bool is_raw = strcmp(side, "raw") == 0;
  MirroredContext *context = open_context(is_raw ? "opencl" : side);
  printf("%.9f\n", is_raw ? start_kernel(context) : start_loop(context));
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
  enum { HOST, OPENCL, RAW, SIDES };
  const Work work = {.name = "source to first result, warm cache"};
  if (!is_wanted(work.name, NULL)) return 0;
  Starts starts[SIDES] = {{.side = "host"}, {.side = "opencl"}, {.side = "raw"}};
  Side sides[SIDES];
  for (int i = 0; i < SIDES; i++) {
    sides[i] =
        (Side){.name = i == RAW ? "OpenCL build from source" : starts[i].side, .state = &starts[i]};
    if (i != RAW && !is_wanted(work.name, starts[i].side)) continue;
    sides[i].run = run_child;
    run_child(&starts[i]); /* warms the caches */
    starts[i].builds = 0;
  }
  race(work.name, (Schedule){.rounds = 11, .timed_runs = 1}, sides, SIDES);
  for (int i = 0; i < RAW; i++) {
    const Work ours = on_device(work, starts[i].side);
    report_speed(ours, &sides[i], &sides[RAW], 20);
    report_count(with_detail(ours, "kernels compiled"), starts[i].builds, NULL, 0);
  }
}
