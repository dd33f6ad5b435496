/* Arrays over a device buffer of the application's: a cl_mem on OpenCL, else an address. */
#include "support/harness.h"
#ifdef TEST_WITH_OPENCL
#include "support/opencl.h"
#endif

enum { BUFFER_BYTES = 6 * sizeof(double), OFFSET = 2 * sizeof(double) };

/* Six doubles, of which the arrays here borrow the third to the fifth. */
static void *make_buffer(void) {
  static const double contents[] = {0, 1, 2, 3, 4, 5};
  return test_device_buffer(BUFFER_BYTES, contents);
}

static void assert_buffer_holds(void *buffer, double a, double b, double c) {
  MirroredPointer whole = {.buffer = buffer, .side = MIRRORED_DEVICE};
  if (!test_runs_on(ANY_OPENCL)) whole.read = buffer;
  double found[6];
  test_pointer_load(test_context(), &whole, sizeof found, found);
  const double expected[] = {0, 1, a, b, c, 5};
  for (size_t i = 0; i < 6; i++) ck_assert_double_eq(found[i], expected[i]);
}

static MirroredStatus try_to_wrap(void *buffer, size_t offset, double *data,
                                  MirroredAvailability valid, MirroredArray **array) {
  return mirrored_array_wrap_device(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){3}, buffer,
                                    offset, data, valid, array);
}

static MirroredArray *wrap(void *buffer, double *data, MirroredAvailability valid) {
  MirroredArray *x = NULL;
  ASSERT_OK(try_to_wrap(buffer, OFFSET, data, valid, &x));
  return x;
}

/* A pair of buffers is two buffers on every device, so ASSERT_COPIED does not apply. */
static void assert_totals(uint64_t to_device, uint64_t to_host) {
  ck_assert_uint_eq(test_counter(MIRRORED_BYTES_TO_DEVICE), to_device);
  ck_assert_uint_eq(test_counter(MIRRORED_BYTES_TO_HOST), to_host);
}

TEST(a_borrowed_buffer_is_the_device_side_from_its_offset_on, ANY_DEVICE) {
  void *buffer = make_buffer();
  MirroredArray *x = wrap(buffer, NULL, MIRRORED_ON_DEVICE);
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_READ, &pointer));
  if (test_runs_on(ANY_OPENCL)) {
    ck_assert_ptr_eq(pointer.buffer, buffer);
    ck_assert_uint_eq(pointer.offset, OFFSET);
  } else {
    ck_assert_ptr_eq(pointer.read, (char *)buffer + OFFSET);
  }
  ASSERT_OK(mirrored_pointer_release(&pointer));
  assert_totals(0, 0);
  ASSERT_VALUES(x, 2, 3, 4);
  ASSERT_OK(mirrored_array_destroy(x));
}

TEST(destroying_brings_a_borrowed_buffer_up_to_date, ANY_DEVICE) {
  void *buffer = make_buffer();
  MirroredArray *x = wrap(buffer, NULL, MIRRORED_ON_DEVICE);
  test_store(x, MIRRORED_HOST, (double[]){7, 8, 9});
  ASSERT_OK(mirrored_array_destroy(x));
  assert_buffer_holds(buffer, 7, 8, 9);
}

TEST(a_fill_with_zeros_reaches_only_the_borrowed_part, ANY_DEVICE) {
  void *buffer = make_buffer();
  MirroredArray *x = wrap(buffer, NULL, MIRRORED_ON_DEVICE);
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), x));
  ASSERT_OK(mirrored_array_destroy(x));
  assert_buffer_holds(buffer, 0, 0, 0);
  assert_totals(0, 0);
}

TEST(a_pair_that_is_valid_on_the_device_overwrites_the_host, ANY_DEVICE) {
  void *buffer = make_buffer();
  double data[] = {7, 8, 9};
  MirroredArray *x = wrap(buffer, data, MIRRORED_ON_DEVICE);
  ck_assert_int_eq(mirrored_array_availability(x), MIRRORED_ON_DEVICE);
  ASSERT_OK(mirrored_array_destroy(x));
  ck_assert(data[0] == 2 && data[1] == 3 && data[2] == 4);
  assert_buffer_holds(buffer, 2, 3, 4);
  assert_totals(0, 24);
}

TEST(a_pair_that_is_valid_on_the_host_overwrites_the_device, ANY_DEVICE) {
  void *buffer = make_buffer();
  double data[] = {7, 8, 9};
  MirroredArray *x = wrap(buffer, data, MIRRORED_ON_HOST);
  ck_assert_int_eq(mirrored_array_availability(x), MIRRORED_ON_HOST);
  ASSERT_OK(mirrored_array_destroy(x));
  ck_assert(data[0] == 7 && data[1] == 8 && data[2] == 9);
  assert_buffer_holds(buffer, 7, 8, 9);
  assert_totals(24, 0);
}

TEST(a_pair_that_is_valid_on_both_sides_copies_nothing, ANY_DEVICE) {
  double data[] = {2, 3, 4};
  MirroredArray *x = wrap(make_buffer(), data, MIRRORED_ON_BOTH);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 2, 3, 4);
  ASSERT_VALUES_ON(MIRRORED_HOST, x, 2, 3, 4);
  ASSERT_OK(mirrored_array_destroy(x));
  assert_totals(0, 0);
}

TEST(a_split_pair_ends_whole_on_both_sides_and_its_views_carry_on, ANY_DEVICE) {
  void *buffer = make_buffer();
  double data[] = {2, 3, 4};
  MirroredArray *x = wrap(buffer, data, MIRRORED_ON_BOTH);
  MirroredArray *left = test_view(x, 0, 1);
  MirroredArray *right = test_view(x, 1, 2);
  test_store(left, MIRRORED_HOST, (double[]){7});
  test_store(right, MIRRORED_DEVICE, (double[]){8, 9});
  ASSERT_OK(mirrored_array_destroy(x));
  assert_totals(8, 16);

  ASSERT_VALUES_ON(MIRRORED_DEVICE, left, 7);
  ASSERT_VALUES_ON(MIRRORED_HOST, right, 8, 9);
  test_store(right, MIRRORED_DEVICE, (double[]){-1, -1});
  ASSERT_VALUES(right, -1, -1);
  ck_assert(data[0] == 7 && data[1] == 8 && data[2] == 9);
  assert_buffer_holds(buffer, 7, 8, 9);
}

TEST(a_borrow_cannot_end_under_a_device_pointer, ANY_DEVICE) {
  MirroredArray *x = wrap(make_buffer(), NULL, MIRRORED_ON_DEVICE);
  ASSERT_OK(mirrored_array_set_name(x, "theirs"));
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_READ, &pointer));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_destroy(x), "\"theirs\"");
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_OK(mirrored_array_destroy(x));
}

TEST(a_borrow_must_say_where_its_values_are, ANY_DEVICE) {
  void *buffer = make_buffer();
  double data[3] = {0};
  MirroredArray *x = NULL;
  MirroredStatus refusal = MIRRORED_ERROR_ARGUMENT;
  ASSERT_FAILS(refusal, try_to_wrap(buffer, 0, data, MIRRORED_SPLIT, &x), "valid");
  ASSERT_FAILS(refusal, try_to_wrap(buffer, 0, data, (MirroredAvailability)4, &x), "valid");
  ASSERT_FAILS(refusal, try_to_wrap(buffer, 0, NULL, MIRRORED_ON_HOST, &x), "data");
  ASSERT_FAILS(refusal, try_to_wrap(buffer, 0, NULL, MIRRORED_ON_BOTH, &x), "data");
  ck_assert_ptr_null(x);
}

TEST(an_offset_that_splits_an_element_or_overflows_is_refused, ANY_DEVICE) {
  void *buffer = make_buffer();
  MirroredArray *x = NULL;
  MirroredStatus refusal = MIRRORED_ERROR_ARGUMENT;
  ASSERT_FAILS(refusal, try_to_wrap(buffer, 3, NULL, MIRRORED_ON_DEVICE, &x), "align");
  ASSERT_FAILS(refusal, try_to_wrap(buffer, SIZE_MAX - 7, NULL, MIRRORED_ON_DEVICE, &x), "offset");
  ck_assert_ptr_null(x);
}

TEST(one_piece_of_memory_is_both_sides_only_where_they_share, HOST_ONLY | DEBUG_ONLY) {
  double *buffer = make_buffer();
  MirroredArray *x = NULL;
  MirroredStatus status = try_to_wrap(buffer, OFFSET, buffer + 2, MIRRORED_ON_HOST, &x);
  if (test_runs_on(DEBUG_ONLY)) {
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, status, "same memory");
    assert_buffer_holds(buffer, 2, 3, 4);
    return;
  }
  ASSERT_OK(status);
  test_store(x, MIRRORED_DEVICE, (double[]){7, 8, 9});
  ASSERT_OK(mirrored_array_destroy(x));
  assert_buffer_holds(buffer, 7, 8, 9);
  assert_totals(0, 0);
}

TEST(a_buffer_that_is_too_short_is_refused, ANY_OPENCL | ANY_CUDA) {
  MirroredArray *x = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               try_to_wrap(make_buffer(), 32, NULL, MIRRORED_ON_DEVICE, &x), "48", "56");
}

#ifdef TEST_WITH_OPENCL
TEST(a_buffer_of_another_context_or_for_reading_only_is_refused, ANY_OPENCL) {
  MirroredContext *other = test_open(NULL);
  TEST_DEFER(other);
  void *elsewhere = NULL;
  ASSERT_OK(mirrored_context_native(other, MIRRORED_NATIVE_CONTEXT, &elsewhere));
  cl_mem foreign = clCreateBuffer(elsewhere, CL_MEM_READ_WRITE, 24, NULL, NULL);
  cl_mem fixed =
      clCreateBuffer(test_native(MIRRORED_NATIVE_CONTEXT), CL_MEM_READ_ONLY, 24, NULL, NULL);
  MirroredArray *x = NULL;
  MirroredStatus refusal = MIRRORED_ERROR_ARGUMENT;
  ASSERT_FAILS(refusal, try_to_wrap(foreign, 0, NULL, MIRRORED_ON_DEVICE, &x), "another",
               "context");
  ASSERT_FAILS(refusal, try_to_wrap(fixed, 0, NULL, MIRRORED_ON_DEVICE, &x), "CL_MEM_READ_WRITE");
  ASSERT_CL(clReleaseMemObject(foreign));
  ASSERT_CL(clReleaseMemObject(fixed));
}
#endif
