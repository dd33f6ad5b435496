/* A loop's life is told once for every allocation in it, with that allocation failing. The call
 * that meets the failure either copes, or gives MEMORY, changes nothing and works when repeated. */
#include "array/faults.h"
#include "scatter.h"

static size_t nth, refusals;

static bool must_repeat(MirroredStatus status, int line) {
  faults_leave();
  if (status == MIRRORED_OK) return false;
  if (status != MIRRORED_ERROR_MEMORY || refusals++ > 0)
    test_fail(__FILE__, line, "allocation %zu: status %d: %s", nth, status, mirrored_last_error());
  return true;
}

#define STEP(call)   \
  do faults_enter(); \
  while (must_repeat(call, __LINE__))

static void make_data(MirroredContext *context, Scatter *s) {
  const int32_t ends[] = {0, 3, 3, 1, 1, 2};
  const double weights[] = {1, 10, 100};
  MirroredArray *array = NULL;
  STEP(mirrored_set_create(context, 3, &s->edges));
  STEP(mirrored_set_create(context, 4, &s->nodes));
  STEP(mirrored_set_set_name(s->nodes, "nodes"));
  STEP(mirrored_array_create_from(context, MIRRORED_INT32, 2, (size_t[]){3, 2}, ends, &array));
  STEP(mirrored_map_create(s->edges, s->nodes, array, &s->ends));
  STEP(mirrored_map_set_name(s->ends, "ends"));
  STEP(mirrored_array_destroy(array));
  STEP(mirrored_array_create_from(context, MIRRORED_FLOAT64, 1, (size_t[]){3}, weights, &array));
  STEP(mirrored_dat_wrap(s->edges, array, &s->weight));
  STEP(mirrored_array_destroy(array));
  STEP(mirrored_dat_create(s->nodes, MIRRORED_FLOAT64, 1, &s->sums));
  STEP(mirrored_dat_set_name(s->sums, "sums"));
  STEP(mirrored_array_create_from(context, MIRRORED_FLOAT64, 0, NULL, weights, &s->scale));
  STEP(mirrored_array_create(context, MIRRORED_FLOAT64, 0, NULL, &s->total));
}

static void make_loop(Scatter *s) {
  STEP(mirrored_parloop_create(s->edges, "scatter", SCATTER_SOURCE, &s->loop));
  STEP(mirrored_parloop_add_global(s->loop, s->scale, MIRRORED_READ));
  STEP(mirrored_parloop_add_dat(s->loop, s->weight, NULL, MIRRORED_READ));
  STEP(mirrored_parloop_add_dat(s->loop, s->sums, s->ends, MIRRORED_INC));
  STEP(mirrored_parloop_add_global(s->loop, s->total, MIRRORED_INC));
}

static void destroy_all(Scatter *s) {
  STEP(mirrored_parloop_destroy(s->loop));
  STEP(mirrored_map_destroy(s->ends));
  STEP(mirrored_dat_destroy(s->weight));
  STEP(mirrored_dat_destroy(s->sums));
  STEP(mirrored_array_destroy(s->scale));
  STEP(mirrored_array_destroy(s->total));
  STEP(mirrored_set_destroy(s->edges));
  STEP(mirrored_set_destroy(s->nodes));
}

/* A failed run that had added anything would show in the sums. */
static void tell_story(MirroredContext *context) {
  Scatter s = {0};
  make_data(context, &s);
  make_loop(&s);
  STEP(mirrored_parloop_run(s.loop));

  MirroredArray *numbering = NULL;
  STEP(mirrored_map_find_numbering(s.ends, &numbering));
  STEP(mirrored_map_renumber(s.ends, s.nodes, numbering));
  STEP(mirrored_dat_renumber(s.sums, numbering));
  STEP(mirrored_parloop_run(s.loop));

  const double once[] = {1, 120, 200, 12};
  double sums[4], total = 0;
  int64_t rows[4];
  STEP(mirrored_array_read(numbering, sizeof rows, rows));
  STEP(mirrored_array_read(mirrored_dat_owned(s.sums), sizeof sums, sums));
  STEP(mirrored_array_read(s.total, sizeof total, &total));
  for (size_t i = 0; i < 4; i++)
    ASSERT_THAT(sums[rows[i]] == 2 * once[i] && total == 222,
                "allocation %zu: node %zu has %g, and the total is %g", nth, i, sums[rows[i]],
                total);
  STEP(mirrored_array_destroy(numbering));
  destroy_all(&s);
}

/* One context, so that the kernel is compiled once; without a pool, so that no block is reused. */
TEST(a_loop_survives_the_failure_of_each_allocation, FAST_DEVICES) {
  test_use_options("pool=off");
  tell_story(test_context());
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  size_t kept = faults_outstanding();
  size_t refused = 0;
  do {
    refusals = 0;
    faults_plan(++nth, true);
    tell_story(test_context());
    refused += refusals;
    ASSERT_OK(mirrored_context_trim(test_context()));
    ASSERT_THAT(faults_outstanding() <= kept, "allocation %zu: %zu blocks are left, not %zu", nth,
                faults_outstanding(), kept);
    ASSERT_COUNTER(MIRRORED_DEVICE_BYTES_USED, 0);
  } while (faults_struck());
  faults_plan(0, false);
  ck_assert_uint_gt(refused, 20);
}
