/* The order of the library's work and the application's, when the queue is slow. */
#include "support/ledger.h"
#include "support/opencl.h"

static const size_t two[] = {2};

/* Returns at once; x becomes value when the gate opens. */
static void write_slowly(MirroredArray *x, double value, Gate *gate) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_WRITE, &pointer));
  gate_close(gate);
  test_queue_fill(&pointer, value);
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

static MirroredArray *new_array(void) {
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_FLOAT64, 1, two, &x));
  return x;
}

TEST(a_host_read_waits_for_the_applications_queued_write, DRIVER_ONLY) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  Gate gate;
  write_slowly(x, 9, &gate);
  gate_open_soon(&gate);
  ASSERT_VALUES(x, 9, 9);
  ASSERT_COPIED(0, 16);
  gate_remove(&gate);
}

TEST(a_host_write_does_not_reach_the_applications_queued_read, DRIVER_ONLY) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  MirroredPointer pointer;
  Gate gate;
  double seen[2] = {0};
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_READ, &pointer));
  gate_close(&gate);
  ASSERT_CL(clEnqueueReadBuffer(test_native(MIRRORED_NATIVE_QUEUE), pointer.buffer, CL_FALSE,
                                pointer.offset, sizeof seen, seen, 0, NULL, NULL));
  ASSERT_OK(mirrored_pointer_release(&pointer));
  gate_open_soon(&gate);
  test_store(x, MIRRORED_HOST, (double[]){3, 4});
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 3, 4);
  ck_assert(seen[0] == 1 && seen[1] == 2);
  gate_remove(&gate);
}

TEST(a_queued_write_does_not_land_on_a_later_one_from_the_host, DRIVER_ONLY) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  Gate gate;
  write_slowly(x, 9, &gate);
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_HOST));
  gate_open_soon(&gate);
  test_store(x, MIRRORED_HOST, (double[]){3, 4});
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 3, 4);
  ASSERT_VALUES_ON(MIRRORED_HOST, x, 3, 4);
  gate_remove(&gate);
}

TEST(a_queued_write_does_not_land_on_later_zeros, DRIVER_ONLY) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  Gate gate;
  write_slowly(x, 9, &gate);
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_HOST));
  gate_open_soon(&gate);
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), x));
  ASSERT_VALUES_ON(MIRRORED_HOST, x, 0, 0);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 0, 0);
  ASSERT_VALUES_ON(MIRRORED_HOST, x, 0, 0);
  gate_remove(&gate);
}

TEST(a_host_pointer_does_not_wait_for_work_on_other_arrays, DRIVER_ONLY) {
  MirroredArray *quick = test_array(MIRRORED_FLOAT64, 2, NULL);
  MirroredArray *fresh = test_array(MIRRORED_FLOAT64, 2, NULL);
  test_store(quick, MIRRORED_DEVICE, (double[]){3, 4});
  Gate gate;
  write_slowly(TEST_DOUBLES(1, 2), 9, &gate);
  ASSERT_VALUES(quick, 3, 4);
  ASSERT_VALUES(fresh, 0, 0);
  gate_remove(&gate);
}

TEST(prefetching_and_device_pointers_do_not_wait, DRIVER_ONLY) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  Gate gate;
  write_slowly(test_view(x, 0, 1), 9, &gate);
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_HOST));
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_READ, &pointer));
  ASSERT_COPIED(8, 8);
  gate_remove(&gate);
  double seen[2];
  test_pointer_load(test_context(), &pointer, sizeof seen, seen);
  ck_assert(seen[0] == 9 && seen[1] == 2);
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_VALUES(x, 9, 2);
}

TEST(an_upload_that_waits_its_turn_keeps_the_values_it_was_given, DRIVER_ONLY) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  Gate gate;
  write_slowly(test_view(x, 0, 1), 9, &gate);
  MirroredPointer pointer;
  double seen = 0;
  MirroredArray *second = test_view(x, 1, 1);
  ASSERT_OK(mirrored_array_acquire(second, MIRRORED_DEVICE, MIRRORED_READ, &pointer));
  ASSERT_CL(clEnqueueReadBuffer(test_native(MIRRORED_NATIVE_QUEUE), pointer.buffer, CL_FALSE,
                                pointer.offset, sizeof seen, &seen, 0, NULL, NULL));
  ASSERT_OK(mirrored_pointer_release(&pointer));
  gate_open_soon(&gate);
  test_store(second, MIRRORED_HOST, (double[]){7});
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  ck_assert_double_eq(seen, 2);
  gate_remove(&gate);
}

TEST(synchronizing_waits_for_the_queue, DRIVER_ONLY) {
  Gate gate;
  write_slowly(TEST_DOUBLES(1, 2), 9, &gate);
  gate_open_soon(&gate);
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  ck_assert(gate_is_open(&gate));
  gate_remove(&gate);
}

/* ---- Borrowed memory ---- */

TEST(ending_a_borrow_waits_for_queued_writes, DRIVER_ONLY) {
  double data[] = {1, 2};
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, two, data, &x));
  Gate gate;
  write_slowly(x, 9, &gate);
  gate_open_soon(&gate);
  ASSERT_OK(mirrored_array_destroy(x));
  ck_assert(data[0] == 9 && data[1] == 9);
  gate_remove(&gate);
}

TEST(a_borrowed_buffer_is_read_after_the_work_already_queued, DRIVER_ONLY) {
  cl_mem buffer = test_buffer(16, (double[]){1, 2});
  Gate gate;
  gate_close(&gate);
  test_queue_fill(&(MirroredPointer){.buffer = buffer, .count = 2}, 9);
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_wrap_device(test_context(), MIRRORED_FLOAT64, 1, two, buffer, 0, NULL,
                                       MIRRORED_ON_DEVICE, &x));
  TEST_DEFER(x);
  gate_open_soon(&gate);
  ASSERT_VALUES(x, 9, 9);
  gate_remove(&gate);
}

TEST(taken_memory_goes_back_only_after_queued_work, DRIVER_ONLY) {
  Ledger ledger = {0};
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_take_host(test_context(), MIRRORED_FLOAT64, 1, two,
                                     ledger_allocate(16, &ledger), ledger_deallocate, &ledger, &x));
  Gate gate;
  write_slowly(x, 9, &gate);
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_HOST));
  gate_open_soon(&gate);
  ASSERT_OK(mirrored_array_destroy(x));
  ck_assert(ledger.returned == 0 || gate_is_open(&gate));
  gate_remove(&gate);
  ASSERT_OK(mirrored_context_trim(test_context()));
  ck_assert_uint_eq(ledger.returned, 1);
}

/* ---- The pool ---- */

TEST(a_busy_block_is_reused_on_the_queue_without_waiting, DRIVER_ONLY) {
  MirroredArray *old = new_array();
  Gate gate;
  write_slowly(old, 1, &gate);
  ASSERT_OK(mirrored_array_destroy(old));

  MirroredArray *x = test_array(MIRRORED_FLOAT64, 2, NULL);
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_WRITE, &pointer));
  test_queue_fill(&pointer, 2);
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_ALLOCATIONS), 1);
  gate_remove(&gate);
  ASSERT_VALUES(x, 2, 2);
}

/* The new values reach the block from the host or the copy queue, neither of which is slow. The
 * second round also leaves a download in flight, into the block of the host side. */
TEST_LOOP(a_busy_block_does_not_spoil_its_next_array, DRIVER_ONLY, 2) {
  MirroredArray *old = new_array();
  Gate gate;
  write_slowly(old, 1, &gate);
  if (_i == 1) ASSERT_OK(mirrored_array_prefetch(old, MIRRORED_HOST));
  ASSERT_OK(mirrored_array_destroy(old));
  gate_open_soon(&gate);

  MirroredArray *x = TEST_DOUBLES(2, 2);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 2, 2);
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  ASSERT_VALUES_ON(MIRRORED_HOST, x, 2, 2);
  gate_remove(&gate);
}

/* The host's pool gets a block that a download will overwrite when the gate opens. */
static void pool_a_busy_host_block(Gate *gate) {
  MirroredArray *old = test_array(MIRRORED_FLOAT64, 2, NULL);
  write_slowly(old, 1, gate);
  ASSERT_OK(mirrored_array_prefetch(old, MIRRORED_HOST));
  ASSERT_OK(mirrored_array_drop(old, MIRRORED_HOST));
}

TEST(downloads_into_a_busy_block_wait_for_its_last_owners, DRIVER_ONLY) {
  MirroredArray *x = test_array(MIRRORED_FLOAT64, 2, NULL);
  test_store(x, MIRRORED_DEVICE, (double[]){2, 3});
  Gate gate;
  pool_a_busy_host_block(&gate);
  ASSERT_OK(mirrored_array_prefetch(test_view(x, 0, 1), MIRRORED_HOST));
  ASSERT_OK(mirrored_array_prefetch(test_view(x, 1, 1), MIRRORED_HOST));
  gate_open_soon(&gate);
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  ASSERT_VALUES(x, 2, 3);
  gate_remove(&gate);
}

TEST(a_dropped_block_is_not_cleared_before_its_download, DRIVER_ONLY) {
  MirroredArray *x = test_array(MIRRORED_FLOAT64, 2, NULL);
  test_store(x, MIRRORED_DEVICE, (double[]){2, 3});
  Gate gate;
  pool_a_busy_host_block(&gate);
  ASSERT_OK(mirrored_array_drop(x, MIRRORED_DEVICE));
  gate_open_soon(&gate);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, test_array(MIRRORED_FLOAT64, 2, NULL), 0, 0);
  ASSERT_VALUES(x, 2, 3);
  gate_remove(&gate);
}

TEST(a_busy_block_does_not_spoil_the_copy_that_ends_a_borrow, DRIVER_ONLY) {
  double data[] = {2, 3};
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, two, data, &x));
  MirroredArray *view = test_view(x, 0, 2);
  Gate gate;
  pool_a_busy_host_block(&gate);
  gate_open_soon(&gate);
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  ASSERT_VALUES(view, 2, 3);
  gate_remove(&gate);
}

TEST(a_trim_waits_for_the_work_on_its_blocks, DRIVER_ONLY) {
  MirroredArray *old = new_array();
  Gate gate;
  write_slowly(old, 1, &gate);
  ASSERT_OK(mirrored_array_destroy(old));
  gate_open_soon(&gate);
  ASSERT_OK(mirrored_context_trim(test_context()));
  ck_assert(gate_is_open(&gate));
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_POOLED), 0);
  gate_remove(&gate);
}
