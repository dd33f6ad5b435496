/* A CUDA that is missing, unsuitable, or fails along the way. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/cuda_driver.h"
#include "support/folders.h"

/* ---- Unavailable ---- */

TEST_LOOP(an_unusable_cuda_says_why_and_auto_moves_on, CUDA_DOUBLE_ONLY, 7) {
  static const char *const cases[][3] = {
      {"CUDA_DOUBLE_FAIL", "cuInit:1:34", "the toolkit's stub"},
      {"CUDA_DOUBLE_FAIL", "cuInit:1:803", "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"},
      {"CUDA_DOUBLE_DEVICES", "0", "finds no device"},
      {"CUDA_DOUBLE_VERSION", "11080", "the driver is for CUDA 11"},
      {"CUDA_DOUBLE_ARCHITECTURE", "30", "cannot compile for this device, an sm_30"},
      {"MIRRORED_NVRTC", "/nonexistent/libnvrtc.so", "there is no NVRTC"},
      {"MIRRORED_NVRTC", "libm.so.6", "has no nvrtcVersion"},
  };
  setenv(cases[_i][0], cases[_i][1], 1);
  MirroredContext *context = NULL;
  size_t count = 1;
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_context_create("cuda", &context), cases[_i][2]);
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_backend_device_count("cuda", &count),
               cases[_i][2]);
  ck_assert_uint_eq(count, 0);
  ASSERT_OK(mirrored_context_create("auto", &context));
  test_use_context(context);
  ck_assert_ptr_null(strstr(mirrored_context_resource(context), "cuda"));
}

/* ---- Programs ---- */

static uint64_t builds_of_a_new_context(void) {
  MirroredContext *context = test_open(NULL);
  MirroredArray *x = NULL;
  double value = 0;
  ASSERT_OK(mirrored_array_create(context, MIRRORED_FLOAT64, 0, NULL, &x));
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(42), x));
  ASSERT_OK(mirrored_array_read(x, sizeof value, &value));
  ck_assert(value == 42);
  uint64_t builds = mirrored_context_counter(context, MIRRORED_KERNEL_BUILDS);
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_OK(mirrored_context_destroy(context));
  return builds;
}

/* The double loads a cubin only if it is for that device. */
TEST_LOOP(older_and_newer_devices_get_code_that_they_run, CUDA_DOUBLE_ONLY, 3) {
  setenv("CUDA_DOUBLE_ARCHITECTURE", (const char *[]){"75", "86", "250"}[_i], 1);
  setenv("MIRRORED_CACHE_DIR", test_folder(), 1);
  ck_assert_uint_eq(builds_of_a_new_context(), 1);
  ck_assert_uint_eq(builds_of_a_new_context(), 0);
}

TEST(a_cached_cubin_that_the_driver_refuses_is_built_again, CUDA_DOUBLE_ONLY) {
  setenv("MIRRORED_CACHE_DIR", test_folder(), 1);
  ck_assert_uint_eq(builds_of_a_new_context(), 1);
  test_cuda_double()->fail_call("cuModuleLoadData", 1, CUDA_ERROR_INVALID_IMAGE);
  ck_assert_uint_eq(builds_of_a_new_context(), 1);
}

/* Links the toolkit's file of that name into a folder, and gives the link. */
static const char *link_from_toolkit(const char *folder, const char *name) {
  const char *link = test_path(folder, name);
  ck_assert_int_eq(symlink(test_path(TEST_CUDA_LIBRARIES, name), link), 0);
  return link;
}

/* NVRTC 13 seeks them only on the loader's path, which may have none, or another copy. */
TEST(nvrtc_gets_the_builtins_that_lie_beside_it, ANY_CUDA) {
  char name[64];
  const char *folder = test_folder();
  snprintf(name, sizeof name, "libnvrtc.so.%d", CUDA_VERSION / 1000);
  setenv("MIRRORED_NVRTC", link_from_toolkit(folder, name), 1);
  snprintf(name, sizeof name, "libnvrtc-builtins.so.%d.%d", CUDA_VERSION / 1000,
           CUDA_VERSION % 1000 / 10);
  link_from_toolkit(folder, name);
  setenv("MIRRORED_CACHE_DIR", test_folder(), 1);
  ck_assert_uint_eq(builds_of_a_new_context(), 1);

  char origin[PATH_MAX];
  void *builtins = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  ck_assert_ptr_nonnull(builtins);
  ck_assert_int_eq(dlinfo(builtins, RTLD_DI_ORIGIN, origin), 0);
  ck_assert_str_eq(origin, folder);
}

/* ---- Faults ---- */

TEST(after_a_fault_what_only_the_device_held_is_lost_and_the_rest_is_kept, CUDA_DOUBLE_ONLY) {
  MirroredContext *context = test_open(NULL);
  MirroredArray *lost = NULL, *kept = NULL;
  double values[2] = {1, 2};
  ASSERT_OK(mirrored_array_create_from(context, MIRRORED_FLOAT64, 1, (size_t[]){2}, values, &lost));
  ASSERT_OK(mirrored_array_create_from(context, MIRRORED_FLOAT64, 1, (size_t[]){2}, values, &kept));
  test_cuda_double()->fail_kernel(1, CUDA_ERROR_ILLEGAL_ADDRESS);
  ASSERT_OK(mirrored_array_axpy(mirrored_scalar_real(2), kept, lost));

  for (int again = 0; again < 2; again++)
    ASSERT_FAILS(MIRRORED_ERROR_DEVICE, mirrored_array_read(lost, sizeof values, values), "array");
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, mirrored_context_synchronize(context), "the device is lost",
               "CUDA_ERROR_ILLEGAL_ADDRESS");
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, mirrored_array_scale(mirrored_scalar_real(2), kept), "CUDA");
  ASSERT_OK(mirrored_context_set_offloading(context, false));
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), kept));
  ASSERT_OK(mirrored_array_read(kept, sizeof values, values));
  ck_assert(values[0] == 2 && values[1] == 4);
  ASSERT_OK(mirrored_array_destroy(lost));
  ASSERT_OK(mirrored_array_destroy(kept));
  ASSERT_OK(mirrored_context_destroy(context));
}

TEST(a_full_device_gives_memory_and_then_recovers, CUDA_DOUBLE_ONLY) {
  MirroredArray *x = test_array(MIRRORED_FLOAT64, 1000, (double[1000]){7});
  test_cuda_double()->set_memory(4096);
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY, mirrored_array_prefetch(x, MIRRORED_DEVICE),
               "no room for 8000 bytes");
  test_cuda_double()->set_memory(1 << 20);
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), x));
  ASSERT_VALUES(test_view(x, 0, 2), 14, 0);
  ASSERT_COPIED(8000, 16);
}
