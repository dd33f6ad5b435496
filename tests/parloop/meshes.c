/* Sizes, orders and conflicts that a plan must get right, against the serial model. */
#include "model.h"

/* Only these need no colours where there are atomics. */
static void check_combining(MirroredSet *set, const ModelMap *map) {
  const ModelArgument arguments[] = {
      {MIRRORED_READ, MIRRORED_FLOAT64, 2, map, false},
      {MIRRORED_INC, MIRRORED_FLOAT64, 1, map, false},
      {MIRRORED_MIN, MIRRORED_FLOAT32, 1, map, false},
      {MIRRORED_MAX, MIRRORED_INT32, 2, map, false},
      {MIRRORED_READ_WRITE, MIRRORED_INT32, 1, NULL, false},
      {MIRRORED_INC, MIRRORED_FLOAT64, 2, NULL, true},
      {MIRRORED_MAX, MIRRORED_FLOAT64, 1, NULL, true},
  };
  model_check(set, LENGTH(arguments), arguments);
}

static void check_storing(MirroredSet *set, const ModelMap *map) {
  const ModelArgument arguments[] = {
      {MIRRORED_WRITE, MIRRORED_FLOAT64, 2, map, false},
      {MIRRORED_READ_WRITE, MIRRORED_INT32, 1, map, false},
      {MIRRORED_INC, MIRRORED_FLOAT32, 1, map, false},
      {MIRRORED_WRITE, MIRRORED_INT32, 1, NULL, false},
      {MIRRORED_INC, MIRRORED_INT64, 1, NULL, true},
  };
  model_check(set, LENGTH(arguments), arguments);
}

static void check_both(size_t elements, size_t rows, const double *values) {
  MirroredSet *cells = test_set("cells", elements);
  ModelMap map = model_map(cells, test_set("nodes", rows), MIRRORED_INT32, 3, values);
  check_combining(cells, &map);
  check_storing(cells, &map);
}

static size_t size_for_device(size_t simulated, size_t real) {
  return test_runs_on(OCLGRIND_ONLY) ? simulated : real;
}

static void check_square(bool shuffle_cells, bool shuffle_nodes) {
  /* The double is slow, and 100 gives enough cells for the planner to try other orders. */
  size_t side = size_for_device(13, test_runs_on(CUDA_DOUBLE_ONLY) ? 100 : 240), cells = 0;
  const double *ordered = test_triangles(side, &cells);
  const size_t *cell_order = test_permutation(cells, 1);
  const size_t *node_order = test_permutation(side * side, 2);
  double *values = test_allocate(3 * cells, sizeof *values);
  for (size_t i = 0; i < 3 * cells; i++) {
    double node = ordered[shuffle_cells ? 3 * cell_order[i / 3] + i % 3 : i];
    values[i] = shuffle_nodes ? (double)node_order[(size_t)node] : node;
  }
  check_both(cells, side * side, values);
}

TEST(a_mesh_in_good_order_matches_the_serial_loop, ANY_DEVICE) {
  check_square(false, false);
}

TEST(shuffled_cells_match_the_serial_loop, FAST_DEVICES) {
  check_square(true, false);
}

TEST(shuffled_cells_and_nodes_match_the_serial_loop, ANY_DEVICE) {
  check_square(true, true);
}

TEST(all_elements_may_share_the_same_rows, ANY_DEVICE) {
  size_t elements = size_for_device(70, 2500);
  double *values = test_allocate(3 * elements, sizeof *values);
  for (size_t i = 0; i < 3 * elements; i++) values[i] = (double)(1 + (i + i / 3) % 3);
  check_both(elements, 5, values);
}

TEST(a_large_set_may_combine_into_one_row, FAST_DEVICES) {
  enum { ELEMENTS = 20000 };
  MirroredSet *cells = test_set("cells", ELEMENTS);
  ModelMap map = model_map(cells, test_set("point", 1), MIRRORED_INT32, 3,
                           test_allocate(ELEMENTS, 3 * sizeof(double)));
  check_combining(cells, &map);
}

TEST(one_hub_among_ordinary_rows_matches_the_serial_loop, FAST_DEVICES) {
  size_t side = 150, cells = 0;
  double *values = test_triangles(side, &cells);
  for (size_t cell = 0; cell < cells; cell += 97) values[3 * cell] = (double)(side * side);
  check_both(cells, side * side + 1, values);
}

TEST(sizes_around_a_vector_a_group_and_a_block_lose_no_element, ANY_DEVICE) {
  const size_t sizes[] = {0, 1, 3, 4, 7, 9, 17, 129, 63, 64, 255, 256, 257, 1023, 4096, 8193};
  for (size_t i = 0; i < size_for_device(8, LENGTH(sizes)); i++) {
    MirroredSet *cells = test_set("cells", sizes[i]);
    ModelMap map = model_random_map(cells, test_set("nodes", 3 + sizes[i]), MIRRORED_INT32, 3, i);
    check_combining(cells, &map);
    check_storing(cells, &map);
  }
}

TEST(wide_rows_and_wide_globals_match_the_serial_loop, ANY_DEVICE) {
  MirroredSet *cells = test_set("cells", size_for_device(5, 3001));
  ModelMap map = model_random_map(cells, test_set("nodes", 500), MIRRORED_INT32, 35, 1);
  const ModelArgument arguments[] = {
      {MIRRORED_READ, MIRRORED_FLOAT64, 9, &map, false},
      {MIRRORED_INC, MIRRORED_FLOAT64, 9, &map, false},
      {MIRRORED_WRITE, MIRRORED_FLOAT32, 400, NULL, false},
      {MIRRORED_INC, MIRRORED_INT32, size_for_device(20, 300), NULL, true},
  };
  model_check(cells, LENGTH(arguments), arguments);
}

/* On a CPU these are gathered a vector at a time, and the wide map's rows are prefetched. */
TEST(doubles_through_a_narrow_and_a_wide_map_match_the_serial_loop, ANY_DEVICE) {
  MirroredSet *cells = test_set("cells", size_for_device(40, 3001));
  ModelMap narrow = model_random_map(cells, test_set("corners", 90), MIRRORED_INT32, 3, 1);
  ModelMap wide = model_random_map(cells, test_set("nodes", 500), MIRRORED_INT32, 10, 2);
  const ModelArgument arguments[] = {
      {MIRRORED_READ, MIRRORED_FLOAT64, 3, &narrow, false},
      {MIRRORED_READ, MIRRORED_FLOAT64, 1, &wide, false},
      {MIRRORED_INC, MIRRORED_FLOAT64, 1, &wide, false},
      {MIRRORED_MAX, MIRRORED_FLOAT64, 2, &narrow, false},
      {MIRRORED_READ_WRITE, MIRRORED_FLOAT64, 2, NULL, false},
      {MIRRORED_INC, MIRRORED_FLOAT64, 1, NULL, true},
  };
  model_check(cells, LENGTH(arguments), arguments);
}

static ModelArgument random_argument(uint64_t *state, const ModelMap maps[3]) {
  ModelArgument argument = {.access = test_random(state, 6)};
  argument.type = test_random(state, argument.access >= MIRRORED_MIN ? 10 : 12);
  argument.components = 1 + test_random(state, 3);
  size_t place = test_random(state, 6);
  bool can_be_global = argument.access == MIRRORED_READ || argument.access >= MIRRORED_INC;
  argument.map = place < 3 ? &maps[place] : NULL;
  argument.is_global = place == 3 && can_be_global;
  return argument;
}

/* Each signature costs a compilation, so it meets several meshes. One map leads back to the set. */
TEST_LOOP(random_loops_match_the_serial_loop, ANY_DEVICE, 3) {
  uint64_t mesh_state = 100 + (uint64_t)_i;
  for (size_t mesh = 0; mesh < size_for_device(1, 4); mesh++) {
    size_t elements = 4 + test_random(&mesh_state, (size_t)150 << 2 * mesh);
    MirroredSet *cells = test_set("cells", elements);
    MirroredSet *nodes = test_set("nodes", 4 + elements / 20 + test_random(&mesh_state, elements));
    uint64_t state = (uint64_t)_i;
    ModelMap maps[3];
    for (size_t i = 0; i < LENGTH(maps); i++) {
      MirroredType type = MIRRORED_INT32 + test_random(&state, 4);
      size_t arity = 1 + test_random(&state, 4);
      maps[i] = model_random_map(cells, i ? nodes : cells, type, arity, mesh_state + i);
    }
    ModelArgument arguments[7];
    for (size_t i = 0; i < LENGTH(arguments); i++) arguments[i] = random_argument(&state, maps);
    model_check(cells, LENGTH(arguments), arguments);
  }
}
