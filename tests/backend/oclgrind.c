/* The harness really sees what Oclgrind finds; otherwise its runs would prove little. */
#include "support/oclgrind.h"

#include <string.h>

#include "support/opencl.h"

static void run_on_four_ints(const char *source) {
  cl_command_queue queue = test_native(MIRRORED_NATIVE_QUEUE);
  cl_mem buffer = test_buffer(4 * sizeof(cl_int), (cl_int[4]){0});
  cl_program program =
      clCreateProgramWithSource(test_native(MIRRORED_NATIVE_CONTEXT), 1, &source, NULL, NULL);
  ASSERT_CL(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "run", NULL);
  ASSERT_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
  ASSERT_CL(
      clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){4}, &(size_t){1}, 0, NULL, NULL));
  ASSERT_CL(clFinish(queue));
  ASSERT_CL(clReleaseKernel(kernel));
  ASSERT_CL(clReleaseProgram(program));
}

TEST(a_planted_race_is_found_even_after_another_context_opens, OCLGRIND_ONLY) {
  run_on_four_ints("kernel void run(global int *x) { x[0] += 1; }");
  TEST_DEFER(test_open(NULL));
  ck_assert_ptr_nonnull(strstr(oclgrind_take_findings(), "data race"));
}

TEST(a_planted_overrun_is_found, OCLGRIND_ONLY) {
  run_on_four_ints("kernel void run(global int *x) { x[get_global_id(0) + 1] = 1; }");
  ck_assert_ptr_nonnull(strstr(oclgrind_take_findings(), "Invalid write"));
}
