/* Work in blocks while its operands come to the device and leave it. */
#include "work.h"

typedef struct {
  size_t at_row; /* the block that has this row takes the whole budget for a moment */
  bool has_evicted;
} Squeeze;

static MirroredStatus double_and_squeeze(const MirroredBlock *block, void *user) {
  Squeeze *squeeze = user;
  ASSERT_OK(mirrored_array_axpby(REAL(2), block->arrays[X], REAL(0), block->arrays[Y]));
  if (block->first > squeeze->at_row || block->first + block->rows <= squeeze->at_row)
    return MIRRORED_OK;
  uint64_t evictions = test_counter(MIRRORED_EVICTIONS);
  size_t budget = mirrored_context_property(test_context(), MIRRORED_PROPERTY_BUDGET_BYTES);
  MirroredArray *all = test_array(MIRRORED_UINT8, budget, NULL);
  ASSERT_OK(mirrored_array_pin(all));
  ASSERT_OK(mirrored_array_unpin(all));
  squeeze->has_evicted = test_counter(MIRRORED_EVICTIONS) > evictions;
  return MIRRORED_OK;
}

static MirroredArray *borrow(double *values) {
  MirroredArray *array = NULL;
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){ROWS}, values,
                                     &array));
  TEST_DEFER(array);
  return array;
}

/* y is on the device, but leaves too little room to be used there. It has values only there, or is
 * known zeros, or is borrowed. */
TEST_LOOP(evicting_an_output_spares_the_rows_that_blocks_have_written, SEPARATE, 3) {
  test_use_options("zero_copy=off,memory=42000");
  MirroredArray *y = _i == 2 ? borrow(values_times(7, ROWS)) : large("y", 7);
  ASSERT_OK(mirrored_array_scale(REAL(3), y));
  if (_i == 1) ASSERT_OK(mirrored_array_fill(REAL(0), y));
  MirroredStream *stream = work_stream();
  ASSERT_OK(mirrored_stream_set_rows(stream, X, large("x", 1), MIRRORED_READ));
  ASSERT_OK(mirrored_stream_set_rows(stream, Y, y, _i == 2 ? MIRRORED_READ_WRITE : MIRRORED_WRITE));
  ASSERT_OK(mirrored_stream_set_block_rows(stream, 40));
  Squeeze squeeze = {.at_row = 100};
  ASSERT_OK(mirrored_stream_run(stream, double_and_squeeze, &squeeze));
  ck_assert(squeeze.has_evicted);
  ASSERT_TIMES(y, 2);
}

TEST(a_deterministic_sum_does_not_depend_on_what_is_on_the_device, DEBUG_ONLY | ANY_CUDA) {
  test_use_options("deterministic=on,memory=64K");
  MirroredArray *x = large("x", 0.1), *y = large("y", 1 / 3.0);
  MirroredScalar streamed, in_place;
  ASSERT_OK(mirrored_array_dot(x, y, &streamed));
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_DEVICE));
  test_forget_copies();
  ASSERT_OK(mirrored_array_dot(x, y, &in_place));
  ASSERT_COPIED(BYTES, 8);
  ck_assert_mem_eq(&streamed.real, &in_place.real, sizeof(double));
}
