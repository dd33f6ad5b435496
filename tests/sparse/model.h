/* Random sparse matrices, and what the library should do with them, worked out on dense ones. Their
 * numbers are small and whole, so sums are exact in any order and in any type. */
#ifndef TESTS_SPARSE_MODEL_H
#define TESTS_SPARSE_MODEL_H

#include <complex.h>
#include <math.h>

#include "mesh/objects.h"

#define REAL mirrored_scalar_real
#define IN_ARRAY mirrored_scalar_array

typedef double complex Complex;

/* ---- Vectors ---- */

Complex *random_vector(uint64_t *random, MirroredType type, size_t count);
MirroredArray *vector_of(MirroredType type, size_t count, const Complex *values);
MirroredScalar scalar_of(Complex value);

#define ASSERT_VECTOR(array, expected) check_vector(__FILE__, __LINE__, array, expected)
void check_vector(const char *file, int line, MirroredArray *array, const Complex *expected);

/* ---- Compressed rows ---- */

typedef struct {
  MirroredType type;
  size_t rows, columns, entries;
  double *starts, *indices;
  Complex *values;
} Sparse;

/* A row has up to `longest` entries, in any order, and its diagonal if that is asked for. */
Sparse sparse_random(uint64_t *random, MirroredType type, size_t rows, size_t columns,
                     size_t longest, bool has_diagonal);

/* These two are named "a", and destroyed after the test. The sets of the second are serial. */
MirroredMatrix *matrix_on(MirroredSet *rows, MirroredSet *columns, const Sparse *sparse,
                          MirroredType start_type, MirroredType index_type);
MirroredMatrix *matrix_of(const Sparse *sparse);

/* Of float64 and int32, with its rows as written here:   2 1 .
 *                                                        . 3 4
 *                                                        5 . 6 */
MirroredMatrix *small_matrix(void);

#define INTEGERS(...) \
  test_table(MIRRORED_INT32, LENGTH(((double[]){__VA_ARGS__})), 1, NUMBERS(__VA_ARGS__))

static inline MirroredStatus apply(MirroredMatrix *a, MirroredArray *x, MirroredArray *y) {
  return mirrored_matrix_multiply(MIRRORED_NO_TRANSPOSE, REAL(1), a, x, REAL(0), y);
}

static inline MirroredStatus apply_transpose(MirroredMatrix *a, MirroredArray *x,
                                             MirroredArray *y) {
  return mirrored_matrix_multiply(MIRRORED_TRANSPOSE, REAL(1), a, x, REAL(0), y);
}

/* ---- The reference ---- */

typedef struct {
  size_t rows, columns;
  Complex *values;
} Dense;

Dense dense_zeros(size_t rows, size_t columns);
Dense dense_of(const Sparse *sparse);

static inline Complex *dense_at(Dense dense, size_t row, size_t column) {
  return &dense.values[row * dense.columns + column];
}

void dense_multiply(MirroredTranspose op, Complex alpha, Dense a, const Complex *x, Complex beta,
                    Complex *y);

/* x and b may be NULL. */
void dense_zero(Dense a, const bool *is_marked, bool zeros_columns, Complex diagonal,
                const Complex *x, Complex *b);

#endif
