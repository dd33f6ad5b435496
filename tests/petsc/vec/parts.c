/* Vecs that are parts of others: sub-vectors, nests and the two ends of a scatter. */
#include <petscdmcomposite.h>
#include <petscdmda.h>

#include "petsc/vec/line.h"

/* Of a Vec with that many rows on each rank. */
static IS stride_of(PetscInt rows, PetscInt count, PetscInt first, PetscInt step) {
  IS is;
  PETSC_OK(ISCreateStride(PETSC_COMM_WORLD, count, rows * my_rank + first, step, &is));
  test_defer_petsc(is);
  return is;
}

static Vec one_to_six(void) {
  Vec x = vec_of_type(PETSC_COMM_WORLD, 6, VECMIRRORED);
  array_count_from(vec_array(x), MIRRORED_DEVICE, 1);
  return x;
}

TEST(contiguous_sub_vectors_are_views, FAST_DEVICES) {
  Vec x = one_to_six(), low, high;
  IS first = stride_of(6, 2, 1, 1), second = stride_of(6, 2, 4, 1);
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 6);
  test_forget_copies();
  PETSC_OK(VecGetSubVector(x, first, &low));
  PETSC_OK(VecGetSubVector(x, second, &high));
  PETSC_OK(VecAXPY(high, 10, low));
  ASSERT_COPIED(0, 0);
  ASSERT_ENTRIES(high, 25, 36);
  ASSERT_COPIED(0, BYTES(2));
  PETSC_OK(VecScale(low, -1));
  PETSC_OK(VecRestoreSubVector(x, first, &low));
  PETSC_OK(VecRestoreSubVector(x, second, &high));
  ASSERT_ENTRIES(x, 1, -2, -3, 4, 25, 36);
  ASSERT_COPIED(0, BYTES(4));
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 36);
}

TEST(a_sub_vector_of_a_sub_vector_writes_through, FAST_DEVICES) {
  Vec x = one_to_six(), part, inner;
  IS rows = stride_of(6, 4, 1, 1), inner_rows = stride_of(4, 2, 1, 2);
  PETSC_OK(VecGetSubVector(x, rows, &part));
  PETSC_OK(VecGetSubVector(part, inner_rows, &inner));
  PETSC_OK(VecScale(inner, 10));
  PETSC_OK(VecRestoreSubVector(part, inner_rows, &inner));
  PETSC_OK(VecRestoreSubVector(x, rows, &part));
  ASSERT_ENTRIES(x, 1, 2, 30, 4, 50, 6);
}

TEST(strided_sub_vectors_are_written_back, FAST_DEVICES) {
  Vec x = one_to_six(), part;
  IS odd = stride_of(6, 3, 1, 2);
  PETSC_OK(VecGetSubVector(x, odd, &part));
  ASSERT_ENTRIES(part, 2, 4, 6);
  PETSC_OK(VecRestoreSubVector(x, odd, &part));
  ASSERT_AVAILABLE(vec_array(x), MIRRORED_ON_BOTH);

  PETSC_OK(VecGetSubVector(x, odd, &part));
  array_count_from(vec_array(part), MIRRORED_DEVICE, 20);
  PETSC_OK(VecRestoreSubVector(x, odd, &part));
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 22);
  ASSERT_ENTRIES(x, 1, 20, 3, 21, 5, 22);
}

TEST(a_nest_and_its_duplicates_see_writes_to_their_dats, FAST_DEVICES) {
  Line line = line_create(4, (Weights){0, 0, 0});
  MirroredType type = PetscMirroredScalarType();
  MirroredDat *dats[] = {test_dat("u", line.nodes, type, 2, NULL),
                         test_dat("p", line.nodes, type, 1, NULL)};
  Vec nest, part;
  PETSC_OK(VecCreateMirroredNest(2, dats, &nest));
  test_defer_petsc(nest);
  PETSC_OK(VecSet(nest, 1));
  ASSERT_EQUAL(vec_norm(nest, NORM_1), 12 * rank_count);
  fill_with_three(dats[1]);
  ASSERT_EQUAL(vec_norm(nest, NORM_1), 20 * rank_count);

  Vec copy = vec_duplicate(nest);
  test_forget_copies();
  PETSC_OK(VecCopy(nest, copy));
  PETSC_OK(VecAXPY(copy, 2, nest));
  ASSERT_COPIED(0, 0);
  ASSERT_EQUAL(vec_norm(copy, NORM_1), 60 * rank_count);
  PETSC_OK(VecNestGetSubVec(copy, 1, &part));
  ASSERT_ENTRIES(part, 9, 9, 9, 9);
  array_count_from(vec_array(part), MIRRORED_DEVICE, 1);
  ASSERT_EQUAL(vec_norm(copy, NORM_1), 34 * rank_count);
}

TEST(petscs_own_nest_takes_our_vecs, FAST_DEVICES) {
  Vec parts[] = {one_to_six(), vec_of_type(PETSC_COMM_WORLD, 2, VECSTANDARD)}, nest;
  vec_count_from(parts[1], 7);
  PETSC_OK(VecCreateNest(PETSC_COMM_WORLD, 2, NULL, parts, &nest));
  test_defer_petsc(nest);
  PETSC_OK(VecScale(nest, 2));
  ASSERT_ENTRIES(nest, 2, 4, 6, 8, 10, 12, 14, 16);
}

static void scatter(Vec x, IS from, Vec y, IS to, InsertMode mode) {
  VecScatter plan;
  PETSC_OK(VecScatterCreate(x, from, y, to, &plan));
  PETSC_OK(VecScatterBegin(plan, x, y, mode, SCATTER_FORWARD));
  PETSC_OK(VecScatterEnd(plan, x, y, mode, SCATTER_FORWARD));
  PETSC_OK(VecScatterDestroy(&plan));
}

/* The last turn is in place. */
TEST_LOOP(scatters_bring_the_next_ranks_entries, FAST_DEVICES, 4) {
  int next = (my_rank + 1) % rank_count;
  Vec x = vec_of_type(PETSC_COMM_WORLD, 4, _i == 1 ? VECSTANDARD : VECMIRRORED);
  Vec y = _i == 3 ? x : vec_of_type(PETSC_COMM_WORLD, 4, _i == 2 ? VECSTANDARD : VECMIRRORED);
  vec_count_from(y, 10 * my_rank);
  vec_count_from(x, 10 * my_rank);
  PETSC_OK(VecScale(x, 2));
  if (y != x) PETSC_OK(VecScale(y, 2));
  ASSERT_EQUAL(vec_norm(y, NORM_INFINITY), 20 * rank_count - 14);
  scatter(x, stride_of(4, 2, 4 * (next - my_rank) + 2, 1), y, stride_of(4, 2, 0, 1), ADD_VALUES);
  PETSC_OK(VecScale(y, -1));
  double me = 20 * my_rank, sum = me + 20 * next;
  ASSERT_ENTRIES(y, -sum - 4, -sum - 8, -me - 4, -me - 6);
}

TEST(a_scatter_to_all_makes_its_own_vec, FAST_DEVICES) {
  Vec x = one_to_six(), all;
  VecScatter plan;
  PETSC_OK(VecScatterCreateToAll(x, &plan, &all));
  test_defer_petsc(plan);
  test_defer_petsc(all);
  PETSC_OK(VecScatterBegin(plan, x, all, INSERT_VALUES, SCATTER_FORWARD));
  PETSC_OK(VecScatterEnd(plan, x, all, INSERT_VALUES, SCATTER_FORWARD));
  ASSERT_EQUAL(vec_norm(all, NORM_1), 21 * rank_count);
  ASSERT_AVAILABLE(vec_array(x), MIRRORED_ON_BOTH);
}

/* PETSc places pieces of the whole's array in the parts, and has restored it before they are used.
 * The parts are several pages long, so that the debug device could trap. */
TEST(the_parts_of_a_composite_write_through, FAST_DEVICES) {
  enum { ROWS = 1500 };
  test_use_as_default_context();
  DM pack, grid;
  PETSC_OK(DMCompositeCreate(PETSC_COMM_WORLD, &pack));
  test_defer_petsc(pack);
  PETSC_OK(DMDACreate1d(PETSC_COMM_WORLD, DM_BOUNDARY_NONE, ROWS, 1, 0, NULL, &grid));
  test_defer_petsc(grid);
  PETSC_OK(DMSetUp(grid));
  PETSC_OK(DMSetVecType(grid, VECMIRRORED));
  PETSC_OK(DMSetVecType(pack, VECMIRRORED));
  for (int i = 0; i < 2; i++) PETSC_OK(DMCompositeAddDM(pack, grid));
  Vec whole, u, p;
  PETSC_OK(DMCreateGlobalVector(pack, &whole));
  test_defer_petsc(whole);
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(1), vec_array(whole)));
  for (int turn = 1; turn <= 2; turn++) {
    PETSC_OK(DMCompositeGetAccess(pack, whole, &u, &p));
    PETSC_OK(VecAXPY(u, 2, p));
    PETSC_OK(DMCompositeRestoreAccess(pack, whole, &u, &p));
    ASSERT_EQUAL(vec_norm(whole, NORM_1), (2 + 2 * turn) * ROWS);
  }
}
