#include "launch/outline.h"

#include "base/text.h"
#include "support/harness.h"

static void check_outline(const char *text, const char *expected) {
  static const char *const kinds[] = {"function", "table", "type",   "prototype",
                                      "object",   "macro", "unknown"};
  Outline outline;
  ASSERT_OK(outline_read(text, &outline));
  Text found = {0};
  for (size_t i = 0; i < outline.count; i++) {
    const Token *name = outline.declarations[i].name;
    text_printf(&found, "%s %.*s; ", kinds[outline.declarations[i].kind], (int)name->length,
                name->text);
  }
  ck_assert_str_eq(text_string(&found), expected);
  text_free(&found);
  outline_free(&outline);
}

TEST(functions_tables_and_types_are_listed_in_order, HOST_ONLY) {
  check_outline("typedef double real, row[3];\n"
                "static const real w[2] = {1, 2}, half = (0.5);\n"
                "static real f(real x);\n"
                "static real f(real x) { const int inner = 1; return x; }\n",
                "type real; type row; table w; table half; prototype f; function f; ");
}

TEST(objects_may_be_declared_together, HOST_ONLY) {
  check_outline("extern double a, *b, c[2]; int f(void), d; int e, (g);",
                "object a; object b; object c; unknown ; unknown ; ");
}

TEST(other_braces_are_not_function_bodies, HOST_ONLY) {
  check_outline("enum { N = 3 }; struct __attribute__((packed)) { int a; };\n"
                "typedef struct { int x; } P; const P p = (P){1};",
                "unknown ; unknown ; type P; table p; ");
}

/* `expected` has the name, "const" if the values are, and then a * or [ for each level. */
static void check_parameter(const char *text, size_t index, const char *expected) {
  Outline outline;
  ASSERT_OK(outline_read(text, &outline));
  const Declaration *function = &outline.declarations[outline.code_count - 1];
  Text found = {0};
  if (index < function->parameter_count) {
    const Variable *parameter = &function->variables[index];
    text_printf(&found, "%.*s %s", (int)parameter->name->length, parameter->name->text,
                parameter->is_const ? "const" : "");
    for (size_t i = 0; i < parameter->rank; i++)
      text_add(&found, parameter->extents[i] ? "[" : "*");
  }
  ck_assert_str_eq(text_string(&found), expected);
  text_free(&found);
  outline_free(&outline);
}

TEST(a_parameter_has_a_name_a_rank_and_constness, HOST_ONLY) {
  const char *text = "typedef double row[3];\n"
                     "void f(const double *restrict a, double *const b, double const c[2][N + 1],\n"
                     "       double (*d)[2], const row *e, row g[4], int h) {}";
  const char *const expected[] = {"a const*",  "b *",  "c const[[", "d *[",
                                  "e const*[", "g [[", "h ",        ""};
  for (size_t i = 0; i < LENGTH(expected); i++) check_parameter(text, i, expected[i]);
  check_parameter("void f() {}", 0, "");
  check_parameter("void f(const int *a __attribute__((aligned(2 * 4)))) {}", 0, "a const*");
}
