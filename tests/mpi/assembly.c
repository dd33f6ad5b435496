/* Assembly on distributed sets, against the sum of the ranks' dense matrices. */
#include "partition.h"
#include "ring.h"
#include "sparse/assembly_model.h"
#include "spy.h"

/* The second may be NULL. */
static Lines lines_on(const Partition *first, size_t components, const Partition *second) {
  const Partition *parts[] = {first, second};
  Lines lines = {
      second ? 2 : 1, {first->set, second ? second->set : NULL}, {components, 1}, .first = 0};
  size_t firsts[MAX_RANKS][MAX_PARTS];
  for (int rank = 0; rank < rank_count; rank++) {
    if (rank == my_rank) lines.first = lines.total;
    for (size_t k = 0; k < lines.parts; k++) {
      firsts[rank][k] = lines.total;
      lines.total += parts[k]->owned[rank] * lines.components[k];
    }
    if (rank == my_rank) lines.owned = lines.total - lines.first;
  }
  for (size_t k = 0; k < lines.parts; k++) {
    const size_t rows = parts[k]->owned[my_rank] + parts[k]->ghosts[my_rank];
    lines.numbers[k] = test_allocate(rows, sizeof(size_t));
    for (size_t row = 0; row < rows; row++) {
      const size_t global = partition_global(parts[k], my_rank, row);
      const int owner = partition_owner(parts[k], global);
      lines.numbers[k][row] =
          firsts[owner][k] + (global - parts[k]->first[owner]) * lines.components[k];
    }
  }
  return lines;
}

static Piece random_piece(uint64_t *random, size_t part, const Partition *from,
                          const Partition *to) {
  const Relation relation = relation_create(random, from, to);
  return (Piece){part, relation.map, 2, test_read_numbers(mirrored_map_values(relation.map))};
}

static void check_all_ranks(const Model *model, MPI_Op op) {
  const size_t count = model->lines[ROWS].total * model->lines[COLUMNS].total;
  bool *is_entry = test_allocate(count, sizeof *is_entry);
  double *values = test_allocate(count, sizeof *values);
  PMPI_Allreduce(model->is_entry, is_entry, (int)count, MPI_C_BOOL, MPI_LOR, MPI_COMM_WORLD);
  PMPI_Allreduce(model->values, values, (int)count, MPI_DOUBLE, op, MPI_COMM_WORLD);
  check_entries(model, is_entry, values);
}

/* Two loops into a mixed space. The second turn has an empty rank, and other columns than rows. */
typedef struct {
  Form forms[2];
  Model model;
} Problem;

static Problem problem_create(uint64_t seed) {
  uint64_t random = seed;
  const unsigned empty = seed % 2 ? 2 : 0;
  const Partition nodes = partition_create("nodes", &random, 6, empty, false);
  const Partition edges = partition_create("edges", &random, 4, empty, true);
  const Lines rows = lines_on(&nodes, 2, &edges);
  Lines columns = rows;
  Problem p = {0};
  const Partition others = partition_create("others", &random, 5, 0, false);
  if (seed % 2) columns = lines_on(&others, 2, &edges);
  for (size_t i = 0; i < 2; i++) {
    const Partition cells = partition_create("cells", &random, 8, empty, false);
    const Piece second = random_piece(&random, 1, &cells, &edges);
    p.forms[i] =
        (Form){cells.set,
               .pieces = {{random_piece(&random, 0, &cells, &nodes), second},
                          {second, random_piece(&random, 0, &cells, seed % 2 ? &others : &nodes)}}};
  }
  p.model = model_create(rows, columns, 2, p.forms);
  return p;
}

TEST_LOOP(random_mixed_forms_match_a_dense_matrix, ANY_DEVICE, 4) {
  Problem p = problem_create((uint64_t)_i);
  MirroredParloop *loop = model_run(&p.model, &p.forms[0], MIRRORED_INC);
  check_all_ranks(&p.model, MPI_SUM);

  model_mask(&p.model, loop, 3, _i < 2 ? 4 : 1000); /* the last is one column, on one rank */
  forget_traffic();
  ASSERT_OK(mirrored_matrix_assembly_begin(p.model.matrix));
  ASSERT_OK(mirrored_parloop_run(loop));
  model_assemble(&p.model, &p.forms[0], MIRRORED_INC);
  loop = model_loop(&p.model, &p.forms[1], MIRRORED_INC);
  model_mask(&p.model, loop, 0, 0);
  ASSERT_OK(mirrored_parloop_run(loop));
  model_assemble(&p.model, &p.forms[1], MIRRORED_INC);
  ASSERT_OK(mirrored_matrix_assembly_end(p.model.matrix));
  ASSERT_EQUAL(exchanges_since_check(), 1);
  check_all_ranks(&p.model, MPI_SUM);
}

/* Any writer may win, so they all write the same. */
TEST(a_write_reaches_rows_that_only_other_ranks_write, HOST_ONLY | DEBUG_ONLY | ANY_CUDA) {
  Problem p = problem_create(6);
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(2), mirrored_matrix_values(p.model.matrix)));
  for (size_t i = 0; i < p.model.lines[ROWS].total * p.model.lines[COLUMNS].total; i++)
    p.model.values[i] = 2;
  model_set_factors(&p.model, 5, 0);
  model_run(&p.model, &p.forms[0], MIRRORED_WRITE);
  check_all_ranks(&p.model, MPI_MAX);
}

/* Each rank's last cell has the next rank's first node. Three components make the model's kernel
 * the same as for the mixed forms. */
static Model ring_model(Form *form) {
  MirroredSet *cells = ring_set("cells"), *nodes = ring_set("nodes");
  static const double ends[] = {0, 1, 1, 2, 2, 3, 3, 4};
  const Piece piece = {0, ring_map(cells, nodes), 2, ends};
  *form = (Form){cells, .pieces = {{piece}, {piece}}};
  const size_t owned = 3 * (size_t)RING_ROWS;
  Lines lines = {1,
                 {nodes},
                 {3},
                 {test_allocate(RING_ROWS + 1, sizeof(size_t))},
                 owned * (size_t)my_rank,
                 owned,
                 owned * (size_t)rank_count};
  for (size_t row = 0; row <= RING_ROWS; row++)
    lines.numbers[0][row] = (lines.first + 3 * row) % lines.total;
  return model_create(lines, lines, 1, form);
}

TEST(reassembly_copies_only_the_entries_of_other_ranks, ANY_DEVICE) {
  Form form;
  Model model = ring_model(&form);
  MirroredParloop *loop = model_run(&model, &form, MIRRORED_INC);
  const uint64_t on_device = test_counter(MIRRORED_DEVICE_ALLOCATIONS);
  const uint64_t on_host = test_counter(MIRRORED_HOST_ALLOCATIONS);
  const size_t bytes = rank_count > 1 ? sizeof(double[3][6]) : 0;
  forget_traffic();
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), mirrored_matrix_values(model.matrix)));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_COPIED(bytes, bytes);
  ASSERT_EQUAL(traffic.bytes_sent, bytes);
  ASSERT_TRAFFIC(1, rank_count > 1);
  ASSERT_COUNTER(MIRRORED_DEVICE_ALLOCATIONS, on_device);
  ASSERT_COUNTER(MIRRORED_HOST_ALLOCATIONS, on_host);
  check_all_ranks(&model, MPI_SUM);
}

TEST(a_subset_of_columns_reaches_other_ranks, HOST_ONLY | DEBUG_ONLY) {
  uint64_t random = 9;
  const Partition cells = partition_create("cells", &random, 6, 0, false);
  const Partition nodes = partition_create("nodes", &random, 6, 0, false);
  const size_t count = my_rank == 1 ? 0 : 2, ghost = nodes.owned[my_rank];
  MirroredSet *columns = NULL, *subset = NULL;
  ASSERT_OK(mirrored_set_create_extruded(cells.set, 2, false, &columns));
  TEST_DEFER(columns);
  ASSERT_OK(mirrored_set_create_subset(
      columns, test_array(MIRRORED_INT32, count, (int32_t[]){1, 2}), &subset));
  TEST_DEFER(subset);
  double *lowest = test_allocate(cells.owned[my_rank], sizeof *lowest);
  lowest[2] = (double)ghost - 1;
  Piece piece = {0, NULL, 1, NUMBERS(0, 1, lowest[2], lowest[2] + 1)};
  ASSERT_OK(mirrored_map_create_extruded(
      columns, nodes.set, test_table(MIRRORED_INT32, cells.owned[my_rank], 1, lowest),
      (int64_t[]){1}, NULL, &piece.map));
  TEST_DEFER(piece.map);
  const Form form = {subset,    {{piece}, {piece}},  MIRRORED_REGION_ALL,
                     2 * count, NUMBERS(1, 1, 2, 2), NUMBERS(0, 1, 0, 1)};
  const Lines lines = lines_on(&nodes, 2, NULL);
  Model model = model_create(lines, lines, 1, &form);
  model_run(&model, &form, MIRRORED_INC);
  check_all_ranks(&model, MPI_SUM);
}

TEST(an_error_in_assembly_on_one_rank_reaches_all, HOST_ONLY | DEBUG_ONLY) {
  const bool is_last = my_rank == rank_count - 1;
  const MirroredStatus refused = MIRRORED_ERROR_ARGUMENT;
  Form form;
  Model model = ring_model(&form);
  MirroredMap *ends = form.pieces[ROWS][0].map;
  MirroredParloop *loop = model_loop(&model, &form, MIRRORED_INC);
  ASSERT_FAILS(refused,
               mirrored_parloop_mask_matrix(
                   loop, 0, NULL, test_array(MIRRORED_INT32, 1, (int32_t[]){is_last ? 12 : 0})),
               "holds 12", "12 columns");
  ASSERT_FAILS(refused, mirrored_parloop_mask_matrix(loop, is_last, NULL, NULL),
               "not added as a matrix");
  ASSERT_FAILS(refused, mirrored_matrix_assembly_end(model.matrix), "matrix \"a\": no assembly");
  test_write_numbers(mirrored_map_values(ends), NUMBERS(0, is_last ? 2 : 1, 1, 2, 2, 3, 3, 4));
  ASSERT_FAILS(refused, mirrored_parloop_run(loop), "matrix \"a\"", "no such entry");

  MirroredSparsity *sparsity = NULL;
  MirroredMatrix *b = NULL;
  const Lines *lines = &model.lines[ROWS];
  ASSERT_OK(mirrored_sparsity_create(1, lines->sets, lines->components, 1, lines->sets,
                                     lines->components, &sparsity));
  TEST_DEFER(sparsity);
  ASSERT_OK(mirrored_sparsity_add(sparsity, form.set, MIRRORED_REGION_ALL, 0, ends, 0, ends));
  test_write_numbers(mirrored_map_values(ends), NUMBERS(0, is_last ? 5 : 1, 1, 2, 2, 3, 3, 4));
  ASSERT_FAILS(refused, mirrored_matrix_create_from_sparsity(sparsity, MIRRORED_FLOAT64, &b),
               "map \"ends\" holds 5");
  test_write_numbers(mirrored_map_values(ends), form.pieces[ROWS][0].rows);
  if (rank_count > 1)
    ASSERT_FAILS(refused,
                 mirrored_matrix_create_from_sparsity(
                     sparsity, is_last ? MIRRORED_FLOAT32 : MIRRORED_FLOAT64, &b),
                 "ranks differ");
  ASSERT_OK(mirrored_matrix_create_from_sparsity(sparsity, MIRRORED_FLOAT64, &model.matrix));
  TEST_DEFER(model.matrix);
  model_run(&model, &form, MIRRORED_INC);
  check_all_ranks(&model, MPI_SUM);

  MirroredMatrix *a = model.matrix;
  ASSERT_OK(mirrored_matrix_create(mirrored_matrix_row_set(a), mirrored_matrix_column_set(a),
                                   mirrored_matrix_starts(a), mirrored_matrix_indices(a),
                                   mirrored_matrix_values(a), &b));
  TEST_DEFER(b);
  ASSERT_FAILS(refused, mirrored_parloop_add_matrix(loop, b, ends, ends, MIRRORED_INC),
               "from a sparsity");
}
