/* On the host: the application's own function, and one that takes no share. */
#include <stdatomic.h>
#include <stdlib.h>

#include "own.h"

typedef struct {
  atomic_size_t calls, broken_groups;
} Tally;

/* For a grid that is 8 wide, in groups of 4 by 3. */
static void add_scalar(const MirroredShare *share, void *const *arguments, void *user) {
  Tally *tally = user;
  tally->calls++;
  tally->broken_groups += share->first[0] % 4 || share->end[0] % 4 || share->first[1] % 3 ||
                          share->end[1] % 3 || share->first[2] != 0 || share->end[2] != 1;
  double *values = arguments[0];
  for (size_t j = share->first[1]; j < share->end[1]; j++)
    for (size_t i = share->first[0]; i < share->end[0]; i++)
      values[8 * j + i] += *(const float *)arguments[1];
}

TEST(a_function_gets_whole_groups_and_needs_no_compiler, ANY_DEVICE) {
  setenv("MIRRORED_CC", "/no/such/compiler", 1);
  test_use_options("threads=2");
  MirroredArray *all = test_array(MIRRORED_FLOAT64, 73, NULL);
  double values[73];
  for (size_t i = 0; i < LENGTH(values); i++) values[i] = (double)i;
  test_store(all, MIRRORED_DEVICE, values);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));

  Tally tally = {0};
  MirroredKernel *kernel = own_empty("add_scalar");
  ASSERT_OK(mirrored_kernel_set_source(kernel, MIRRORED_LANGUAGE_C, "is not used"));
  ASSERT_OK(mirrored_kernel_set_function(kernel, add_scalar, &tally));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, test_view(all, 1, 72), MIRRORED_READ_WRITE));
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 1, MIRRORED_FLOAT32, mirrored_scalar_real(0.5)));
  ASSERT_OK(mirrored_kernel_run(kernel, 2, (size_t[]){8, 9}, (size_t[]){4, 3}));
  ASSERT_COPIED(0, 576);
  for (size_t i = 1; i < LENGTH(values); i++) values[i] += 0.5;
  ASSERT_CLOSE(all, LENGTH(values), values, 0);
  ck_assert_uint_eq(tally.calls, 6);
  ck_assert_uint_eq(tally.broken_groups, 0);
}

static void negate(const MirroredShare *share, void *const *arguments, void *user) {
  (void)user;
  for (size_t i = share->first[0]; i < share->end[0]; i++) ((double *)arguments[0])[i] *= -1;
}

TEST(a_function_runs_on_the_debug_device_s_own_memory, DEBUG_ONLY) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  MirroredKernel *kernel = own_empty("negate");
  ASSERT_OK(mirrored_kernel_set_function(kernel, negate, NULL));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, x, MIRRORED_READ_WRITE));
  ASSERT_OK(own_run(kernel, 2));
  ASSERT_VALUES(x, -1, -2);
  ASSERT_COPIED(16, 16);
  ASSERT_OK(mirrored_kernel_set_function(kernel, NULL, NULL));
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, own_run(kernel, 2), "no C source");
}

TEST(a_source_that_takes_no_share_is_called_once, HOST_ONLY | DEBUG_ONLY) {
  test_use_options("threads=2");
  MirroredArray *x = TEST_DOUBLES(1, 2, 3, 4);
  MirroredKernel *kernel = own_empty("scan");
  ASSERT_OK(mirrored_kernel_set_source(kernel, MIRRORED_LANGUAGE_C,
                                       "void scan(double *__restrict__ x, int const n) {\n"
                                       "  for (int i = 1; i < n; i++) x[i] += x[i - 1];\n"
                                       "}"));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, x, MIRRORED_READ_WRITE));
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 1, MIRRORED_INT32, mirrored_scalar_integer(4)));
  ASSERT_OK(mirrored_kernel_run(kernel, 2, (size_t[]){4, 4}, NULL));
  ASSERT_VALUES(x, 1, 3, 6, 10);
  ASSERT_COPIED(32, 32);
}
