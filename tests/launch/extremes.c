/* Short texts that come to a great deal, and deep ones. Work that doubled at each step would never
 * end, and recursion that followed them would overflow the stack. */
#include "launch/element.h"
#include "launch/estimate.h"
#include "support/harness.h"

enum { DOUBLINGS = 80, DEEP = 100000 };

static const Dialect dialect = {
    .name = "Strict", .lacks = ~0U, .reserved = "", .has_address_spaces = true};

static void repeat(Text *text, const char *part, size_t times) {
  while (times-- > 0) text_add(text, part);
}

/* Whether the program for the function f has that text. Frees the source. */
static bool program_has(Text *source, const char *wanted) {
  Element element;
  Text program = {0};
  ASSERT_OK(element_open(&element, source->data, "f", "f", &dialect));
  element_define(&element, &program);
  const bool has = strstr(program.data, wanted);
  element_close(&element);
  text_free(&program);
  text_free(source);
  return has;
}

static MirroredStatus estimate_and_free(Text *source, Estimate *estimate) {
  const MirroredStatus status = estimate_locals(source->data, "", "f", estimate);
  text_free(source);
  return status;
}

TEST(constants_that_name_each_other_twice_are_judged_once, HOST_ONLY) {
  for (int varies = 0; varies <= 1; varies++) {
    Text source = {0};
    text_add(&source, "void f(int m) { const int n0 = 0;");
    for (int i = 0; i < DOUBLINGS; i++)
      text_printf(&source, "const int n%d = n%d + n%d;", i + 1, i, i);
    text_printf(&source, "double a[n%d + %s]; }", DOUBLINGS, varies ? "m" : "1");
    ck_assert_int_eq(program_has(&source, "Strict has no variable-length arrays"), varies);
  }
}

TEST(extents_that_measure_each_other_twice_are_read_once, HOST_ONLY) {
  Text source = {0};
  text_add(&source, "void f(void) { char a0[3];");
  for (int i = 0; i < DOUBLINGS; i++)
    text_printf(&source, "char a%d[(sizeof a%d + sizeof a%d) / 2];", i + 1, i, i);
  text_add(&source, "}");
  Estimate estimate;
  ASSERT_OK(estimate_and_free(&source, &estimate));
  ck_assert_uint_eq(estimate.bytes, (size_t)3 * (DOUBLINGS + 1));
}

TEST(wide_macros_in_a_declaration_are_not_expanded_in_full, HOST_ONLY) {
  Text source = {0};
  for (int i = 0; i < 4; i++) {
    text_printf(&source, "\n#define M%d", i + 1);
    for (int k = 0; k < 2000; k++) text_printf(&source, " M%d", i);
  }
  text_add(&source, "\nvoid f(void) { M4 z; }");
  ck_assert(program_has(&source, "{ M4 z; }"));
}

TEST(the_estimate_refuses_macros_that_double_without_end, HOST_ONLY) {
  Text source = {0};
  for (int i = 0; i < DOUBLINGS; i++) text_printf(&source, "#define M%d M%d + M%d\n", i + 1, i, i);
  text_printf(&source, "void f(int M0) { M0 = M%d; }", DOUBLINGS);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, estimate_and_free(&source, &(Estimate){0}),
               "macros expand to millions of tokens");
}

TEST(the_estimate_refuses_macros_blocks_and_calls_that_nest_too_deep, HOST_ONLY) {
  Text macros = {0}, blocks = {0}, calls = {0};
  for (int i = 0; i < 2000; i++) {
    text_printf(&macros, "#define M%d M%d\n", i + 1, i);
    text_printf(&calls, "void g%d(void) { g%d(); }\n", i + 1, i);
  }
  text_add(&macros, "void f(void) { M2000; }");
  text_add(&calls, "void f(void) { g2000(); }");
  text_add(&blocks, "void f(void)");
  repeat(&blocks, "{", DEEP);
  repeat(&blocks, "}", DEEP);
  Text *const sources[] = {&macros, &blocks, &calls};
  for (size_t i = 0; i < LENGTH(sources); i++)
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, estimate_and_free(sources[i], &(Estimate){0}),
                 "nest more than 1000 deep");
}

TEST(what_follows_an_unclosed_bracket_is_read_once, HOST_ONLY) {
  Text source = {0};
  text_add(&source, "#if 1");
  repeat(&source, " + (1", DOUBLINGS);
  text_add(&source, "\nvoid f(void) { char a[7]; }\n#endif");
  Estimate estimate;
  ASSERT_OK(estimate_and_free(&source, &estimate));
  ck_assert_uint_eq(estimate.bytes, 7);
}

TEST(an_extent_that_nests_too_deep_is_not_known, HOST_ONLY) {
  static const char *const parts[][2] = {{"(", ")"}, {"- ", ""}, {"1 ? 1 : ", ""}};
  for (size_t i = 0; i < LENGTH(parts); i++) {
    Text source = {0};
    text_add(&source, "void f(void) { char a[");
    repeat(&source, parts[i][0], DEEP);
    text_add(&source, "1");
    repeat(&source, parts[i][1], DEEP);
    text_add(&source, "]; }");
    Estimate estimate;
    ASSERT_OK(estimate_and_free(&source, &estimate));
    ck_assert_str_eq(estimate.unsized, "a");
  }
}
