/* Fitting into an application that has OpenCL objects of its own. */
#include <stdlib.h>
#include <string.h>

#include "support/constant.h"
#include "support/model.h"
#include "support/opencl.h"

static void *queue_info(cl_command_queue queue, cl_command_queue_info which) {
  void *handle = NULL;
  ASSERT_CL(clGetCommandQueueInfo(queue, which, sizeof handle, &handle, NULL));
  return handle;
}

static bool device_is_pocls_cpu(void) {
  cl_platform_id platform = NULL;
  char name[256] = "";
  ASSERT_CL(clGetDeviceInfo(test_native(MIRRORED_NATIVE_DEVICE), CL_DEVICE_PLATFORM,
                            sizeof(cl_platform_id), &platform, NULL));
  ASSERT_CL(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL));
  return strcmp(name, "Portable Computing Language") == 0 &&
         mirrored_context_property(test_context(), MIRRORED_PROPERTY_IS_CPU);
}

TEST(the_native_handles_belong_together, ANY_OPENCL) {
  cl_command_queue queue = test_native(MIRRORED_NATIVE_QUEUE);
  ck_assert_ptr_eq(queue_info(queue, CL_QUEUE_CONTEXT), test_native(MIRRORED_NATIVE_CONTEXT));
  ck_assert_ptr_eq(queue_info(queue, CL_QUEUE_DEVICE), test_native(MIRRORED_NATIVE_DEVICE));
  void *handle = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_context_native(test_context(), (MirroredNative)9, &handle), "9");
}

TEST(the_properties_are_the_drivers, ANY_OPENCL) {
  cl_device_id device = test_native(MIRRORED_NATIVE_DEVICE);
  char name[1024] = "";
  cl_uint units = 0;
  cl_ulong bytes = 0;
  ASSERT_CL(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
  ASSERT_CL(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
  ASSERT_CL(clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof bytes, &bytes, NULL));
  MirroredContext *context = test_context();
  ck_assert_str_eq(mirrored_context_device_name(context), name);
  ck_assert_uint_eq(mirrored_context_property(context, MIRRORED_PROPERTY_COMPUTE_UNITS), units);
  ck_assert_uint_eq(mirrored_context_property(context, MIRRORED_PROPERTY_MEMORY_BYTES), bytes);
}

TEST(an_adopted_queue_is_retained_and_used, ANY_OPENCL) {
  cl_command_queue queue = test_foreign_queue(CL_QUEUE_PROFILING_ENABLE);
  MirroredContext *context = NULL;
  ASSERT_OK(mirrored_context_create_on_queue(test_resource(NULL), queue, &context));
  test_use_context(context);
  ck_assert_ptr_eq(test_native(MIRRORED_NATIVE_QUEUE), queue);
  ck_assert_ptr_eq(test_native(MIRRORED_NATIVE_CONTEXT), queue_info(queue, CL_QUEUE_CONTEXT));
  ASSERT_CL(clReleaseCommandQueue(queue));
  model_run(1, 200);
  ASSERT_OK(compute_constant(context, 42));
}

TEST(an_adopted_queue_outlives_the_context, ANY_OPENCL) {
  cl_command_queue queue = test_foreign_queue(0);
  MirroredContext *context = NULL;
  ASSERT_OK(mirrored_context_create_on_queue(test_resource(NULL), queue, &context));
  ASSERT_OK(mirrored_context_destroy(context));
  cl_uint references = 0;
  ASSERT_CL(
      clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof references, &references, NULL));
  ck_assert_uint_eq(references, 1);
  ASSERT_CL(clReleaseCommandQueue(queue));
}

TEST(an_out_of_order_queue_is_refused_by_name, ANY_OPENCL) {
  cl_command_queue queue = test_foreign_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  MirroredContext *context = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_context_create_on_queue(test_resource(NULL), queue, &context),
               "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
  ASSERT_CL(clReleaseCommandQueue(queue));
}

TEST(an_adopted_queue_decides_among_several_devices, DRIVER_ONLY) {
  setenv("POCL_DEVICES", "pthread pthread", 1);
  size_t count = 0;
  ASSERT_OK(mirrored_backend_device_count("opencl", &count));
  ck_assert(count > 1 || !device_is_pocls_cpu());
  if (count == 1) return;
  MirroredContext *owner = NULL;
  MirroredContext *context = NULL;
  void *queue = NULL;
  ASSERT_OK(mirrored_context_create("opencl:1", &owner));
  TEST_DEFER(owner);
  ASSERT_OK(mirrored_context_native(owner, MIRRORED_NATIVE_QUEUE, &queue));
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_context_create_on_queue("opencl:0", queue, &context),
               "belongs to opencl:1");
  ASSERT_OK(mirrored_context_create_on_queue("opencl", queue, &context));
  TEST_DEFER(context);
  ck_assert_str_eq(mirrored_context_resource(context), "opencl:1");
}

/* Without this, the run on "opencl" could quietly become a second one with separate memory. */
TEST(pocl_shares_memory_unless_told_not_to, DRIVER_ONLY) {
  test_use_options("zero_copy=auto");
  ck_assert(test_one_buffer() || !device_is_pocls_cpu());
}

TEST(shared_virtual_memory_is_one_buffer_or_is_refused_by_name, ANY_OPENCL) {
  MirroredContext *context = NULL;
  MirroredStatus status = mirrored_context_create(test_resource("zero_copy=svm"), &context);
  if (status != MIRRORED_OK) {
    ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, status, "zero_copy=svm");
    ck_assert(!device_is_pocls_cpu());
    return;
  }
  test_use_context(context);
  ck_assert(test_one_buffer());
  for (unsigned seed = 0; seed < MODEL_KINDS; seed++)
    if (seed % 4 != 2) model_run(seed, 200);
  ASSERT_OK(compute_constant(context, 42));

  /* The application's own memory is not shared virtual memory, so it is mirrored. */
  double data[] = {1, 2};
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_wrap_host(context, MIRRORED_FLOAT64, 1, (size_t[]){2}, data, &x));
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 1, 2);
  test_store(x, MIRRORED_DEVICE, (double[]){3, 4});
  ASSERT_OK(mirrored_array_destroy(x));
  ck_assert(data[0] == 3 && data[1] == 4);
}
