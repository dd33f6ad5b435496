/* Bad input gets a status and a message that names the cause, and changes nothing. */
#include "support/harness.h"

#define ASSERT_REFUSED(call, ...) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, __VA_ARGS__)

static const size_t two[] = {2};

static void never_called(void *memory, size_t bytes, void *user) {
  test_fail(__FILE__, __LINE__, "%zu bytes at %p were given back to %p", bytes, memory, user);
}

TEST(making_an_array_refuses_null, ANY_DEVICE) {
  MirroredContext *context = test_context();
  MirroredType type = MIRRORED_FLOAT64;
  MirroredArray *x = NULL;
  double data[2] = {0};
  ASSERT_REFUSED(mirrored_array_create(NULL, type, 1, two, &x), "context", "NULL");
  ASSERT_REFUSED(mirrored_array_create(context, type, 1, NULL, &x), "shape", "NULL");
  ASSERT_REFUSED(mirrored_array_create(context, type, 1, two, NULL), "array", "NULL");
  ASSERT_REFUSED(mirrored_array_create_from(NULL, type, 1, two, data, &x), "context", "NULL");
  ASSERT_REFUSED(mirrored_array_create_from(context, type, 1, two, NULL, &x), "data", "NULL");
  ASSERT_REFUSED(mirrored_array_create_from(context, type, 1, two, data, NULL), "array", "NULL");
  ASSERT_REFUSED(mirrored_array_wrap_host(NULL, type, 1, two, data, &x), "context", "NULL");
  ASSERT_REFUSED(mirrored_array_wrap_host(context, type, 1, two, NULL, &x), "data", "NULL");
  ASSERT_REFUSED(mirrored_array_wrap_host(context, type, 1, two, data, NULL), "array", "NULL");
  ASSERT_REFUSED(mirrored_array_take_host(NULL, type, 1, two, data, never_called, NULL, &x),
                 "context", "NULL");
  ASSERT_REFUSED(mirrored_array_take_host(context, type, 1, two, data, NULL, NULL, &x),
                 "deallocate", "NULL");
  ASSERT_REFUSED(
      mirrored_array_wrap_device(context, type, 1, two, NULL, 0, data, MIRRORED_ON_HOST, &x),
      "buffer", "NULL");
  ck_assert_ptr_null(x);
}

TEST(using_an_array_refuses_null, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  MirroredArray *view = NULL;
  MirroredPointer pointer;
  double data[2] = {0};
  ASSERT_REFUSED(mirrored_array_view(NULL, 0, 0, &view), "base", "NULL");
  ASSERT_REFUSED(mirrored_array_view(x, 0, 0, NULL), "view", "NULL");
  ASSERT_REFUSED(mirrored_array_retain(NULL), "array", "NULL");
  ASSERT_REFUSED(mirrored_array_set_name(NULL, "x"), "array", "NULL");
  ASSERT_REFUSED(mirrored_array_set_name(x, NULL), "name", "NULL");
  ASSERT_REFUSED(mirrored_array_acquire(NULL, MIRRORED_HOST, MIRRORED_READ, &pointer), "array",
                 "NULL");
  ASSERT_REFUSED(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_WRITE, NULL), "pointer",
                 "NULL");
  ASSERT_REFUSED(mirrored_pointer_release(NULL), "pointer", "NULL");
  ASSERT_REFUSED(mirrored_array_read(NULL, sizeof data, data), "array", "NULL");
  ASSERT_REFUSED(mirrored_array_read(x, sizeof data, NULL), "data", "NULL");
  ASSERT_REFUSED(mirrored_array_write(NULL, sizeof data, data), "array", "NULL");
  ASSERT_REFUSED(mirrored_array_write(x, sizeof data, NULL), "data", "NULL");
  ASSERT_REFUSED(mirrored_array_prefetch(NULL, MIRRORED_HOST), "array", "NULL");
  ASSERT_REFUSED(mirrored_array_drop(NULL, MIRRORED_HOST), "array", "NULL");
  ASSERT_VALUES(x, 1, 2);
  ASSERT_COPIED(0, 0);
}

TEST(a_null_array_can_be_queried_and_destroyed, HOST_ONLY) {
  ck_assert_str_eq(mirrored_array_name(NULL), "");
  ck_assert_ptr_null(mirrored_array_context(NULL));
  ck_assert_ptr_null(mirrored_array_shape(NULL));
  ck_assert_int_eq(mirrored_array_type(NULL), 0);
  ck_assert_int_eq(mirrored_array_ndim(NULL), 0);
  ck_assert_int_eq(mirrored_array_availability(NULL), 0);
  ck_assert_uint_eq(mirrored_array_count(NULL), 0);
  ck_assert_uint_eq(mirrored_array_version(NULL), 0);
  ASSERT_OK(mirrored_array_destroy(NULL));
}

TEST(a_value_outside_its_enum_is_refused, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  MirroredArray *made = NULL;
  MirroredPointer pointer;
  MirroredSide both = (MirroredSide)(MIRRORED_HOST | MIRRORED_DEVICE);
  ASSERT_REFUSED(mirrored_array_create(test_context(), (MirroredType)77, 1, two, &made), "77");
  ASSERT_REFUSED(mirrored_array_acquire(x, both, MIRRORED_READ, &pointer), "3", "MirroredSide");
  ASSERT_REFUSED(mirrored_array_acquire(x, MIRRORED_DEVICE, (MirroredAccess)6, &pointer), "6",
                 "MirroredAccess");
  ASSERT_REFUSED(mirrored_array_prefetch(x, (MirroredSide)0), "0", "MirroredSide");
  ASSERT_REFUSED(mirrored_array_drop(x, both), "3", "MirroredSide");
  ASSERT_AVAILABLE(x, MIRRORED_ON_HOST);
}

TEST(a_shape_that_overflows_is_refused, ANY_DEVICE) {
  static const size_t shapes[][3] = {
      {SIZE_MAX, 1, 1},
      {SIZE_MAX / 8 + 2, 1, 1},              /* only the bytes overflow, to 8 */
      {(size_t)1 << 32, (size_t)1 << 32, 1}, /* the count overflows, to 0 */
      {(size_t)1 << 21, (size_t)1 << 21, (size_t)1 << 21},
  };
  MirroredArray *x = NULL;
  for (size_t i = 0; i < LENGTH(shapes); i++)
    ASSERT_REFUSED(mirrored_array_create(test_context(), MIRRORED_FLOAT64, 3, shapes[i], &x),
                   "shape");
  ASSERT_REFUSED(mirrored_array_create(test_context(), MIRRORED_FLOAT64, -1, two, &x), "-1");
  ck_assert_ptr_null(x);
}

TEST(an_array_too_large_for_the_machine_fails_on_first_use, ANY_DEVICE) {
  MirroredArray *x = test_array(MIRRORED_UINT8, (size_t)1 << 60, NULL);
  ASSERT_OK(mirrored_array_set_name(x, "vast"));
  MirroredPointer pointer;
  for (MirroredSide side = MIRRORED_HOST; side <= MIRRORED_DEVICE; side++)
    ASSERT_FAILS(MIRRORED_ERROR_MEMORY, mirrored_array_acquire(x, side, MIRRORED_WRITE, &pointer),
                 "\"vast\"");
  ASSERT_AVAILABLE(x, MIRRORED_ON_BOTH);
}

TEST(memory_must_be_aligned_for_its_type, ANY_DEVICE) {
  _Alignas(16) char bytes[48] = {0};
  MirroredArray *x = NULL;
  ASSERT_REFUSED(mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, two, bytes + 4, &x),
                 "aligned", "8 bytes", "float64");
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_COMPLEX128, 1, two, bytes + 8, &x));
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 0, 0, 0, 0);
  ASSERT_OK(mirrored_array_destroy(x));
}

TEST(a_view_must_lie_within_its_base, ANY_DEVICE) {
  MirroredArray *x = test_array(MIRRORED_FLOAT64, 17, NULL);
  ASSERT_OK(mirrored_array_set_name(x, "mass"));
  MirroredArray *view = NULL;
  ASSERT_REFUSED(mirrored_array_view(x, 13, 5, &view), "\"mass\"", "13", "17");
  ASSERT_REFUSED(mirrored_array_view(x, 18, 0, &view), "\"mass\"", "18", "17");
  ASSERT_REFUSED(mirrored_array_view(x, 2, SIZE_MAX, &view), "\"mass\"", "17");
  ASSERT_REFUSED(mirrored_array_view(x, SIZE_MAX, 2, &view), "\"mass\"", "17");
  ASSERT_REFUSED(mirrored_array_view(test_view(x, 1, 9), 0, 10, &view), "\"mass\"", "9");
  ck_assert_ptr_null(view);
}

TEST(an_array_of_no_dimensions_has_no_rows_to_view, ANY_DEVICE) {
  MirroredArray *x = NULL;
  MirroredArray *view = NULL;
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_FLOAT64, 0, NULL, &x));
  TEST_DEFER(x);
  ASSERT_REFUSED(mirrored_array_view(x, 0, 1, &view), "rows");
}

TEST(plain_memory_must_have_the_size_of_the_array, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  ASSERT_OK(mirrored_array_set_name(x, "mass"));
  double data[3] = {7, 7, 7};
  ASSERT_REFUSED(mirrored_array_read(x, 24, data), "\"mass\"", "24", "16");
  ASSERT_REFUSED(mirrored_array_write(x, 8, data), "\"mass\"", "8", "16");
  ck_assert_double_eq(data[0], 7);
  ASSERT_VALUES(x, 1, 2);
}

TEST(a_view_is_known_by_its_own_name_or_else_its_bases, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  MirroredArray *view = test_view(x, 0, 1);
  ASSERT_OK(mirrored_array_set_name(x, "whole"));
  ASSERT_REFUSED(mirrored_array_write(view, 1, "a"), "\"whole\"");
  ASSERT_OK(mirrored_array_set_name(view, "part"));
  ASSERT_REFUSED(mirrored_array_write(view, 1, "a"), "\"part\"");
  ASSERT_REFUSED(mirrored_array_write(x, 1, "a"), "\"whole\"");
}
