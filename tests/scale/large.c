/* Arrays past 4 GiB. The tests touch few pages, so they need address space and not memory. An
 * offset that was cut to 32 bits would land near the start, so that is checked too. */
#include <sys/mman.h>

#include "parloop/iteration/making.h"

#define GIB_4 ((size_t)1 << 32)

static MirroredStatus unmap(void *pages) {
  return munmap(pages, GIB_4 + 4096) ? MIRRORED_ERROR_MEMORY : MIRRORED_OK;
}

/* Zeros that are borrowed, and so are never filled in. */
static MirroredArray *untouched_bytes(size_t count, uint8_t **bytes) {
  *bytes = mmap(NULL, GIB_4 + 4096, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ck_assert_ptr_ne(*bytes, MAP_FAILED);
  madvise(*bytes, GIB_4, MADV_HUGEPAGE); /* reading then takes few faults */
  test_defer(*bytes, unmap);
  MirroredArray *array = NULL;
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_UINT8, 1, &count, *bytes, &array));
  TEST_DEFER(array);
  return array;
}

/* Where it is more than the device's largest buffer, the work on its views goes in blocks. */
TEST(views_past_4_gib_are_copied_filled_reduced_and_looped_over,
     HOST_ONLY | DEBUG_ONLY | DRIVER_ONLY) {
  const size_t edge = GIB_4 / sizeof(double);
  MirroredArray *x = test_array(MIRRORED_FLOAT64, edge + 1024, NULL);
  MirroredArray *start = test_view(x, 0, 12), *across = test_view(x, edge - 2, 4);
  MirroredArray *past = test_view(x, edge + 8, 4), *all_past = test_view(x, edge, 12);
  MirroredScalar dot;
  test_write_numbers(across, NUMBERS(1, 2, 3, 4));
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(10), past));
  ASSERT_OK(mirrored_array_axpy(mirrored_scalar_real(2), across, past));
  bool fits = test_counter(MIRRORED_DEVICE_BYTES_USED) > GIB_4;
  ck_assert(fits || test_runs_on(DRIVER_ONLY));
  if (fits) ASSERT_COPIED(32, 0);

  ASSERT_OK(mirrored_array_dot(across, past, &dot));
  ck_assert(dot.real == 12 + 28 + 48 + 72);
  MirroredSet *set = test_set("rows", 4);
  MirroredArray *sum = test_array(MIRRORED_FLOAT64, 1, NULL);
  ASSERT_OK(RUN(set, "add",
                KERNEL(void add(double *y, const double *x, double *sum) { *y += *x, *sum += *x; }),
                DIRECT(READ_WRITE, test_wrap("past", set, past)),
                DIRECT(READ, test_wrap("across", set, across)), GLOBAL(INC, sum)));
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), test_view(x, edge + 9, 1)));
  test_forget_copies();
  ASSERT_VALUES(all_past, 3, 4, 0, 0, 0, 0, 0, 0, 13, 0, 19, 22);
  ASSERT_VALUES(start, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  if (fits) ASSERT_COPIED(0, 24);
  ASSERT_VALUES(sum, 10);
}

TEST(a_sum_counts_past_2_to_the_32, HOST_ONLY) {
  uint8_t *bytes = NULL;
  MirroredArray *x = untouched_bytes(GIB_4 + 100, &bytes);
  test_write_numbers(test_view(x, 7, 1), NUMBERS(1));
  test_write_numbers(test_view(x, GIB_4 + 98, 2), NUMBERS(10, 100));
  MirroredScalar sum;
  ASSERT_OK(mirrored_array_reduce(MIRRORED_REDUCE_SUM, x, &sum));
  ck_assert_int_eq(sum.integer, 111);
}

TEST(a_loop_reaches_elements_and_rows_past_2_to_the_32, HOST_ONLY) {
  const double far = (double)GIB_4;
  uint8_t *bytes = NULL;
  MirroredSet *rows = test_set("rows", GIB_4 + 100), *pairs = test_set("pairs", 2);
  MirroredArray *x = untouched_bytes(GIB_4 + 100, &bytes);
  MirroredDat *dat = test_wrap("x", rows, x);
  MirroredMap *map =
      test_map("ends", pairs, rows, MIRRORED_INT64, 2, NUMBERS(1, far + 3, far + 3, far + 2));
  ASSERT_OK(RUN(pairs, "mark", KERNEL(void mark(uint8_t * x) { x[0] += 1, x[1] += 10; }),
                INDIRECT(INC, dat, map)));

  MirroredSet *few = NULL;
  ASSERT_OK(mirrored_set_create_subset(rows, test_table(MIRRORED_INT64, 2, 1, NUMBERS(far + 3, 1)),
                                       &few));
  TEST_DEFER(few);
  ASSERT_OK(
      RUN(few, "twice", KERNEL(void twice(uint8_t * x) { *x *= 2; }), DIRECT(READ_WRITE, dat)));
  ASSERT_VALUES(test_view(x, 0, 4), 0, 2, 0, 0);
  ASSERT_VALUES(test_view(x, GIB_4, 4), 0, 0, 10, 22);
}
