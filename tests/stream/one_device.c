/* A user's function over blocks, on the stream's own device. */
#include <string.h>

#include "work.h"

static MirroredStatus run(Work *work) {
  return mirrored_stream_run(work->stream, work_block, work);
}

TEST(blocks_are_as_large_as_the_budget_allows, ANY_DEVICE) {
  test_use_options(BUDGET);
  Work *work = work_create();
  ASSERT_OK(run(work));
  ASSERT_COPIED(2 * BYTES + 8, BYTES + 8);
  /* Three blocks of x and y, beside a, the partial sum and the scratch. */
  ck_assert_uint_eq(work->largest_block,
                    test_one_buffer() ? ROWS : (BUDGET_BYTES - 8 - 8 - 72) / 48);
  ck_assert_uint_eq(test_counter(MIRRORED_EVICTIONS), 0);
  ASSERT_OK(run(work));
  ASSERT_COPIED(2 * BYTES, BYTES + 8);
  work_check(work, 2);
  ASSERT_WITHIN_BUDGET(test_context());
}

TEST(what_fits_stays_on_the_device, ANY_DEVICE) {
  Work *work = work_create();
  ASSERT_OK(mirrored_stream_set_block_rows(work->stream, 2000));
  ASSERT_OK(run(work));
  ASSERT_OK(run(work));
  ASSERT_COPIED(2 * BYTES + 8, 16);
  ck_assert_uint_eq(work->blocks, 6);
  work_check(work, 2);
}

TEST(with_offloading_off_nothing_goes_to_the_device, DEBUG_ONLY) {
  test_use_options(BUDGET);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  Work *work = work_create();
  ASSERT_OK(run(work));
  work_check(work, 1);
  ASSERT_COPIED(0, 0);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_PEAK), 0);
}

TEST(scratch_for_each_row_makes_blocks_smaller, DEBUG_ONLY) {
  test_use_options(BUDGET);
  Work *work = work_create();
  ASSERT_OK(mirrored_stream_set_scratch(work->stream, 176, 52));
  ASSERT_OK(run(work));
  ck_assert_uint_eq(work->largest_block, 80);
  ASSERT_OK(mirrored_stream_set_scratch(work->stream, SIZE_MAX, SIZE_MAX));
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY, run(work), "stream \"work\"", "one row", "memory=8192");
  work_check(work, 1);
}

/* ---- Overlap, seen from the counters ---- */

static MirroredStatus expect_next_block_on_its_way(const MirroredBlock *block, void *user) {
  size_t ahead = block->first + 2 * block->rows < ROWS ? block->first + 2 * block->rows : ROWS;
  ck_assert_uint_eq(test_counter(MIRRORED_BYTES_TO_DEVICE), 8 + 16 * ahead);
  ck_assert_uint_eq(test_counter(MIRRORED_BYTES_TO_HOST), 8 * block->first);
  return work_block(block, user);
}

TEST(copies_are_queued_a_block_ahead_of_the_work, SEPARATE) {
  test_use_options("zero_copy=off," BUDGET);
  Work *work = work_create();
  ASSERT_OK(mirrored_stream_run(work->stream, expect_next_block_on_its_way, work));
  work_check(work, 1);
}

/* ---- Shapes, pointers and reductions ---- */

/* Through host pointers: out[i] is the sum of row i, and the extremes are those of the sums. */
static MirroredStatus sum_rows(const MirroredBlock *block, void *user) {
  (void)user;
  static const MirroredAccess modes[] = {MIRRORED_READ, MIRRORED_WRITE, MIRRORED_MIN, MIRRORED_MAX};
  MirroredPointer p[4];
  ck_assert_ptr_eq(mirrored_array_context(block->arrays[0]), block->context);
  ck_assert_int_eq(mirrored_array_ndim(block->arrays[0]), 2);
  ck_assert_uint_eq(mirrored_array_shape(block->arrays[0])[0], block->rows);
  ck_assert_uint_eq(mirrored_array_shape(block->arrays[0])[1], 3);
  ck_assert_uint_eq(mirrored_array_count(block->arrays[4]), 0);
  for (size_t i = 0; i < 4; i++)
    ASSERT_OK(mirrored_array_acquire(block->arrays[i], MIRRORED_HOST, modes[i], &p[i]));
  const double *in = p[0].read;
  double *out = p[1].write, *least = p[2].write, *greatest = p[3].write;
  for (size_t i = 0; i < block->rows; i++) {
    out[i] = in[3 * i] + in[3 * i + 1] + in[3 * i + 2];
    if (out[i] < *least) *least = out[i];
    if (out[i] > *greatest) *greatest = out[i];
  }
  for (size_t i = 0; i < 4; i++) ASSERT_OK(mirrored_pointer_release(&p[i]));
  return MIRRORED_OK;
}

static MirroredArray *table(size_t rows, size_t columns) {
  MirroredArray *array = NULL;
  ASSERT_OK(mirrored_array_create_from(test_context(), MIRRORED_FLOAT64, 2,
                                       (size_t[]){rows, columns},
                                       values_times(1, rows * columns + 1), &array));
  TEST_DEFER(array);
  return array;
}

TEST(a_block_has_whole_rows_and_extremes_start_as_the_identity, FAST_DEVICES) {
  test_use_options(BUDGET);
  MirroredStream *stream = work_stream();
  MirroredArray *out = large("out", 9), *least = TEST_DOUBLES(0), *greatest = TEST_DOUBLES(1e6);
  ASSERT_OK(mirrored_stream_set_rows(stream, 0, table(ROWS, 3), MIRRORED_READ));
  ASSERT_OK(mirrored_stream_set_rows(stream, 1, out, MIRRORED_WRITE));
  ASSERT_OK(mirrored_stream_set_shared(stream, 2, least, MIRRORED_MIN));
  ASSERT_OK(mirrored_stream_set_shared(stream, 3, greatest, MIRRORED_MAX));
  ASSERT_OK(mirrored_stream_set_rows(stream, 4, table(ROWS, 0), MIRRORED_READ));
  ASSERT_OK(mirrored_stream_run(stream, sum_rows, NULL));
  double *sums = test_allocate(ROWS, sizeof *sums);
  double lowest = 0;
  for (size_t i = 0; i < ROWS; i++) {
    sums[i] = value_at(3 * i) + value_at(3 * i + 1) + value_at(3 * i + 2);
    if (sums[i] < lowest) lowest = sums[i];
  }
  ASSERT_CLOSE(out, ROWS, sums, 0);
  ASSERT_VALUES(least, lowest);
  ASSERT_VALUES(greatest, 1e6);
}

static void add_twice(const MirroredShare *share, void *const *arguments, void *user) {
  (void)user;
  const double *x = arguments[0];
  double *y = arguments[1];
  for (size_t i = share->first[0]; i < share->end[0]; i++) y[i] += 2 * x[i];
}

static MirroredStatus run_kernel(const MirroredBlock *block, void *kernel) {
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, block->arrays[X], MIRRORED_READ));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 1, block->arrays[Y], MIRRORED_READ_WRITE));
  return mirrored_kernel_run(kernel, 1, &block->rows, NULL);
}

TEST(a_users_kernel_keeps_no_memory_of_the_blocks_that_it_ran_on, ANY_DEVICE) {
  test_use_options(BUDGET);
  MirroredKernel *kernel = NULL;
  ASSERT_OK(mirrored_kernel_create(test_context(), "add", &kernel));
  TEST_DEFER(kernel);
  ASSERT_OK(mirrored_kernel_set_function(kernel, add_twice, NULL));
  ASSERT_OK(mirrored_kernel_set_source(
      kernel, MIRRORED_LANGUAGE_OPENCL,
      "__kernel void add(__global const double *x, __global double *y) {\n"
      "  y[get_global_id(0)] += 2 * x[get_global_id(0)];\n}\n"));
  ASSERT_OK(mirrored_kernel_set_source(
      kernel, MIRRORED_LANGUAGE_CUDA,
      "extern \"C\" __global__ void add(const double *x, double *y) {\n"
      "  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;\n  y[i] += 2 * x[i];\n}\n"));
  MirroredStream *stream = work_stream();
  MirroredArray *y = large("y", 1);
  ASSERT_OK(mirrored_stream_set_rows(stream, X, large("x", 1), MIRRORED_READ));
  ASSERT_OK(mirrored_stream_set_rows(stream, Y, y, MIRRORED_READ_WRITE));
  ASSERT_OK(mirrored_stream_run(stream, run_kernel, kernel));
  ASSERT_COPIED(2 * BYTES, BYTES);
  ASSERT_TIMES(y, 3);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_USED), 0);
  ck_assert_uint_eq(test_counter(MIRRORED_EVICTIONS), 0);
}

TEST(no_rows_make_no_blocks, DEBUG_ONLY) {
  Work *work = work_create();
  MirroredArray *none = test_view(work->y, 0, 0);
  uint64_t version = mirrored_array_version(none);
  ASSERT_OK(mirrored_stream_set_rows(work->stream, X, none, MIRRORED_READ));
  ASSERT_OK(mirrored_stream_set_rows(work->stream, Y, none, MIRRORED_WRITE));
  ASSERT_OK(run(work));
  ck_assert_uint_gt(mirrored_array_version(none), version);
  work_check(work, 0);
}

/* ---- Progress ---- */

typedef struct {
  uint64_t done, stop_at;
  size_t calls;
} Watch;

static bool watch(uint64_t done, uint64_t total, void *user) {
  Watch *seen = user;
  ck_assert(done > seen->done && done <= total && total == ROWS);
  seen->done = done;
  seen->calls++;
  return done < seen->stop_at;
}

TEST(progress_comes_often_even_if_everything_fits, FAST_DEVICES) {
  Work *work = work_create();
  Watch seen = {.stop_at = UINT64_MAX};
  ASSERT_OK(mirrored_stream_set_progress(work->stream, watch, &seen));
  ASSERT_OK(run(work));
  ck_assert(seen.done == ROWS && seen.calls >= 32);
  work_check(work, 1);
}

TEST(a_cancelled_run_says_what_is_unspecified, FAST_DEVICES) {
  test_use_options(BUDGET);
  Work *work = work_create();
  Watch seen = {.stop_at = 1000};
  ASSERT_OK(mirrored_stream_set_progress(work->stream, watch, &seen));
  ASSERT_FAILS(MIRRORED_ERROR_CANCELLED, run(work), "stream \"work\"", "\"y\" are unspecified");
  ck_assert_uint_lt(work->rows[0], 1500);
  ASSERT_VALUES(work->sum, 1000);
  ASSERT_TIMES(work->x, 1);

  test_store(work->y, MIRRORED_HOST, values_times(2, ROWS));
  memset(work->visits, 0, sizeof work->visits);
  ASSERT_OK(mirrored_stream_set_progress(work->stream, NULL, NULL));
  ASSERT_OK(run(work));
  work_check(work, 1);
}
