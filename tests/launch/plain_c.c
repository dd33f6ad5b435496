/* Plain C means the same on every device. The checks are in kernels/. */
#include <stdio.h>
#include <string.h>

#include "mesh/objects.h"

extern const char language_text[], tables_text[], headers_text[], included_text[], complexes_text[],
    generated_text[], unlike_cpp_text[], whole_file_text[], functions_text[], spaces_text[],
    constants_text[];

/* A kernel's first argument holds 2, which no compiler can know. Its second gets the line of the
 * last check that held, and of the last that did not. */
static const char macros[] = "#define CHECK(condition) (lines[(condition) ? 0 : 1] = __LINE__)\n"
                             "#define NEAR(a, b) CHECK((a) - (b) < 1e-5 && (b) - (a) < 1e-5)\n"
                             "#line 1\n";

typedef struct {
  const char *name;
  MirroredSet *set;
  MirroredParloop *loop;
  MirroredDat *lines;
} Checks;

static Checks open_checks(const char *name, const char *text) {
  char *source = test_allocate(sizeof macros + strlen(text), 1);
  sprintf(source, "%s%s", macros, text);
  MirroredSet *set = test_set("one", 1);
  MirroredDat *two = test_dat("two", set, MIRRORED_FLOAT64, 1, NUMBERS(2));
  MirroredDat *lines = test_dat("lines", set, MIRRORED_INT32, 2, NULL);
  return (Checks){name, set, LOOP(set, name, source, DIRECT(READ, two), DIRECT(WRITE, lines)),
                  lines};
}

static void assert_checks(Checks checks) {
  ASSERT_OK(mirrored_parloop_run(checks.loop));
  const double *found = test_read_numbers(mirrored_dat_owned(checks.lines));
  ASSERT_THAT(found[1] == 0, "the check at kernels/%s.c:%g does not hold", checks.name, found[1]);
  ASSERT_THAT(found[0] > 0, "no check ran");
}

static void run_checks(const char *name, const char *text) {
  assert_checks(open_checks(name, text));
}

/* 0, 1, 2, ..., and more bytes than an element may have a copy of. */
static MirroredArray *big_table(void) {
  enum { COUNT = 100000 };
  double *numbers = test_allocate(COUNT, sizeof *numbers);
  for (size_t i = 0; i < COUNT; i++) numbers[i] = (double)i;
  return test_table(MIRRORED_FLOAT64, COUNT / 2, 2, numbers);
}

TEST(helpers_macros_and_names_that_opencl_reserves_work, ANY_DEVICE) {
  run_checks("language", language_text);
}

TEST(constant_tables_can_be_indexed_and_pointed_at, ANY_DEVICE) {
  run_checks("tables", tables_text);
}

TEST(tables_may_be_aligned_and_inside_a_guard_for_cplusplus, ANY_DEVICE) {
  run_checks("generated", generated_text);
}

TEST(maths_and_integer_types_need_no_include, ANY_DEVICE) {
  run_checks("headers", headers_text);
}

TEST(standard_headers_can_be_included, ANY_DEVICE) {
  run_checks("included", included_text);
}

TEST(complex_arithmetic_follows_c, ANY_DEVICE) {
  run_checks("complexes", complexes_text);
}

TEST(c_that_cpp_would_read_differently_works, ANY_DEVICE) {
  run_checks("unlike_cpp", unlike_cpp_text);
}

TEST(what_the_kernel_does_not_reach_is_left_out, ANY_DEVICE) {
  run_checks("whole_file", whole_file_text);
}

TEST(what_only_a_flag_names_is_kept, HOST_ONLY) {
  Checks checks =
      open_checks("flags", "static int upwind(void) { return 7; }\n"
                           "void flags(double *two, int *lines) { CHECK(FLUX() == 7); }");
  ASSERT_OK(mirrored_parloop_set_flags(checks.loop, MIRRORED_LANGUAGE_C, "-DFLUX=upwind"));
  assert_checks(checks);
}

TEST(generic_complex_and_bessel_functions_have_their_values, ANY_DEVICE) {
  run_checks("functions", functions_text);
}

TEST(large_arguments_stay_in_their_buffers_through_helpers_and_aliases, ANY_DEVICE) {
  Checks checks = open_checks("spaces", spaces_text);
  ASSERT_OK(mirrored_parloop_add_global(checks.loop, big_table(), MIRRORED_READ));
  MirroredDat *tensor = test_dat("tensor", checks.set, MIRRORED_FLOAT64, (size_t)300 * 300, NULL);
  ASSERT_OK(mirrored_parloop_add_dat(checks.loop, tensor, NULL, MIRRORED_WRITE));
  assert_checks(checks);
  ck_assert_double_eq(test_read_numbers(mirrored_dat_owned(tensor))[300 * 300 - 1], 7);
}

TEST(constants_and_values_change_without_compiling_again, ANY_DEVICE) {
  MirroredArray *gamma = NULL;
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_FLOAT64, 0, NULL, &gamma));
  TEST_DEFER(gamma);
  MirroredArray *stencil = test_table(MIRRORED_INT32, 2, 3, NUMBERS(1, 2, 3, 4, 5, 6));
  Checks checks = open_checks("constants", constants_text);
  ASSERT_OK(mirrored_parloop_add_constant(checks.loop, "gamma", gamma));
  ASSERT_OK(mirrored_parloop_add_global(checks.loop, gamma, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_global(checks.loop, test_table(MIRRORED_INT32, 1, 1, NUMBERS(3)),
                                        MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_unused(checks.loop));
  ASSERT_OK(mirrored_parloop_add_unused(checks.loop));
  ASSERT_OK(mirrored_parloop_add_constant(checks.loop, "stencil", stencil));
  ASSERT_OK(mirrored_parloop_add_constant(checks.loop, "big", big_table()));
  test_write_numbers(gamma, NUMBERS(1.5));
  assert_checks(checks);

  uint64_t compilations = test_counter(MIRRORED_KERNEL_BUILDS);
  test_forget_copies();
  test_write_numbers(gamma, NUMBERS(1.25));
  assert_checks(checks);
  ASSERT_COPIED(sizeof(double), 2 * sizeof(int32_t));
  ASSERT_COUNTER(MIRRORED_KERNEL_BUILDS, compilations);
}

TEST(parameters_may_be_flat_or_have_two_dimensions, ANY_DEVICE) {
  static const char source[] =
      "\xEF\xBB\xBF#define DIMENSION 2\r\n"
      "typedef double Point[DIMENSION];\r\n"
      "static double second(const double *x) { return x[1]; }\r\n"
      "static void kernel(const double a[3][DIMENSION], double const (*restrict b)[2],\r\n"
      "    const Point c[], const double d[static 6], const double table[][2],\r\n"
      "    const double *passed, double out[restrict 3][1 + 1]) {\r\n"
      "  out[0][0] = a[0][1], out[0][1] = b[1][0], out[1][0] = second(c[2]);\r\n"
      "  out[1][1] = d[4], out[2][0] = table[1][0], out[2][1] = second(passed);\r\n"
      "} // no end of line";
  MirroredSet *cell = test_set("cell", 1), *nodes = test_set("nodes", 3);
  MirroredMap *map = test_map("corners", cell, nodes, MIRRORED_INT32, 3, NUMBERS(2, 0, 1));
  MirroredDat *x = test_dat("x", nodes, MIRRORED_FLOAT64, 2, NUMBERS(1, 2, 3, 4, 5, 6));
  MirroredDat *out = test_dat("out", nodes, MIRRORED_FLOAT64, 2, NULL);
  MirroredArray *table = test_table(MIRRORED_FLOAT64, 2, 2, NUMBERS(10, 20, 30, 40));
  TestArgument read = INDIRECT(READ, x, map);
  ASSERT_OK(RUN(cell, "kernel", source, read, read, read, read, GLOBAL(READ, table),
                GLOBAL(READ, table), INDIRECT(INC, out, map)));
  ASSERT_DAT(out, 4, 3, 30, 20, 6, 1);
}

TEST(a_macro_may_write_the_whole_kernel, ANY_DEVICE) {
  static const char source[] = "#define ADDER(name, T) void name(T *x) { *x += 5; }\n"
                               "#define i broken\n#define size_t broken\n#define word broken\n"
                               "ADDER(add, long long)";
  MirroredSet *set = test_set("cells", 2);
  MirroredDat *x = test_dat("x", set, MIRRORED_INT64, 1, NUMBERS(1, 2));
  ASSERT_OK(RUN(set, "add", source, DIRECT(READ_WRITE, x)));
  ASSERT_DAT(x, 6, 7);
}
