/* How blocks are divided, at sizes and on devices that no test could run. */
#include "stream/pairwise/plan.h"
#include "support/harness.h"

enum { UNITS = 132, AMPLE = TILES_AMPLE_SCRATCH / sizeof(float) };

static const Executor *executor_of(size_t group_size) {
  static Device device = {
      .properties = {.has_float64 = true, .buffers_are_addresses = true, .compute_units = UNITS}};
  static Executor executor = {.device = &device};
  executor.group_size = group_size;
  return &executor;
}

/* As likely to have any number of bits. */
static size_t any_size(uint64_t *state, size_t bits) {
  return 1 + test_random(state, (size_t)1 << test_random(state, bits + 1));
}

TEST(any_block_fits_the_scratch_of_its_product, HOST_ONLY) {
  uint64_t state = 1;
  size_t with_panels = 0, with_splits = 0;
  for (int draw = 0; draw < 100000; draw++) {
    bool is_users = test_random(&state, 3) == 0, is_sparse = test_random(&state, 3) == 0;
    PairProblem problem = {.formula.kind = is_users ? FORMULA_USER : FORMULA_GAUSSIAN,
                           .type = MIRRORED_FLOAT32,
                           .dimensions = any_size(&state, 14),
                           .columns = any_size(&state, 9),
                           .is_sparse = {is_sparse, false}};
    Design design = design_choose(executor_of(test_random(&state, 2) ? 1 : 256), &problem);
    Workload whole = {.dimensions = problem.dimensions, .columns = problem.columns};
    whole.rows = any_size(&state, 30);
    whole.others = any_size(&state, 30);
    whole.packs_own = is_users && test_random(&state, 2);
    whole.packs_others = is_users && test_random(&state, 2);
    size_t room = any_size(&state, 26) - 1, scratch = workload_scratch(&design, &whole, room);
    size_t one_pair = is_users ? 2 * (whole.dimensions + whole.columns) : 0;
    ASSERT_THAT(scratch <= size_max(room, one_pair), "draw %d passes its allowance", draw);

    Workload block = whole;
    block.rows = size_min(block.rows, any_size(&state, 30));
    block.others = size_min(block.others, any_size(&state, 30));
    block.packs_own &= test_random(&state, 4) != 0;
    block.packs_others &= test_random(&state, 4) != 0;
    Division division = divide_workload(&design, &block, scratch);
    ASSERT_THAT(division_values(&division) <= scratch, "draw %d passes its scratch", draw);
    ASSERT_THAT(division.rows && division.others, "draw %d makes no progress", draw);
    with_panels += division.has_panel;
    with_splits += division.splits > 1;
  }
  ck_assert(with_panels > 1000 && with_splits > 1000);
}

TEST_LOOP(few_rows_or_few_terms_keep_every_unit_busy, HOST_ONLY, 2) {
  const size_t dimensions[] = {3, 128},
               shapes[][2] = {{1000000, 100}, {100, 1000000}, {1, 1000000}};
  for (size_t i = 0; i < LENGTH(dimensions) * LENGTH(shapes); i++) {
    PairProblem problem = {.type = MIRRORED_FLOAT32, .dimensions = dimensions[i % 2], .columns = 1};
    Design design = design_choose(executor_of(_i ? 256 : 1), &problem);
    Workload workload = {.rows = shapes[i / 2][0],
                         .others = shapes[i / 2][1],
                         .dimensions = problem.dimensions,
                         .columns = 1};
    Division division =
        divide_workload(&design, &workload, workload_scratch(&design, &workload, AMPLE));
    ck_assert_uint_ge(division.splits * design_tasks(&design, division.rows, 1), UNITS);
    ck_assert_int_eq(division.has_panel, problem.dimensions == 128 && workload.rows > 1);
  }
}
