#define ROW(i) matrix[i]

typedef double Point[2];
typedef struct {
  double weight, at[2];
} Node;

static const int COUNT = 3;
static const double weights[] = {1, 2, 4}, half = 0.5;
static const double matrix[2][3] = {{1, 2, 3}, {4, 5, 6}};
const static int8_t signs[2] = {-1, 1};
const float unshared[2] = {7, 8};
static const Point corners[2] = {{1, 2}, {3, 4}};
static const Node nodes[] = {{.weight = 1, .at = {2, 3}}, {4, {5, 6}}};
static const struct Pair { double first, second; } pairs[1] = {{8, 9}};

#ifdef UNDEFINED
static const double rule[] = {100};
#else
static const double rule[] = {10, 20};
#endif

static const double tail[] = {
    1,
#ifndef UNDEFINED
    2,
#endif
};

static double sum(const double *values, int count) {
  double total = 0;
  for (int i = 0; i < count; i++) total += values[i];
  return total;
}

static double weigh(const Node *node, const struct Pair *pair) {
  return node->weight * pair->second;
}

static double hidden_by_a_parameter(const double *weights) {
  return sum(weights, 1);
}

static double hidden_by_a_local(void) {
  double weights[1] = {9};
  return sum(weights, 1);
}

static double inner(int i) {
  static const double squares[] = {0, 1, 4};
  const static double cubes[][2] = {{0, 1}, {8, 27}};
  return squares[i] + sum(cubes[i - 1], 2);
}

void tables(const double *two, int *lines) {
  int i = (int)two[0];
  double local[COUNT];
  for (int k = 0; k < COUNT; k++) local[k] = half * weights[k];
  CHECK(local[i] == 2 && matrix[i - 1][i] == 6 && signs[i - 2] == -1 && unshared[i - 1] == 8);
  CHECK(sizeof weights / sizeof *weights == 3 && sum(weights, i + 1) == 7);
  CHECK(sum(ROW(i - 1), 3) == 15 && sum(&half, 1) == 0.5);
  CHECK(sum(corners[i - 1], 2) == 7);
  CHECK(sum(nodes[i - 1].at, 2) == 11 && weigh(&nodes[i - 1], pairs) == 36);
  CHECK(sum(rule, i) == 30 && tail[i - 1] == 2);
  CHECK(hidden_by_a_parameter(local) == 0.5 && hidden_by_a_local() == 9);
  CHECK(inner(i) == 39);
}
