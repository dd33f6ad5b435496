/* Source text as editors save it, in a program that has taken its user's locale. */
#include <string.h>

#include "own.h"
#include "support/constant.h"
#include "support/turkish.h"

#define MARK "\xEF\xBB\xBF"

/* Each line end matters: it ends a directive or a comment, or follows a backslash. The text is two
 * files, one after the other. */
#define HEADER "#define SCALE(v) \\\n  (1.5 * (v)) // größer\n"
#define BODY(x) "// I\n" x " = SCALE(" x ") + 2.5e-1 + 1000 * __LINE__;\n"

static const char *const forms[][2] = {{MARK, "\r"}, {MARK, "\r\n"}, {"", "\n"}};
enum { PLAIN = LENGTH(forms) - 1 };

static const char *saved(size_t form, const char *body) {
  char *text = test_allocate(1024, 1);
  char *end = text;
  const char *const files[] = {HEADER, body};
  for (size_t i = 0; i < LENGTH(files); i++) {
    end = stpcpy(end, forms[form][0]);
    for (const char *at = files[i]; *at; at++)
      end = stpcpy(end, *at == '\n' ? forms[form][1] : (char[]){*at, '\0'});
  }
  return text;
}

static MirroredExpression *expression_of(MirroredContext *context, const char *source) {
  MirroredExpression *expression = NULL;
  ASSERT_OK(mirrored_expression_create(context, "IŞIK", source, &expression));
  TEST_DEFER(expression);
  return expression;
}

static void run_expression(MirroredContext *context, size_t form, MirroredDat *x) {
  MirroredExpression *expression = expression_of(context, saved(form, BODY("x")));
  ASSERT_OK(
      mirrored_expression_set_array(expression, "x", mirrored_dat_owned(x), MIRRORED_READ_WRITE));
  ASSERT_OK(mirrored_expression_run(expression));
}

static void run_loop(MirroredContext *context, size_t form, MirroredDat *x) {
  (void)context;
  MirroredParloop *loop = NULL;
  const char *source = saved(form, "void element(double *x) { " BODY("*x") "}");
  ASSERT_OK(mirrored_parloop_create(mirrored_dat_set(x), "element", source, &loop));
  TEST_DEFER(loop);
  ASSERT_OK(mirrored_parloop_add_dat(loop, x, NULL, MIRRORED_READ_WRITE));
  ASSERT_OK(mirrored_parloop_run(loop));
}

static void run_own(MirroredContext *context, size_t form, MirroredDat *x) {
  static const char *const sources[] = {
      "void own(double *x) { " BODY("*x") "}",
      "kernel void own(global double *x) { " BODY("*x") "}",
      "extern \"C\" __global__ void own(double *x) { " BODY("*x") "}"};
  MirroredKernel *kernel = NULL;
  ASSERT_OK(mirrored_kernel_create(context, "own", &kernel));
  TEST_DEFER(kernel);
  MirroredLanguage language = mirrored_context_language(context);
  ASSERT_OK(mirrored_kernel_set_source(kernel, language, saved(form, sources[language])));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, mirrored_dat_owned(x), MIRRORED_READ_WRITE));
  ASSERT_OK(own_run(kernel, 1));
}

/* The first form is compiled in Turkish. That the others then need no build, each in a new context
 * and the last in the locale "C", shows that the code and its key are the same to the byte. */
static void check_forms(void (*run)(MirroredContext *, size_t, MirroredDat *)) {
  use_empty_cache();
  test_use_turkish_locale();
  for (size_t form = 0; form < LENGTH(forms); form++) {
    if (form == PLAIN) test_use_plain_locale();
    MirroredContext *context = test_open("DETERMINISTIC=OFF,MEMORY=0.5GIB");
    TEST_DEFER(context);
    MirroredSet *set = NULL;
    MirroredDat *x = NULL;
    ASSERT_OK(mirrored_set_create(context, 1, &set));
    TEST_DEFER(set);
    ASSERT_OK(mirrored_dat_create(set, MIRRORED_FLOAT64, 1, &x));
    TEST_DEFER(x);
    test_store(mirrored_dat_owned(x), MIRRORED_HOST, (double[]){3});
    run(context, form, x);
    ASSERT_VALUES(mirrored_dat_owned(x), 4004.75);
    ck_assert_uint_eq(mirrored_context_counter(context, MIRRORED_KERNEL_BUILDS), form == 0);
  }
}

TEST(a_loop_is_one_program_in_any_form_and_locale, ANY_DEVICE) {
  check_forms(run_loop);
}

TEST(an_expression_is_one_program_in_any_form_and_locale, QUICK_COMPILERS) {
  check_forms(run_expression);
}

TEST(an_own_kernel_is_one_program_in_any_form_and_locale, QUICK_COMPILERS) {
  check_forms(run_own);
}

TEST(the_librarys_names_are_refused_in_turkish_too, HOST_ONLY) {
  test_use_turkish_locale();
  MirroredArray *x = NULL;
  MirroredParloop *loop = own_loop("", 1, &x);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_parloop_define(loop, "MIRRORED_INC", "1"),
               "the library's");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_parloop_add_constant(loop, "MIRRORED_INC", TEST_DOUBLES(1)),
               "the library's");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_expression_set_array(expression_of(test_context(), ""), "MIRRORED_INC", x,
                                             MIRRORED_READ),
               "the library's");
}

TEST(a_no_break_space_in_code_is_pointed_out, HOST_ONLY) {
  MirroredArray *x = NULL;
  MirroredParloop *loop = own_loop("// \u00A0\nvoid element(double *x) {\n\u00A0*x = 1; }", 1, &x);
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, mirrored_parloop_run(loop), "line 3 has a no-break space");
  MirroredExpression *expression =
      expression_of(test_context(), "x = sizeof \"\u00A0\";\nx\u00A0++;");
  ASSERT_OK(mirrored_expression_set_array(expression, "x", x, MIRRORED_WRITE));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, mirrored_expression_run(expression),
               "line 2 has a no-break");
  MirroredKernel *kernel = own_kernel("double *x", "*x =\u00A0 1;");
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, x, MIRRORED_WRITE));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, own_run(kernel, 1), "line 3 has a no-break space");
}

TEST(utf16_text_is_named, HOST_ONLY) {
  MirroredExpression *expression = NULL;
  MirroredParloop *loop = NULL;
  MirroredSet *set = NULL;
  ASSERT_OK(mirrored_set_create(test_context(), 1, &set));
  TEST_DEFER(set);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_parloop_create(set, "mass", "\xFF\xFEv", &loop),
               "\"mass\"", "UTF-16");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_expression_create(test_context(), "step", "\xFE\xFF", &expression),
               "\"step\"", "UTF-16");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_kernel_set_source(own_empty("own"), MIRRORED_LANGUAGE_C, "\xFF\xFEv"),
               "\"own\"", "UTF-16");
}
