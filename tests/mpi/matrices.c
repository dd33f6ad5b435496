/* Sparse matrices on distributed sets, against one dense matrix that every rank has all of. */
#include "partition.h"
#include "ring.h"
#include "sparse/model.h"
#include "spy.h"

typedef struct {
  const Partition *rows, *columns;
  MirroredType type;
  Dense dense;
  MirroredMatrix *matrix;
} Spread;

static size_t total(const Partition *partition) {
  return partition->first[rank_count];
}

/* Ghosts may mirror a rank's own rows, and each other's, so several entries may add up to one. */
static Spread spread_create(uint64_t *random, MirroredType type, const Partition *rows,
                            const Partition *columns) {
  Spread s = {rows, columns, type, dense_zeros(total(rows), total(columns)), NULL};
  for (int rank = 0; rank < rank_count; rank++) {
    Sparse local = sparse_random(random, type, rows->owned[rank],
                                 columns->owned[rank] + columns->ghosts[rank], 5, rows == columns);
    for (size_t row = 0; row < local.rows; row++)
      for (size_t k = (size_t)local.starts[row]; k < (size_t)local.starts[row + 1]; k++)
        *dense_at(s.dense, rows->first[rank] + row,
                  partition_global(columns, rank, (size_t)local.indices[k])) += local.values[k];
    if (rank == my_rank)
      s.matrix = matrix_on(rows->set, columns->set, &local, MIRRORED_INT32, MIRRORED_INT64);
  }
  return s;
}

static MirroredArray *my_part(MirroredType type, const Partition *partition, const Complex *all) {
  return vector_of(type, partition->owned[my_rank], all + partition->first[my_rank]);
}

static void check_products(uint64_t *random, const Spread *s) {
  for (MirroredTranspose op = 0; op <= MIRRORED_CONJUGATE_TRANSPOSE; op++) {
    const Partition *from = op ? s->rows : s->columns, *to = op ? s->columns : s->rows;
    Complex *x = random_vector(random, s->type, total(from));
    Complex *y = random_vector(random, s->type, total(to));
    MirroredArray *input = my_part(s->type, from, x), *output = my_part(s->type, to, y);
    for (int beta = 3; beta >= 0; beta -= 3) {
      uint64_t version = mirrored_array_version(output);
      ASSERT_OK(mirrored_matrix_multiply(op, REAL(2), s->matrix, input, REAL(beta), output));
      ASSERT_THAT(mirrored_array_version(output) > version, "y does not count as written");
      dense_multiply(op, 2, s->dense, x, beta, y);
      ASSERT_VECTOR(output, y + to->first[my_rank]);
    }
  }
}

TEST(random_products_match_a_dense_matrix, ANY_DEVICE) {
  for (uint64_t seed = 0; seed < 3; seed++) {
    uint64_t random = seed;
    Partition rows = partition_create("rows", &random, 14, seed == 1 ? 2 : 0, false);
    Partition columns = partition_create("columns", &random, 20, seed ? 1U << seed : 0, true);
    bool is_complex = seed == 0 && test_runs_on(HOST_ONLY | DEBUG_ONLY);
    Spread s = spread_create(&random, is_complex ? MIRRORED_COMPLEX128 : MIRRORED_FLOAT64, &rows,
                             &columns);
    check_products(&random, &s);
  }
}

static void check_diagonal(uint64_t *random, const Spread *s) {
  size_t size = total(s->rows);
  Complex *given = random_vector(random, s->type, size);
  Complex *expected = test_allocate(size, sizeof *expected);
  MirroredArray *found = my_part(s->type, s->rows, given);
  for (int adds = 1; adds >= 0; adds--) {
    ASSERT_OK(mirrored_matrix_write_diagonal(s->matrix, my_part(s->type, s->rows, given),
                                             adds ? MIRRORED_INC : MIRRORED_WRITE));
    for (size_t i = 0; i < size; i++)
      expected[i] = *dense_at(s->dense, i, i) = given[i] + adds * *dense_at(s->dense, i, i);
    ASSERT_OK(mirrored_matrix_read_diagonal(s->matrix, found));
    ASSERT_VECTOR(found, expected + s->rows->first[my_rank]);
  }
}

static void check_zeroing(uint64_t *random, const Spread *s, bool zeros_columns, bool lifts) {
  const Partition *p = s->rows;
  Complex *x = random_vector(random, s->type, total(p));
  Complex *b = random_vector(random, s->type, total(p));
  bool *is_marked = test_allocate(total(p), sizeof *is_marked);
  double *mine = test_allocate(total(p), sizeof *mine);
  size_t count = 0;
  for (size_t i = 0; i < total(p); i++) {
    is_marked[i] = test_random(random, 4) == 0;
    if (is_marked[i] && partition_owner(p, i) == my_rank)
      mine[count++] = (double)(i - p->first[my_rank]);
  }
  MirroredArray *right = lifts ? my_part(s->type, p, b) : NULL;
  dense_zero(s->dense, is_marked, zeros_columns, 7, x, b);
  for (size_t i = 0; i < total(p); i++) x[i] = is_marked[i] ? x[i] : NAN;
  ASSERT_OK((zeros_columns ? mirrored_matrix_zero_rows_and_columns : mirrored_matrix_zero_rows)(
      s->matrix, test_table(MIRRORED_INT32, count, 1, mine), REAL(7),
      lifts ? my_part(s->type, p, x) : NULL, right));
  if (lifts) ASSERT_VECTOR(right, b + p->first[my_rank]);
}

TEST(the_diagonal_and_zeroing_match_a_dense_matrix, ANY_DEVICE) {
  for (uint64_t seed = 0; seed < 4; seed++) {
    uint64_t random = seed;
    Partition nodes = partition_create("nodes", &random, 10, seed == 3 ? 2 : 0, false);
    Spread s = spread_create(&random, MIRRORED_FLOAT64, &nodes, &nodes);
    check_diagonal(&random, &s);
    check_zeroing(&random, &s, seed & 1, seed & 2);
    check_products(&random, &s);
  }
}

/* Row i gives x[i] + 2 x[i + 1], so only the last one names the ghost. */
static MirroredMatrix *ring_matrix(void) {
  MirroredSet *set = ring_set("nodes");
  return matrix_on(set, set,
                   &(Sparse){MIRRORED_FLOAT64, 4, 5, 8, (double[]){0, 2, 4, 6, 8},
                             (double[]){0, 1, 1, 2, 2, 3, 3, 4},
                             (Complex[]){1, 2, 1, 2, 1, 2, 1, 2}},
                   MIRRORED_INT32, MIRRORED_INT32);
}

TEST(a_repeated_product_sends_and_copies_only_the_halo, ANY_DEVICE) {
  MirroredMatrix *a = ring_matrix();
  double me = 100 * my_rank, next = 100 * ((my_rank + 1) % rank_count);
  double previous = 100 * ((my_rank + rank_count - 1) % rank_count);
  MirroredArray *x = TEST_DOUBLES(0, 0, 0, 0), *y = TEST_DOUBLES(0, 0, 0, 0);
  test_store(x, MIRRORED_DEVICE, NUMBERS(me, 1, 2, me + 3));
  for (MirroredTranspose op = 0; op <= MIRRORED_TRANSPOSE; op++) {
    ASSERT_OK(mirrored_matrix_multiply(op, REAL(1), a, x, REAL(0), y));
    forget_traffic();
    ASSERT_OK(mirrored_matrix_multiply(op, REAL(1), a, x, REAL(0), y));
    ASSERT_COPIED(8, 8);
    ASSERT_EQUAL(traffic.bytes_sent, 8);
    ASSERT_EQUAL(traffic.collectives, test_runs_on(DEBUG_ONLY));
    ASSERT_EQUAL(traffic.launches_at_wait, traffic.launches_at_send + 1);
    ASSERT_TRAFFIC(1, 1);
    if (op) {
      ASSERT_VALUES(y, me + 2 * (previous + 3), 1 + 2 * me, 4, me + 7);
    } else {
      ASSERT_VALUES(y, me + 2, 5, 2 * me + 8, me + 3 + 2 * next);
    }
  }
}

TEST(device_aware_messages_copy_nothing, DEBUG_ONLY) {
  test_use_options("mpi_device=on");
  MirroredMatrix *a = ring_matrix();
  MirroredArray *x = TEST_DOUBLES(1, 1, 1, 1), *y = TEST_DOUBLES(0, 0, 0, 0);
  for (int turn = 0; turn < 3; turn++) {
    test_forget_copies();
    ASSERT_OK(apply(a, x, y));
    ASSERT_OK(apply_transpose(a, y, x));
  }
  ASSERT_COPIED(0, 0);
  ASSERT_VALUES(x, 729, 729, 729, 729);
}

TEST(a_mistake_on_one_rank_in_setting_up_is_an_error_on_all, ANY_DEVICE) {
  MirroredMatrix *a = ring_matrix();
  bool errs = my_rank == rank_count - 1;
  MirroredArray *x = TEST_DOUBLES(1, 1, 1, 1), *y = TEST_DOUBLES(0, 0, 0, 0);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, apply(a, errs ? TEST_DOUBLES(1) : x, y), "has 1 elements");
  ASSERT_OK(apply(a, x, y));
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, apply_transpose(a, x, errs ? NULL : y), "y is NULL");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_matrix_zero_rows_and_columns(a, INTEGERS(errs ? 4 : 0), REAL(1), x, y),
               "holds 4 at element 0");
  if (rank_count > 1)
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
                 mirrored_matrix_zero_rows_and_columns(a, INTEGERS(0), REAL(1), errs ? NULL : x,
                                                       errs ? NULL : y),
                 "the ranks differ");
  MirroredArray *last = test_view(mirrored_matrix_indices(a), 7, 1);
  test_write_numbers(last, NUMBERS(errs ? 5 : 4));
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, apply(a, x, y), "matrix \"a\"", "row 3 names column 5");
  test_write_numbers(last, NUMBERS(4));
  ASSERT_OK(mirrored_matrix_multiply(MIRRORED_NO_TRANSPOSE, REAL(1), a, x, REAL(1), y));
  ASSERT_VALUES(y, 6, 6, 6, 6);
}

TEST(a_later_mistake_on_one_rank_gives_its_neighbours_nans_and_no_hang, ANY_DEVICE) {
  MirroredMatrix *a = ring_matrix();
  MirroredArray *x = TEST_DOUBLES(1, 1, 1, 1), *y = TEST_DOUBLES(0, 0, 0, 0);
  ASSERT_OK(apply(a, x, y));
  MirroredStatus status = apply(a, my_rank == 0 ? NULL : x, y);
  if (my_rank == 0 || test_runs_on(DEBUG_ONLY)) {
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, status, "x is NULL");
  } else {
    ASSERT_OK(status);
    ASSERT_VALUES(y, 3, 3, 3, my_rank == rank_count - 1 ? NAN : 3);
  }
  ASSERT_OK(apply(a, x, y));
  ASSERT_VALUES(y, 3, 3, 3, 3);
}

TEST(a_matrix_is_all_serial_or_all_distributed, ANY_DEVICE) {
  MirroredSet *sets[] = {ring_set("spread"), test_set("serial", RING_ROWS)};
  MirroredMatrix *a = NULL;
  for (int i = 0; i < 2; i++)
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
                 mirrored_matrix_create(sets[i], sets[!i], INTEGERS(0, 1, 1, 1, 1), INTEGERS(0),
                                        TEST_DOUBLES(1), &a),
                 "one set is serial");
}

TEST(a_distributed_matrix_is_refused_as_pairwise_points, ANY_DEVICE) {
  MirroredSet *set = ring_set("spread");
  MirroredMatrix *a = NULL;
  MirroredPairwise *pairwise = NULL;
  ASSERT_OK(
      mirrored_matrix_create(set, set, INTEGERS(0, 1, 1, 1, 1), INTEGERS(0), TEST_DOUBLES(1), &a));
  TEST_DEFER(a);
  ASSERT_OK(mirrored_matrix_set_name(a, "a"));
  ASSERT_OK(mirrored_pairwise_create(test_context(), "k", &pairwise));
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_pairwise_set_sparse_points(pairwise, MIRRORED_POINTS_X1, a),
               "pairwise \"k\"", "matrix \"a\" is distributed");
  ASSERT_OK(mirrored_pairwise_destroy(pairwise));
}
