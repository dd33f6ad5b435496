/* `big` holds 0, 1, 2, ... It and `tensor` are too large for a stack, so every pointer into them
 * must be followed. */
#include <string.h>

typedef double Pair[2];

static const double weights[2][2] = {{1, 2}, {3, 4}};

static double dot(const double *a, const double *restrict b, int count);

static double weigh(const Pair *rows, int row) {
  static const double ones[2] = {1, 1};
  return dot(rows[row], weights[1], 2) + dot(ones, &rows[row][0], 2);
}

static double walk(const double *from, int count) {
  double sum = 0;
  for (const double *p = from, *end = from + count; p != end; p++) sum += *p;
  while (count--) sum += *from++;
  return sum;
}

static void add(double *restrict to, const double *restrict from) {
  to[0] += from[0], to[1] += from[1];
}

#define SQUARED_LENGTH(v) dot(v, v, 2)

void spaces(const double *two, int *lines, const double *big, double tensor[300][300]);

void spaces(const double *two, int *lines, const double *big, double tensor[300][300]) {
  const int n = (int)*two;
  double own[2] = {1, n};
  CHECK(dot(big + 3, own, 2) == 11 && dot(own, &big[n], 2) == 8 && dot(big, big + n, 2) == 3);
  CHECK(SQUARED_LENGTH(own) == 5 && dot(weights[n - 1], (big + 99990), 1) == 299970);
  const double(*rows)[2] = (const double(*)[2])big;
  CHECK(rows[n][1] == 5 && weigh(rows, n) == 41 && weigh(weights, 0) == 14);

  const double scale = 2, *tail = big + 10 * n, *mine = own, *row = weights[0], *later = NULL;
  if (n == 2) later = tail - 1;
  tail += 2;
  CHECK(later != NULL && later < tail && scale * *later + tail[1] + mine[1] + row[1] == 65);
  CHECK(walk(tail, n) == 90 && walk(own, n) == 6 && sizeof big[0] == 8);
  {
    const double *big = own;
    CHECK(dot(big, big, 2) == 5);
  }
  memcpy(own, big + 7, sizeof own);
  CHECK(own[1] == 8);

  double *last = tensor[299];
  add(last + 298, big + 4);
  add(&tensor[299][298], weights[0]);
  add(own, last + 298);
  CHECK(tensor[299][299] == 7 && own[0] == 12);
}

static double dot(const double *a, const double *restrict b, int count) {
  double sum = 0;
#ifndef UNDEFINED
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
#endif
  return sum;
}
