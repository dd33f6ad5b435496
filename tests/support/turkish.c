#include "support/turkish.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

static void use_locale(const char *name) {
  setenv("LC_ALL", name, 1);
  ASSERT_THAT(setlocale(LC_ALL, ""), "there is no locale %s; localedef needs the package locales",
              name);
}

void test_use_turkish_locale(void) {
  setenv("LOCPATH", TEST_LOCALES, 1);
  use_locale("tr_TR.ISO-8859-9");
  ASSERT_THAT(strcmp(localeconv()->decimal_point, ",") == 0 && tolower('I') != 'i',
              "the locale is not Turkish");
}

void test_use_plain_locale(void) {
  unsetenv("LOCPATH");
  use_locale("C");
}
