/* What a pointer holds, and which pointers exclude each other. */
#include <string.h>

#include "support/harness.h"

static MirroredPointer acquire(MirroredArray *array, MirroredSide side, MirroredAccess access) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(array, side, access, &pointer));
  return pointer;
}

static MirroredArray *named(const char *name) {
  MirroredArray *x = TEST_DOUBLES(1, 2, 3, 4);
  ASSERT_OK(mirrored_array_set_name(x, name));
  return x;
}

TEST(a_host_pointer_describes_its_view, ANY_DEVICE) {
  MirroredArray *view = test_view(named("x"), 1, 2);
  MirroredPointer pointer = acquire(view, MIRRORED_HOST, MIRRORED_READ);
  ck_assert_double_eq(*(const double *)pointer.read, 2);
  ck_assert_ptr_null(pointer.write);
  ck_assert_ptr_eq((char *)pointer.buffer + pointer.offset, pointer.read);
  ck_assert_uint_eq(pointer.count, 2);
  ck_assert_int_eq(pointer.side, MIRRORED_HOST);
  ck_assert_int_eq(pointer.access, MIRRORED_READ);
  ASSERT_OK(mirrored_pointer_release(&pointer));

  pointer = acquire(view, MIRRORED_HOST, MIRRORED_WRITE);
  ck_assert_ptr_nonnull(pointer.write);
  ck_assert_ptr_eq(pointer.write, pointer.read);
  ck_assert_int_eq(pointer.access, MIRRORED_WRITE);
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

TEST(a_device_pointer_has_an_address_except_on_opencl, ANY_DEVICE) {
  MirroredArray *x = named("x");
  MirroredPointer whole = acquire(x, MIRRORED_DEVICE, MIRRORED_READ);
  MirroredPointer part = acquire(test_view(x, 3, 1), MIRRORED_DEVICE, MIRRORED_READ);
  ck_assert_ptr_nonnull(part.buffer);
  ck_assert_ptr_eq(part.buffer, whole.buffer);
  ck_assert_uint_eq(part.offset - whole.offset, 24);
  ck_assert_ptr_eq(part.read, test_runs_on(ANY_OPENCL) ? NULL : (char *)part.buffer + part.offset);
  ck_assert_ptr_null(part.write);
  ASSERT_OK(mirrored_pointer_release(&whole));
  ASSERT_OK(mirrored_pointer_release(&part));
}

TEST(a_pointer_says_which_side_was_active, ANY_DEVICE) {
  MirroredArray *x = named("x");
  MirroredPointer on = acquire(x, MIRRORED_ACTIVE, MIRRORED_READ);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  MirroredPointer off = acquire(x, MIRRORED_ACTIVE, MIRRORED_READ);
  ck_assert_int_eq(on.side, MIRRORED_DEVICE);
  ck_assert_int_eq(off.side, MIRRORED_HOST);
  ASSERT_OK(mirrored_pointer_release(&on));
  ASSERT_OK(mirrored_pointer_release(&off));
}

TEST(any_number_of_read_pointers_may_be_held, ANY_DEVICE) {
  enum { COUNT = 300 };
  MirroredArray *x = named("x");
  MirroredPointer *pointers = test_allocate(COUNT, sizeof *pointers);
  for (size_t i = 0; i < COUNT; i++)
    pointers[i] = acquire(x, i % 2 ? MIRRORED_HOST : MIRRORED_DEVICE, MIRRORED_READ);
  ASSERT_COPIED(32, 0);
  for (size_t i = 0; i < COUNT; i++) {
    ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_write(x, 32, (double[4]){0}), "\"x\"");
    ASSERT_OK(mirrored_pointer_release(&pointers[i * 7 % COUNT]));
  }
  ASSERT_OK(mirrored_array_write(x, 32, (double[4]){0}));
}

TEST(overlapping_pointers_conflict_unless_both_read, ANY_DEVICE) {
  MirroredArray *x = named("velocity");
  MirroredArray *left = test_view(x, 0, 3);
  MirroredArray *right = test_view(x, 2, 2);
  for (unsigned choice = 0; choice < 4 * 6 * 6; choice++) {
    MirroredSide held_side = choice & 1 ? MIRRORED_HOST : MIRRORED_DEVICE;
    MirroredSide side = choice & 2 ? MIRRORED_HOST : MIRRORED_DEVICE;
    MirroredAccess held_access = (MirroredAccess)(choice / 4 % 6);
    MirroredAccess access = (MirroredAccess)(choice / 24);
    MirroredPointer held = acquire(left, held_side, held_access);
    if (held_access == MIRRORED_WRITE)
      test_pointer_store(test_context(), &held, 24, (double[]){1, 2, 3});
    MirroredPointer pointer;
    if (held_access == MIRRORED_READ && access == MIRRORED_READ) {
      pointer = acquire(right, side, access);
      ASSERT_OK(mirrored_pointer_release(&pointer));
    } else {
      test_forget_copies();
      ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_acquire(right, side, access, &pointer),
                   "\"velocity\"", held_side == MIRRORED_HOST ? "host" : "device");
      ASSERT_COPIED(0, 0);
    }
    ASSERT_OK(mirrored_pointer_release(&held));
  }
  ASSERT_VALUES(x, 1, 2, 3, 4);
}

TEST(adjacent_views_can_be_written_on_opposite_sides_at_once, ANY_DEVICE) {
  MirroredArray *x = test_array(MIRRORED_INT8, 4, (int8_t[]){1, 2, 3, 4});
  MirroredPointer left = acquire(test_view(x, 0, 1), MIRRORED_HOST, MIRRORED_WRITE);
  MirroredPointer right = acquire(test_view(x, 1, 2), MIRRORED_DEVICE, MIRRORED_WRITE);
  test_store(test_view(x, 2, 0), MIRRORED_HOST, NULL);
  test_pointer_store(test_context(), &right, 2, (int8_t[]){6, 7});
  test_pointer_store(test_context(), &left, 1, (int8_t[]){5});
  ASSERT_OK(mirrored_pointer_release(&left));
  ASSERT_OK(mirrored_pointer_release(&right));
  ASSERT_VALUES(x, 5, 6, 7, 4);
  ASSERT_COPIED(0, 2);
}

TEST(a_writable_pointer_excludes_every_operation, ANY_DEVICE) {
  MirroredArray *x = named("x");
  MirroredPointer pointer = acquire(test_view(x, 3, 1), MIRRORED_HOST, MIRRORED_READ_WRITE);
  uint64_t version = mirrored_array_version(x);
  double values[4] = {0};
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_read(x, sizeof values, values), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_write(x, sizeof values, values), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_prefetch(x, MIRRORED_DEVICE), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_fill(mirrored_scalar_real(0), x), "\"x\"");
  ck_assert_uint_eq(mirrored_array_version(x), version);
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_COPIED(0, 0);
  ASSERT_VALUES(x, 1, 2, 3, 4);
}

TEST(a_copy_cannot_be_dropped_under_its_pointer, DEBUG_ONLY | ANY_OPENCL | ANY_CUDA) {
  test_use_options("zero_copy=off");
  MirroredArray *x = named("x");
  MirroredPointer pointer = acquire(x, MIRRORED_DEVICE, MIRRORED_READ);
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_drop(x, MIRRORED_DEVICE), "\"x\"");
  ASSERT_AVAILABLE(x, MIRRORED_ON_BOTH);
  ASSERT_OK(mirrored_array_drop(x, MIRRORED_HOST));
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_VALUES(x, 1, 2, 3, 4);
  ASSERT_COPIED(32, 32);
}

TEST(a_pointer_can_be_moved, ANY_DEVICE) {
  MirroredArray *x = named("x");
  MirroredPointer first;
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_HOST, MIRRORED_READ_WRITE, &first));
  MirroredPointer moved = first;
  memset(&first, 0xff, sizeof first);
  *(double *)moved.write = 9;
  ASSERT_OK(mirrored_pointer_release(&moved));
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 9, 2, 3, 4);
}

TEST(a_pointer_keeps_its_array_and_context_alive, ANY_DEVICE) {
  MirroredContext *context = test_open("pool=off");
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_create_from(context, MIRRORED_FLOAT64, 0, NULL, &(double){5}, &x));
  MirroredPointer pointer = acquire(x, MIRRORED_HOST, MIRRORED_READ);
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_OK(mirrored_context_destroy(context));
  ck_assert_double_eq(*(const double *)pointer.read, 5);
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

TEST(releasing_clears_the_pointer_and_works_once, ANY_DEVICE) {
  MirroredPointer pointer = acquire(named("x"), MIRRORED_HOST, MIRRORED_READ_WRITE);
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ck_assert(!pointer.read && !pointer.write && !pointer.buffer && !pointer.count);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_pointer_release(&pointer), "released");
}

TEST(a_released_copy_does_not_release_a_later_pointer, ANY_DEVICE) {
  MirroredArray *x = named("x");
  MirroredPointer pointer = acquire(x, MIRRORED_HOST, MIRRORED_READ);
  MirroredPointer copy = pointer;
  ASSERT_OK(mirrored_pointer_release(&pointer));
  pointer = acquire(x, MIRRORED_HOST, MIRRORED_READ);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_pointer_release(&copy), "\"x\"", "released");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_write(x, 32, (double[4]){0}), "\"x\"");
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

static MirroredPointer pointer_to_new_array(MirroredContext *context) {
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_create(context, MIRRORED_FLOAT64, 0, NULL, &x));
  MirroredPointer pointer = acquire(x, MIRRORED_HOST, MIRRORED_READ);
  ASSERT_OK(mirrored_array_destroy(x));
  return pointer;
}

/* The successor has the same history, and may well have the same address. */
TEST(a_released_copy_is_refused_even_after_its_array_and_context_are_gone, ANY_DEVICE) {
  MirroredContext *context = test_open(NULL);
  MirroredPointer pointer = pointer_to_new_array(context);
  MirroredPointer copy = pointer;
  ASSERT_OK(mirrored_context_destroy(context));
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_pointer_release(&copy), "released");

  MirroredPointer successor = pointer_to_new_array(test_context());
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_pointer_release(&copy), "released");
  ASSERT_OK(mirrored_pointer_release(&successor));
}

/* Reading twice takes the quickest way, which trusts what the first time found. */
TEST(repeated_reading_still_sees_all_that_happens_between, ANY_DEVICE) {
  MirroredArray *x = named("x");
  MirroredArray *last = test_view(x, 3, 1);
  for (int turn = 0; turn < 3; turn++) {
    MirroredPointer first = acquire(x, MIRRORED_HOST, MIRRORED_READ), copy = first;
    ASSERT_OK(mirrored_pointer_release(&first));
    MirroredPointer second = acquire(last, MIRRORED_HOST, MIRRORED_READ);
    ck_assert_double_eq(*(const double *)second.read, 4 + turn);
    ck_assert_uint_eq(second.count, 1);
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_pointer_release(&copy), "already released");
    ASSERT_OK(mirrored_array_write(test_view(x, 0, 1), 8, &(double){0}));
    ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_write(last, 8, &(double){0}), "\"x\"");
    ASSERT_OK(mirrored_pointer_release(&second));
    first = acquire(x, MIRRORED_HOST, MIRRORED_READ);
    ASSERT_OK(mirrored_pointer_release(&first));
    test_store(x, MIRRORED_DEVICE, (double[]){1, 2, 3, 5 + turn});
  }
  ASSERT_COPIED(0, 64);
}
