/* Error messages, the version and the facts about element types. */
#include <pthread.h>
#include <string.h>

#include "base/error.h"
#include "support/harness.h"

TEST(the_version_is_the_projects, ANY_DEVICE) {
  ck_assert_str_eq(mirrored_version(), MIRRORED_VERSION);
}

TEST(a_status_is_named_for_its_constant, ANY_DEVICE) {
  static const char *const names[] = {
      "ok",      "argument", "busy",      "memory",        "unavailable",
      "compile", "device",   "forbidden", "communication", "cancelled"};
  for (size_t i = 0; i < LENGTH(names); i++)
    ck_assert_str_eq(mirrored_status_name((MirroredStatus)i), names[i]);
  ck_assert_str_eq(mirrored_status_name((MirroredStatus)LENGTH(names)), "");
  ck_assert_str_eq(mirrored_status_name((MirroredStatus)-1), "");
}

TEST(a_prefix_goes_before_the_cause, ANY_DEVICE) {
  error_set("row %d is out of range", 17);
  error_prefix("map \"%s\"", "cells");
  error_prefix("argument %d", 2);
  ck_assert_str_eq(mirrored_last_error(), "argument 2: map \"cells\": row 17 is out of range");
}

TEST(a_very_long_message_loses_only_its_end, ANY_DEVICE) {
  error_set("start%100000s", "end");
  size_t length = strlen(mirrored_last_error());
  error_prefix("kernel");
  ck_assert_mem_eq(mirrored_last_error(), "kernel: start ", 14);
  ck_assert_uint_eq(strlen(mirrored_last_error()), length);
  ck_assert_uint_ge(length, 4096);
}

static void *fail_elsewhere(void *unused) {
  ck_assert_str_eq(mirrored_last_error(), "");
  size_t count = 0;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_backend_device_count("second", &count), "second");
  return unused;
}

TEST(each_thread_has_its_own_message, ANY_DEVICE) {
  size_t count = 0;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_backend_device_count("first", &count), "first");
  pthread_t thread;
  ck_assert_int_eq(pthread_create(&thread, NULL, fail_elsewhere, NULL), 0);
  pthread_join(thread, NULL);
  ck_assert_ptr_nonnull(strstr(mirrored_last_error(), "first"));
}

TEST(types_have_the_size_and_name_that_numpy_gives_them, ANY_DEVICE) {
  static const struct {
    MirroredType type;
    size_t size;
    const char *name;
  } types[] = {
      {MIRRORED_INT8, 1, "int8"},
      {MIRRORED_UINT8, 1, "uint8"},
      {MIRRORED_INT16, 2, "int16"},
      {MIRRORED_UINT16, 2, "uint16"},
      {MIRRORED_INT32, 4, "int32"},
      {MIRRORED_UINT32, 4, "uint32"},
      {MIRRORED_INT64, 8, "int64"},
      {MIRRORED_UINT64, 8, "uint64"},
      {MIRRORED_FLOAT32, 4, "float32"},
      {MIRRORED_FLOAT64, 8, "float64"},
      {MIRRORED_COMPLEX64, 8, "complex64"},
      {MIRRORED_COMPLEX128, 16, "complex128"},
      {(MirroredType)12, 0, ""},
      {(MirroredType)-1, 0, ""},
  };
  for (size_t i = 0; i < LENGTH(types); i++) {
    ck_assert_uint_eq(mirrored_type_size(types[i].type), types[i].size);
    ck_assert_str_eq(mirrored_type_name(types[i].type), types[i].name);
  }
}

TEST(a_recorded_error_is_copied_and_may_come_from_the_last_one, HOST_ONLY) {
  static char text[20000] = "100% of %s";
  mirrored_record_error(text);
  memset(text, 'x', sizeof text - 1);
  ck_assert_str_eq(mirrored_last_error(), "100% of %s");
  mirrored_record_error(mirrored_last_error() + strlen("100% "));
  ck_assert_str_eq(mirrored_last_error(), "of %s");
  mirrored_record_error(text);
  ck_assert_uint_eq(strspn(mirrored_last_error(), "x"), strlen(mirrored_last_error()));
  ck_assert_uint_gt(strlen(mirrored_last_error()), 1000);
  mirrored_record_error(NULL);
  ck_assert_str_eq(mirrored_last_error(), "");
}
