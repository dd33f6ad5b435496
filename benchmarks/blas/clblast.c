#include <clblast_c.h>
#include <stdlib.h>

#include "harness/harness.h"
#include "harness/raw_opencl.h"
#include "vectors.h"

typedef struct {
  Vectors base;
  cl_command_queue queue;
  double *x_values, *y_values, scalar_value;
  cl_mem x, y, scalar;
} Buffers;

static double apply(Vectors *vectors, Operation operation, double *result) {
  Buffers *buffers = (Buffers *)vectors;
  cl_command_queue queue = buffers->queue;
  cl_mem x = buffers->x, y = buffers->y, scalar = buffers->scalar;
  double start = now();
  switch (operation) {
  case DOT: CHECK_PEER(CLBlastDdot(LENGTH, scalar, 0, x, 0, 1, y, 0, 1, &queue, NULL)); break;
  case NRM2: CHECK_PEER(CLBlastDnrm2(LENGTH, scalar, 0, x, 0, 1, &queue, NULL)); break;
  case AXPY: CHECK_PEER(CLBlastDaxpy(LENGTH, ALPHA, x, 0, 1, y, 0, 1, &queue, NULL)); break;
  }
  if (operation != AXPY)
    CHECK_PEER(
        clEnqueueReadBuffer(queue, scalar, CL_FALSE, 0, sizeof *result, result, 0, NULL, NULL));
  CHECK_PEER(clFinish(queue));
  return now() - start;
}

static void close_buffers(Vectors *vectors) {
  Buffers *buffers = (Buffers *)vectors;
  CLBlastClearCache();
  clReleaseMemObject(buffers->x);
  clReleaseMemObject(buffers->y);
  clReleaseMemObject(buffers->scalar);
  clReleaseCommandQueue(buffers->queue);
  free(buffers->x_values);
  free(buffers->y_values);
  free(buffers);
}

Vectors *open_clblast(const MirroredContext *context) {
  Buffers *buffers = allocate(1, sizeof *buffers);
  buffers->base = (Vectors){apply, close_buffers};
  buffers->queue = queue_beside(context);
  buffers->x_values = initial_x(0, LENGTH);
  buffers->y_values = initial_y(0, LENGTH);
  buffers->x = buffer_from(buffers->queue, buffers->x_values, LENGTH * sizeof(double));
  buffers->y = buffer_from(buffers->queue, buffers->y_values, LENGTH * sizeof(double));
  buffers->scalar = buffer_from(buffers->queue, &buffers->scalar_value, sizeof(double));
  return &buffers->base;
}
