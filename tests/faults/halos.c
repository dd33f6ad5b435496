/* Stories of distributed sets. A rank that fails in a first use must not leave the others waiting.
 * Later uses promise less, so those are told on one rank, which is its own neighbour. */
#include "ranks.h"

#define HALO_FAULTS (USUAL_FAULTS | WITH_MESSAGES)
#define HERE (100.0 * my_rank)
#define NEXT (100.0 * ((my_rank + 1) % rank_count))
#define PREVIOUS (100.0 * ((my_rank + rank_count - 1) % rank_count))

static const char flux[] = KERNEL(void flux(double *out, const double *in, double *sum) {
  out[0] += in[1], out[1] += in[0], *sum += 1;
});

/* Cell i joins rows i and i + 1. */
static MirroredMap *make_ends(MirroredSet *ring) {
  return story_map(ring, ring, 2, NUMBERS(0, 1, 1, 2));
}

STORY(a_loop_exchanges_both_ways, FAST_DEVICES, HALO_FAULTS, NULL) {
  MirroredSet *ring = story_ring();
  MirroredMap *ends = make_ends(ring);
  MirroredDat *in = story_dat(ring, NUMBERS(HERE + 1, HERE + 2)),
              *out = story_dat(ring, NUMBERS(0, 0));
  MirroredArray *cells = STORY_DOUBLES(0);
  MirroredParloop *loop =
      story_loop(ring, "flux", flux,
                 ARGUMENTS(INDIRECT(INC, out, ends), INDIRECT(READ, in, ends), GLOBAL(INC, cells)));
  double runs = rank_count == 1 ? 2 : 1;
  for (int run = 0; run < runs; run++) {
    STEP(mirrored_array_drop(mirrored_dat_owned(in), MIRRORED_HOST));
    STEP(mirrored_dat_mark_ghosts(in, false));
    TOGETHER(mirrored_parloop_run(loop));
  }
  EXPECT_VALUES(mirrored_dat_owned(out), runs * (HERE + PREVIOUS + 4), runs * (HERE + NEXT + 2));
  EXPECT_VALUES(cells, runs * 2 * rank_count);
}

STORY(ranks_elect_the_writers_of_their_ghosts, DEBUG_ONLY, HALO_FAULTS & ~ONLY(BUILD), NULL) {
  static const char source[] = KERNEL(void pass(double *out, const double *in) { *out = *in; });
  MirroredSet *ring = story_ring();
  MirroredMap *right = story_map(ring, ring, 1, NUMBERS(1, 2));
  MirroredDat *in = story_dat(ring, NUMBERS(HERE + 1, HERE + 2)), *out = story_dat(ring, NULL);
  MirroredParloop *loop =
      story_loop(ring, "pass", source, ARGUMENTS(INDIRECT(WRITE, out, right), DIRECT(READ, in)));
  TOGETHER(mirrored_parloop_run(loop));
  EXPECT_VALUES(mirrored_dat_owned(out), PREVIOUS + 2, HERE + 1);
}

STORY(the_application_exchanges_and_reduces, FAST_DEVICES, HALO_FAULTS, NULL) {
  MirroredSet *ring = story_ring();
  MirroredDat *x = story_dat(ring, NUMBERS(HERE + 1, HERE + 2));
  MirroredArray *large = story_list(MIRRORED_FLOAT64, 200, NULL), *one = STORY_DOUBLES(1);
  MirroredScalar sum;
  STEP(mirrored_array_drop(mirrored_dat_owned(x), MIRRORED_HOST));
  TOGETHER(mirrored_dat_update_ghosts(x));
  EXPECT_VALUES(mirrored_dat_local(x), HERE + 1, HERE + 2, NEXT + 1);
  TOGETHER(mirrored_dat_reduce(MIRRORED_REDUCE_SUM, x, &sum));
  EXPECT(sum.real == rank_count * (100.0 * (rank_count - 1) + 3));
  TOGETHER(mirrored_set_allreduce(ring, 2, (MirroredArray *[]){one, large},
                                  (MirroredAccess[]){MIRRORED_INC, MIRRORED_MAX}));
  EXPECT_VALUES(one, rank_count);
  if (rank_count > 1) return;
  test_write_numbers(mirrored_dat_local(x), NUMBERS(1, 2, 10));
  STEP(mirrored_dat_combine_ghosts_begin(x, MIRRORED_INC));
  STEP(mirrored_dat_combine_ghosts_end(x));
  EXPECT_VALUES(mirrored_dat_owned(x), 11, 2);
}

/* Each cell adds [1 2; 3 4]. */
static MirroredMatrix *assemble(MirroredSet *ring, MirroredArray *masked) {
  static const char source[] = KERNEL(
      void stiffness(double a[2][2]) { a[0][0] = 1, a[0][1] = 2, a[1][0] = 3, a[1][1] = 4; });
  const size_t one = 1;
  MirroredMap *ends = make_ends(ring);
  MirroredSparsity *sparsity = NULL;
  MirroredMatrix *a = NULL;
  MAKE(sparsity, sparsity, mirrored_sparsity_create(1, &ring, &one, 1, &ring, &one, &sparsity));
  STEP(mirrored_sparsity_add(sparsity, ring, MIRRORED_REGION_ALL, 0, ends, 0, ends));
  TOGETHER(mirrored_matrix_create_from_sparsity(sparsity, MIRRORED_FLOAT64, &a));
  story_keep(a, test_destroy_matrix, mirrored_matrix_values(a));
  MirroredParloop *loop = story_loop(ring, "stiffness", source, 0, NULL);
  STEP(mirrored_parloop_add_matrix(loop, a, ends, ends, MIRRORED_INC));
  TOGETHER(mirrored_parloop_mask_matrix(loop, 0, masked, NULL));
  TOGETHER(mirrored_parloop_run(loop));
  return a;
}

STORY(a_matrix_is_assembled_and_used, HOST_ONLY | DEBUG_ONLY, HALO_FAULTS & ~ONLY(BUILD), NULL) {
  MirroredArray *second = STORY_INTEGERS(1);
  MirroredMatrix *a = assemble(story_ring(), second); /* a first row is 3 5 2, and a second zeros */
  MirroredArray *x = STORY_DOUBLES(1, 10), *y = STORY_DOUBLES(100, 200);
  TOGETHER(mirrored_matrix_multiply(MIRRORED_NO_TRANSPOSE, REAL(1), a, x, REAL(0.5), y));
  EXPECT_VALUES(y, 105, 100);
  TOGETHER(mirrored_matrix_multiply(MIRRORED_TRANSPOSE, REAL(1), a, x, REAL(1), y));
  EXPECT_VALUES(y, 110, 105);
  TOGETHER(mirrored_matrix_zero_rows_and_columns(a, second, REAL(1), x, y));
  EXPECT_VALUES(y, 60, 10);
}

/* ---- For mpi/runner.c ---- */

void test_start_mpi(void) {
  MPI_Init(NULL, NULL);
}

void test_before_each(void) {
  story_use_all_ranks();
}

void test_the_end_of_mpi(void) {
  MPI_Finalize();
}
