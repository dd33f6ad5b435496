#include "tiny.h"

/* Small whole numbers, so that the sums are exact. */
static void fill(int operand, double values[ELEMENTS]) {
  for (int i = 0; i < ELEMENTS; i++) values[i] = operand == X ? i + 1 : operand == Y ? 3 : 0;
}

static void check_result(const char *side, const double z[ELEMENTS], size_t runs) {
  for (int i = 0; i < ELEMENTS; i++) check_close(side, z[i], 3.0 * (i + 1) * (double)runs, 0);
}

/* ---- Mirrored ---- */

void tiny_loop_open(TinyLoop *tiny, MirroredContext *context) {
  *tiny = (TinyLoop){.context = context};
  check(mirrored_set_create(context, ELEMENTS, &tiny->set));
  for (int operand = 0; operand < OPERANDS; operand++) {
    double values[ELEMENTS];
    fill(operand, values);
    check(mirrored_dat_create(tiny->set, MIRRORED_FLOAT64, 1, &tiny->dats[operand]));
    MirroredArray *array = mirrored_dat_owned(tiny->dats[operand]);
    check(mirrored_array_write(array, sizeof values, values));
    check(mirrored_array_prefetch(array, MIRRORED_DEVICE));
  }
  check(mirrored_context_synchronize(context));
}

void tiny_loop_prepare(TinyLoop *tiny) {
  const char *source = "void tiny(const double *x, const double *y, double *z) { *z += *x * *y; }";
  check(mirrored_parloop_create(tiny->set, "tiny", source, &tiny->loop));
  check(mirrored_parloop_add_dat(tiny->loop, tiny->dats[X], NULL, MIRRORED_READ));
  check(mirrored_parloop_add_dat(tiny->loop, tiny->dats[Y], NULL, MIRRORED_READ));
  check(mirrored_parloop_add_dat(tiny->loop, tiny->dats[Z], NULL, MIRRORED_READ_WRITE));
}

void tiny_loop_run_and_wait(TinyLoop *tiny, int runs) {
  for (int run = 0; run < runs; run++) check(mirrored_parloop_run(tiny->loop));
  check(mirrored_context_synchronize(tiny->context));
  tiny->runs += runs;
}

void tiny_loop_close(TinyLoop *tiny) {
  double z[ELEMENTS];
  check(mirrored_array_read(mirrored_dat_owned(tiny->dats[Z]), sizeof z, z));
  check_result("Mirrored's z", z, tiny->runs);
  mirrored_parloop_destroy(tiny->loop);
  for (int operand = 0; operand < OPERANDS; operand++) mirrored_dat_destroy(tiny->dats[operand]);
  mirrored_set_destroy(tiny->set);
}

/* ---- Plain OpenCL ---- */

void tiny_kernel_open(TinyKernel *tiny, const MirroredContext *context) {
  *tiny = (TinyKernel){.queue = queue_beside(context)};
  for (int operand = 0; operand < OPERANDS; operand++) {
    fill(operand, tiny->values[operand]);
    tiny->buffers[operand] = buffer_from(tiny->queue, tiny->values[operand], sizeof *tiny->values);
  }
}

void tiny_kernel_prepare(TinyKernel *tiny) {
  const char *source =
      "kernel void tiny(global const double *x, global const double *y, global double *z) {\n"
      "  size_t i = get_global_id(0);\n"
      "  z[i] += x[i] * y[i];\n"
      "}\n";
  tiny->kernel = build_kernel(tiny->queue, source, "tiny");
  for (int operand = 0; operand < OPERANDS; operand++)
    CHECK_PEER(clSetKernelArg(tiny->kernel, operand, sizeof(cl_mem), &tiny->buffers[operand]));
}

void tiny_kernel_run_and_wait(TinyKernel *tiny, int runs) {
  const size_t items = ELEMENTS;
  for (int run = 0; run < runs; run++)
    CHECK_PEER(
        clEnqueueNDRangeKernel(tiny->queue, tiny->kernel, 1, NULL, &items, &items, 0, NULL, NULL));
  CHECK_PEER(clFinish(tiny->queue));
  tiny->runs += runs;
}

void tiny_kernel_close(TinyKernel *tiny) {
  double z[ELEMENTS];
  CHECK_PEER(
      clEnqueueReadBuffer(tiny->queue, tiny->buffers[Z], CL_TRUE, 0, sizeof z, z, 0, NULL, NULL));
  check_result("plain OpenCL's z", z, tiny->runs);
  clReleaseKernel(tiny->kernel);
  for (int operand = 0; operand < OPERANDS; operand++) clReleaseMemObject(tiny->buffers[operand]);
  clReleaseCommandQueue(tiny->queue);
}
