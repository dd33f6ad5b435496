#include "loops.h"

MirroredDat *field(const char *name, MirroredSet *set) {
  return test_dat(name, set, MIRRORED_FLOAT64, 2, NULL);
}

void write_rows(MirroredArray *array, MirroredSide side, const double *numbers) {
  size_t rows = mirrored_array_shape(array)[0];
  double *data = test_allocate(rows, ROW_BYTES);
  for (size_t i = 0; i < rows; i++) {
    data[2 * i] = numbers[i];
    data[2 * i + 1] = 2 * numbers[i];
  }
  test_store(array, side, data);
}

double *read_rows(MirroredArray *array, MirroredSide side) {
  size_t rows = mirrored_array_shape(array)[0];
  double *data = test_allocate(rows, ROW_BYTES);
  test_load(array, side, data);
  for (size_t i = 0; i < rows; i++) {
    ASSERT_THAT(data[2 * i + 1] == 2 * data[2 * i], "row %zu of \"%s\" is torn: %.17g and %.17g", i,
                mirrored_array_name(array), data[2 * i], data[2 * i + 1]);
    data[i] = data[2 * i];
  }
  return data;
}

void check_rows(const char *file, int line, MirroredArray *array, size_t count,
                const double *expected) {
  size_t rows = mirrored_array_shape(array)[0];
  if (rows != count) test_fail(file, line, "the array has %zu rows, not %zu", rows, count);
  const double *found = read_rows(array, MIRRORED_HOST);
  for (size_t i = 0; i < rows; i++)
    if (found[i] != expected[i])
      test_fail(file, line, "row %zu is %.17g, not %.17g", i, found[i], expected[i]);
}

MirroredParloop *gather_loop(MirroredSet *set, MirroredDat *out, MirroredDat *a, MirroredMap *to_a,
                             MirroredDat *b, MirroredMap *to_b) {
  static const char source[] = KERNEL(void gather(double *out, const double *a, const double *b) {
    for (int c = 0; c < 2; c++) out[c] = a[c] + 2 * a[2 + c] + b[c] - b[2 + c];
  });
  return LOOP(set, "gather", source, DIRECT(WRITE, out), INDIRECT(READ, a, to_a),
              INDIRECT(READ, b, to_b));
}

MirroredParloop *scatter_loop(MirroredSet *set, MirroredAccess access, MirroredDat *out,
                              MirroredMap *map, MirroredDat *in) {
  static const char add[] = KERNEL(void scatter(double *out, const double *in) {
    for (int i = 0; i < 4; i++) out[i] += (1 + i / 2) * in[i % 2];
  });
  static const char lower[] = KERNEL(void scatter(double *out, const double *in) {
    for (int i = 0; i < 4; i++) out[i] = fmin(out[i], (1 + i / 2) * in[i % 2]);
  });
  static const char lift[] = KERNEL(void scatter(double *out, const double *in) {
    for (int i = 0; i < 4; i++) out[i] = fmax(out[i], (1 + i / 2) * in[i % 2]);
  });
  const char *source = access == MIRRORED_INC ? add : access == MIRRORED_MIN ? lower : lift;
  return LOOP(set, "scatter", source, ((TestArgument){access, out, map, NULL}), DIRECT(READ, in));
}

MirroredParloop *negate_loop(MirroredSet *set, MirroredDat *out, MirroredDat *in,
                             MirroredMap *map) {
  static const char source[] = KERNEL(void negate(double *out, const double *in) {
    for (int i = 0; i < 4; i++) out[i] = -in[i];
  });
  return LOOP(set, "negate", source, INDIRECT(WRITE, out, map), INDIRECT(READ, in, map));
}

MirroredParloop *flux_loop(MirroredSet *set, MirroredDat *out, MirroredDat *in, MirroredMap *map,
                           MirroredArray *sum) {
  static const char source[] = KERNEL(void flux(double *out, const double *in, double *sum) {
    for (int i = 0; i < 4; i++) out[i] += in[i] - in[(i + 2) % 4];
    *sum += in[0] - in[2];
  });
  return LOOP(set, "flux", source, INDIRECT(INC, out, map), INDIRECT(READ, in, map),
              GLOBAL(INC, sum));
}

MirroredParloop *shift_loop(MirroredSet *set, MirroredDat *x) {
  static const char source[] = KERNEL(void shift(double *x) {
    x[0] += 1;
    x[1] += 2;
  });
  return LOOP(set, "shift", source, DIRECT(READ_WRITE, x));
}

MirroredParloop *totals_loop(MirroredSet *set, MirroredDat *x, MirroredArray *const totals[3]) {
  static const char source[] =
      KERNEL(void totals(const double *x, double *sum, double *least, double *most) {
        *sum += *x;
        *least = fmin(*least, *x);
        *most = fmax(*most, *x);
      });
  return LOOP(set, "totals", source, DIRECT(READ, x), GLOBAL(INC, totals[0]),
              GLOBAL(MIN, totals[1]), GLOBAL(MAX, totals[2]));
}
