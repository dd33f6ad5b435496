/* Bad arguments to a stream, and mistakes in a block's function. */
#include "work.h"

#define ASSERT_REFUSED(call, ...) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, __VA_ARGS__)

TEST(operands_are_checked_as_they_are_set, DEBUG_ONLY) {
  MirroredStream *stream = work_stream();
  MirroredArray *x = large("x", 1), *scalar = NULL, *foreign = NULL;
  MirroredContext *other = test_open(NULL);
  TEST_DEFER(other);
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_COMPLEX64, 0, NULL, &scalar));
  TEST_DEFER(scalar);
  ASSERT_OK(mirrored_array_create(other, MIRRORED_FLOAT64, 1, (size_t[]){1}, &foreign));
  TEST_DEFER(foreign);
  ASSERT_REFUSED(mirrored_stream_set_rows(stream, 1, x, MIRRORED_READ), "operand 1", "next is 0");
  ASSERT_REFUSED(mirrored_stream_set_rows(stream, 0, x, MIRRORED_INC), "not INC");
  ASSERT_REFUSED(mirrored_stream_set_rows(stream, 0, x, (MirroredAccess)99), "99");
  ASSERT_REFUSED(mirrored_stream_set_rows(stream, 0, scalar, MIRRORED_READ), "no rows");
  ASSERT_REFUSED(mirrored_stream_set_rows(stream, 0, named("far", foreign), MIRRORED_READ),
                 "\"far\"", "another context");
  ASSERT_REFUSED(mirrored_stream_set_shared(stream, 0, x, MIRRORED_WRITE), "not WRITE");
  ASSERT_REFUSED(mirrored_stream_set_shared(stream, 0, scalar, MIRRORED_MAX), "complex");
  ASSERT_REFUSED(mirrored_stream_run(stream, work_block, NULL), "no rows");
  size_t count = 0;
  while (mirrored_stream_set_shared(stream, count, x, MIRRORED_READ) == MIRRORED_OK) count++;
  ASSERT_REFUSED(mirrored_stream_set_shared(stream, count, x, MIRRORED_READ), "at most 52");
}

TEST(null_is_refused_by_name, DEBUG_ONLY) {
  MirroredStream *stream = work_stream(), *made = stream;
  MirroredContext *context = test_context();
  MirroredArray *x = TEST_DOUBLES(1);
  ASSERT_REFUSED(mirrored_stream_create(context, "s", NULL), "stream is NULL");
  ASSERT_REFUSED(mirrored_stream_create(NULL, "s", &made), "context is NULL");
  ASSERT_REFUSED(mirrored_stream_create(context, NULL, &made), "name is NULL");
  ck_assert_ptr_null(made);
  ASSERT_REFUSED(mirrored_stream_set_rows(NULL, 0, x, MIRRORED_READ), "stream is NULL");
  ASSERT_REFUSED(mirrored_stream_set_rows(stream, 0, NULL, MIRRORED_READ), "array is NULL");
  ASSERT_REFUSED(mirrored_stream_set_shared(NULL, 0, x, MIRRORED_READ), "stream is NULL");
  ASSERT_REFUSED(mirrored_stream_set_shared(stream, 0, NULL, MIRRORED_READ), "array is NULL");
  ASSERT_REFUSED(mirrored_stream_set_devices(NULL, 1, &context), "stream is NULL");
  ASSERT_REFUSED(mirrored_stream_set_devices(stream, 1, NULL), "devices is NULL");
  ASSERT_REFUSED(mirrored_stream_set_devices(stream, 0, &context), "empty");
  ASSERT_REFUSED(mirrored_stream_set_devices(stream, 2, (MirroredContext *[]){context, NULL}),
                 "device 1 is NULL");
  ASSERT_REFUSED(mirrored_stream_set_devices(stream, 2, (MirroredContext *[]){context, context}),
                 "0 and 1 are the same");
  ASSERT_REFUSED(mirrored_stream_set_scratch(NULL, 0, 0), "stream is NULL");
  ASSERT_REFUSED(mirrored_stream_set_block_rows(NULL, 0), "stream is NULL");
  ASSERT_REFUSED(mirrored_stream_set_progress(NULL, NULL, NULL), "stream is NULL");
  ASSERT_REFUSED(mirrored_stream_run(NULL, work_block, NULL), "stream is NULL");
  ASSERT_REFUSED(mirrored_stream_run(stream, NULL, NULL), "function is NULL");
  ASSERT_REFUSED(mirrored_stream_retain(NULL), "stream is NULL");
  ASSERT_REFUSED(mirrored_array_pin(NULL), "array is NULL");
  ASSERT_REFUSED(mirrored_array_unpin(NULL), "array is NULL");
  ASSERT_OK(mirrored_stream_retain(stream));
  ASSERT_OK(mirrored_stream_destroy(stream));
  ASSERT_OK(mirrored_stream_destroy(NULL));
}

TEST(operands_must_agree_at_a_run, DEBUG_ONLY) {
  Work *work = work_create();
  ASSERT_OK(mirrored_stream_set_rows(work->stream, X, named("few", test_view(work->x, 0, 9)),
                                     MIRRORED_READ));
  ASSERT_REFUSED(mirrored_stream_run(work->stream, work_block, work), "\"y\"", "5003",
                 "\"few\" has 9");
  ASSERT_OK(mirrored_stream_set_rows(work->stream, X, work->y, MIRRORED_READ));
  ASSERT_REFUSED(mirrored_stream_run(work->stream, work_block, work), "operand 1",
                 "overlaps operand 0");
  ASSERT_OK(mirrored_stream_set_rows(work->stream, X, work->x, MIRRORED_READ));
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(work->sum, MIRRORED_HOST, MIRRORED_READ, &pointer));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_stream_run(work->stream, work_block, work), "\"sum\"");
  ASSERT_OK(mirrored_pointer_release(&pointer));
  work_check(work, 0);
  ASSERT_COPIED(0, 0);
}

static MirroredStatus misbehave(const MirroredBlock *block, void *user) {
  Work *work = user;
  MirroredPointer pointer;
  ASSERT_REFUSED(mirrored_array_acquire(block->arrays[X], MIRRORED_HOST, MIRRORED_WRITE, &pointer),
                 "\"x\"", "only to be read");
  ASSERT_REFUSED(mirrored_array_fill(REAL(0), block->arrays[A]), "\"a\"", "only to be read");
  ASSERT_REFUSED(mirrored_array_destroy(block->arrays[Y]), "a block");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_stream_run(work->stream, work_block, work), "running");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_stream_set_block_rows(work->stream, 1), "running");
  if (!test_one_buffer())
    ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_fill(REAL(0), work->y), "\"y\"", "in a block");
  return work_block(block, user);
}

TEST(mistakes_in_the_function_are_errors_and_not_hangs, HOST_ONLY | DEBUG_ONLY) {
  test_use_options(BUDGET);
  Work *work = work_create();
  ASSERT_OK(mirrored_stream_run(work->stream, misbehave, work));
  work_check(work, 1);
}

static MirroredStatus keep_a_view(const MirroredBlock *block, void *user) {
  return block->first ? MIRRORED_OK : mirrored_array_view(block->arrays[Y], 0, 1, user);
}

TEST(a_block_that_is_kept_cannot_be_used, DEBUG_ONLY) {
  test_use_options(BUDGET);
  Work *work = work_create();
  MirroredArray *kept = NULL;
  ASSERT_OK(mirrored_stream_run(work->stream, keep_a_view, &kept));
  TEST_DEFER(kept);
  ASSERT_REFUSED(mirrored_array_read(kept, 8, &(double){0}), "\"y\"", "function has returned");
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_USED), 8); /* only a stays */
  ASSERT_COPIED(2 * BYTES + 8, 0);
  ASSERT_TIMES(work->y, 2);
}

static MirroredStatus keep_a_pointer(const MirroredBlock *block, void *user) {
  if (block->first) return MIRRORED_OK;
  return mirrored_array_acquire(block->arrays[Y], MIRRORED_DEVICE, MIRRORED_READ_WRITE, user);
}

TEST(a_pointer_that_is_not_released_stops_the_run, DEBUG_ONLY) {
  test_use_options(BUDGET);
  Work *work = work_create();
  MirroredPointer pointer;
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_stream_run(work->stream, keep_a_pointer, &pointer),
               "\"y\"", "still held");
  *(double *)pointer.write = 1;
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_USED), 8);
}

static MirroredStatus refuse(const MirroredBlock *block, void *user) {
  (void)block;
  (void)user;
  return MIRRORED_ERROR_UNAVAILABLE;
}

TEST(the_functions_own_status_comes_back_with_its_rows, DEBUG_ONLY) {
  test_use_options(BUDGET);
  Work *work = work_create();
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_stream_run(work->stream, refuse, NULL),
               "rows 0 to 168", "returned 4");
  work_check(work, 0);
}
