/* Regions that forbid copies, and the query of what an access would copy. support/model.c has both
 * under random use. */
#include <pthread.h>

#include "support/forbid.h"

static MirroredArray *named(const char *name, MirroredArray *array) {
  ASSERT_OK(mirrored_array_set_name(array, name));
  return array;
}

static MirroredStatus use(MirroredArray *x, MirroredSide side, MirroredAccess access) {
  MirroredPointer pointer;
  MirroredStatus status = mirrored_array_acquire(x, side, access, &pointer);
  return status == MIRRORED_OK ? mirrored_pointer_release(&pointer) : status;
}

static size_t to_copy(const MirroredArray *x, MirroredSide side, MirroredAccess access) {
  size_t bytes = SIZE_MAX;
  ASSERT_OK(mirrored_array_bytes_to_copy(x, side, access, &bytes));
  return bytes;
}

TEST(a_refusal_names_the_array_the_bytes_the_side_and_the_remedy, TWO_SIDES) {
  test_use_options("zero_copy=off");
  MirroredArray *x = named("x", TEST_DOUBLES(1, 2, 3, 4, 5));
  test_store(test_view(x, 1, 1), MIRRORED_DEVICE, (double[]){-2});
  test_store(test_view(x, 3, 1), MIRRORED_DEVICE, (double[]){-4});
  const uint64_t version = mirrored_array_version(x);
  double values[5];
  FORBID();
  ASSERT_REFUSED(mirrored_array_read(x, sizeof values, values), "array \"x\"",
                 "16 bytes, within bytes 8 to 32, would go to the host", "mirrored_array_prefetch");
  ASSERT_REFUSED(use(x, MIRRORED_ACTIVE, MIRRORED_READ_WRITE), "array \"x\"",
                 "24 bytes, within bytes 0 to 40, would go to the device");
  ck_assert_uint_eq(mirrored_array_version(x), version);
  ASSERT_AVAILABLE(x, MIRRORED_SPLIT);
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_HOST));
  ASSERT_VALUES(x, 1, -2, 3, -4, 5);
  ASSERT_COPIED(0, 16);
}

static void *read_on_device(void *x) {
  return use(x, MIRRORED_DEVICE, MIRRORED_READ) == MIRRORED_ERROR_FORBIDDEN ? NULL : x;
}

TEST(regions_nest_and_cover_every_thread_of_one_context, DEBUG_ONLY) {
  MirroredArray *x = TEST_DOUBLES(1), *other = NULL;
  MirroredContext *free_context = test_open(NULL);
  TEST_DEFER(free_context);
  ASSERT_OK(
      mirrored_array_create_from(free_context, MIRRORED_FLOAT64, 0, NULL, (double[]){1}, &other));
  TEST_DEFER(other);
  FORBID();
  FORBID();
  ALLOW();
  pthread_t thread;
  void *was_read = x;
  ck_assert_int_eq(pthread_create(&thread, NULL, read_on_device, x), 0);
  pthread_join(thread, &was_read);
  ck_assert_ptr_null(was_read);
  ASSERT_OK(use(other, MIRRORED_DEVICE, MIRRORED_READ));
  ALLOW();
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_context_forbid_copies_end(test_context()),
               "no region to end");
  ASSERT_OK(use(x, MIRRORED_DEVICE, MIRRORED_READ));
  ASSERT_COPIED(8, 0);
}

TEST(the_query_counts_stale_bytes_and_copies_none, ANY_DEVICE) {
  MirroredArray *x = test_array(MIRRORED_FLOAT64, 6, NULL);
  test_store(test_view(x, 0, 2), MIRRORED_HOST, (double[]){1, 2});
  test_store(test_view(x, 5, 1), MIRRORED_DEVICE, (double[]){3});
  const size_t row = test_one_buffer() ? 0 : 8;
  ck_assert_uint_eq(to_copy(x, MIRRORED_HOST, MIRRORED_READ), row);
  ck_assert_uint_eq(to_copy(x, MIRRORED_ACTIVE, MIRRORED_MAX), 2 * row);
  ck_assert_uint_eq(to_copy(x, MIRRORED_DEVICE, MIRRORED_WRITE), 0);
  ck_assert_uint_eq(to_copy(test_view(x, 1, 0), MIRRORED_DEVICE, MIRRORED_READ), 0);
  ASSERT_COPIED(0, 0);
}

TEST(bad_arguments_to_regions_and_the_query_are_refused, HOST_ONLY) {
  MirroredArray *x = named("x", TEST_DOUBLES(1));
  size_t bytes;
  const MirroredStatus bad = MIRRORED_ERROR_ARGUMENT;
  ASSERT_FAILS(bad, mirrored_context_forbid_copies_begin(NULL), "context is NULL");
  ASSERT_FAILS(bad, mirrored_context_forbid_copies_end(NULL), "context is NULL");
  ASSERT_FAILS(bad, mirrored_array_bytes_to_copy(NULL, MIRRORED_HOST, MIRRORED_READ, &bytes),
               "array is NULL");
  ASSERT_FAILS(bad, mirrored_array_bytes_to_copy(x, MIRRORED_HOST, MIRRORED_READ, NULL),
               "bytes is NULL");
  ASSERT_FAILS(bad, mirrored_array_bytes_to_copy(x, 9, MIRRORED_READ, &bytes), "\"x\"", "Side");
  ASSERT_FAILS(bad, mirrored_array_bytes_to_copy(x, MIRRORED_HOST, 99, &bytes), "\"x\"", "Access");
}

TEST(a_refused_destroy_keeps_the_borrow, TWO_SIDES) {
  test_use_options("zero_copy=off");
  double mine[] = {1, 2};
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){2}, mine, &x));
  test_store(named("mine", x), MIRRORED_DEVICE, (double[]){3, 4});
  FORBID();
  ASSERT_REFUSED(mirrored_array_destroy(x), "array \"mine\"", "16 bytes", "to the host");
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_HOST));
  ASSERT_OK(mirrored_array_destroy(x));
  ck_assert(mine[0] == 3 && mine[1] == 4);
}

/* ---- Eviction ---- */

enum { COUNT = 128, BYTES = COUNT * sizeof(double) };

static MirroredArray *written_on_device(const char *name) {
  MirroredArray *x = named(name, test_array(MIRRORED_FLOAT64, COUNT, NULL));
  test_store(x, MIRRORED_DEVICE, (double[COUNT]){7});
  return x;
}

TEST(an_array_that_costs_no_copy_is_evicted_before_an_older_one, TWO_SIDES) {
  test_use_options("zero_copy=off,memory=2K");
  MirroredArray *old = written_on_device("old"), *clean = written_on_device("clean");
  ASSERT_OK(mirrored_array_prefetch(clean, MIRRORED_HOST));
  test_forget_copies();
  FORBID();
  written_on_device("new");
  ASSERT_AVAILABLE(old, MIRRORED_ON_DEVICE);
  ASSERT_AVAILABLE(clean, MIRRORED_ON_HOST);
  ASSERT_COPIED(0, 0);
  ASSERT_REFUSED(mirrored_array_prefetch(clean, MIRRORED_DEVICE), "array \"clean\"",
                 "evicting array \"old\"", "1024 bytes", "to the host", "memory=");
  ASSERT_OK(mirrored_array_drop(old, MIRRORED_DEVICE));
  ASSERT_OK(mirrored_array_prefetch(clean, MIRRORED_DEVICE));
  ASSERT_COPIED(BYTES, BYTES);
}

TEST(a_refused_eviction_spares_the_others_too, DEBUG_ONLY) {
  test_use_options("memory=2K");
  MirroredArray *clean = written_on_device("clean");
  written_on_device("dirty");
  ASSERT_OK(mirrored_array_prefetch(clean, MIRRORED_HOST));
  FORBID();
  MirroredArray *large = test_array(MIRRORED_FLOAT64, (size_t)2 * COUNT, NULL);
  ASSERT_REFUSED(use(large, MIRRORED_DEVICE, MIRRORED_WRITE), "evicting array \"dirty\"");
  ASSERT_AVAILABLE(clean, MIRRORED_ON_BOTH);
}
