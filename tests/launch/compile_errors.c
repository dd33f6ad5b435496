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
                 "#define FIRST(p) \\\n"
                 "  (*(p))\n"
                 "void mass(double *x) {\n"
                 "  x[0] = FIRST(w);\n"
                 "  x[1] = misspelt;\n"
                 "}\n",
                 "mass:9:", "misspelt");
}

TEST(the_log_quotes_no_file_that_has_the_kernels_name, HOST_ONLY) {
  const char *folder = test_folder();
  test_script(test_path(folder, "mass"), "unrelated");
  ck_assert_int_eq(chdir(folder), 0);
  ASSERT_REFUSED("void mass(double *x) { misspelt; }", "mass:1:");
  ck_assert_ptr_null(strstr(mirrored_last_error(), "#!"));
}

TEST(other_files_cannot_be_included, ANY_DEVICE) {
  ASSERT_REFUSED("\n#include <stdio.h>\nvoid mass(double *x) {}", "can include only");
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
