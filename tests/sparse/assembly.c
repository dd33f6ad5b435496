/* Assembly on one rank, against a dense matrix. */
#include "sparse/assembly_model.h"

/* The system's OpenCL driver takes seconds for each shape of element matrix. */
enum { QUICK_TO_COMPILE = ANY_DEVICE & ~DRIVER_ONLY };

/* Triangles with two components on each node, of which the last is in no triangle. */
typedef struct {
  MirroredSet *cells, *nodes;
  double *corners;
  Form form;
  Model model;
} Square;

static Square square_create(size_t side) {
  size_t count = 0;
  Square s = {.corners = test_triangles(side, &count)};
  s.cells = test_set("cells", count);
  s.nodes = test_set("nodes", side * side + 1);
  const Piece piece = piece_of(0, s.cells, s.nodes, 3, s.corners);
  s.form = (Form){s.cells, .pieces = {{piece}, {piece}}};
  const Lines lines = lines_of(s.nodes, 2, NULL, 0);
  s.model = model_create(lines, lines, 1, &s.form);
  return s;
}

static void zero(Model *model) {
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), mirrored_matrix_values(model->matrix)));
  for (size_t i = 0; i < model->lines[ROWS].total * model->lines[COLUMNS].total; i++)
    model->values[i] = 0;
}

static void run_again(Model *model, const Form *form, MirroredParloop *loop) {
  ASSERT_OK(mirrored_parloop_run(loop));
  model_assemble(model, form, MIRRORED_INC);
}

TEST(blocks_add_up_and_reassembly_neither_allocates_nor_copies, ANY_DEVICE) {
  Square s = square_create(test_runs_on(SIMULATORS) ? 5 : 14);
  ASSERT_MODEL(&s.model);
  MirroredParloop *loop = model_run(&s.model, &s.form, MIRRORED_INC);
  run_again(&s.model, &s.form, loop);
  ASSERT_MODEL(&s.model);

  const uint64_t on_device = test_counter(MIRRORED_DEVICE_ALLOCATIONS);
  const uint64_t on_host = test_counter(MIRRORED_HOST_ALLOCATIONS);
  test_forget_copies();
  zero(&s.model);
  run_again(&s.model, &s.form, loop);
  ASSERT_COPIED(0, 0);
  ASSERT_COUNTER(MIRRORED_DEVICE_ALLOCATIONS, on_device);
  ASSERT_COUNTER(MIRRORED_HOST_ALLOCATIONS, on_host);
  ASSERT_AVAILABLE(mirrored_matrix_values(s.model.matrix), MIRRORED_ON_DEVICE);
  ASSERT_MODEL(&s.model);
}

TEST(matrices_and_loops_of_one_sparsity_share_a_plan, ANY_DEVICE) {
  Square s = square_create(3);
  MirroredParloop *loop = model_run(&s.model, &s.form, MIRRORED_INC);
  const uint64_t plans = test_counter(MIRRORED_PLAN_BUILDS);
  Model other = s.model;
  ASSERT_OK(mirrored_matrix_create_from_sparsity(other.sparsity, MIRRORED_FLOAT64, &other.matrix));
  TEST_DEFER(other.matrix);
  test_forget_copies();
  ASSERT_OK(mirrored_parloop_set_matrix(loop, 0, other.matrix));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_COPIED(0, 0);
  ASSERT_MODEL(&s.model);
  ASSERT_MODEL(&other);
  model_run(&other, &s.form, MIRRORED_INC);
  ASSERT_COUNTER(MIRRORED_PLAN_BUILDS, plans);
  ASSERT_MODEL(&other);
}

TEST(masks_drop_rows_and_columns_by_component, ANY_DEVICE) {
  Square s = square_create(6);
  MirroredParloop *loop = model_loop(&s.model, &s.form, MIRRORED_INC);
  const size_t multiples[][2] = {{3, 5}, {0, 2}, {0, 0}, {7, 7}};
  for (size_t i = 0; i < LENGTH(multiples); i++) {
    model_mask(&s.model, loop, multiples[i][ROWS], multiples[i][COLUMNS]);
    zero(&s.model);
    run_again(&s.model, &s.form, loop);
    ASSERT_MODEL(&s.model);
  }
  const uint64_t plans = test_counter(MIRRORED_PLAN_BUILDS);
  MirroredParloop *second = model_loop(&s.model, &s.form, MIRRORED_INC);
  model_mask(&s.model, second, 7, 7);
  run_again(&s.model, &s.form, second);
  ASSERT_COUNTER(MIRRORED_PLAN_BUILDS, plans);
  ASSERT_MODEL(&s.model);
}

TEST(a_write_replaces_only_what_it_reaches, QUICK_TO_COMPILE) {
  Square s = square_create(4);
  model_run(&s.model, &s.form, MIRRORED_INC);
  Form some = s.form;
  ASSERT_OK(mirrored_set_create_subset(s.cells, test_array(MIRRORED_INT32, 2, (int32_t[]){17, 0}),
                                       &some.set));
  TEST_DEFER(some.set);
  double rows[6];
  for (size_t k = 0; k < 3; k++) rows[k] = s.corners[k], rows[3 + k] = s.corners[51 + k];
  some.pieces[ROWS][0].rows = some.pieces[COLUMNS][0].rows = rows;
  some.elements = NUMBERS(0, 17);
  model_set_factors(&s.model, 3, -1);
  model_run(&s.model, &some, MIRRORED_WRITE);
  ASSERT_MODEL(&s.model);
}

TEST(a_loop_follows_a_write_to_its_map, HOST_ONLY | DEBUG_ONLY) {
  Square s = square_create(3);
  MirroredParloop *loop = model_run(&s.model, &s.form, MIRRORED_INC);
  const double first = s.corners[0];
  s.corners[0] = s.corners[1];
  s.corners[1] = first;
  test_write_numbers(mirrored_map_values(s.form.pieces[ROWS][0].map), s.corners);
  run_again(&s.model, &s.form, loop);
  ASSERT_MODEL(&s.model);
}

/* A line of three cells, with two components on the ends and one in each cell. A facet sees all
 * of one cell and then all of the other, and the last facet has no second cell. */
TEST(mixed_cells_and_their_facets_go_into_one_matrix, QUICK_TO_COMPILE) {
  MirroredSet *cells = test_set("cells", 3), *nodes = test_set("nodes", 4);
  MirroredSet *facets = test_set("facets", 3);
  const Piece inner[] = {piece_of(0, cells, nodes, 2, NUMBERS(0, 1, 1, 2, 3, 2)),
                         piece_of(1, cells, cells, 1, NUMBERS(2, 0, 1))};
  MirroredMap *sides =
      test_map("sides", facets, cells, MIRRORED_INT64, 2, NUMBERS(0, 1, 2, 1, 2, -1));
  ASSERT_OK(mirrored_map_allow_negative(sides));
  Form forms[] = {{cells, .pieces = {{inner[0], inner[1]}, {inner[1], inner[0]}}}, {.set = facets}};
  const double *rows[] = {NUMBERS(0, 1, 3, 2, 3, 2), NUMBERS(2, 1, 1), NUMBERS(1, 2, 1, 2, -1, -1),
                          NUMBERS(0, 0, -1)};
  for (size_t k = 0; k < MAX_PIECES; k++) {
    Piece piece = {k % 2, NULL, inner[k % 2].arity, rows[k]};
    MirroredMap *side = NULL;
    ASSERT_OK(mirrored_map_create_selection(sides, 1, (size_t[]){k / 2}, &side));
    TEST_DEFER(side);
    ASSERT_OK(mirrored_map_create_composition(side, inner[k % 2].map, &piece.map));
    TEST_DEFER(piece.map);
    forms[1].pieces[ROWS][k] = forms[1].pieces[COLUMNS][k] = piece;
  }
  const Lines lines = lines_of(nodes, 2, cells, 1);
  Model model = model_create(lines, lines, 2, forms);
  ASSERT_OK(mirrored_matrix_assembly_begin(model.matrix));
  model_run(&model, &forms[0], MIRRORED_INC);
  model_run(&model, &forms[1], MIRRORED_INC);
  ASSERT_OK(mirrored_matrix_assembly_end(model.matrix));
  ASSERT_MODEL(&model);
}

/* Columns of 3, 0 and 2 cells. The rows are the cells' bottoms and tops; the columns of the matrix
 * are those of the mesh, by a map that is not extruded. */
TEST_LOOP(uneven_columns_assemble_by_cells_and_by_facets, QUICK_TO_COMPILE, 2) {
  MirroredSet *base = test_set("base", 3), *levels = test_set("levels", 7), *set = NULL;
  ASSERT_OK(mirrored_set_create_extruded_unevenly(
      base, test_table(MIRRORED_INT32, 3, 2, NUMBERS(0, 3, 1, 1, 4, 6)), &set));
  TEST_DEFER(set);
  MirroredMap *ends = NULL;
  ASSERT_OK(mirrored_map_create_extruded(
      set, levels, test_table(MIRRORED_INT32, 3, 2, NUMBERS(0, 1, 0, 0, 4, 5)), (int64_t[]){1, 1},
      NULL, &ends));
  TEST_DEFER(ends);
  MirroredMap *flat = test_map("flat", base, base, MIRRORED_INT32, 1, NUMBERS(1, 0, 2));
  const Form forms[] = {{set,
                         {{{0, ends, 2, NUMBERS(0, 1, 1, 2, 2, 3, 4, 5, 5, 6)}},
                          {{0, flat, 1, NUMBERS(1, 1, 1, 2, 2)}}},
                         MIRRORED_REGION_ALL,
                         5,
                         NUMBERS(0, 0, 0, 2, 2),
                         NUMBERS(0, 1, 2, 4, 5)},
                        {set,
                         {{{0, ends, 4, NUMBERS(0, 1, 1, 2, 1, 2, 2, 3, 4, 5, 5, 6)}},
                          {{0, flat, 1, NUMBERS(1, 1, 2)}}},
                         MIRRORED_REGION_INTERIOR_FACETS,
                         3,
                         NUMBERS(0, 0, 2),
                         NUMBERS(0, 1, 4)}};
  Model model =
      model_create(lines_of(levels, 1, NULL, 0), lines_of(base, 3, NULL, 0), 1, &forms[_i]);
  model_run(&model, &forms[_i], MIRRORED_INC);
  ASSERT_MODEL(&model);
}

TEST(empty_sets_are_ordinary, HOST_ONLY | DEBUG_ONLY) {
  for (size_t size = 0; size <= 2; size += 2) {
    MirroredSet *cells = test_set("cells", 0), *nodes = test_set("nodes", size);
    const Piece piece = piece_of(0, cells, nodes, 3, NULL);
    const Form form = {cells, .pieces = {{piece}, {piece}}};
    const Lines lines = lines_of(nodes, 2, NULL, 0);
    Model model = model_create(lines, lines, 1, &form);
    model_mask(&model, model_run(&model, &form, MIRRORED_INC), 0, 0);
    ASSERT_MODEL(&model);
  }
}

/* The two arguments share a map until one is masked. The rows of the matrix do not ascend. */
TEST(a_complex_matrix_from_arrays_takes_two_arguments, QUICK_TO_COMPILE) {
  MirroredSet *cells = test_set("cells", 2), *nodes = test_set("nodes", 3);
  MirroredMap *ends = test_map("ends", cells, nodes, MIRRORED_UINT32, 2, NUMBERS(0, 1, 1, 2));
  MirroredArray *values = test_table(MIRRORED_COMPLEX128, 1, 7, NULL);
  MirroredMatrix *a = NULL;
  ASSERT_OK(mirrored_matrix_create(
      nodes, nodes, test_array(MIRRORED_INT64, 4, (int64_t[]){0, 2, 5, 7}),
      test_array(MIRRORED_INT32, 7, (int32_t[]){1, 0, 2, 0, 1, 1, 2}), values, &a));
  TEST_DEFER(a);
  MirroredParloop *loop = test_loop(cells, "both",
                                    "#include <complex.h>\n"
                                    "void both(double _Complex *a, double _Complex *b) {\n"
                                    "  for (int k = 0; k < 4; k++) a[k] = k + 1, b[k] = I;\n"
                                    "}\n",
                                    0, NULL);
  for (size_t i = 0; i < 2; i++)
    ASSERT_OK(mirrored_parloop_add_matrix(loop, a, ends, ends, MIRRORED_INC));
  ASSERT_OK(
      mirrored_parloop_mask_matrix(loop, 1, test_array(MIRRORED_INT32, 1, (int32_t[]){1}), NULL));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_VALUES(values, 2, 1, 1, 1, 2, 0, 3, 0, 5, 0, 3, 1, 4, 1);
}

/* As a hexahedron of degree 6 has. */
TEST(an_element_matrix_may_be_too_large_for_the_stack, HOST_ONLY | DRIVER_ONLY) {
  enum { N = 343 };
  MirroredSet *cells = test_set("cells", 2), *nodes = test_set("nodes", N);
  double *rows = test_allocate(2 * (size_t)N, sizeof *rows);
  double *expected = test_allocate((size_t)N * N, sizeof *expected);
  for (size_t k = 0; k < N; k++) rows[k] = rows[2 * N - 1 - k] = (double)k;
  for (size_t k = 0; k < (size_t)N * N; k++)
    expected[k] = (double)k + 2.0 * (N * N - 1 - (double)k);
  MirroredMap *map = test_map("map", cells, nodes, MIRRORED_INT32, N, rows);
  const size_t one = 1;
  MirroredSparsity *sparsity = NULL;
  MirroredMatrix *a = NULL;
  ASSERT_OK(mirrored_sparsity_create(1, &nodes, &one, 1, &nodes, &one, &sparsity));
  TEST_DEFER(sparsity);
  ASSERT_OK(mirrored_sparsity_add(sparsity, cells, MIRRORED_REGION_ALL, 0, map, 0, map));
  ASSERT_OK(mirrored_matrix_create_from_sparsity(sparsity, MIRRORED_FLOAT64, &a));
  TEST_DEFER(a);
  MirroredParloop *loop = test_loop(cells, "large", KERNEL(void large(double *a, int cell) {
                                      for (int k = 0; k < 343 * 343; k++) a[k] = (cell + 1) * k;
                                    }),
                                    0, NULL);
  ASSERT_OK(mirrored_parloop_add_matrix(loop, a, map, map, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_add_index(loop, MIRRORED_INDEX_ELEMENT, MIRRORED_INT32));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_CLOSE(mirrored_matrix_values(a), (size_t)N * N, expected, 0);
}
