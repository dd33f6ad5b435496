/* The cost of running a prepared loop, against enqueuing the same kernel by hand. */
#include <inttypes.h>
#include <stdio.h>

#include "heap.h"
#include "tiny.h"

#define RUNS ((int)scaled(10000))

static double run_loop(void *tiny) {
  double start = now();
  tiny_loop_run_and_wait(tiny, RUNS);
  return (now() - start) / RUNS;
}

static double run_kernel(void *tiny) {
  double start = now();
  tiny_kernel_run_and_wait(tiny, RUNS);
  return (now() - start) / RUNS;
}

/* Preparing a loop must allocate, which shows that the count sees the library's allocations. */
static void prepare(TinyLoop *loop, MirroredContext *context) {
  tiny_loop_open(loop, context);
  heap_count_start();
  tiny_loop_prepare(loop);
  if (heap_count_stop().by_mirrored == 0) fail("the count of heap allocations does not work");
  tiny_loop_run_and_wait(loop, 1);
}

static void report_allocations(Work work, TinyLoop *loop) {
  heap_count_start();
  tiny_loop_run_and_wait(loop, RUNS);
  HeapCount count = heap_count_stop();
  fprintf(stderr, "  %s: %" PRIu64 " heap allocations by Mirrored, %" PRIu64 " by the driver\n",
          work.device, count.by_mirrored, count.by_others);
  report_count(with_detail(work, "heap allocations in all"), count.by_mirrored, NULL, 0);
}

static void compare(Work work, TinyKernel *kernel, double at_most) {
  if (!is_wanted(work.name, work.device)) return;
  MirroredContext *context = open_context(work.device);
  TinyLoop loop;
  prepare(&loop, context);
  Side sides[] = {{.name = "Mirrored", .run = run_loop, .state = &loop},
                  {.name = "raw OpenCL enqueue", .run = run_kernel, .state = kernel}};
  /* A run's time varies threefold, as the driver's thread keeps up with it or sleeps less. */
  race(work.device,
       (Schedule){.rounds = at_most == NO_TARGET ? 5 : 25, .untimed_runs = 1, .timed_runs = 5},
       sides, COUNT_OF(sides));
  report_time(work, &sides[0], &sides[1], at_most);
  report_allocations(work, &loop);
  tiny_loop_close(&loop);
  mirrored_context_destroy(context);
}

int main(void) {
  const Label name = label("one of %d runs of a tiny loop", RUNS);
  if (!is_wanted(name.text, NULL)) return 0;
  MirroredContext *opencl = open_context("opencl");
  TinyKernel kernel;
  tiny_kernel_open(&kernel, opencl);
  tiny_kernel_prepare(&kernel);
  compare((Work){.name = name.text, .device = "host"}, &kernel, NO_TARGET);
  compare((Work){.name = name.text, .device = SEPARATE_MEMORY}, &kernel, 1.3);
  tiny_kernel_close(&kernel);
  mirrored_context_destroy(opencl);
}
