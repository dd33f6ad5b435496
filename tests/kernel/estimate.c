/* Reading the bytes of local variables from a source. */
#include "launch/estimate.h"

#include <stdio.h>
#include <string.h>

#include "support/harness.h"

static const struct {
  const char *source;
  size_t bytes;
} cases[] = {
    {"void f(double x[100]) {}", 0},
    {"void f(void) { double a[10][3], *p, b = g(1, 2), c[2] = {1, 2}; }", 240 + 8 + 8 + 16},
    {"void f(void) { if (1) { float a[4]; } else { unsigned char b[3]; } for (;;) { long int c; } "
     "}",
     27},
    {"void f(void) { alignas(32) double _Complex a[2] __attribute__((unused)), b; float3 v[2]; }",
     80},
    {"void f(void) { double local[2], half[1]; x[9] = 1; return y[9]; }", 24},
    {"static const int t[] = {1};\n"
     "void f(void) { static int a[9]; const int b = 1; __local int c[9]; }",
     0},
    {"void f(int n) { const int a[9] = {n}, b[][2] = {{1, 2}, {3, 4}, {5, 6}}; }", 36 + 24},
    {"#define N (2 + M)\n#define M 3\nvoid f(void) { char a[N * 2][1 << 3]; }", 80},
    {"#define MAX(a, b) ((a) > (b) ? (a) : (b))\n#define ARRAY(T, n) T a[n]\n"
     "void f(void) { ARRAY(short, MAX(MAX(1, 7), 5)); }",
     14},
    {"#define N N\nvoid f(void) { int a[N]; }", 4},
    {"enum { A = 4, B };\nstatic const int C = B - 2;\n"
     "void f(void) { char a[A * B * C], b[(int)sizeof(double) / 2]; }",
     64},
    {"typedef float real; typedef real row[3]; struct s { row m[2]; int n; };\n"
     "typedef struct { struct s p[2]; } t;\nvoid f(void) { t a[10]; }",
     560},
    {"#define BIG 0\nvoid f(void) {\n#if BIG || defined(HUGE)\nchar a[900];\n#elif !BIG\n"
     "char a[9];\n#else\nchar a[90];\n#endif\n}",
     9},
    {"#ifdef cl_khr_fp64\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
     "void f(void) { real a[2]; }",
     16},
    {"#ifndef FLAG\n#define FLAG 1\n#endif\nvoid f(void) { char a[FLAG][ON]; }", 50},
    {"int g(void); int unused(void) { char a[1000]; }\n"
     "__kernel __attribute__((a(1))) void f(void) { g(); x = g() + 1; }\n"
     "int g(void) { char a[7]; return g(); }",
     14},
    {"static const int t[][2] = {{1, 2}, {3, 4}, {5, 6}};\n"
     "void f(void) { short a[5], b[sizeof a * 2]; char c[sizeof(t) / sizeof t[0]][sizeof(**t)]; }",
     10 + 40 + 12},
    {"void f(void) { double a[1L << 40][1L << 40], b[2]; }", SIZE_MAX},
};

TEST(each_way_of_declaring_is_counted, HOST_ONLY) {
  for (size_t i = 0; i < LENGTH(cases); i++) {
    Estimate estimate;
    ASSERT_OK(estimate_locals(cases[i].source, "-w -DFLAG=50 -D ON ", "f", &estimate));
    ASSERT_THAT(estimate.bytes == cases[i].bytes, "%zu, not %zu, for %s", estimate.bytes,
                cases[i].bytes, cases[i].source);
    ck_assert_str_eq(estimate.unsized, strstr(cases[i].source, "#define N N") ? "a" : "");
  }
}

/* The sanitizers watch these reads. */
TEST(a_damaged_source_is_left_to_the_compiler, HOST_ONLY) {
  uint64_t state = 1;
  for (size_t trial = 0; trial < 20000; trial++) {
    char source[512];
    snprintf(source, sizeof source, "%s", cases[trial % LENGTH(cases)].source);
    size_t length = strlen(source);
    Estimate estimate;
    static const char marks[] = "(){}[];,#=\n ";
    for (size_t i = 0; i < trial % 5; i++)
      source[test_random(&state, length)] = marks[test_random(&state, sizeof marks)];
    ASSERT_OK(estimate_locals(source, "-D ", "f", &estimate));
  }
}
