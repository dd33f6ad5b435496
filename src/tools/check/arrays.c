/* Coherence: the bytes that arrive, and how many were copied. Only the last check needs a kernel,
 * so these tell a fault in copies from one in the compiler. */
#include <string.h>

#include "groups.h"

enum {
  BYTES = 100003,
  BORROWED_BYTES = (7 << 20) + 40, /* several times what a backend stages at once */
};

static uint8_t *random_bytes(Trial *trial, size_t count) {
  uint8_t *bytes = trial_allocate(trial, count, 1);
  for (size_t i = 0; i < count; i++) bytes[i] = (uint8_t)trial_random(trial);
  return bytes;
}

static MirroredArray *new_array(Trial *trial, size_t count, const uint8_t *data) {
  MirroredContext *context = trial_context(trial);
  MirroredArray *array;
  must(trial, data ? mirrored_array_create_from(context, MIRRORED_UINT8, 1, &count, data, &array)
                   : mirrored_array_create(context, MIRRORED_UINT8, 1, &count, &array));
  return trial_own(trial, OWNED_ARRAY, array);
}

static MirroredArray *new_view(Trial *trial, MirroredArray *base, size_t first, size_t rows) {
  MirroredArray *view;
  must(trial, mirrored_array_view(base, first, rows, &view));
  return trial_own(trial, OWNED_ARRAY, view);
}

static void touch_device(Trial *trial, MirroredArray *array, MirroredAccess access) {
  MirroredPointer pointer;
  must(trial, mirrored_array_acquire(array, MIRRORED_DEVICE, access, &pointer));
  must(trial, mirrored_pointer_release(&pointer));
}

static void expect_same(Trial *trial, const uint8_t *data, const uint8_t *expected, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (data[i] != expected[i])
      trial_fail(trial, "byte %zu of %zu is %d, expected %d", i, count, data[i], expected[i]);
}

static void expect_bytes(Trial *trial, MirroredArray *array, const uint8_t *expected) {
  size_t count = mirrored_array_count(array);
  uint8_t *data = trial_allocate(trial, count, 1);
  must(trial, mirrored_array_read(array, count, data));
  expect_same(trial, data, expected, count);
}

static bool has_one_buffer(const Trial *trial) {
  return mirrored_context_property(trial_context(trial), MIRRORED_PROPERTY_ONE_BUFFER);
}

static void expect_availability(Trial *trial, const MirroredArray *array,
                                MirroredAvailability expected) {
  static const char *const names[] = {"SPLIT", "ON_HOST", "ON_DEVICE", "ON_BOTH"};
  if (has_one_buffer(trial)) expected = MIRRORED_ON_BOTH;
  MirroredAvailability found = mirrored_array_availability(array);
  if (found != expected)
    trial_fail(trial, "the array is %s, expected %s", names[found], names[expected]);
}

/* Leaves the values on the device alone. The host's copy is overwritten before its block is reused,
 * so a download that does nothing cannot pass. */
static void move_to_device(Trial *trial, MirroredArray *array) {
  size_t count = mirrored_array_count(array);
  must(trial, mirrored_array_drop(array, MIRRORED_HOST));
  size_t mark = trial_mark(trial);
  new_array(trial, count, random_bytes(trial, count));
  trial_release(trial, mark);
}

static void round_trip(Trial *trial, const void *options) {
  if (options) trial_reopen(trial, options);
  const uint8_t *data = random_bytes(trial, BYTES);
  MirroredArray *x = new_array(trial, BYTES, data);
  expect_availability(trial, x, MIRRORED_ON_HOST);
  trial_step(trial, "reading twice on the device");
  touch_device(trial, x, MIRRORED_READ);
  touch_device(trial, x, MIRRORED_READ);
  expect_copied(trial, BYTES, 0);
  expect_availability(trial, x, MIRRORED_ON_BOTH);
  trial_step(trial, "dropping the host side, then reading twice there");
  move_to_device(trial, x);
  expect_availability(trial, x, MIRRORED_ON_DEVICE);
  expect_bytes(trial, x, data);
  expect_bytes(trial, x, data);
  expect_copied(trial, 0, BYTES);
}

static void overwriting(Trial *trial, const void *unused) {
  (void)unused;
  MirroredArray *x = new_array(trial, BYTES, random_bytes(trial, BYTES));
  const uint8_t *data = random_bytes(trial, BYTES);
  touch_device(trial, x, MIRRORED_WRITE);
  expect_availability(trial, x, MIRRORED_ON_DEVICE);
  must(trial, mirrored_array_write(x, BYTES, data));
  expect_availability(trial, x, MIRRORED_ON_HOST);
  expect_bytes(trial, x, data);
  expect_copied(trial, 0, 0);
}

static void views(Trial *trial, const void *unused) {
  (void)unused;
  uint8_t *data = random_bytes(trial, BYTES);
  MirroredArray *x = new_array(trial, BYTES, data);
  trial_step(trial, "writing two overlapping views on the device");
  touch_device(trial, new_view(trial, x, 1001, 3000), MIRRORED_READ_WRITE);
  touch_device(trial, new_view(trial, x, 3001, 2000), MIRRORED_READ_WRITE);
  expect_copied(trial, 4000, 0);
  expect_availability(trial, x, MIRRORED_SPLIT);
  trial_step(trial, "writing a view on the host, then reading the base");
  memcpy(data + 2003, random_bytes(trial, 500), 500);
  must(trial, mirrored_array_write(new_view(trial, x, 2003, 500), 500, data + 2003));
  expect_bytes(trial, x, data);
  expect_copied(trial, 0, 3500);
  trial_step(trial, "moving the base to the device and back");
  move_to_device(trial, x);
  expect_bytes(trial, new_view(trial, x, 0, 0), data);
  expect_copied(trial, BYTES - 3500, 0);
  expect_bytes(trial, x, data);
  expect_copied(trial, 0, BYTES);
}

static void zeros(Trial *trial, const void *unused) {
  (void)unused;
  size_t mark = trial_mark(trial); /* leave a dirty block in the pool */
  touch_device(trial, new_array(trial, BYTES, random_bytes(trial, BYTES)), MIRRORED_READ);
  trial_release(trial, mark);
  expect_copied(trial, BYTES, 0);

  trial_step(trial, "a new array, cleared on the device");
  MirroredArray *x = new_array(trial, BYTES, NULL);
  expect_availability(trial, x, MIRRORED_ON_BOTH);
  touch_device(trial, x, MIRRORED_READ_WRITE);
  expect_bytes(trial, x, trial_allocate(trial, BYTES, 1));
  expect_copied(trial, 0, BYTES);

  trial_step(trial, "a view filled with zero");
  uint8_t *data = random_bytes(trial, BYTES);
  must(trial, mirrored_array_write(x, BYTES, data));
  touch_device(trial, x, MIRRORED_READ);
  must(trial, mirrored_array_fill(mirrored_scalar_integer(0), new_view(trial, x, 77, 5001)));
  memset(data + 77, 0, 5001);
  touch_device(trial, x, MIRRORED_READ_WRITE);
  expect_bytes(trial, x, data);
  expect_copied(trial, BYTES, BYTES);
}

static void prefetching(Trial *trial, const void *unused) {
  (void)unused;
  const uint8_t *data = random_bytes(trial, BYTES);
  MirroredArray *x = new_array(trial, BYTES, data);
  trial_step(trial, "to the device");
  must(trial, mirrored_array_prefetch(x, MIRRORED_DEVICE));
  expect_copied(trial, BYTES, 0);
  move_to_device(trial, x);
  trial_step(trial, "to the host");
  must(trial, mirrored_array_prefetch(x, MIRRORED_HOST));
  expect_copied(trial, 0, BYTES);
  expect_bytes(trial, x, data);
  expect_copied(trial, 0, 0);
}

static MirroredArray *borrow(Trial *trial, uint8_t *data) {
  const size_t count = BORROWED_BYTES / sizeof(uint64_t);
  MirroredArray *array;
  must(trial,
       mirrored_array_wrap_host(trial_context(trial), MIRRORED_UINT64, 1, &count, data, &array));
  trial_own(trial, OWNED_ARRAY, array);
  if (mirrored_array_availability(array) == MIRRORED_ON_HOST) trial_expect_two_buffers(trial);
  return array;
}

/* The destination is other memory than the source, so a copy that does nothing cannot pass. */
static void borrowing(Trial *trial, const void *unused) {
  (void)unused;
  uint8_t *data = random_bytes(trial, BORROWED_BYTES);
  uint8_t *copy = trial_allocate(trial, BORROWED_BYTES, 1);
  size_t mark = trial_mark(trial);
  MirroredArray *x = borrow(trial, data), *y = borrow(trial, copy);
  trial_step(trial, "copying on the device");
  must(trial, mirrored_array_copy(x, y));
  expect_copied(trial, BORROWED_BYTES, 0);
  trial_step(trial, "ending the borrow");
  trial_release(trial, mark);
  expect_same(trial, copy, data, BORROWED_BYTES);
  expect_copied(trial, 0, BORROWED_BYTES);
}

void check_arrays(Session *session) {
  trial_run(session, round_trip, NULL, "arrays: a round trip copies once each way");
  trial_run(session, round_trip, "pinned=0", "arrays: the same with no pinned memory");
  trial_run(session, overwriting, NULL, "arrays: overwriting copies nothing");
  trial_run(session, views, NULL, "arrays: views copy only their stale rows");
  trial_run(session, zeros, NULL, "arrays: known zeros are never copied");
  trial_run(session, prefetching, NULL, "arrays: prefetching");
  trial_run(session, borrowing, NULL, "arrays: %d MiB of borrowed memory", BORROWED_BYTES >> 20);
}
