/* The cost of running a prepared loop, against enqueuing the same kernel by hand. */
#include <inttypes.h>
#include <stdio.h>

#include "heap.h"
#include "tiny.h"

enum { RUNS = 10000 };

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

static void report_allocations(const char *device, TinyLoop *loop) {
  heap_count_start();
  tiny_loop_run_and_wait(loop, RUNS);
  HeapCount count = heap_count_stop();
  fprintf(stderr, "  %s: %" PRIu64 " heap allocations by Mirrored, %" PRIu64 " by the driver\n",
          device, count.by_mirrored, count.by_others);
  report_count(label("heap allocations in 10,000 runs, %s", device).text, count.by_mirrored, NULL,
               0);
}

int main(void) {
  MirroredContext *opencl = open_context("opencl,zero_copy=off");
  MirroredContext *host = open_context("host");
  TinyLoop loop, host_loop;
  TinyKernel kernel;
  prepare(&loop, opencl);
  prepare(&host_loop, host);
  tiny_kernel_open(&kernel, opencl);
  tiny_kernel_prepare(&kernel);

  const char *work = "one of 10,000 runs of a tiny loop, OpenCL";
  Side sides[] = {{.name = "Mirrored", .run = run_loop, .state = &loop},
                  {.name = "raw enqueue", .run = run_kernel, .state = &kernel}};
  race(work, (Schedule){.rounds = 21, .untimed_runs = 1, .timed_runs = 1}, sides, COUNT_OF(sides));

  report_time(work, &sides[0], &sides[1], 1.3);
  report_allocations("OpenCL", &loop);
  report_allocations("host", &host_loop);
  tiny_loop_close(&loop);
  tiny_loop_close(&host_loop);
  tiny_kernel_close(&kernel);
  mirrored_context_destroy(opencl);
  mirrored_context_destroy(host);
}
