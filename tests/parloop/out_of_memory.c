/* A loop's life is told once for every allocation in it, with that allocation failing. The call
 * that meets the failure either copes, or gives MEMORY, changes nothing and works when repeated. */
#include "array/faults.h"
#include "iteration/climb.h"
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

/* ---- The same with a subset of columns, through a selection of a composition ---- */

static MirroredArray *make_table(MirroredContext *context, size_t rows, size_t columns,
                                 const int32_t *values) {
  MirroredArray *array = NULL;
  STEP(mirrored_array_create_from(context, MIRRORED_INT32, 2, (size_t[]){rows, columns}, values,
                                  &array));
  return array;
}

static void tell_story_of_columns(MirroredContext *context) {
  enum { BASE, NODES, COLUMNS, SUBSET, SETS };
  enum { ITSELF, ENDS, COMPOSED, SELECTED, MAPS };
  MirroredArray *arrays[] = {make_table(context, 3, 2, (int32_t[]){0, 1, 1, 3, 0, 2}),
                             make_table(context, 2, 1, (int32_t[]){2, 1}),
                             make_table(context, 3, 1, (int32_t[]){0, 1, 2}),
                             make_table(context, 3, 2, (int32_t[]){1, 0, 1, 0, 2, 1}), NULL};
  MirroredSet *sets[SETS] = {0};
  MirroredMap *maps[MAPS] = {0};
  MirroredDat *dat = NULL;
  MirroredParloop *loop = NULL;
  STEP(mirrored_set_create(context, 3, &sets[BASE]));
  STEP(mirrored_set_create(context, 4, &sets[NODES]));
  STEP(mirrored_set_create_extruded_unevenly(sets[BASE], arrays[0], &sets[COLUMNS]));
  STEP(mirrored_set_create_subset(sets[COLUMNS], arrays[1], &sets[SUBSET]));
  STEP(mirrored_map_create_extruded(sets[COLUMNS], sets[BASE], arrays[2], NULL, NULL,
                                    &maps[ITSELF]));
  STEP(mirrored_map_create_extruded(sets[COLUMNS], sets[NODES], arrays[3], OFFSETS(1, 1), NULL,
                                    &maps[ENDS]));
  STEP(mirrored_map_create_composition(maps[ITSELF], maps[ENDS], &maps[COMPOSED]));
  STEP(mirrored_map_create_selection(maps[COMPOSED], ENTRIES(1, 0), &maps[SELECTED]));
  STEP(mirrored_dat_create(sets[NODES], MIRRORED_FLOAT64, 1, &dat));
  STEP(mirrored_array_create(context, MIRRORED_FLOAT64, 0, NULL, &arrays[4]));
  STEP(mirrored_parloop_create(sets[SUBSET], "climb", CLIMB_SOURCE, &loop));
  STEP(mirrored_parloop_add_index(loop, MIRRORED_INDEX_LAYER, MIRRORED_INT32));
  STEP(mirrored_parloop_add_dat(loop, dat, maps[SELECTED], MIRRORED_INC));
  STEP(mirrored_parloop_add_global(loop, arrays[4], MIRRORED_INC));
  STEP(mirrored_parloop_run(loop));
  STEP(mirrored_parloop_add_constant(loop, "visits", arrays[4]));

  double sums[4], visits = 0;
  STEP(mirrored_array_read(mirrored_dat_owned(dat), sizeof sums, sums));
  STEP(mirrored_array_read(arrays[4], sizeof visits, &visits));
  ASSERT_THAT(sums[0] == 2 && sums[1] == 24 && sums[2] == 42 && sums[3] == 20 && visits == 4,
              "allocation %zu: %g visits left %g, %g, %g and %g", nth, visits, sums[0], sums[1],
              sums[2], sums[3]);
  for (size_t i = 0; i < SETS; i++) STEP(mirrored_set_destroy(sets[i]));
  for (size_t i = 0; i < MAPS; i++) STEP(mirrored_map_destroy(maps[i]));
  for (size_t i = 0; i < LENGTH(arrays); i++) STEP(mirrored_array_destroy(arrays[i]));
  STEP(mirrored_dat_destroy(dat));
  STEP(mirrored_parloop_destroy(loop));
}

/* One context, so that the kernel is compiled once; without a pool, so that no block is reused. */
TEST_LOOP(a_loop_survives_the_failure_of_each_allocation, FAST_DEVICES, 2) {
  void (*const tell)(MirroredContext *) = _i ? tell_story_of_columns : tell_story;
  test_use_options("pool=off");
  tell(test_context());
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  size_t kept = faults_outstanding();
  size_t refused = 0;
  do {
    refusals = 0;
    faults_plan(++nth, true);
    tell(test_context());
    refused += refusals;
    ASSERT_OK(mirrored_context_trim(test_context()));
    ASSERT_THAT(faults_outstanding() <= kept, "allocation %zu: %zu blocks are left, not %zu", nth,
                faults_outstanding(), kept);
    ASSERT_COUNTER(MIRRORED_DEVICE_BYTES_USED, 0);
  } while (faults_struck());
  faults_plan(0, false);
  ck_assert_uint_gt(refused, 20);
}
