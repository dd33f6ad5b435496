/* A user's own kernel has the availability, the order and the cache of all other work. */
#include <stdlib.h>

#include "own.h"
#include "support/folders.h"

TEST(runs_copy_only_what_is_stale, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2, 3), *y = TEST_DOUBLES(10, 20, 30);
  MirroredKernel *kernel = own_axpy(2, x, y);
  ASSERT_OK(own_run(kernel, 3));
  ASSERT_OK(own_run(kernel, 3));
  ASSERT_COPIED(48, 0);
  ck_assert_uint_eq(test_counter(MIRRORED_KERNEL_LAUNCHES), 2);
  ASSERT_AVAILABLE(x, MIRRORED_ON_BOTH);
  ASSERT_AVAILABLE(y, MIRRORED_ON_DEVICE);
  ASSERT_VALUES(y, 14, 28, 42);
  ASSERT_COPIED(0, 24);

  test_store(test_view(x, 1, 1), MIRRORED_HOST, (double[]){-14});
  ASSERT_OK(own_run(kernel, 3));
  ASSERT_VALUES(y, 16, 0, 48);
  ASSERT_COPIED(8, 24);
}

TEST(views_start_at_their_own_first_element, ANY_DEVICE) {
  MirroredArray *all = TEST_DOUBLES(0, 1, 2, 3, 4, 5, 6, 7, 8);
  ASSERT_OK(own_run(own_axpy(10, test_view(all, 1, 3), test_view(all, 5, 3)), 3));
  ASSERT_VALUES(all, 0, 1, 2, 3, 4, 15, 26, 37, 8);
  ASSERT_COPIED(48, 24);
}

TEST(arguments_swap_and_change_without_compiling, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2, 3), *y = TEST_DOUBLES(10, 20, 30);
  MirroredKernel *kernel = own_axpy(1, x, y);
  ASSERT_OK(own_run(kernel, 3));
  uint64_t builds = test_counter(MIRRORED_KERNEL_BUILDS);
  setenv("MIRRORED_CACHE_DIR", test_folder(), 1);
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 0, MIRRORED_FLOAT64, mirrored_scalar_integer(-1)));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 1, y, MIRRORED_READ));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 2, x, MIRRORED_INC));
  ASSERT_OK(own_run(kernel, 3));
  ASSERT_VALUES(x, -10, -20, -30);
  ASSERT_COPIED(48, 24);
  ck_assert_uint_eq(test_counter(MIRRORED_KERNEL_BUILDS), builds);
}

TEST(one_array_may_be_read_and_written, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2, 3);
  MirroredKernel *kernel = own_axpy(2, x, x);
  ASSERT_OK(mirrored_kernel_set_array(kernel, 2, x, MIRRORED_WRITE));
  ASSERT_OK(own_run(kernel, 3));
  ASSERT_VALUES(x, 3, 6, 9);
  ASSERT_COPIED(24, 24);
}

TEST(the_active_side_picks_the_source, ANY_DEVICE) {
  MirroredLanguage device = test_runs_on(ANY_OPENCL) ? MIRRORED_LANGUAGE_OPENCL
                            : test_runs_on(ANY_CUDA) ? MIRRORED_LANGUAGE_CUDA
                                                     : MIRRORED_LANGUAGE_C;
  ck_assert_int_eq(mirrored_context_language(test_context()), device);
  MirroredArray *y = TEST_DOUBLES(10, 20, 30);
  MirroredKernel *kernel = own_axpy(1, TEST_DOUBLES(1, 2, 3), y);
  ASSERT_OK(own_run(kernel, 3));
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  ck_assert_int_eq(mirrored_context_language(test_context()), MIRRORED_LANGUAGE_C);
  ASSERT_OK(own_run(kernel, 3));
  ASSERT_COPIED(48, 24);
  ASSERT_AVAILABLE(y, MIRRORED_ON_HOST);
  ASSERT_VALUES(y, 12, 24, 36);
}

TEST(kernels_and_algebra_run_in_order, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2, 3), *y = TEST_DOUBLES(0, 0, 1);
  MirroredKernel *kernel = own_axpy(1, x, y);
  for (int i = 0; i < 3; i++) {
    ASSERT_OK(own_run(kernel, 3));
    ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), y));
  }
  ASSERT_VALUES(y, 14, 28, 50);
  ASSERT_COPIED(48, 24);
}

static uint64_t builds_in_a_new_context(const char *flags) {
  MirroredContext *context = test_open(NULL);
  MirroredKernel *kernel = NULL;
  MirroredArray *x = NULL;
  static const char *const sources[] = {
      "void two(double *x) { *x = TWO; }", "kernel void two(global double *x) { *x = TWO; }",
      "extern \"C\" { __global__ void two(double *x) { *x = TWO; } }"};
  MirroredLanguage language = mirrored_context_language(context);
  ASSERT_OK(mirrored_kernel_create(context, "two", &kernel));
  ASSERT_OK(mirrored_array_create(context, MIRRORED_FLOAT64, 0, NULL, &x));
  ASSERT_OK(mirrored_context_destroy(context)); /* in any order */
  ASSERT_OK(mirrored_kernel_set_source(kernel, language, sources[language]));
  ASSERT_OK(mirrored_kernel_set_flags(kernel, language, flags));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, x, MIRRORED_WRITE));
  ASSERT_OK(own_run(kernel, 1));
  double value = 0;
  ASSERT_OK(mirrored_array_read(x, sizeof value, &value));
  ck_assert(value == 2);
  uint64_t builds = mirrored_context_counter(context, MIRRORED_KERNEL_BUILDS);
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_OK(mirrored_kernel_destroy(kernel));
  return builds;
}

TEST(the_disk_cache_answers_for_the_same_flags, QUICK_COMPILERS) {
  setenv("MIRRORED_CACHE_DIR", test_folder(), 1);
  ck_assert_uint_eq(builds_in_a_new_context("-DTWO=2"), 1);
  ck_assert_uint_eq(builds_in_a_new_context("  -DTWO=2\n"), 0);
  ck_assert_uint_eq(builds_in_a_new_context("-DTWO=1+1"), 1);
}

TEST(a_driver_takes_flags_and_its_stored_binary_keeps_them, DRIVER_ONLY) {
  setenv("MIRRORED_CACHE_DIR", test_folder(), 1);
  ck_assert_uint_eq(builds_in_a_new_context("-DTWO=2"), 1);
  ck_assert_uint_eq(builds_in_a_new_context("-DTWO=2"), 0);
}

TEST(the_disk_cache_does_not_answer_where_files_may_have_changed, HOST_ONLY) {
  setenv("MIRRORED_CACHE_DIR", test_folder(), 1);
  ck_assert_uint_eq(builds_in_a_new_context("-DTWO=2 -Iheaders"), 1);
  ck_assert_uint_eq(builds_in_a_new_context("-DTWO=2 -Iheaders"), 1);
}

TEST(scalars_of_every_width_arrive_and_write_copies_nothing_first, ANY_DEVICE) {
  MirroredKernel *kernel =
      own_kernel("signed char a, unsigned short b, float c, GLOBAL double *out, int d, long e, "
                 "GLOBAL const void *empty, PAIR f",
                 "out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e; out[5] = IMAGINARY;");
  bool is_c = mirrored_context_language(test_context()) == MIRRORED_LANGUAGE_C;
  ASSERT_OK(mirrored_kernel_define(kernel, "PAIR", is_c ? "double _Complex" : "double2"));
  ASSERT_OK(mirrored_kernel_define(kernel, "IMAGINARY", is_c ? "__imag__ f" : "f.y"));
  MirroredArray *out = TEST_DOUBLES(9, 9, 9, 9, 9, 9);
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 0, MIRRORED_INT8, mirrored_scalar_integer(-3)));
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 1, MIRRORED_UINT16, mirrored_scalar_integer(65535)));
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 2, MIRRORED_FLOAT32, mirrored_scalar_real(0.5)));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 3, out, MIRRORED_WRITE));
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 4, MIRRORED_INT32, mirrored_scalar_integer(-7)));
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 5, MIRRORED_INT64, mirrored_scalar_real(-1e15)));
  ASSERT_OK(
      mirrored_kernel_set_array(kernel, 6, test_array(MIRRORED_INT8, 0, NULL), MIRRORED_READ));
  ASSERT_OK(
      mirrored_kernel_set_scalar(kernel, 7, MIRRORED_COMPLEX128, mirrored_scalar_complex(1, 4)));
  ASSERT_OK(own_run(kernel, 1));
  ASSERT_VALUES(out, -3, 65535, 0.5, -7, -1e15, 4);
  ASSERT_COPIED(0, 48);
}

/* As loopy writes them: attributes, a prototype, a second kernel, and memory that a group shares.
 */
TEST(a_group_shares_memory_in_the_device_s_own_words, ANY_OPENCL | ANY_CUDA) {
  MirroredKernel *kernel = own_empty("turn");
  ASSERT_OK(mirrored_kernel_set_source(
      kernel, MIRRORED_LANGUAGE_OPENCL,
      "#define lid(N) ((int) get_local_id(N))\n"
      "__kernel void turn(__constant double *x, __global double *__restrict__ y);\n"
      "__kernel void other(__global int *z) { *z = 1; }\n"
      "__kernel void __attribute__ ((reqd_work_group_size(2, 1, 1)))\n"
      "turn(__constant double *x, __global double *__restrict__ y) {\n"
      "  __local double both[2];\n"
      "  both[lid(0)] = x[get_global_id(0)];\n"
      "  barrier(CLK_LOCAL_MEM_FENCE);\n"
      "  y[get_global_id(0)] = both[1 - lid(0)];\n"
      "}"));
  ASSERT_OK(
      mirrored_kernel_set_source(kernel, MIRRORED_LANGUAGE_CUDA,
                                 "#include <math.h>\n"
                                 "#include <stdint.h>\n"
                                 "extern \"C\" __global__ void __launch_bounds__(2)\n"
                                 "turn(double const *__restrict__ x, double *__restrict__ y) {\n"
                                 "  __shared__ double both[2];\n"
                                 "  const int32_t i = 2 * blockIdx.x + threadIdx.x;\n"
                                 "  both[threadIdx.x] = fmin(x[i], (double)INFINITY);\n"
                                 "  __syncthreads();\n"
                                 "  y[i] = both[1 - threadIdx.x];\n"
                                 "}"));
  MirroredArray *y = test_array(MIRRORED_FLOAT64, 4, NULL);
  MirroredArray *x = test_view(TEST_DOUBLES(0, 1, 2, 3, 4), 1, 4);
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, x, MIRRORED_READ));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 1, y, MIRRORED_WRITE));
  ASSERT_OK(own_run(kernel, 4));
  ASSERT_VALUES(y, 2, 1, 4, 3);
  ASSERT_COPIED(32, 32);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_kernel_run(kernel, 1, (size_t[]){4}, (size_t[]){4}), "\"turn\"",
               test_runs_on(ANY_CUDA) ? "allows this kernel 2" : "requires 2 by 1 by 1");
}

TEST(a_kernel_may_have_the_name_of_a_built_in_function, DRIVER_ONLY) {
  MirroredKernel *kernel = own_empty("step");
  MirroredArray *x = TEST_DOUBLES(1, 2);
  ASSERT_OK(mirrored_kernel_set_source(kernel, MIRRORED_LANGUAGE_OPENCL,
                                       "__kernel void step(__global double *x) { *x = 3; }"));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, test_view(x, 1, 1), MIRRORED_WRITE));
  ASSERT_OK(own_run(kernel, 1));
  ASSERT_VALUES(x, 1, 3);
}
