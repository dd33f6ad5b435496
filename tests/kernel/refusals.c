/* A user's own kernel that is misused says why, and changes nothing. */
#include <string.h>

#include "own.h"

TEST(a_missing_language_is_named, ANY_DEVICE) {
  static const char *const names[] = {"no C source", "no OpenCL C source", "no CUDA C source"};
  MirroredKernel *kernel = own_axpy(1, TEST_DOUBLES(1), TEST_DOUBLES(2));
  MirroredLanguage language = mirrored_context_language(test_context());
  const char *source = "";
  ASSERT_OK(mirrored_kernel_set_source(kernel, language, NULL));
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, own_run(kernel, 1), "kernel \"own\"", names[language],
               mirrored_context_device_name(test_context()));
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_kernel_program(kernel, &source),
               names[language]);
  ck_assert_ptr_null(source);
  ASSERT_COPIED(0, 0);
}

TEST(each_argument_that_does_not_fit_its_parameter_is_named, ANY_DEVICE) {
  MirroredKernel *kernel = own_kernel("GLOBAL real *a, int b, GLOBAL float *c, GLOBAL const double "
                                      "*d, float e, GLOBAL unsigned (*f)[2]",
                                      "");
  MirroredArray *x = TEST_DOUBLES(1);
  ASSERT_OK(mirrored_kernel_define(kernel, "real", "float"));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, x, MIRRORED_READ));
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 1, MIRRORED_INT64, mirrored_scalar_integer(1)));
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 2, MIRRORED_FLOAT32, mirrored_scalar_integer(1)));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 3, x, MIRRORED_WRITE));
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 4, MIRRORED_COMPLEX64, mirrored_scalar_integer(1)));
  ASSERT_OK(
      mirrored_kernel_set_array(kernel, 5, test_array(MIRRORED_INT32, 1, NULL), MIRRORED_READ));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, own_run(kernel, 1), "kernel \"own\"",
               "argument 0 is an array of float64, but its parameter has another type",
               "argument 1 is a scalar of int64, but its parameter has another type",
               "argument 2 is a scalar of float32, but its parameter is a pointer",
               "argument 3 is an array of float64, but its parameter is const",
               "argument 4 is a scalar of complex64", "argument 5 is an array of int32");
  ASSERT_VALUES(x, 1);
  ASSERT_COPIED(0, 0);
}

/* It could not be moved to the start of a view. */
TEST(a_parameter_that_a_macro_writes_is_refused_on_opencl, OCLGRIND_ONLY) {
  MirroredKernel *kernel = own_kernel("PARAMETER", "x[i] = 1;");
  ASSERT_OK(mirrored_kernel_define(kernel, "PARAMETER", "__global double *x"));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, TEST_DOUBLES(1), MIRRORED_WRITE));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, own_run(kernel, 1), "has no name that is written out");
}

TEST(a_wrong_number_of_arguments_is_refused, QUICK_COMPILERS) {
  MirroredKernel *kernel = own_axpy(1, TEST_DOUBLES(1), TEST_DOUBLES(2));
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 3, MIRRORED_INT32, mirrored_scalar_integer(1)));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, own_run(kernel, 1),
               "there are 4 arguments, but 3 parameters");
}

TEST(an_error_has_the_user_s_line_and_the_program_can_be_read, ANY_DEVICE) {
  MirroredKernel *kernel = own_kernel("GLOBAL double *x", "x[i] = undeclared;");
  ASSERT_OK(mirrored_kernel_define(kernel, "SPARE", "1"));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, TEST_DOUBLES(1), MIRRORED_WRITE));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, own_run(kernel, 1), "undeclared",
               test_runs_on(OCLGRIND_ONLY) ? "own" : "the source of own:3:");
  const char *source = NULL;
  ASSERT_OK(mirrored_kernel_program(kernel, &source));
  ck_assert_ptr_nonnull(strstr(source, "#define SPARE 1\n"));
  ck_assert_ptr_nonnull(strstr(source, "x[i] = undeclared;"));
}

TEST(a_source_without_the_function_is_refused, QUICK_COMPILERS) {
  MirroredKernel *kernel = own_empty("absent");
  ASSERT_OK(mirrored_kernel_set_source(kernel, mirrored_context_language(test_context()), ""));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, own_run(kernel, 1), "no definition of absent");
}

TEST(a_function_that_is_not_declared_as_a_kernel_is_refused, ANY_OPENCL | ANY_CUDA) {
  MirroredKernel *kernel = own_empty("plain");
  ASSERT_OK(mirrored_kernel_set_source(kernel, MIRRORED_LANGUAGE_OPENCL,
                                       "void plain(void) {}\n__kernel void other(void) {}"));
  ASSERT_OK(
      mirrored_kernel_set_source(kernel, MIRRORED_LANGUAGE_CUDA, "__global__ void plain() {}"));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, own_run(kernel, 1), "no kernel \"plain\"",
               test_runs_on(ANY_CUDA) ? "extern \"C\"" : "__kernel");
}

TEST(a_written_argument_may_not_overlap_another_in_part, ANY_DEVICE) {
  MirroredArray *all = TEST_DOUBLES(1, 2, 3, 4);
  ASSERT_OK(mirrored_array_set_name(all, "all"));
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               own_run(own_axpy(1, test_view(all, 0, 3), test_view(all, 1, 3)), 3),
               "argument 2 (READ_WRITE) overlaps argument 1 (READ)", "\"all\"");
  ASSERT_VALUES(all, 1, 2, 3, 4);
  ASSERT_COPIED(0, 0);
}

TEST(a_pointer_in_the_way_is_busy_until_it_is_released, ANY_DEVICE) {
  MirroredArray *y = TEST_DOUBLES(1, 2, 3);
  ASSERT_OK(mirrored_array_set_name(y, "y"));
  MirroredKernel *kernel = own_axpy(1, TEST_DOUBLES(1, 1, 1), y);
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(y, MIRRORED_HOST, MIRRORED_READ, &pointer));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, own_run(kernel, 3), "kernel \"own\"", "array \"y\"", "pointer");
  ASSERT_COPIED(0, 0);
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_OK(own_run(kernel, 3));
  ASSERT_VALUES(y, 2, 3, 4);
}

#define ASSERT_ARGUMENT(call, ...) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, __VA_ARGS__)

TEST(bad_values_are_refused_as_they_are_given, HOST_ONLY) {
  MirroredKernel *kernel = NULL;
  ASSERT_ARGUMENT(mirrored_kernel_create(test_context(), "a b", &kernel), "\"a b\"", "identifier");
  ASSERT_ARGUMENT(mirrored_kernel_run(NULL, 1, (size_t[]){1}, NULL), "kernel is NULL");
  kernel = own_empty("k");
  MirroredArray *x = TEST_DOUBLES(1), *foreign = NULL;
  MirroredContext *other = test_open(NULL);
  TEST_DEFER(other);
  ASSERT_OK(mirrored_array_create(other, MIRRORED_FLOAT64, 0, NULL, &foreign));
  TEST_DEFER(foreign);
  MirroredScalar large = mirrored_scalar_integer(300);
  ASSERT_ARGUMENT(mirrored_kernel_run(kernel, 1, NULL, NULL), "grid is NULL");
  ASSERT_ARGUMENT(mirrored_kernel_set_source(kernel, 3, ""), "3 is not a MirroredLanguage");
  ASSERT_ARGUMENT(mirrored_kernel_set_array(kernel, 1, x, MIRRORED_READ), "set argument 0 first");
  ASSERT_ARGUMENT(mirrored_kernel_set_array(kernel, 0, x, 9), "9 is not a MirroredAccess");
  ASSERT_ARGUMENT(mirrored_kernel_set_array(kernel, 0, foreign, MIRRORED_READ), "another context");
  ASSERT_ARGUMENT(mirrored_kernel_set_scalar(kernel, 0, MIRRORED_INT8, large), "argument 0", "300");
  ASSERT_ARGUMENT(mirrored_kernel_set_scalar(kernel, 0, MIRRORED_FLOAT64, mirrored_scalar_array(x)),
                  "by value");
  for (size_t i = 0; i < 48; i++) ASSERT_OK(mirrored_kernel_set_array(kernel, i, x, MIRRORED_READ));
  ASSERT_ARGUMENT(mirrored_kernel_set_array(kernel, 48, x, MIRRORED_READ), "at most 48");
  ASSERT_OK(mirrored_kernel_retain(kernel));
  ASSERT_OK(mirrored_kernel_destroy(kernel));
  ASSERT_OK(mirrored_kernel_destroy(NULL));
}
