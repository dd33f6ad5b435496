/* Definitions, flags and the generated program, for loops. Own kernels share their code. */
#include <float.h>
#include <string.h>
#include <unistd.h>

#include "own.h"
#include "support/folders.h"

static const char source[] = "#if WIDTH == 1\n"
                             "static const double table[WIDTH + 1] = {VALUE, FLAG};\n"
                             "#else\n"
                             "#error the width is wrong\n"
                             "#endif\n"
                             "void element(double x[WIDTH]) { x[0] += table[0] * table[1]; }";

TEST(definitions_and_flags_reach_the_compiler_and_can_change, QUICK_COMPILERS) {
  MirroredArray *x = NULL;
  MirroredParloop *loop = own_loop(source, 2, &x);
  MirroredLanguage language = mirrored_context_language(test_context());
  ASSERT_OK(mirrored_parloop_define(loop, "WIDTH", "2"));
  ASSERT_OK(mirrored_parloop_define(loop, "VALUE", "(1 + 2)"));
  ASSERT_OK(mirrored_parloop_set_flags(loop, (language + 1) % 3, "--for-another-compiler"));
  ASSERT_OK(mirrored_parloop_set_flags(loop, language, " -DSPARE\t-DFLAG=10"));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, mirrored_parloop_run(loop), "the width is wrong",
               test_runs_on(OCLGRIND_ONLY) ? "element" : "the source of element:4:");
  ASSERT_OK(mirrored_parloop_define(loop, "WIDTH", "1"));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_OK(mirrored_parloop_set_flags(loop, language, "-DFLAG=100"));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_VALUES(x, 330, 330);
  ASSERT_COPIED(0, 16);
}

TEST(the_program_can_be_read_though_it_does_not_compile, ANY_DEVICE) {
  MirroredArray *x = NULL;
  MirroredParloop *loop = own_loop("void element(double *x) { *x = no such thing; }", 1, &x);
  ASSERT_OK(mirrored_parloop_define(loop, "N", "1"));
  ASSERT_OK(mirrored_parloop_define(loop, "N2", "2"));
  ASSERT_OK(mirrored_parloop_define(loop, "N3", ""));
  ASSERT_OK(mirrored_parloop_define(loop, "N", "\"%s\""));
  ASSERT_OK(mirrored_parloop_define(loop, "N2", NULL));
  const char *program = NULL;
  ASSERT_OK(mirrored_parloop_program(loop, &program));
  ck_assert_ptr_nonnull(strstr(program, "#define N \"%s\"\n#define N3 \n"));
  ck_assert_ptr_nonnull(strstr(program, "no such thing"));
  ck_assert_ptr_nonnull(strstr(program, "mirrored_run"));
  ck_assert_int_eq(strstr(program, "get_group_id") != NULL, test_runs_on(ANY_OPENCL));
  ck_assert_uint_eq(test_counter(MIRRORED_KERNEL_BUILDS), 0);
}

TEST(a_definition_cannot_leave_its_line, HOST_ONLY) {
  static const char *const cases[][3] = {
      {"N", "1\n#include <stdio.h>", "more than one line"},
      {"N", "1\r2", "more than one line"},
      {"N", "1 \\ ", "backslash"},
      {"N", "1 ?\?/", "backslash"},
      {"N", "1 /* ", "comment"},
      {"N 1\n#define M", "1", "identifier"},
      {"", "1", "identifier"},
      {"MIRRORED_LANES", "1", "the library's"},
  };
  MirroredArray *x = NULL;
  MirroredParloop *loop = own_loop("void element(double *x) { *x = N; }", 1, &x);
  ASSERT_OK(mirrored_parloop_define(loop, "N", "7"));
  for (size_t i = 0; i < LENGTH(cases); i++)
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_parloop_define(loop, cases[i][0], cases[i][1]),
                 "parloop \"element\"", cases[i][2]);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_parloop_set_flags(loop, 7, ""),
               "MirroredLanguage");
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_VALUES(x, 7);
}

TEST(an_unknown_flag_is_named, ANY_DEVICE) {
  MirroredArray *x = NULL;
  MirroredParloop *loop = own_loop("void element(double *x) { *x = 1; }", 1, &x);
  MirroredLanguage language = mirrored_context_language(test_context());
  ASSERT_OK(mirrored_parloop_set_flags(loop, language, "--no-such-flag"));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, mirrored_parloop_run(loop), "no-such-flag");
}

TEST(warnings_that_flags_ask_for_are_only_about_the_user_s_code, HOST_ONLY) {
  MirroredArray *x = NULL;
  MirroredParloop *loop = own_loop("void element(double *x, double *sum, const void *none) {\n"
                                   "  (void)none, *sum += ++*x;\n"
                                   "#ifdef SLOPPY\n"
                                   "  int spare;\n"
                                   "#endif\n"
                                   "}",
                                   3, &x);
  MirroredArray *sum = TEST_DOUBLES(0);
  ASSERT_OK(mirrored_parloop_add_global(loop, sum, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_add_unused(loop));
  ASSERT_OK(mirrored_parloop_add_constant(loop, "idle", TEST_DOUBLES(1)));
  ASSERT_OK(mirrored_parloop_set_flags(loop, MIRRORED_LANGUAGE_C, "-Wall -Wextra -Werror"));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_VALUES(sum, 3);
  ASSERT_OK(mirrored_parloop_define(loop, "SLOPPY", ""));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, mirrored_parloop_run(loop),
               "the source of element:4:", "spare");
}

TEST(the_call_of_an_own_kernel_gives_no_warning, HOST_ONLY) {
  MirroredKernel *kernel = own_empty("idle");
  ASSERT_OK(mirrored_kernel_set_source(kernel, MIRRORED_LANGUAGE_C, "void idle(void) {}"));
  ASSERT_OK(mirrored_kernel_set_flags(kernel, MIRRORED_LANGUAGE_C, "-Wall -Wextra -Werror"));
  ASSERT_OK(own_run(kernel, 1));
}

TEST(flags_reach_no_shell, HOST_ONLY) {
  ck_assert_int_eq(chdir(test_folder()), 0);
  MirroredArray *x = NULL;
  MirroredParloop *loop = own_loop("void element(double *x) { *x = sizeof TEXT; }", 1, &x);
  ASSERT_OK(mirrored_parloop_set_flags(loop, MIRRORED_LANGUAGE_C, "-DTEXT=\"$(>ran)\""));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_VALUES(x, sizeof "$(>ran)");
  ck_assert_int_ne(access("ran", F_OK), 0);
}

TEST(fast_maths_in_a_kernel_leaves_the_application_s_alone, HOST_ONLY) {
  MirroredArray *x = NULL;
  MirroredParloop *loop = own_loop("void element(double *x) { *x = __FAST_MATH__; }", 1, &x);
  ASSERT_OK(mirrored_parloop_set_flags(loop, MIRRORED_LANGUAGE_C, "-ffast-math"));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_VALUES(x, 1);
  volatile double least = DBL_MIN;
  ck_assert(least / 2 > 0);
}
