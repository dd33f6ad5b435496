/* What is made of a user's text where there are address spaces. No device is needed. */
#include "launch/element.h"

#include <stdio.h>

#include "support/harness.h"

static const Dialect dialect = {
    .name = "Strict", .lacks = ~0U, .reserved = "", .has_address_spaces = true};

static const char helpers[] = "#define FIRST(p) (p)[0]\n"
                              "#define ADDRESS(x) &(x)\n"
                              "static double *keep(double *p) { return p; }\n"
                              "static void inner(double *p) { p[0] = 1; }\n"
                              "static void outer(int n, double *p) { inner(p + n); }\n"
                              "void undefined(double *p);\n";

static bool stays_in_buffer(const char *body) {
  char source[1024];
  snprintf(source, sizeof source, "%svoid f(double *a, double *b) { %s }", helpers, body);
  Element element;
  ASSERT_OK(element_open(&element, source, "f", "f", &dialect));
  bool stays = element_writes_in_buffer(&element, 0);
  element_close(&element);
  return stays;
}

TEST(a_pointer_is_followed_through_calls_offsets_and_variables, HOST_ONLY) {
  static const char *const bodies[] = {
      "a[0] = 2 * *a + *(a + 1) * a[(int)a[1]]; b[0] = 1 & (int)a[0];",
      "outer(1, a); outer(2, &a[3]); inner((a + 2 * (int)b[0]));",
      "double *p = a, *q = p + 1; *q = 0; p = p + 2; q = &p[1]; inner(q);",
      "double (*rows)[3] = (double (*)[3])a; inner(rows[1]); rows[0][1] = 2;",
      "for (double *p = a; p < a + 3; ++p) *p = 0;",
      "(void)a; if (a) a++; if (!a || a == NULL) memset(a, 0, sizeof *a);",
      "{ double *a = b; keep(a); } for (int a = 0; a < 2; a++) undefined(b + a);",
      "struct { double *a; } s; s.a = b;",
  };
  for (size_t i = 0; i < LENGTH(bodies); i++)
    ASSERT_THAT(stays_in_buffer(bodies[i]), "%s", bodies[i]);
}

TEST(a_pointer_that_may_meet_a_private_one_is_not_followed, HOST_ONLY) {
  static const char *const bodies[] = {
      "keep(a);",
      "undefined(a);",
      "double *p = a; p = b;",
      "double *p = b; p = a;",
      "double *p = b[0] > 0 ? a : b;",
      "double *p = a, *q = p; keep(q);",
      "double *p, *q; q = p = a;",
      "a = b;",
      "size_t address = (size_t)a;",
      "double **p = &a;",
      "double *both[2] = {a, b};",
      "double *both[2] = {b, a + 1};",
      "struct { double *p; } s; s.p = a;",
      "if (a == b) return;",
      "FIRST(a) = 1;",
      "inner(ADDRESS(a[1]));",
      "inner(b[0] > 0 ? a : b);",
      "for (double *p = a, *q = b;;) *p = *q;",
      "b[0] = modf(2.5, &a[1]);",
  };
  for (size_t i = 0; i < LENGTH(bodies); i++)
    ASSERT_THAT(!stays_in_buffer(bodies[i]), "%s", bodies[i]);
}

/* The caller frees it. */
static Text rewrite(const char *source) {
  Element element;
  ASSERT_OK(element_open(&element, source, "f", "f", &dialect));
  Text text = {0};
  element_define(&element, &text);
  element_close(&element);
  ASSERT_OK(text_status(&text));
  return text;
}

static size_t count_in(const Text *text, const char *fragment) {
  size_t count = 0;
  for (const char *at = text_string(text); (at = strstr(at, fragment)); at++) count++;
  return count;
}

TEST(a_table_that_goes_to_a_helper_is_not_copied, HOST_ONLY) {
  Text text = rewrite("static const double outside[2] = {111, 1};\n"
                      "static double first(const double *p) { return p[0]; }\n"
                      "void f(void) {\n"
                      "  static const double inside[2] = {222, 2};\n"
                      "  first(outside) + first(inside + 1);\n"
                      "}");
  ck_assert_uint_eq(count_in(&text, "111"), 1);
  ck_assert_uint_eq(count_in(&text, "222"), 1);
  ck_assert_uint_eq(count_in(&text, "MIRRORED_CONSTANT "), 3); /* the tables, and p */
  ck_assert_uint_eq(count_in(&text, "return p[0]"), 1);
  text_free(&text);
}

TEST(constructs_that_only_look_unsupported_are_not_refused, HOST_ONLY) {
  Text text = rewrite("static const int N = 3;\n"
                      "static int g(int n);\n"
                      "void f(int n, double x[n], double (*y)[N]) {\n"
                      "  const int m = 2 * N;\n"
                      "  double a[m], b[sizeof a / sizeof a[0]], c[sizeof(x[n])];\n"
                      "  switch (n) { case N: n = n ? m : 1; }\n"
                      "  if (*x) (*y)[0] = g(n);\n"
                      "}\n"
                      "static int g(int f) { return f; }");
  ASSERT_THAT(count_in(&text, "#error") == 0, "%s", text_string(&text));
  text_free(&text);
}

/* ASan checks that nothing is read out of bounds. */
TEST(any_text_can_be_rewritten, HOST_ONLY) {
  static const char *const pieces[] = {"(",
                                       ")",
                                       "[",
                                       "]",
                                       "{",
                                       "}",
                                       ",",
                                       ";",
                                       "=",
                                       "*",
                                       "&",
                                       "+",
                                       "-",
                                       "<",
                                       ":",
                                       ".",
                                       "1",
                                       "a",
                                       "b",
                                       "f",
                                       "g",
                                       "double",
                                       "static",
                                       "const",
                                       "typedef",
                                       "for",
                                       "if",
                                       "else",
                                       "sizeof",
                                       "void",
                                       "\n#define g(a)",
                                       "\n#define b",
                                       "\n#if",
                                       "\n#endif\n",
                                       "\n#include",
                                       "\n#line 9\n",
                                       "\n",
                                       "##",
                                       "double *a =",
                                       "g(a,",
                                       "f(",
                                       "for (",
                                       "b[1]",
                                       "static double b[2] = {1};"};
  uint64_t seed = 1;
  for (int round = 0; round < 5000; round++) {
    Text source = {0};
    if (round % 4) text_add(&source, "void g(double *a, double *b) {} void f(double *a) {");
    for (size_t i = test_random(&seed, 24); i > 0; i--)
      text_printf(&source, " %s", pieces[test_random(&seed, LENGTH(pieces))]);
    if (round % 2) text_add(&source, "\n;}");
    Element element;
    ASSERT_OK(element_open(&element, text_string(&source), "f", "f", &dialect));
    element.count = 2;
    element.arguments[0] = (ElementArgument){.components = 1};
    element.arguments[1] = (ElementArgument){.name = "b", .ndim = 1, .shape = (size_t[]){2}};
    for (size_t i = 0; i < 2; i++)
      element.arguments[i].is_in_buffer =
          i ? element_reads_in_buffer(&element, i) : element_writes_in_buffer(&element, i);
    element.unrolls = true;
    Text text = {0};
    element_define(&element, &text);
    ASSERT_THAT(count_in(&text, "mirrored_element") == 1, "%s", text_string(&source));
    element_close(&element);
    text_free(&text);
    text_free(&source);
  }
}
