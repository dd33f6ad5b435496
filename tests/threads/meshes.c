/* Threads that share what is worked out on first use: derived maps, plans, sparsities and a
 * matrix's structure. */
#include "parloop/iteration/climb.h"
#include "support/threads.h"

enum { ROUNDS = 6 };

/* ---- Maps from maps ---- */

typedef struct {
  Towers towers;
  MirroredSet *subset;
  MirroredMap *selection;
} Climbers;

/* Thread 0 writes the same values to the first map, so the others keep deriving and planning. */
static void climb_or_rewrite(size_t thread, void *shared) {
  const Climbers *c = shared;
  for (int round = 0; round < ROUNDS; round++) {
    if (thread == 0) {
      ASSERT_OK(mirrored_array_write(mirrored_map_values(c->towers.ends), 6 * sizeof(int32_t),
                                     (int32_t[]){0, 1, 2, 3, 5, 6}));
      continue;
    }
    MirroredParloop *loop = NULL;
    ASSERT_OK(mirrored_parloop_create(c->subset, "climb", CLIMB_SOURCE, &loop));
    ASSERT_OK(mirrored_parloop_add_index(loop, MIRRORED_INDEX_LAYER, MIRRORED_INT32));
    ASSERT_OK(mirrored_parloop_add_dat(loop, c->towers.sums, c->selection, MIRRORED_INC));
    ASSERT_OK(mirrored_parloop_add_global(loop, c->towers.visits, MIRRORED_INC));
    ASSERT_OK(mirrored_parloop_run(loop));
    ASSERT_OK(mirrored_parloop_destroy(loop));
  }
}

TEST(threads_share_a_derived_map_while_one_writes_its_source, FAST_DEVICES) {
  Climbers c = {.towers = towers_create(1)};
  c.subset = test_subset(c.towers.columns, 2, NUMBERS(0, 1));
  c.selection = test_select(c.towers.ends, ENTRIES(1, 0));
  run_in_threads(climb_or_rewrite, &c);
  const double n = (THREADS - 1) * ROUNDS;
  ASSERT_DAT(c.towers.sums, 10 * n, n, 20 * n, 32 * n, 3 * n, 0, 0);
  ASSERT_VALUES(c.towers.visits, 3 * n);
}

static void find_numberings(size_t thread, void *shared) {
  (void)thread;
  MirroredMap *path = shared;
  for (int round = 0; round < ROUNDS; round++) {
    MirroredArray *numbering = NULL;
    int64_t rows[4];
    ASSERT_OK(mirrored_map_retain(path));
    ASSERT_OK(mirrored_map_find_numbering(path, &numbering));
    ASSERT_OK(mirrored_array_read(numbering, sizeof rows, rows));
    ASSERT_THAT(rows[0] + rows[2] == 3 && rows[0] * rows[2] == 0, "the path's ends are not last");
    ASSERT_OK(mirrored_array_destroy(numbering));
    ASSERT_OK(mirrored_map_destroy(path));
  }
}

TEST(threads_find_numberings_of_one_map, HOST_ONLY | DEBUG_ONLY) {
  MirroredMap *path = test_map("path", test_set("edges", 3), test_set("nodes", 4), MIRRORED_INT32,
                               2, NUMBERS(0, 3, 3, 1, 1, 2));
  ASSERT_OK(mirrored_array_drop(mirrored_map_values(path), MIRRORED_HOST));
  run_in_threads(find_numberings, path);
}

/* ---- Matrices ---- */

typedef struct {
  MirroredSet *set;
  MirroredMap *map;
  MirroredSparsity *sparsity;
  MirroredMatrix *common;
  MirroredArray *x, *ys[THREADS];
} Matrices;

static void assemble_into(const Matrices *m, MirroredMatrix *a) {
  static const char source[] = KERNEL(
      void stiffness(double a[2][2]) { a[0][0] = 1, a[0][1] = 2, a[1][0] = 3, a[1][1] = 4; });
  MirroredParloop *loop = NULL;
  ASSERT_OK(mirrored_parloop_create(m->set, "stiffness", source, &loop));
  ASSERT_OK(mirrored_parloop_add_matrix(loop, a, m->map, m->map, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_OK(mirrored_parloop_destroy(loop));
}

/* The sparsity is fixed by whichever thread comes first. */
static void assemble_and_multiply(size_t thread, void *shared) {
  Matrices *m = shared;
  const MirroredScalar one = mirrored_scalar_real(1);
  MirroredMatrix *own = NULL;
  ASSERT_OK(mirrored_matrix_create_from_sparsity(m->sparsity, MIRRORED_FLOAT64, &own));
  assemble_into(m, own);
  ASSERT_VALUES(mirrored_matrix_values(own), 2, 4, 6, 8);
  if (thread == 0) m->common = own;
  meet_other_threads();
  if (thread != 0) {
    assemble_into(m, m->common);
    ASSERT_OK(mirrored_matrix_destroy(own));
  }
  meet_other_threads();
  for (size_t round = 0; round < ROUNDS; round++)
    ASSERT_OK(
        mirrored_matrix_multiply((round + thread) % 2, one, m->common, m->x, one, m->ys[thread]));
  meet_other_threads();
  ASSERT_OK(mirrored_matrix_write_diagonal(m->common, m->x, MIRRORED_INC));
}

TEST(threads_assemble_and_multiply_one_matrix, FAST_DEVICES) {
  const size_t one = 1;
  Matrices m = {.set = test_set("set", 2), .x = TEST_DOUBLES(1, 10)};
  m.map = test_map("ends", m.set, m.set, MIRRORED_INT32, 2, NUMBERS(0, 1, 0, 1));
  for (size_t i = 0; i < THREADS; i++) m.ys[i] = TEST_DOUBLES(0, 0);
  ASSERT_OK(mirrored_sparsity_create(1, &m.set, &one, 1, &m.set, &one, &m.sparsity));
  TEST_DEFER(m.sparsity);
  ASSERT_OK(mirrored_sparsity_add(m.sparsity, m.set, MIRRORED_REGION_ALL, 0, m.map, 0, m.map));
  run_in_threads(assemble_and_multiply, &m);
  TEST_DEFER(m.common);
  const double pairs = THREADS * ROUNDS / 2.0;
  for (size_t i = 0; i < THREADS; i++) ASSERT_VALUES(m.ys[i], pairs * (42 + 62), pairs * (86 + 84));
  ASSERT_VALUES(mirrored_matrix_values(m.common), THREADS * 3, THREADS * 4, THREADS * 6,
                THREADS * 18);
}
