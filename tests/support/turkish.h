/* The locale that C code is least ready for. tests/meson.build makes it with localedef. */
#ifndef SUPPORT_TURKISH_H
#define SUPPORT_TURKISH_H

/* Gives this process, and those that it starts, a decimal comma, points between thousands, and an
 * I that is not the capital of i. Fails the test if it cannot. */
void test_use_turkish_locale(void);

/* Back to "C". */
void test_use_plain_locale(void);

#endif
