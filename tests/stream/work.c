#include "work.h"

MirroredStream *work_stream(void) {
  MirroredStream *stream = NULL;
  ASSERT_OK(mirrored_stream_create(test_context(), "work", &stream));
  TEST_DEFER(stream);
  return stream;
}

Work *work_create(void) {
  Work *work = test_allocate(1, sizeof *work);
  MirroredStream *stream = work->stream = work_stream();
  ASSERT_OK(mirrored_stream_set_rows(stream, X, work->x = large("x", 1), MIRRORED_READ));
  ASSERT_OK(mirrored_stream_set_rows(stream, Y, work->y = large("y", 2), MIRRORED_READ_WRITE));
  ASSERT_OK(
      mirrored_stream_set_shared(stream, A, work->a = named("a", TEST_DOUBLES(3)), MIRRORED_READ));
  ASSERT_OK(mirrored_stream_set_shared(stream, SUM, work->sum = named("sum", TEST_DOUBLES(1000)),
                                       MIRRORED_INC));
  ASSERT_OK(mirrored_stream_set_scratch(stream, 8 + 2 * 32, 0)); /* the dot, and its work space */
  return work;
}

MirroredStatus work_block(const MirroredBlock *block, void *user) {
  Work *work = user;
  MirroredArray *const *arrays = block->arrays;
  work->blocks++;
  work->rows[block->device] += block->rows;
  if (block->rows > work->largest_block) work->largest_block = block->rows;
  for (size_t i = 0; i < block->rows; i++) work->visits[block->first + i]++;

  MirroredArray *dot = NULL;
  MirroredStatus status =
      mirrored_array_axpy(mirrored_scalar_array(arrays[A]), arrays[X], arrays[Y]);
  if (!status) status = mirrored_array_create(block->context, MIRRORED_FLOAT64, 0, NULL, &dot);
  if (!status) status = mirrored_array_dot_into(arrays[X], arrays[Y], dot);
  if (!status) status = mirrored_array_axpy(REAL(1), dot, arrays[SUM]);
  mirrored_array_destroy(dot);
  return status;
}

void work_check(Work *work, int runs) {
  double sum = 1000;
  for (size_t i = 0; i < ROWS; i++) {
    ASSERT_THAT(work->visits[i] == runs, "row %zu was visited %d times", i, work->visits[i]);
    for (int run = 1; run <= runs; run++) sum += (2 + 3 * run) * value_at(i) * value_at(i);
  }
  ASSERT_TIMES(work->y, 2 + 3 * runs);
  ASSERT_VALUES(work->sum, sum);
}
