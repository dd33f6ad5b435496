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
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY, mirrored_array_scale(mirrored_scalar_real(2), x),
               "no room for 8000 bytes");
  test_cuda_double()->set_memory(1 << 20);
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), x));
  ASSERT_VALUES(test_view(x, 0, 2), 14, 0);
  ASSERT_COPIED(8000, 16);
}

/* A call may fail once. Repeated, it must work, and as if it had run once. */
#define AT_MOST_TWICE(call)                                                                  \
  do {                                                                                       \
    MirroredStatus first = (call);                                                           \
    ASSERT_THAT(first == MIRRORED_OK || *mirrored_last_error(), "%s gave no reason", #call); \
    if (first != MIRRORED_OK) ASSERT_OK(call);                                               \
  } while (0)

/* Two pieces of ordinary memory, pinned memory, known zeros, and a reduction. */
static void tell_story(void) {
  enum { COUNT = (2 << 20) / sizeof(double) + 2 };
  static double borrowed[COUNT];
  borrowed[0] = 1, borrowed[COUNT - 1] = 3;
  MirroredContext *context = NULL;
  MirroredArray *x = NULL, *end = NULL, *y = NULL;
  MirroredPointer pointer;
  MirroredScalar sum;
  AT_MOST_TWICE(mirrored_context_create("cuda", &context));
  ASSERT_OK(
      mirrored_array_wrap_host(context, MIRRORED_FLOAT64, 1, (size_t[]){COUNT}, borrowed, &x));
  ASSERT_OK(mirrored_array_view(x, COUNT - 2, 2, &end));
  ASSERT_OK(mirrored_array_create(context, MIRRORED_FLOAT64, 1, (size_t[]){2}, &y));
  AT_MOST_TWICE(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_READ_WRITE, &pointer));
  ASSERT_OK(mirrored_pointer_release(&pointer));
  AT_MOST_TWICE(mirrored_array_axpy(mirrored_scalar_real(2), end, y));
  AT_MOST_TWICE(mirrored_array_axpy(mirrored_scalar_real(2), y, end));
  AT_MOST_TWICE(mirrored_array_reduce(MIRRORED_REDUCE_SUM, y, &sum));
  ASSERT_OK(mirrored_array_destroy(y));
  ASSERT_OK(mirrored_array_destroy(end));
  AT_MOST_TWICE(mirrored_array_destroy(x));
  ASSERT_OK(mirrored_context_destroy(context));
  ASSERT_THAT(sum.real == 6 && borrowed[0] == 1 && borrowed[COUNT - 1] == 15, "got %g, %g and %g",
              sum.real, borrowed[0], borrowed[COUNT - 1]);
}

static const char *const fallible[] = {
    "cuDevicePrimaryCtxRetain", "cuStreamCreate",  "cuEventCreate",         "cuEventRecord",
    "cuStreamWaitEvent",        "cuMemAlloc_v2",   "cuMemHostAlloc",        "cuMemcpyHtoDAsync_v2",
    "cuMemcpyDtoHAsync_v2",     "cuMemsetD8Async", "cuLaunchHostFunc",      "cuModuleLoadData",
    "cuModuleGetFunction",      "cuLaunchKernel",  "cuPointerGetAttributes"};

/* The harness then checks that nothing is left in the driver. */
TEST_LOOP(any_one_call_of_the_driver_may_fail, CUDA_DOUBLE_ONLY, LENGTH(fallible)) {
  const CudaDouble *driver = test_cuda_double();
  tell_story();
  size_t calls = driver->calls(fallible[_i]);
  ck_assert_uint_gt(calls, 0);
  for (size_t nth = 1; nth <= calls; nth++) {
    driver->fail_call(fallible[_i], nth, CUDA_ERROR_OUT_OF_MEMORY);
    tell_story();
  }
}
