/* Which branches of an #if the preview of a source keeps. No device is needed. */
#include <stdio.h>
#include <string.h>

#include "launch/preview.h"
#include "support/harness.h"

typedef enum { IS_TRUE = 1, IS_FALSE = 2, UNKNOWN = IS_TRUE | IS_FALSE } Verdict;

static Verdict judge(const char *condition) {
  char source[512];
  snprintf(source, sizeof source,
           "#define TWO 2\n#define GONE 1\n#undef GONE\n#define SAME(x) x\n"
           "#if %s\nyes\n#else\nno\n#endif\n",
           condition);
  Text text = {0};
  ASSERT_OK(preview_write(source, &text));
  Verdict verdict = (strstr(text_string(&text), "yes") ? IS_TRUE : 0) |
                    (strstr(text_string(&text), "no") ? IS_FALSE : 0);
  text_free(&text);
  return verdict;
}

static void check_value(const char *expression, int value) {
  char condition[128];
  snprintf(condition, sizeof condition, "(%s) == %d", expression, value);
  ASSERT_THAT(judge(condition) == IS_TRUE, "%s is not true", condition);
  snprintf(condition, sizeof condition, "(%s) != %d", expression, value);
  ASSERT_THAT(judge(condition) == IS_FALSE, "%s is not false", condition);
}

/* The compiler of this test gives the value. */
#define CHECK_VALUE(expression) check_value(#expression, expression)
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CHECK_OPERATOR(op) (CHECK_VALUE(7 op 3), CHECK_VALUE(3 op 3), CHECK_VALUE(0 op 7))

TEST(each_operator_gives_what_c_gives, HOST_ONLY) {
  // NOLINTBEGIN(misc-redundant-expression)
  CHECK_OPERATOR(<), CHECK_OPERATOR(<=), CHECK_OPERATOR(>), CHECK_OPERATOR(>=);
  CHECK_OPERATOR(==), CHECK_OPERATOR(!=), CHECK_OPERATOR(<<), CHECK_OPERATOR(>>);
  CHECK_OPERATOR(|), CHECK_OPERATOR(^), CHECK_OPERATOR(&);
  CHECK_OPERATOR(+), CHECK_OPERATOR(-), CHECK_OPERATOR(*), CHECK_OPERATOR(/), CHECK_OPERATOR(%);
  // NOLINTEND(misc-redundant-expression)
  CHECK_VALUE(~5 + +2 * -3 % 4 - !0);
  CHECK_VALUE(0x10 - 010 - 1);
  CHECK_VALUE(1 && (0 || 1) ? 4 : 5);
  check_value("SAME(SAME(TWO)) + GONE + defined TWO + defined(GONE)", 3);
}

TEST(both_branches_are_kept_unless_the_known_part_decides, HOST_ONLY) {
  static const struct {
    const char *condition;
    Verdict verdict;
  } cases[] = {
      {"__WIDTH > 4", UNKNOWN},
      {"defined(cl_khr_fp64)", UNKNOWN},
      {"__WIDTH || 1", IS_TRUE},
      {"1 || __WIDTH", IS_TRUE},
      {"__WIDTH && 0", IS_FALSE},
      {"0 && __WIDTH", IS_FALSE},
      {"__WIDTH || 0", UNKNOWN},
      {"1 && __WIDTH", UNKNOWN},
      {"1 ? 0 : __WIDTH", IS_FALSE},
      {"__WIDTH ? 0 : 1", UNKNOWN},
      {"1 / 0", UNKNOWN},
      {"1 % 0", UNKNOWN},
      {"sizeof(int)", UNKNOWN},
      {"1 +", UNKNOWN},
  };
  for (size_t i = 0; i < LENGTH(cases); i++)
    ASSERT_THAT(judge(cases[i].condition) == cases[i].verdict, "%s gives %d", cases[i].condition,
                judge(cases[i].condition));
}
