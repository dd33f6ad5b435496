#include <math.h>
#include <string.h>

#include "scatter.h"

enum { EDGES = 150000, NODES = 20000 };

typedef struct {
  double sums[NODES], total;
} Result;

static MirroredArray *own_array(MirroredContext *context, MirroredType type, size_t rows,
                                size_t columns, const void *data) {
  MirroredArray *array = NULL;
  ASSERT_OK(mirrored_array_create_from(context, type, 2, (size_t[]){rows, columns}, data, &array));
  TEST_DEFER(array);
  return array;
}

static void run_with(const char *options, const int32_t *ends, const double *weights,
                     Result *result) {
  MirroredContext *context = test_open(options);
  TEST_DEFER(context);
  Scatter s = {0};
  ASSERT_OK(mirrored_set_create(context, EDGES, &s.edges));
  TEST_DEFER(s.edges);
  ASSERT_OK(mirrored_set_create(context, NODES, &s.nodes));
  TEST_DEFER(s.nodes);
  ASSERT_OK(mirrored_map_create(s.edges, s.nodes,
                                own_array(context, MIRRORED_INT32, EDGES, 2, ends), &s.ends));
  TEST_DEFER(s.ends);
  s.weight = test_wrap("weight", s.edges, own_array(context, MIRRORED_FLOAT64, EDGES, 1, weights));
  s.sums = test_wrap("sums", s.nodes, own_array(context, MIRRORED_FLOAT64, NODES, 1, result->sums));
  s.scale = own_array(context, MIRRORED_FLOAT64, 1, 1, NUMBERS(1));
  s.total = own_array(context, MIRRORED_FLOAT64, 1, 1, NUMBERS(0));
  ASSERT_OK(mirrored_parloop_run(scatter_loop(&s)));
  test_load(mirrored_dat_owned(s.sums), MIRRORED_HOST, result->sums);
  test_load(s.total, MIRRORED_HOST, &result->total);
}

/* The weights differ so much in size that another order of additions rounds differently. */
TEST_LOOP(deterministic_runs_repeat_their_bits_with_any_number_of_threads, FAST_DEVICES, 2) {
  int32_t *ends = test_allocate(EDGES, 2 * sizeof *ends);
  double *weights = test_allocate(EDGES, sizeof *weights);
  Result *results = test_allocate(4, sizeof *results), *serial = &results[3];
  uint64_t state = 1;
  for (size_t i = 0; i < EDGES; i++) {
    size_t first = _i ? test_random(&state, NODES) : i * NODES / EDGES;
    ends[2 * i] = (int32_t)first;
    ends[2 * i + 1] = (int32_t)((first + test_random(&state, 200)) % NODES);
    weights[i] = exp((double)test_random(&state, 1000) / 100);
    serial->sums[ends[2 * i]] += weights[i];
    serial->sums[ends[2 * i + 1]] += 2 * weights[i];
    serial->total += weights[i];
  }
  run_with("deterministic=on,threads=1", ends, weights, &results[0]);
  run_with("deterministic=on,threads=2", ends, weights, &results[1]);
  run_with("deterministic=on,threads=7", ends, weights, &results[2]);
  ck_assert_double_eq_tol(results[0].total, serial->total, 1e-12 * serial->total);
  for (size_t row = 0; row < NODES; row++)
    ASSERT_THAT(fabs(results[0].sums[row] - serial->sums[row]) < 1e-8, "row %zu is wrong", row);
  for (size_t i = 1; i < 3; i++) ck_assert_mem_eq(&results[i], &results[0], sizeof *results);
}
