#include "mean.h"

#define TRY(call)                           \
  do {                                      \
    MirroredStatus tried = (call);          \
    if (tried != MIRRORED_OK) return tried; \
  } while (0)

/* The files of kernels/, which the build embeds. */
extern const char mean_c[], mean_cl[], mean_cu[];

static bool has_cpu_device(const MirroredContext *context) {
  return mirrored_context_property(context, MIRRORED_PROPERTY_IS_CPU);
}

MirroredStatus mean_create(MirroredArray *in, MirroredArray *out, MirroredKernel **kernel) {
  MirroredContext *context = mirrored_array_context(in);
  TRY(mirrored_kernel_create(context, "mean", kernel));
  TRY(mirrored_kernel_set_source(*kernel, MIRRORED_LANGUAGE_C, mean_c));
  TRY(mirrored_kernel_set_source(*kernel, MIRRORED_LANGUAGE_OPENCL, mean_cl));
  TRY(mirrored_kernel_set_source(*kernel, MIRRORED_LANGUAGE_CUDA, mean_cu));
  TRY(mirrored_kernel_define(*kernel, "BYTES",
                             mirrored_array_type(in) == MIRRORED_INT8 ? "1" : "0"));
  TRY(mirrored_kernel_define(*kernel, "BY_ROWS", has_cpu_device(context) ? "1" : "0"));

  const size_t *shape = mirrored_array_shape(in);
  MirroredScalar height = mirrored_scalar_integer((int64_t)shape[0]);
  MirroredScalar width = mirrored_scalar_integer((int64_t)shape[1]);
  TRY(mirrored_kernel_set_array(*kernel, 0, in, MIRRORED_READ));
  TRY(mirrored_kernel_set_array(*kernel, 1, out, MIRRORED_WRITE));
  TRY(mirrored_kernel_set_scalar(*kernel, 2, MIRRORED_INT64, width));
  return mirrored_kernel_set_scalar(*kernel, 3, MIRRORED_INT64, height);
}

MirroredStatus mean_run(MirroredKernel *kernel, const MirroredArray *image) {
  const MirroredContext *context = mirrored_array_context(image);
  size_t height = mirrored_array_shape(image)[0], width = mirrored_array_shape(image)[1];
  if (mirrored_context_language(context) == MIRRORED_LANGUAGE_C || has_cpu_device(context))
    return mirrored_kernel_run(kernel, 2, (size_t[]){width > 0, height}, (size_t[]){1, 1});
  const size_t group[] = {32, 8};
  const size_t grid[] = {(width + 31) / 32 * 32, (height + 7) / 8 * 8};
  return mirrored_kernel_run(kernel, 2, grid, group);
}
