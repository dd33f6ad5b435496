/* Arrays over the application's own memory. */
#include "support/harness.h"
#include "support/ledger.h"

static const size_t three[] = {3};

static MirroredArray *wrap(double *data) {
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, three, data, &x));
  ASSERT_OK(mirrored_array_set_name(x, "borrowed"));
  return x;
}

static void double_on_device(MirroredArray *x) {
  MirroredPointer pointer;
  double values[3];
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_READ_WRITE, &pointer));
  test_pointer_load(test_context(), &pointer, sizeof values, values);
  for (size_t i = 0; i < 3; i++) values[i] *= 2;
  test_pointer_store(test_context(), &pointer, sizeof values, values);
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

#define ASSERT_HOLDS(data, a, b, c)                                     \
  ASSERT_THAT((data)[0] == (a) && (data)[1] == (b) && (data)[2] == (c), \
              "the memory holds %g, %g, %g", (data)[0], (data)[1], (data)[2])

TEST(destroying_brings_borrowed_memory_up_to_date, ANY_DEVICE) {
  double data[] = {1, 2, 3};
  MirroredArray *x = wrap(data);
  ASSERT_AVAILABLE(x, MIRRORED_ON_HOST);
  double_on_device(x);
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_HOLDS(data, 2, 4, 6);
  ASSERT_COPIED(24, 24);
}

TEST(destroying_copies_back_only_what_is_stale, ANY_DEVICE) {
  double data[] = {1, 2, 3};
  MirroredArray *x = wrap(data);
  MirroredArray *middle = NULL;
  ASSERT_OK(mirrored_array_view(x, 1, 1, &middle));
  test_store(middle, MIRRORED_DEVICE, (double[]){9});
  ASSERT_OK(mirrored_array_destroy(middle));
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_HOLDS(data, 1, 9, 3);
  ASSERT_COPIED(0, 8);
}

TEST(a_fill_with_zeros_reaches_borrowed_memory, ANY_DEVICE) {
  double data[] = {1, 2, 3};
  MirroredArray *x = wrap(data);
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), x));
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_HOLDS(data, 0, 0, 0);
  ASSERT_COPIED(0, 0);
}

TEST(borrowed_memory_stays_the_host_side_even_after_a_drop, ANY_DEVICE) {
  double data[] = {1, 2, 3};
  MirroredArray *x = wrap(data);
  ASSERT_OK(mirrored_array_drop(x, MIRRORED_HOST));
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_HOST, MIRRORED_READ, &pointer));
  ck_assert_ptr_eq(pointer.read, data);
  ASSERT_HOLDS(data, 1, 2, 3);
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_OK(mirrored_array_destroy(x));
  ck_assert_uint_eq(test_counter(MIRRORED_HOST_ALLOCATIONS), 0);
}

TEST(a_view_carries_on_with_a_copy_when_the_borrow_ends, ANY_DEVICE) {
  double data[] = {1, 2, 3};
  MirroredArray *x = wrap(data);
  MirroredArray *view = test_view(x, 1, 2);
  double_on_device(x);
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_HOLDS(data, 2, 4, 6);

  data[1] = data[2] = -1;
  ASSERT_VALUES_ON(MIRRORED_HOST, view, 4, 6);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, view, 4, 6);
  test_store(view, MIRRORED_DEVICE, (double[]){7, 8});
  ASSERT_VALUES(view, 7, 8);
  ASSERT_HOLDS(data, 2, -1, -1);
}

TEST(a_borrow_cannot_end_under_a_host_pointer, ANY_DEVICE) {
  double data[] = {1, 2, 3};
  MirroredArray *x = wrap(data);
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(test_view(x, 2, 1), MIRRORED_HOST, MIRRORED_READ, &pointer));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_destroy(x), "\"borrowed\"");
  ASSERT_OK(mirrored_pointer_release(&pointer));
  double_on_device(x);
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_HOLDS(data, 2, 4, 6);
}

TEST(a_borrow_ends_with_the_last_destroy, ANY_DEVICE) {
  double data[] = {1, 2, 3};
  MirroredArray *x = wrap(data);
  ASSERT_OK(mirrored_array_retain(x));
  ASSERT_OK(mirrored_array_destroy(x));
  double_on_device(x);
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_HOLDS(data, 2, 4, 6);
}

TEST(borrowed_bytes_need_no_alignment_and_their_neighbours_are_left, ANY_DEVICE) {
  _Alignas(16) uint8_t bytes[] = {9, 1, 2, 3, 9};
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_UINT8, 1, three, bytes + 1, &x));
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 1, 2, 3);
  test_store(x, MIRRORED_DEVICE, (uint8_t[]){4, 5, 6});
  ASSERT_OK(mirrored_array_destroy(x));
  ck_assert_mem_eq(bytes, ((uint8_t[]){9, 4, 5, 6, 9}), sizeof bytes);
}

/* ---- Memory that is handed over ---- */

TEST(taken_memory_goes_back_once_when_nothing_uses_it, ANY_DEVICE) {
  Ledger ledger = {0};
  double *data = ledger_allocate(24, &ledger);
  for (int i = 0; i < 3; i++) data[i] = i + 1;
  MirroredArray *x = NULL;
  MirroredArray *view = NULL;
  ASSERT_OK(mirrored_array_take_host(test_context(), MIRRORED_FLOAT64, 1, three, data,
                                     ledger_deallocate, &ledger, &x));
  ASSERT_AVAILABLE(x, MIRRORED_ON_HOST);
  ASSERT_OK(mirrored_array_view(x, 1, 2, &view));
  double_on_device(x);
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_COPIED(24, 0);

  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(view, MIRRORED_HOST, MIRRORED_READ, &pointer));
  ASSERT_OK(mirrored_array_destroy(view));
  ck_assert_uint_eq(ledger.returned, 0);
  ck_assert_ptr_eq(pointer.read, data + 1);
  ck_assert(data[1] == 4 && data[2] == 6);
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ck_assert_uint_eq(ledger.returned, 1);
}

TEST(memory_that_could_not_be_taken_stays_the_callers, ANY_DEVICE) {
  Ledger ledger = {0};
  void *data = ledger_allocate(24, &ledger);
  MirroredArray *x = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_array_take_host(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){SIZE_MAX},
                                        data, ledger_deallocate, &ledger, &x),
               "shape");
  ck_assert_uint_eq(ledger.returned, 0);
  ledger_deallocate(data, 24, &ledger);
}
