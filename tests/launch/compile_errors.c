/* Kernels that are COMPILE on every device, and what the message says. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "mesh/objects.h"
#include "support/folders.h"

/* The kernel "mass" gets [3][2] values of that type, and must leave them alone. */
static MirroredStatus run_mass(MirroredType type, const char *source) {
  MirroredSet *cell = test_set("cell", 1), *nodes = test_set("nodes", 3);
  MirroredMap *map = test_map("corners", cell, nodes, MIRRORED_INT32, 3, NUMBERS(0, 1, 2));
  MirroredDat *x = test_dat("x", nodes, type, 2, NUMBERS(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
  uint64_t version = mirrored_array_version(mirrored_dat_owned(x));
  MirroredStatus status = RUN(cell, "mass", source, INDIRECT(INC, x, map));
  if (status != MIRRORED_ERROR_COMPILE) return status;
  ck_assert_uint_eq(mirrored_array_version(mirrored_dat_owned(x)), version);
  ASSERT_COPIED(0, 0);
  return status;
}

#define ASSERT_REFUSED(source, ...)                                                            \
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, run_mass(MIRRORED_FLOAT64, source), "parloop \"mass\"", \
               __VA_ARGS__)

TEST(a_parameter_of_another_type_does_not_compile, ANY_DEVICE) {
  static const struct {
    MirroredType type;
    const char *parameter;
  } cases[] = {
      {MIRRORED_FLOAT64, "float *x"},   {MIRRORED_FLOAT64, "float x[3][2]"},
      {MIRRORED_FLOAT64, "double **x"}, {MIRRORED_COMPLEX128, "double *x"},
      {MIRRORED_INT32, "uint32_t *x"},  {MIRRORED_INT64, "int64_t x"},
      {MIRRORED_FLOAT64, "bool x"},
  };
  for (size_t i = 0; i < LENGTH(cases); i++) {
    char source[64];
    snprintf(source, sizeof source, "void mass(%s) {}", cases[i].parameter);
    test_check_failure(__FILE__, __LINE__, source, MIRRORED_ERROR_COMPILE,
                       run_mass(cases[i].type, source), (const char *[]){"\"mass\"", NULL});
  }
}

TEST(a_global_of_another_type_does_not_compile, ANY_DEVICE) {
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE,
               RUN(test_set("cells", 1), "mass", "void mass(const float *x) { (void)x[0]; }",
                   GLOBAL(READ, test_array(MIRRORED_FLOAT64, 5000, NULL))),
               test_runs_on(ANY_CUDA) ? "incompatible with parameter" : "incompatible pointer");
}

TEST(only_one_value_of_the_same_type_that_is_read_goes_by_value, ANY_DEVICE) {
  MirroredSet *set = test_set("cells", 1);
  MirroredArray *one = TEST_DOUBLES(1);
  MirroredParloop *loop =
      LOOP(set, "mass", "void mass(float a, double b, double c, double d) {}", GLOBAL(READ, one),
           GLOBAL(READ, TEST_DOUBLES(1, 2)), GLOBAL(INC, TEST_DOUBLES(1)));
  ASSERT_OK(mirrored_parloop_add_unused(loop));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, mirrored_parloop_run(loop),
               "parameter 0 does not have the type of its argument, which is float64",
               "parameter 1 is not a pointer, but its argument is not one value",
               "parameter 2 is not a pointer, but its argument is stored",
               "parameter 3 is not a pointer, but its argument is a null pointer");
}

TEST(the_parameters_must_be_as_many_as_the_arguments, ANY_DEVICE) {
  ASSERT_REFUSED("void mass(double *x, double *y) {}", "too few arguments");
  ASSERT_REFUSED("void mass() {}", "no parameters");
}

TEST(extents_must_fit_the_argument, ANY_DEVICE) {
  ASSERT_REFUSED("void mass(double x[2][3]) {}", "extents of parameter 0", "[3][2]");
  ASSERT_REFUSED("void mass(double x[7]) {}", "extents of parameter 0", "[3][2]");
}

TEST(the_source_must_define_the_named_function, ANY_DEVICE) {
  ASSERT_REFUSED("void stiffness(double *x) {}", "mass");
  /* Oclgrind has no linker, and so fails only later. */
  if (!test_runs_on(OCLGRIND_ONLY)) ASSERT_REFUSED("void mass(double *x);", "mass");
}

/* Oclgrind's log ignores #line. */
TEST(the_log_has_the_users_own_line_numbers, FAST_DEVICES) {
  ASSERT_REFUSED("#include <math.h> /* 1\n"
                 "  2 */\n"
                 "static const double w[] = {1,\n"
                 "                           2};\n"
                 "#if 0 /* which skips what is added for a dialect, but counts its lines */\n"
                 "enum { WIDE = sizeof(long double) };\n"
                 "#endif\n"
                 "#define FIRST(p) \\\n"
                 "  (*(p))\n"
                 "void mass(double *x) {\n"
                 "  x[0] = FIRST(w);\n"
                 "  x[1] = misspelt;\n"
                 "}\n",
                 "mass:12:", "misspelt");
}

TEST(the_log_quotes_no_file_that_has_the_kernels_name, HOST_ONLY) {
  const char *folder = test_folder();
  test_script(test_path(folder, "mass"), "unrelated");
  ck_assert_int_eq(chdir(folder), 0);
  ASSERT_REFUSED("void mass(double *x) { misspelt; }", "mass:1:");
  ck_assert_ptr_null(strstr(mirrored_last_error(), "#!"));
}

TEST(an_error_names_the_headers_that_were_left_out, ANY_DEVICE) {
  ASSERT_REFUSED("\n#include <stdio.h>\n#include \"mine.h\"\nvoid mass(double *x) { *x = EOF; }",
                 "without <stdio.h> (line 2), \"mine.h\" (line 3)", "EOF");
}

TEST(a_header_is_not_left_out_if_it_may_decide_an_if, ANY_DEVICE) {
  ASSERT_REFUSED("#include \"order.h\"\n#ifndef ORDER\n#define ORDER 1\n#endif\n"
                 "void mass(double *x) { *x = ORDER; }",
                 "line 1: a kernel cannot include this header", "define the ORDER");
}

/* Otherwise the host would race on them, or take gamma for the function in libm. */
TEST(a_variable_that_all_elements_would_share_is_named_with_its_line, HOST_ONLY) {
  ASSERT_REFUSED("double calls = 0; extern double gamma;\n"
                 "void mass(double *x) { static double work[2], sum[1] = {0};\n"
                 "  extern const double eps;\n"
                 "  calls++, sum[0] += gamma; }",
                 "line 2: all elements would share the variable work",
                 "line 3: all elements would share the variable eps", "variable calls",
                 "line 4: all elements would share the variable sum", "variable gamma");
}

TEST(what_opencl_lacks_is_named_with_its_line, ANY_OPENCL) {
  ASSERT_REFUSED("static int odd(int n);\n"
                 "static int even(int n) { return n ? odd(n - 1) : 1; }\n"
                 "static int odd(int n) { return n ? even(n - 1) : 0; }\n"
                 "typedef double (*Flux)(double);\n"
                 "struct Flags { unsigned first : 1; };\n"
                 "void mass(double *x) { Flux flux;\n"
                 "  long double sum = even(3);\n"
                 "  double work[(int)x[0]];\n"
                 "}",
                 "line 2: OpenCL has no recursion", "line 4: OpenCL has no function pointers",
                 "line 5: OpenCL has no bit-fields", "line 7: OpenCL has no long double",
                 "line 8: OpenCL has no variable-length arrays");
}

TEST(what_cuda_lacks_is_named_with_its_line, ANY_CUDA) {
  ASSERT_REFUSED("void mass(double *x) {\n long double sum; }", "line 2: CUDA has no long double");
  ASSERT_REFUSED("void mass(double *x) { const int n = x[0];\n\n double work[n]; }",
                 "line 3: CUDA has no variable-length arrays");
}

TEST(unfinished_text_does_not_compile, ANY_DEVICE) {
  ASSERT_REFUSED("void mass(double *x) { if (x[0]) {", "error");
  ASSERT_REFUSED("void mass(double x[) { /*", "error");
}

/* OpenCL has only a copy of the table to point at, which would be gone after the return. */
TEST(a_returned_pointer_into_a_table_is_never_left_dangling, ANY_OPENCL) {
  ASSERT_REFUSED("static const double w[2] = {1, 2};\n"
                 "static const double *table(void) { return w; }\n"
                 "void mass(double *x) { x[0] = table()[1]; }",
                 "address space");
  ASSERT_REFUSED("static const double *table(void) {\n"
                 "  static const double w[2] = {1, 2}; return w; }\n"
                 "void mass(double *x) { x[0] = table()[1]; }",
                 "static");
}

TEST(a_loop_over_an_empty_set_still_compiles, ANY_DEVICE) {
  MirroredSet *none = test_set("none", 0);
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE,
               RUN(none, "mass", "void mass(double *x) { *x = misspelt; }",
                   DIRECT(WRITE, test_dat("x", none, MIRRORED_FLOAT64, 1, NULL))),
               "misspelt");
}
