/* Stories of sets, maps, Dats and loops. A second run finds its outputs on the device alone. */
#include "parloop/iteration/climb.h"
#include "parloop/scatter.h"
#include "story.h"

static Scatter make_scatter(void) {
  Scatter s = {.edges = story_set(3), .nodes = story_set(4)};
  s.ends = story_map(s.edges, s.nodes, 2, NUMBERS(0, 3, 3, 1, 1, 2));
  MirroredArray *weights = STORY_DOUBLES(1, 10, 100);
  MAKE(dat, s.weight, mirrored_dat_wrap(s.edges, weights, &s.weight));
  s.sums = story_dat(s.nodes, NULL);
  s.scale = STORY_DOUBLES(1);
  s.total = story_list(MIRRORED_FLOAT64, 1, NULL);
  s.loop = story_loop(s.edges, "scatter", SCATTER_SOURCE,
                      ARGUMENTS(GLOBAL(READ, s.scale), DIRECT(READ, s.weight),
                                INDIRECT(INC, s.sums, s.ends), GLOBAL(INC, s.total)));
  return s;
}

static void scatter_twice(void) {
  Scatter s = make_scatter();
  for (int run = 0; run < 2; run++) STEP(mirrored_parloop_run(s.loop));
  EXPECT_VALUES(mirrored_dat_owned(s.sums), 2, 240, 400, 24);
  EXPECT_VALUES(s.total, 222);
}

STORY(a_loop_takes_a_launch_for_each_colour, FAST_DEVICES, USUAL_FAULTS, "strategy=colours") {
  scatter_twice();
}

STORY(a_loop_uses_atomics, DEBUG_ONLY | ANY_CUDA, USUAL_FAULTS & ~ONLY(BUILD), "strategy=atomics") {
  scatter_twice();
}

/* Each launch needs an event, of which a new context has none to spare. */
STORY(a_loop_runs_in_a_new_context, ANY_CUDA, ONLY(DRIVER), NULL) {
  story_open(test_resource("strategy=colours"));
  scatter_twice();
}

STORY(a_mesh_is_renumbered_between_runs, HOST_ONLY | DEBUG_ONLY, USUAL_FAULTS, NULL) {
  Scatter s = make_scatter();
  MirroredArray *numbering = NULL;
  STEP(mirrored_set_set_name(s.nodes, "nodes"));
  STEP(mirrored_map_set_name(s.ends, "ends"));
  STEP(mirrored_dat_set_name(s.sums, "sums"));
  STEP(mirrored_parloop_run(s.loop));
  MAKE(array, numbering, mirrored_map_find_numbering(s.ends, &numbering));
  STEP(mirrored_map_renumber(s.ends, s.nodes, numbering));
  STEP(mirrored_dat_renumber(s.sums, numbering));
  STEP(mirrored_parloop_run(s.loop));

  int64_t rows[4];
  double sums[4];
  STEP(mirrored_array_read(numbering, sizeof rows, rows));
  STEP(mirrored_array_read(mirrored_dat_owned(s.sums), sizeof sums, sums));
  EXPECT(sums[rows[0]] == 2 && sums[rows[1]] == 240 && sums[rows[2]] == 400 && sums[rows[3]] == 24);
  EXPECT_VALUES(s.total, 222);
}

/* Enough scrambled elements for the planner to try other orders, and to copy the map. */
STORY(a_large_loop_is_reordered, HOST_ONLY, ONLY(HOST_MEMORY) | ONLY(LAUNCH), NULL) {
  enum { EDGES = 4096, STRIDE = 1237 };
  static double ends[2 * EDGES], weights[EDGES], sums[EDGES];
  for (size_t i = 0; i < EDGES; i++) {
    ends[2 * i] = (double)(i * STRIDE % EDGES);
    ends[2 * i + 1] = (double)((i * STRIDE + 1) % EDGES);
    weights[i] = 1;
    sums[i] = 3;
  }
  MirroredSet *edges = story_set(EDGES), *nodes = story_set(EDGES);
  MirroredMap *map = story_map(edges, nodes, 2, ends);
  MirroredDat *weight = story_dat(edges, weights), *sum = story_dat(nodes, NULL);
  MirroredArray *scale = STORY_DOUBLES(1), *total = STORY_DOUBLES(0);
  MirroredParloop *loop = story_loop(edges, "scatter", SCATTER_SOURCE,
                                     ARGUMENTS(GLOBAL(READ, scale), DIRECT(READ, weight),
                                               INDIRECT(INC, sum, map), GLOBAL(INC, total)));
  STEP(mirrored_parloop_run(loop));
  story_check_values(__FILE__, __LINE__, mirrored_dat_owned(sum), EDGES, sums);
  EXPECT_VALUES(total, EDGES);
}

STORY(a_loop_climbs_a_subset_of_columns, FAST_DEVICES, USUAL_FAULTS, NULL) {
  MirroredSet *base = story_set(3), *nodes = story_set(4), *columns = NULL, *subset = NULL;
  MirroredArray *layers = story_table(MIRRORED_INT32, 3, 2, NUMBERS(0, 1, 1, 3, 0, 2));
  MirroredArray *chosen = STORY_INTEGERS(2, 1), *visits = STORY_DOUBLES(0);
  MirroredArray *own = story_table(MIRRORED_INT32, 3, 1, NUMBERS(0, 1, 2));
  MirroredArray *lowest = story_table(MIRRORED_INT32, 3, 2, NUMBERS(1, 0, 1, 0, 2, 1));
  MirroredMap *itself = NULL, *ends = NULL, *composed = NULL, *selected = NULL;
  MAKE(set, columns, mirrored_set_create_extruded_unevenly(base, layers, &columns));
  MAKE(set, subset, mirrored_set_create_subset(columns, chosen, &subset));
  MAKE(map, itself, mirrored_map_create_extruded(columns, base, own, NULL, NULL, &itself));
  MAKE(map, ends, mirrored_map_create_extruded(columns, nodes, lowest, OFFSETS(1, 1), NULL, &ends));
  MAKE(map, composed, mirrored_map_create_composition(itself, ends, &composed));
  MAKE(map, selected, mirrored_map_create_selection(composed, ENTRIES(1, 0), &selected));
  MirroredDat *sums = story_dat(nodes, NULL);
  MirroredParloop *loop = story_loop(subset, "climb", CLIMB_SOURCE, 0, NULL);
  STEP(mirrored_parloop_add_index(loop, MIRRORED_INDEX_LAYER, MIRRORED_INT32));
  STEP(mirrored_parloop_add_dat(loop, sums, selected, MIRRORED_INC));
  STEP(mirrored_parloop_add_global(loop, visits, MIRRORED_INC));
  STEP(mirrored_parloop_run(loop));
  EXPECT_VALUES(mirrored_dat_owned(sums), 2, 24, 42, 20);
  EXPECT_VALUES(visits, 4);
}

/* OpenCL's address spaces make the adapter follow the pointers and place the table. */
static const char survey[] = KERNEL(
    static const double halves[2] = {0.5, 0.25};
    static double pick(const double *from, int k) { return from[k]; } void survey(
        const int32_t *cell, double *pair, const double *far, double *least, int32_t *place) {
      pair[0] += pick(halves, 0) * pick(far, 0) * FACTOR;
      pair[1] += pick(halves, 1) * shift[0];
      if (far[0] < *least) *least = far[0], *place = *cell;
    });

STORY(a_loop_has_every_kind_of_argument, DEBUG_ONLY | DRIVER_ONLY, USUAL_FAULTS, NULL) {
  MirroredSet *base = story_set(2), *nodes = story_set(2), *cells = NULL;
  MAKE(set, cells, mirrored_set_create_extruded(base, 1, false, &cells));
  MirroredMap *map = story_map(base, nodes, 1, NUMBERS(-1, 0));
  MirroredDat *first = story_dat(base, NUMBERS(1, 2)), *second = story_dat(base, NUMBERS(3, 4));
  MirroredDat *far = story_dat(nodes, NUMBERS(-6, 8));
  MirroredArray *least = STORY_DOUBLES(100), *place = STORY_INTEGERS(9), *shift = STORY_DOUBLES(4);
  MirroredParloop *loop = story_loop(cells, "survey", survey, 0, NULL);
  const char *program = NULL;
  int32_t found = 0;
  STEP(mirrored_map_allow_negative(map));
  STEP(mirrored_parloop_set_region(loop, MIRRORED_REGION_TOP));
  STEP(mirrored_parloop_add_index(loop, MIRRORED_INDEX_ELEMENT, MIRRORED_INT32));
  STEP(mirrored_parloop_add_dat(loop, first, NULL, MIRRORED_READ_WRITE));
  STEP(mirrored_parloop_add_component(loop, second, 0, NULL, MIRRORED_READ_WRITE));
  STEP(mirrored_parloop_join(loop, 2));
  STEP(mirrored_parloop_add_dat(loop, far, map, MIRRORED_READ));
  STEP(mirrored_parloop_add_located(loop, least, place, MIRRORED_MIN));
  STEP(mirrored_parloop_add_constant(loop, "shift", shift));
  STEP(mirrored_parloop_define(loop, "FACTOR", "TWO"));
  STEP(mirrored_parloop_set_flags(loop, mirrored_context_language(story_context), "-DTWO=2"));
  STEP(mirrored_parloop_program(loop, &program));
  STEP(mirrored_parloop_run(loop));
  STEP(mirrored_array_read(place, sizeof found, &found));
  EXPECT_VALUES(mirrored_dat_owned(first), 1, -4);
  EXPECT_VALUES(mirrored_dat_owned(second), 4, 5);
  EXPECT_VALUES(least, -6);
  EXPECT(found == 1);
}
