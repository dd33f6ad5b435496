/* Which of a kernel's loops get a hint to unroll them. No device is needed. */
#include <stdio.h>

#include "launch/element.h"
#include "support/harness.h"

static const char helper[] = "static void g(double *a) { for (int k = 0; k < 100; k++) a[k]++; }\n"
                             "static void unreached(double *a) { while (*a) a++; }\n";

static size_t count_hints(const char *body, bool needs_hints, const char *hint) {
  const Dialect dialect = {.name = "Plain", .reserved = "", .needs_unroll_hints = needs_hints};
  char source[1024];
  snprintf(source, sizeof source, "%svoid f(double *a, int n) { %s }", helper, body);
  Element element;
  ASSERT_OK(element_open(&element, source, "f", "f", &dialect));
  element.unrolls = true;
  Text text = {0};
  element_define(&element, &text);
  size_t count = 0;
  for (const char *at = text_string(&text); (at = strstr(at, hint)); at++) count++;
  element_close(&element);
  text_free(&text);
  return count;
}

TEST(loops_between_numbers_are_all_unrolled, HOST_ONLY) {
  static const char *const bodies[] = {
      "for (int i = 0; i < 14; i++) { for (int j = 0; j < 20; ++j) a[j] += a[i]; }",
      "for (int32_t i = 0; i <= 2; ++i) for (int32_t j = 1; j <= 2; ++j) a[i] += a[j];",
      "int i; for (i = 0; i < 3; i++) if (n) g(a);",
  };
  for (size_t i = 0; i < LENGTH(bodies); i++) {
    ASSERT_THAT(count_hints(bodies[i], false, "MIRRORED_UNROLL for") == 2, "%s", bodies[i]);
    ASSERT_THAT(count_hints(bodies[i], true, "MIRRORED_UNROLL") == 2, "%s", bodies[i]);
  }
}

TEST(one_loop_of_unknown_length_or_too_much_code_keeps_all_rolled, HOST_ONLY) {
  static const char *const bodies[] = {
      "g(a); for (int i = 0; i < n; i++) a[i] = 0;",
      "g(a); for (int i = n; i < 3; i++) a[i] = 0;",
      "g(a); for (int i = 0; i < 3 * n; i++) a[i] = 0;",
      "g(a); for (int i = 0; i < 3; i += n) a[i] = 0;",
      "g(a); for (int i = 0; i < 3; n++) a[i] = 0;",
      "g(a); for (int i = 0; i < 129; i++) a[i] = 0;",
      "g(a); while (n--) a[n] = 0;",
      "g(a); f(a, n);",
      "for (int i = 0; i < 100; i++) g(a);",
  };
  for (size_t i = 0; i < LENGTH(bodies); i++) {
    ASSERT_THAT(count_hints(bodies[i], false, "MIRRORED_UNROLL") == 0, "%s", bodies[i]);
    ASSERT_THAT(count_hints(bodies[i], true, "MIRRORED_UNROLL for") == 0, "%s", bodies[i]);
    ASSERT_THAT(count_hints(bodies[i], true, "MIRRORED_UNROLL_IF_SHORT") > 0, "%s", bodies[i]);
  }
}

TEST(a_nest_that_is_too_large_has_only_its_innermost_loop_unrolled, HOST_ONLY) {
  const char *body = "for (int i = 0; i < 100; i++) for (int j = 0; j < 100; j++) {"
                     "  for (int k = 0; k < 3; k++) a[i] += a[j + k]; }";
  ASSERT_THAT(count_hints(body, false, "MIRRORED_UNROLL") == 0, "%s", body);
  ASSERT_THAT(count_hints(body, true, "MIRRORED_UNROLL") == 1, "%s", body);
  ASSERT_THAT(count_hints(body, true, "MIRRORED_UNROLL_IF_SHORT((3") == 1, "%s", body);
}

TEST(a_source_with_hints_of_its_own_gets_none, HOST_ONLY) {
  const char *body = "g(a); _Pragma(\"unroll\") for (int i = 0; i < 3; i++) a[i] = 0;";
  ASSERT_THAT(count_hints(body, true, "MIRRORED_UNROLL") == 0, "%s", body);
  body = "g(a); _Pragma(\"omp simd\") for (int i = 0; i < 3; i++) a[i] = 0;";
  ASSERT_THAT(count_hints(body, true, "MIRRORED_UNROLL") == 0, "%s", body);
}
