#include "own.h"

#include <stdio.h>

MirroredKernel *own_empty(const char *name) {
  MirroredKernel *kernel = NULL;
  ASSERT_OK(mirrored_kernel_create(test_context(), name, &kernel));
  TEST_DEFER(kernel);
  return kernel;
}

MirroredKernel *own_kernel(const char *parameters, const char *statements) {
  static const char *const parts[][3] = {
      [MIRRORED_LANGUAGE_C] = {"", "void own(const MirroredShare *s, ",
                               "for (size_t k = s->first[2]; k < s->end[2]; k++) "
                               "for (size_t j = s->first[1]; j < s->end[1]; j++) "
                               "for (size_t i = s->first[0]; i < s->end[0]; i++)"},
      [MIRRORED_LANGUAGE_OPENCL] =
          {"__global", "__kernel void own(",
           "size_t i = get_global_id(0), j = get_global_id(1), k = get_global_id(2);"},
      [MIRRORED_LANGUAGE_CUDA] = {"", "extern \"C\" __global__ void own(",
                                  "size_t i = blockIdx.x * blockDim.x + threadIdx.x, "
                                  "j = blockIdx.y * blockDim.y + threadIdx.y, "
                                  "k = blockIdx.z * blockDim.z + threadIdx.z;"},
  };
  MirroredKernel *kernel = own_empty("own");
  for (size_t i = 0; i < LENGTH(parts); i++) {
    char source[4096];
    snprintf(source, sizeof source, "#define GLOBAL %s\n%s%s) { %s {\n%s\n} }", parts[i][0],
             parts[i][1], parameters, parts[i][2], statements);
    ASSERT_OK(mirrored_kernel_set_source(kernel, (MirroredLanguage)i, source));
  }
  return kernel;
}

MirroredKernel *own_axpy(double a, MirroredArray *x, MirroredArray *y) {
  MirroredKernel *kernel =
      own_kernel("double a, GLOBAL const double *const x, GLOBAL double y[]", "y[i] += a * x[i];");
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 0, MIRRORED_FLOAT64, mirrored_scalar_real(a)));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 1, x, MIRRORED_READ));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 2, y, MIRRORED_READ_WRITE));
  return kernel;
}

MirroredParloop *own_loop(const char *source, size_t count, MirroredArray **values) {
  MirroredSet *set = NULL;
  MirroredDat *dat = NULL;
  MirroredParloop *loop = NULL;
  ASSERT_OK(mirrored_set_create(test_context(), count, &set));
  TEST_DEFER(set);
  ASSERT_OK(mirrored_dat_create(set, MIRRORED_FLOAT64, 1, &dat));
  TEST_DEFER(dat);
  ASSERT_OK(mirrored_parloop_create(set, "element", source, &loop));
  TEST_DEFER(loop);
  ASSERT_OK(mirrored_parloop_add_dat(loop, dat, NULL, MIRRORED_READ_WRITE));
  *values = mirrored_dat_owned(dat);
  return loop;
}
