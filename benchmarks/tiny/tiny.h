/* z += x * y over a few elements, so that nearly all of the time is overhead: once as a Mirrored
 * loop, and once in plain OpenCL. Opening sets up the data and compiles nothing. Closing checks
 * that z holds the result of that many runs. */
#ifndef TINY_TINY_H
#define TINY_TINY_H

#include "harness/harness.h"
#include "harness/raw_opencl.h"

enum { ELEMENTS = 16, X = 0, Y, Z, OPERANDS };

typedef struct {
  MirroredContext *context;
  MirroredSet *set;
  MirroredDat *dats[OPERANDS];
  MirroredParloop *loop;
  size_t runs;
} TinyLoop;

void tiny_loop_open(TinyLoop *tiny, MirroredContext *context);
void tiny_loop_prepare(TinyLoop *tiny);
void tiny_loop_run_and_wait(TinyLoop *tiny, int runs);
void tiny_loop_close(TinyLoop *tiny);

typedef struct {
  cl_command_queue queue;
  double values[OPERANDS][ELEMENTS];
  cl_mem buffers[OPERANDS];
  cl_kernel kernel;
  size_t runs;
} TinyKernel;

/* Uses only the context's choice of device. */
void tiny_kernel_open(TinyKernel *tiny, const MirroredContext *context);
void tiny_kernel_prepare(TinyKernel *tiny);
void tiny_kernel_run_and_wait(TinyKernel *tiny, int runs);
void tiny_kernel_close(TinyKernel *tiny);

#endif
