/* Making arrays, asking about them and destroying them. */
#include <string.h>
#include <sys/mman.h>

#include "support/harness.h"

TEST(a_new_array_is_zero_on_both_sides_without_a_copy, ANY_DEVICE) {
  MirroredArray *x = test_array(MIRRORED_INT32, 4, NULL);
  ASSERT_AVAILABLE(x, MIRRORED_ON_BOTH);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 0, 0, 0, 0);
  ASSERT_VALUES_ON(MIRRORED_HOST, x, 0, 0, 0, 0);
  ASSERT_AVAILABLE(x, MIRRORED_ON_BOTH);
  ASSERT_COPIED(0, 0);
}

TEST(a_side_is_allocated_when_it_is_first_used, ANY_DEVICE) {
  MirroredArray *x = test_array(MIRRORED_FLOAT64, 2, NULL);
  test_view(x, 1, 1);
  ck_assert_uint_eq(test_counter(MIRRORED_HOST_ALLOCATIONS), 0);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_ALLOCATIONS), 0);

  test_store(x, MIRRORED_DEVICE, (double[]){1, 2});
  uint64_t first = test_counter(MIRRORED_DEVICE_ALLOCATIONS);
  ck_assert_uint_eq(first + test_counter(MIRRORED_HOST_ALLOCATIONS), 1);
  ck_assert(first == 1 || test_one_buffer());

  ASSERT_VALUES(x, 1, 2);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_ALLOCATIONS), first);
  ck_assert_uint_eq(first + test_counter(MIRRORED_HOST_ALLOCATIONS), test_one_buffer() ? 1 : 2);
}

TEST(an_array_that_stays_on_the_host_takes_no_device_memory, ANY_DEVICE) {
  ASSERT_VALUES(TEST_DOUBLES(1, 2), 1, 2);
  ck_assert(test_counter(MIRRORED_DEVICE_BYTES_PEAK) == 0 || test_one_buffer());
}

TEST(an_array_made_from_data_is_a_copy_on_the_host, ANY_DEVICE) {
  int16_t data[] = {-1, 2, -3};
  MirroredArray *x = test_array(MIRRORED_INT16, 3, data);
  data[0] = 9;
  ASSERT_AVAILABLE(x, MIRRORED_ON_HOST);
  ASSERT_VALUES(x, -1, 2, -3);
  ASSERT_COPIED(0, 0);
}

TEST(every_type_goes_to_the_device_and_back_bit_for_bit, ANY_DEVICE) {
  unsigned char bytes[5 * 16];
  for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (unsigned char)(255 - i);
  for (MirroredType type = MIRRORED_INT8; type <= MIRRORED_COMPLEX128; type++) {
    size_t size = 5 * mirrored_type_size(type);
    MirroredArray *x = test_array(type, 5, bytes);
    ck_assert_int_eq(mirrored_array_type(x), type);
    MirroredPointer pointer;
    ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_READ_WRITE, &pointer));
    ASSERT_OK(mirrored_pointer_release(&pointer));
    unsigned char back[sizeof bytes] = {0};
    ASSERT_OK(mirrored_array_read(x, size, back));
    ck_assert_mem_eq(back, bytes, size);
    ASSERT_COPIED(size, size);
  }
}

TEST(an_array_keeps_its_own_copy_of_its_shape, ANY_DEVICE) {
  size_t shape[] = {2, 3, 4};
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_FLOAT32, 3, shape, &x));
  TEST_DEFER(x);
  memset(shape, 0, sizeof shape);
  ck_assert_int_eq(mirrored_array_ndim(x), 3);
  for (size_t axis = 0; axis < 3; axis++)
    ck_assert_uint_eq(mirrored_array_shape(x)[axis], axis + 2);
  ck_assert_uint_eq(mirrored_array_count(x), 24);
  ck_assert_ptr_eq(mirrored_array_context(x), test_context());
}

TEST(an_array_of_no_dimensions_has_one_element, ANY_DEVICE) {
  MirroredArray *x = NULL;
  ASSERT_OK(
      mirrored_array_create_from(test_context(), MIRRORED_FLOAT64, 0, NULL, &(double){7}, &x));
  TEST_DEFER(x);
  ck_assert_int_eq(mirrored_array_ndim(x), 0);
  ck_assert_uint_eq(mirrored_array_count(x), 1);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 7);
  ASSERT_COPIED(8, 0);
}

TEST(an_empty_array_allows_everything_and_costs_nothing, ANY_DEVICE) {
  MirroredContext *context = test_context();
  const size_t shape[] = {3, 0};
  MirroredArray *arrays[3] = {0};
  ASSERT_OK(mirrored_array_create(context, MIRRORED_INT8, 2, shape, &arrays[0]));
  ASSERT_OK(mirrored_array_create_from(context, MIRRORED_INT8, 2, shape, NULL, &arrays[1]));
  ASSERT_OK(mirrored_array_wrap_host(context, MIRRORED_INT8, 2, shape, NULL, &arrays[2]));
  for (size_t i = 0; i < LENGTH(arrays); i++) {
    MirroredArray *x = arrays[i];
    ck_assert_uint_eq(mirrored_array_count(x), 0);
    for (MirroredSide side = MIRRORED_HOST; side <= MIRRORED_DEVICE; side++) {
      MirroredPointer pointer;
      ASSERT_OK(mirrored_array_acquire(x, side, MIRRORED_READ_WRITE, &pointer));
      ck_assert_uint_eq(pointer.count, 0);
      ASSERT_OK(mirrored_pointer_release(&pointer));
      ASSERT_OK(mirrored_array_prefetch(x, side));
      ASSERT_OK(mirrored_array_drop(x, side));
      ASSERT_AVAILABLE(x, MIRRORED_ON_BOTH);
    }
    ASSERT_OK(mirrored_array_read(x, 0, NULL));
    ASSERT_OK(mirrored_array_write(x, 0, NULL));
    ASSERT_OK(mirrored_array_destroy(x));
  }
  ck_assert_uint_eq(test_counter(MIRRORED_COPIES), 0);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_ALLOCATIONS), 0);
  ck_assert_uint_eq(test_counter(MIRRORED_HOST_ALLOCATIONS), 0);
}

TEST(a_name_is_copied_and_can_be_replaced, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1);
  ck_assert_str_eq(mirrored_array_name(x), "");
  char name[] = "pressure";
  ASSERT_OK(mirrored_array_set_name(x, name));
  name[0] = 'X';
  ck_assert_str_eq(mirrored_array_name(x), "pressure");
  ASSERT_OK(mirrored_array_set_name(x, mirrored_array_name(x) + 4));
  ck_assert_str_eq(mirrored_array_name(x), "sure");
}

TEST(each_retain_needs_one_more_destroy, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  ASSERT_OK(mirrored_array_retain(x));
  ASSERT_OK(mirrored_array_retain(x));
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_VALUES(x, 1, 2);
}

TEST(an_array_outlives_the_handle_of_its_context, ANY_DEVICE) {
  MirroredContext *context = test_open(NULL);
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_create(context, MIRRORED_FLOAT64, 1, (size_t[]){2}, &x));
  ASSERT_OK(mirrored_context_destroy(context));
  test_store(x, MIRRORED_DEVICE, (double[]){3, 4});
  ASSERT_VALUES(x, 3, 4);
  ASSERT_OK(mirrored_array_destroy(x));
}

TEST(destroying_an_array_copies_nothing, ANY_DEVICE) {
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){2}, &x));
  test_store(x, MIRRORED_DEVICE, (double[]){3, 4});
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_COPIED(0, 0);
}

/* The pages in between are never touched, so this needs address space and not memory. */
TEST(offsets_pass_four_gibibytes, HOST_ONLY) {
  const size_t far = ((size_t)1 << 32) + 24;
  const size_t bytes = far + 3;
  uint8_t *data =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ck_assert_ptr_ne(data, MAP_FAILED);
  MirroredArray *x = NULL;
  MirroredArray *end = NULL;
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_UINT8, 1, &bytes, data, &x));
  ASSERT_OK(mirrored_array_view(x, far, 3, &end));
  test_store(end, MIRRORED_DEVICE, (uint8_t[]){1, 2, 3});
  ASSERT_OK(mirrored_array_destroy(end));
  ASSERT_OK(mirrored_array_destroy(x));
  ck_assert(data[far + 2] == 3 && data[24 + 2] == 0);
  munmap(data, bytes);
}
