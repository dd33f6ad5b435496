#include "ridge.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/objects.h"

enum { MOST_ITERATIONS = 200 };
static const double TOLERANCE = 1e-4, JITTER = 1e-9;

/* If the centres are a fair sample, K^T K / N is near C^2 / M. So with C = T T^T and
 * T^T T / M + penalty = A A^T, the matrix is near T A A^T T^T, and CG solves for A^T T^T weights.
 */
typedef struct {
  const Ridge *ridge;
  size_t n, m;
  double *t, *a; /* lower triangular, by rows */
  MirroredArray *v, *product;
} System;

/* ---- Small dense algebra ---- */

static double dot(size_t count, const double *x, const double *y) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += x[i] * y[i];
  return sum;
}

/* Cholesky's, in the place of the lower triangle. */
static void factor(size_t m, double *l) {
  for (size_t i = 0; i < m; i++) {
    for (size_t j = 0; j <= i; j++) {
      const double rest = l[i * m + j] - dot(j, l + i * m, l + j * m);
      if (i == j && !(rest > 0)) stop("the centres' matrix is singular; try fewer centres");
      l[i * m + j] = i == j ? sqrt(rest) : rest / l[j * m + j];
    }
  }
}

static void solve(size_t m, const double *l, double *x) {
  for (size_t i = 0; i < m; i++) x[i] = (x[i] - dot(i, l + i * m, x)) / l[i * m + i];
}

static void solve_transposed(size_t m, const double *l, double *x) {
  for (size_t i = m; i-- > 0;) {
    x[i] /= l[i * m + i];
    for (size_t j = 0; j < i; j++) x[j] -= l[i * m + j] * x[i];
  }
}

/* ---- The preconditioned system ---- */

static void make_factors(const System *system) {
  const size_t m = system->m;
  const double sigma = system->ridge->sigma;
  double(*centres)[DIMENSIONS] = zeros(m, sizeof *centres), *t = system->t, *a = system->a;
  must(mirrored_array_read(system->ridge->centres, m * sizeof *centres, centres));
  for (size_t i = 0; i < m; i++) {
    for (size_t j = 0; j <= i; j++) {
      double squares = 0;
      for (size_t k = 0; k < DIMENSIONS; k++) squares += pow(centres[i][k] - centres[j][k], 2);
      t[i * m + j] = exp(-squares / (2 * sigma * sigma)) + (i == j ? JITTER : 0);
    }
  }
  factor(m, t);
  for (size_t k = 0; k < m; k++) {
    a[k * m + k] += system->ridge->penalty;
    for (size_t i = 0; i <= k; i++)
      for (size_t j = 0; j <= i; j++) a[i * m + j] += t[k * m + i] * t[k * m + j] / (double)m;
  }
  factor(m, a);
  free(centres);
}

/* y = T^-1 K^T (K v + w) / N: the only work that grows with N. */
static void go_through_points(System *system, MirroredArray *v, MirroredArray *w, double *y) {
  must(mirrored_pairwise_multiply_normal(system->ridge->kernel, v, w, &system->product));
  must(mirrored_array_read(system->product, system->m * sizeof *y, y));
  for (size_t i = 0; i < system->m; i++) y[i] /= (double)system->n;
  solve(system->m, system->t, y);
}

/* v = T^-T A^-T x. It leaves A^-T x in half. */
static void write_weights(const System *system, const double *x, double *half) {
  const size_t m = system->m;
  memcpy(half, x, m * sizeof *x);
  solve_transposed(m, system->a, half);
  MirroredPointer v;
  must(mirrored_array_acquire(system->v, MIRRORED_HOST, MIRRORED_WRITE, &v));
  memcpy(v.write, half, m * sizeof *half);
  solve_transposed(m, system->t, v.write);
  must(mirrored_pointer_release(&v));
}

int ridge_solve(const Ridge *ridge, MirroredArray *weights) {
  const size_t m = mirrored_array_count(weights);
  System system = {.ridge = ridge, .n = mirrored_array_count(ridge->targets), .m = m, .v = weights};
  system.t = zeros(m * m, sizeof(double));
  system.a = zeros(m * m, sizeof(double));
  make_factors(&system);

  double *x = zeros(5 * m, sizeof *x), *r = x + m, *p = r + m, *q = p + m, *half = q + m;
  go_through_points(&system, NULL, ridge->targets, r);
  solve(m, system.a, r);
  memcpy(p, r, m * sizeof *r);
  double squares = dot(m, r, r);
  const double enough = TOLERANCE * TOLERANCE * squares;
  int iterations = 0;
  for (; !(squares <= enough); iterations++) {
    if (iterations == MOST_ITERATIONS) stop("CG has not converged in %d iterations", iterations);
    write_weights(&system, p, half);
    go_through_points(&system, weights, NULL, q);
    for (size_t i = 0; i < m; i++) q[i] += ridge->penalty * half[i];
    solve(m, system.a, q);

    const double step = squares / dot(m, p, q), before = squares;
    for (size_t i = 0; i < m; i++) x[i] += step * p[i], r[i] -= step * q[i];
    squares = dot(m, r, r);
    for (size_t i = 0; i < m; i++) p[i] = r[i] + squares / before * p[i];
  }
  write_weights(&system, x, half);

  free(x);
  free(system.a);
  free(system.t);
  must(mirrored_array_destroy(system.product));
  return iterations;
}
