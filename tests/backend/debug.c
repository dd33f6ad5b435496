/* The debug backend catches an application's misuse of pointers. */
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/harness.h"

static size_t per_page(void) {
  return (size_t)sysconf(_SC_PAGESIZE) / sizeof(double);
}

/* Four pages of ones. */
static MirroredArray *paged_array(void) {
  size_t count = 4 * per_page();
  double *ones = test_allocate(count, sizeof *ones);
  for (size_t i = 0; i < count; i++) ones[i] = 1;
  return test_array(MIRRORED_FLOAT64, count, ones);
}

/* What a careless application keeps after the release. */
static volatile double *kept_address(MirroredArray *array, MirroredSide side,
                                     MirroredAccess access) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(array, side, access, &pointer));
  volatile double *address = (double *)pointer.read;
  ASSERT_OK(mirrored_pointer_release(&pointer));
  return address;
}

static MirroredSide side_number(int number) {
  return number == 0 ? MIRRORED_HOST : MIRRORED_DEVICE;
}

/* ---- Traps. Until expect_trap(), a fault of the library's own fails the test. ---- */

static void fail_on_fault(int number) {
  _exit(128 + number);
}

static void forbid_trap(void) {
  signal(SIGSEGV, fail_on_fault);
}

static void expect_trap(void) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  signal(SIGSEGV, SIG_DFL);
}

#define TEST_TRAP_ON_EACH_SIDE(name) TEST_DEFINE(name, DEBUG_ONLY, 2, SIGSEGV)

TEST_TRAP_ON_EACH_SIDE(reading_a_stale_page_traps) {
  forbid_trap();
  MirroredArray *x = paged_array();
  volatile double *old = kept_address(x, side_number(_i), MIRRORED_READ);
  kept_address(x, side_number(1 - _i), MIRRORED_READ_WRITE);
  expect_trap();
  (void)old[2 * per_page()];
}

TEST_TRAP_ON_EACH_SIDE(writing_through_a_released_pointer_traps) {
  forbid_trap();
  volatile double *old = kept_address(paged_array(), side_number(_i), MIRRORED_READ_WRITE);
  expect_trap();
  old[2 * per_page()] = 2;
}

TEST_TRAP_ON_EACH_SIDE(reading_through_a_released_pointer_traps) {
  forbid_trap();
  volatile double *old = kept_address(paged_array(), side_number(_i), MIRRORED_READ);
  expect_trap();
  (void)old[2 * per_page()];
}

TEST_TRAP_ON_EACH_SIDE(writing_under_a_read_pointer_traps) {
  forbid_trap();
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(paged_array(), side_number(_i), MIRRORED_READ, &pointer));
  volatile double *values = (double *)pointer.read;
  ck_assert_double_eq(values[2 * per_page()], 1);
  expect_trap();
  values[2 * per_page()] = 2;
}

TEST_TRAP_ON_EACH_SIDE(running_a_page_past_a_view_traps) {
  forbid_trap();
  MirroredArray *view = test_view(paged_array(), 0, per_page());
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(view, side_number(_i), MIRRORED_READ_WRITE, &pointer));
  volatile double *values = pointer.write;
  values[per_page() - 1] = 2;
  expect_trap();
  values[2 * per_page()] = 2;
}

TEST_TRAP_ON_EACH_SIDE(reading_a_destroyed_array_traps) {
  forbid_trap();
  MirroredArray *x = NULL;
  ASSERT_OK(
      mirrored_array_create(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){4 * per_page()}, &x));
  volatile double *old = kept_address(x, side_number(_i), MIRRORED_READ_WRITE);
  ASSERT_OK(mirrored_array_destroy(x));
  expect_trap();
  (void)old[2 * per_page()];
}

/* ---- What must not trap, and what is poisoned ---- */

TEST_LOOP(a_page_stays_open_until_its_last_pointer_goes, DEBUG_ONLY, 2) {
  MirroredArray *x = paged_array();
  MirroredPointer held;
  ASSERT_OK(mirrored_array_acquire(test_view(x, per_page() + 5, 2), side_number(_i),
                                   MIRRORED_READ_WRITE, &held));
  kept_address(test_view(x, 0, per_page() + 5), side_number(_i), MIRRORED_READ);
  kept_address(test_view(x, per_page() + 7, 2 * per_page()), side_number(1 - _i),
               MIRRORED_READ_WRITE);
  ((double *)held.write)[1] += 6;
  ASSERT_OK(mirrored_pointer_release(&held));
  ASSERT_VALUES(test_view(x, per_page() + 4, 4), 1, 1, 7, 1);
}

TEST_LOOP(stale_values_beside_a_pointer_are_poisoned, DEBUG_ONLY, 2) {
  MirroredArray *x = TEST_DOUBLES(1, 2, 3);
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_DEVICE));
  test_store(test_view(x, 1, 1), side_number(1 - _i), (double[]){5});
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(test_view(x, 0, 1), side_number(_i), MIRRORED_READ, &pointer));
  const double *values = pointer.read;
  ck_assert_double_eq(values[0], 1);
  ck_assert(isnan(values[1]));
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_VALUES_ON(side_number(_i), x, 1, 5, 3);
}

TEST(stale_borrowed_memory_is_poisoned_until_the_borrow_ends, DEBUG_ONLY) {
  double data[] = {1, 2};
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){2}, data, &x));
  kept_address(x, MIRRORED_DEVICE, MIRRORED_READ_WRITE);
  ck_assert(isnan(data[0]) && isnan(data[1]));
  ASSERT_OK(mirrored_array_destroy(x));
  ck_assert(data[0] == 1 && data[1] == 2);
}

/* ---- Borrowed memory that is changed without a pointer ---- */

static MirroredArray *wrap(double *data) {
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){3}, data, &x));
  ASSERT_OK(mirrored_array_set_name(x, "theirs"));
  return x;
}

TEST_LOOP(the_next_acquire_reports_a_change_once, DEBUG_ONLY, 2) {
  double data[] = {1, 2, 3};
  MirroredArray *x = wrap(data);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 1, 2, 3);
  data[2] = 9;
  MirroredPointer pointer;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_array_acquire(x, side_number(_i), MIRRORED_READ, &pointer), "\"theirs\"",
               "without a pointer");
  kept_address(x, side_number(_i), MIRRORED_READ);
  ASSERT_OK(mirrored_array_destroy(x));
}

TEST(the_destroy_reports_a_change_once, DEBUG_ONLY) {
  double data[] = {1, 2, 3};
  MirroredArray *x = wrap(data);
  data[0] = 9;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_array_destroy(x), "\"theirs\"",
               "without a pointer");
  ASSERT_OK(mirrored_array_destroy(x));
}

TEST(a_change_through_a_pointer_is_not_reported, DEBUG_ONLY) {
  double data[] = {1, 2, 3};
  MirroredArray *x = wrap(data);
  MirroredPointer pointer;
  ASSERT_OK(
      mirrored_array_acquire(test_view(x, 0, 1), MIRRORED_HOST, MIRRORED_READ_WRITE, &pointer));
  data[0] = 9;
  ASSERT_VALUES_ON(MIRRORED_DEVICE, test_view(x, 1, 2), 2, 3);
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 9, 2, 3);
  ASSERT_OK(mirrored_array_destroy(x));
}
