#include "element.h"

#include <math.h>
#include <stdbool.h>

#include "kernels/metric.c" // NOLINT(bugprone-suspicious-include)

/* The coefficient of x^i y^j z^k. They cancel each other, so they have spare digits. */
typedef struct {
  long double of[DEGREE + 1][DEGREE + 1][DEGREE + 1];
} Polynomial;

// NOLINTBEGIN(bugprone-macro-parentheses): i, j and k are declared
#define EACH_TERM(i, j, k, degree)          \
  for (int i = 0; i <= (degree); i++)       \
    for (int j = 0; i + j <= (degree); j++) \
      for (int k = 0; i + j + k <= (degree); k++)
// NOLINTEND(bugprone-macro-parentheses)

static long double factorial(int n) {
  long double product = 1;
  for (; n > 1; n--) product *= n;
  return product;
}

/* The integral of p q over the reference cell. */
static long double inner(const Polynomial *p, const Polynomial *q) {
  long double sum = 0;
  EACH_TERM(i, j, k, DEGREE - 1) EACH_TERM(l, m, n, DEGREE - 1) {
    sum += p->of[i][j][k] * q->of[l][m][n] * factorial(i + l) * factorial(j + m) *
           factorial(k + n) / factorial(i + j + k + l + m + n + 3);
  }
  return sum;
}

/* The product of (DEGREE b - step) / (step + 1), for each barycentric coordinate b and each step
 * below the node's weight. */
static Polynomial shape_function(const int weights[4]) {
  static const int barycentric[4][4] = {{1, -1, -1, -1}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
  Polynomial p = {.of[0][0][0] = 1};
  for (int corner = 0; corner < 4; corner++) {
    const int *b = barycentric[corner];
    for (int step = 0; step < weights[corner]; step++) {
      Polynomial product = {0};
      EACH_TERM(i, j, k, DEGREE - 1) {
        const long double term = p.of[i][j][k] / (step + 1);
        product.of[i][j][k] += term * (DEGREE * b[0] - step);
        product.of[i + 1][j][k] += term * DEGREE * b[1];
        product.of[i][j + 1][k] += term * DEGREE * b[2];
        product.of[i][j][k + 1] += term * DEGREE * b[3];
      }
      p = product;
    }
  }
  return p;
}

static void differentiate(const Polynomial *p, Polynomial gradient[3]) {
  EACH_TERM(i, j, k, DEGREE - 1) {
    gradient[0].of[i][j][k] = (i + 1) * p->of[i + 1][j][k];
    gradient[1].of[i][j][k] = (j + 1) * p->of[i][j + 1][k];
    gradient[2].of[i][j][k] = (k + 1) * p->of[i][j][k + 1];
  }
}

/* Gram-Schmidt, of modes[count] against those before it. */
static void orthonormalise(Polynomial *modes, int count) {
  Polynomial *mode = &modes[count];
  for (int m = 0; m < count; m++) {
    const long double share = inner(mode, &modes[m]);
    EACH_TERM(i, j, k, DEGREE - 1) mode->of[i][j][k] -= share * modes[m].of[i][j][k];
  }
  const long double norm = sqrtl(inner(mode, mode));
  EACH_TERM(i, j, k, DEGREE - 1) mode->of[i][j][k] /= norm;
}

static void tabulate(Element *element) {
  static Polynomial gradients[NODES][3], modes[MODES];
  int count = 0;
  EACH_TERM(i, j, k, DEGREE) {
    int *weights = element->weights[count];
    weights[0] = DEGREE - i - j - k, weights[1] = i, weights[2] = j, weights[3] = k;
    const Polynomial shape = shape_function(weights);
    differentiate(&shape, gradients[count++]);
  }
  count = 0;
  for (int degree = 0; degree < DEGREE; degree++) {
    EACH_TERM(i, j, k, degree) {
      if (i + j + k < degree) continue;
      modes[count].of[i][j][k] = 1;
      orthonormalise(modes, count++);
    }
  }

  for (int a = 0; a < 3; a++) {
    for (int i = 0; i < NODES; i++) {
      for (int m = 0; m < MODES; m++) {
        const double value = (double)inner(&modes[m], &gradients[i][a]);
        element->derivatives[a][m][i] = fabs(value) < 1e-14 ? 0 : value;
      }
      for (int b = 0; b < 3; b++)
        for (int j = 0; j < NODES; j++)
          element->integrals[a][b][i][j] = (double)inner(&gradients[i][a], &gradients[j][b]);
    }
  }
}

const Element *reference_element(void) {
  static Element element;
  static bool is_ready;
  if (!is_ready) tabulate(&element);
  is_ready = true;
  return &element;
}

void cell_metric(double corners[4][3], double metric[3][3]) {
  find_metric((const double(*)[3])corners, metric);
}

void cell_matrix(double corners[4][3], double matrix[NODES][NODES]) {
  const Element *element = reference_element();
  double metric[3][3];
  cell_metric(corners, metric);
  for (int i = 0; i < NODES; i++) {
    for (int j = 0; j < NODES; j++) {
      matrix[i][j] = 0;
      for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++) matrix[i][j] += metric[a][b] * element->integrals[a][b][i][j];
    }
  }
}
