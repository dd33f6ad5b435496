/* Bad input to the built-in operations: a message that names it, and nothing changed or copied. */
#include "values.h"

static MirroredArray *named(const char *name, MirroredArray *array) {
  ASSERT_OK(mirrored_array_set_name(array, name));
  return array;
}

TEST(null_arguments_are_named, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1);
  MirroredScalar one = REAL(1);
  MirroredScalar result;
  ASSERT_REFUSED(mirrored_array_fill(one, NULL), "mirrored_array_fill", "x is NULL");
  ASSERT_REFUSED(mirrored_array_copy(x, NULL), "y is NULL");
  ASSERT_REFUSED(mirrored_array_cast(NULL, x), "x is NULL");
  ASSERT_REFUSED(mirrored_array_scale(IN_ARRAY(NULL), x), "scalar a", "NULL");
  ASSERT_REFUSED(mirrored_array_axpy(one, NULL, x), "x is NULL");
  ASSERT_REFUSED(mirrored_array_axpby(one, x, one, NULL), "y is NULL");
  ASSERT_REFUSED(mirrored_array_axpbypcz(one, x, one, x, one, NULL), "z is NULL");
  ASSERT_REFUSED(mirrored_array_unary(MIRRORED_UNARY_ABS, x, NULL), "y is NULL");
  ASSERT_REFUSED(mirrored_array_binary(MIRRORED_BINARY_MAX, NULL, x, x), "x is NULL");
  ASSERT_REFUSED(mirrored_array_reduce(MIRRORED_REDUCE_SUM, NULL, &result), "x is NULL");
  ASSERT_REFUSED(mirrored_array_reduce(MIRRORED_REDUCE_SUM, x, NULL), "result is NULL");
  ASSERT_REFUSED(mirrored_array_reduce_into(MIRRORED_REDUCE_SUM, x, NULL), "result is NULL");
  ASSERT_REFUSED(mirrored_array_dot(x, NULL, &result), "y is NULL");
  ASSERT_REFUSED(mirrored_array_dot_into(x, NULL, x), "y is NULL");
  ASSERT_COPIED(0, 0);
}

TEST(values_outside_an_enum_are_refused, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1);
  ASSERT_REFUSED(mirrored_array_unary(7, x, x), "7 is not a MirroredUnary");
  ASSERT_REFUSED(mirrored_array_binary(-1, x, x, x), "-1 is not a MirroredBinary");
  ASSERT_REFUSED(mirrored_array_reduce_into(6, x, x), "6 is not a MirroredReduction");
  ASSERT_REFUSED(mirrored_array_axpby(REAL(1), x, (MirroredScalar){.kind = 4}, x), "scalar b",
                 "4 is not a MirroredScalarKind");
}

TEST(mismatched_arrays_are_named, ANY_DEVICE) {
  MirroredArray *x = named("speed", TEST_DOUBLES(1, 2));
  MirroredArray *three = named("mass", TEST_DOUBLES(1, 2, 3));
  MirroredArray *single = zeros(MIRRORED_FLOAT32, 2);
  MirroredScalar result;
  ASSERT_REFUSED(mirrored_array_axpy(REAL(1), x, three), "\"mass\" has 3", "\"speed\" has 2");
  ASSERT_REFUSED(mirrored_array_cast(three, single), "\"y\" has 2", "\"mass\" has 3");
  ASSERT_REFUSED(mirrored_array_copy(x, single), "\"y\" is float32", "float64");
  ASSERT_REFUSED(mirrored_array_dot(x, single, &result), "\"y\" is float32");
  ASSERT_REFUSED(mirrored_array_unary(MIRRORED_UNARY_ABS, x, single), "\"y\" is float32");
  ASSERT_REFUSED(mirrored_array_dot_into(x, x, three), "\"mass\" has 3 elements, not 1");
  ASSERT_REFUSED(mirrored_array_scale(IN_ARRAY(three), x), "\"mass\" has 3 elements, not 1");
  ASSERT_REFUSED(mirrored_array_scale(IN_ARRAY(zeros(MIRRORED_FLOAT32, 1)), x),
                 "float32, not float64");
  ASSERT_VALUES(x, 1, 2);
  ASSERT_COPIED(0, 0);
}

TEST(arrays_of_another_context_are_refused, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1);
  MirroredContext *other = test_open(NULL);
  TEST_DEFER(other);
  MirroredArray *foreign = NULL;
  ASSERT_OK(mirrored_array_create(other, MIRRORED_FLOAT64, 2, (size_t[]){1, 1}, &foreign));
  TEST_DEFER(foreign);
  ASSERT_REFUSED(mirrored_array_copy(x, foreign), "another context");
  ASSERT_REFUSED(mirrored_array_scale(IN_ARRAY(foreign), x), "another context");
  ASSERT_REFUSED(mirrored_array_gemv(0, REAL(1), foreign, x, REAL(0), x), "another context");
  ASSERT_REFUSED(mirrored_expression_set_array(expression_of(""), "x", foreign, MIRRORED_READ),
                 "another context");
}

TEST(operations_refuse_types_that_lack_them, ANY_DEVICE) {
  MirroredArray *whole = zeros(MIRRORED_INT32, 1);
  MirroredArray *z = zeros(MIRRORED_COMPLEX64, 1);
  MirroredScalar result;
  ASSERT_REFUSED(mirrored_array_unary(MIRRORED_UNARY_SQRT, whole, whole), "SQRT", "int32");
  ASSERT_REFUSED(mirrored_array_binary(MIRRORED_BINARY_MIN, z, z, z), "MIN", "complex64");
  ASSERT_REFUSED(mirrored_array_reduce(MIRRORED_REDUCE_MAX, z, &result), "MAX", "complex64");
  ASSERT_REFUSED(mirrored_array_reduce(MIRRORED_REDUCE_NORM_2, whole, &result), "norms", "int32");
  ASSERT_REFUSED(mirrored_array_reduce_into(MIRRORED_REDUCE_SUM, whole, whole), "must be int64");
  ASSERT_REFUSED(mirrored_array_reduce_into(MIRRORED_REDUCE_NORM_1, z, z), "must be float32");
}

TEST(numbers_that_a_type_cannot_hold_are_refused, ANY_DEVICE) {
  MirroredArray *small = zeros(MIRRORED_INT8, 1);
  ASSERT_REFUSED(mirrored_array_fill(COMPLEX(0, 1), TEST_DOUBLES(1)), "imaginary part 1");
  ASSERT_REFUSED(mirrored_array_fill(REAL(0.5), small), "0.5 is not a whole number");
  ASSERT_REFUSED(mirrored_array_fill(REAL(NAN), small), "not a whole number");
  ASSERT_REFUSED(mirrored_array_fill(REAL(INFINITY), small), "range of int8");
  ASSERT_REFUSED(mirrored_array_fill(INTEGER(128), small), "128 is out of the range of int8");
  ASSERT_REFUSED(mirrored_array_fill(REAL(-129), small), "-129 is out of the range");
  ASSERT_REFUSED(mirrored_array_fill(INTEGER(-1), zeros(MIRRORED_UINT32, 1)), "range of uint32");
  ASSERT_REFUSED(mirrored_array_fill(REAL(0x1p63), zeros(MIRRORED_INT64, 1)), "range of int64");
  ASSERT_REFUSED(mirrored_array_fill(REAL(-1), zeros(MIRRORED_UINT64, 1)), "range of uint64");
}

TEST(numbers_at_the_limits_of_a_type_are_taken, HOST_ONLY) {
  MirroredArray *x = zeros(MIRRORED_INT8, 1);
  ASSERT_OK(mirrored_array_fill(REAL(-128), x));
  ASSERT_VALUES(x, -128);
  ASSERT_OK(mirrored_array_fill(COMPLEX(127, 0), x));
  ASSERT_VALUES(x, 127);
}

TEST(an_output_may_not_overlap_part_of_an_input, ANY_DEVICE) {
  MirroredArray *all = TEST_DOUBLES(1, 2, 3);
  MirroredArray *first = test_view(all, 0, 1);
  ASSERT_REFUSED(mirrored_array_copy(test_view(all, 0, 2), test_view(all, 1, 2)),
                 "\"y\" (bytes 8 to 24) overlaps", "\"x\" (bytes 0 to 16)");
  ASSERT_REFUSED(mirrored_array_scale(IN_ARRAY(first), all), "overlaps the input \"a\"");
  ASSERT_REFUSED(mirrored_array_dot_into(all, all, first), "\"result\"", "overlaps");
  ASSERT_VALUES(all, 1, 2, 3);
  ASSERT_COPIED(0, 0);
}

TEST(a_held_pointer_makes_a_write_busy_before_anything_is_copied, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  MirroredArray *y = named("held", TEST_DOUBLES(3, 4));
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(y, MIRRORED_HOST, MIRRORED_READ, &pointer));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_axpy(REAL(1), x, y), "\"held\"");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_fill(REAL(0), y), "\"held\"");
  ASSERT_COPIED(0, 0);
  ASSERT_SAME(dotted(x, y).real, 11);
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_VALUES(y, 3, 4);
}
