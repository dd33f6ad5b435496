/* Every work-item of a grid runs once, whatever its groups. */
#include "own.h"

static MirroredKernel *counting_kernel(MirroredArray *counts, size_t width, size_t height) {
  MirroredKernel *kernel =
      own_kernel("GLOBAL double *counts, int width, int height",
                 "counts[(k * height + j) * width + i] += 1 + i + 100 * j + 10000 * k;");
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, counts, MIRRORED_READ_WRITE));
  ASSERT_OK(
      mirrored_kernel_set_scalar(kernel, 1, MIRRORED_INT32, mirrored_scalar_real((double)width)));
  ASSERT_OK(
      mirrored_kernel_set_scalar(kernel, 2, MIRRORED_INT32, mirrored_scalar_real((double)height)));
  return kernel;
}

static const struct {
  int ndim;
  size_t grid[3], group[3];
} cases[] = {
    {1, {97, 1, 1}, {0}},
    {2, {12, 5, 1}, {0}},
    {3, {12, 6, 4}, {4, 3, 2}},
    {3, {7, 3, 2}, {0}},
};

TEST_LOOP(each_work_item_runs_once, ANY_DEVICE, LENGTH(cases)) {
  test_use_options("threads=3");
  const size_t *grid = cases[_i].grid;
  size_t count = grid[0] * grid[1] * grid[2];
  double *expected = test_allocate(count, sizeof *expected);
  for (size_t k = 0, at = 0; k < grid[2]; k++)
    for (size_t j = 0; j < grid[1]; j++)
      for (size_t i = 0; i < grid[0]; i++) expected[at++] = (double)(1 + i + 100 * j + 10000 * k);
  MirroredArray *counts = test_array(MIRRORED_FLOAT64, count, NULL);
  ASSERT_OK(mirrored_kernel_run(counting_kernel(counts, grid[0], grid[1]), cases[_i].ndim, grid,
                                cases[_i].group[0] ? cases[_i].group : NULL));
  ASSERT_CLOSE(counts, count, expected, 0);
  ASSERT_COPIED(0, 8 * count);
}

TEST(an_empty_grid_runs_nothing_and_loses_nothing, ANY_DEVICE) {
  MirroredArray *y = TEST_DOUBLES(4, 5);
  MirroredKernel *kernel = own_axpy(1, TEST_DOUBLES(1, 2), y);
  ASSERT_OK(mirrored_kernel_set_array(kernel, 2, y, MIRRORED_WRITE));
  ASSERT_OK(mirrored_kernel_run(kernel, 2, (size_t[]){2, 0}, (size_t[]){2, 1}));
  ASSERT_OK(own_run(kernel, 0));
  MirroredArray *none = test_array(MIRRORED_FLOAT64, 0, NULL);
  ASSERT_OK(own_run(own_axpy(1, none, none), 0));
  ASSERT_VALUES(y, 4, 5);
  ASSERT_COPIED(0, 0);
  ck_assert_uint_eq(test_counter(MIRRORED_KERNEL_LAUNCHES), 0);
}

#define ASSERT_REFUSED(ndim, grid, group, ...)                                          \
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_kernel_run(kernel, ndim, grid, group), \
               "kernel \"own\"", __VA_ARGS__)
#define EXTENTS(...) ((size_t[]){__VA_ARGS__})

TEST(a_grid_or_a_group_that_cannot_run_is_refused, ANY_DEVICE) {
  MirroredArray *y = TEST_DOUBLES(4, 5);
  MirroredKernel *kernel = own_axpy(1, TEST_DOUBLES(1, 2), y);
  ASSERT_REFUSED(0, EXTENTS(2), NULL, "1 to 3 dimensions, not 0");
  ASSERT_REFUSED(4, EXTENTS(2, 1, 1, 1), NULL, "not 4");
  ASSERT_REFUSED(2, EXTENTS(2, 7), EXTENTS(1, 2), "dimension 1", "2, does not divide", "7");
  ASSERT_REFUSED(1, EXTENTS(2), EXTENTS(0), "0, does not divide");
  ASSERT_REFUSED(2, EXTENTS(SIZE_MAX / 2, 4), NULL, "cannot count");
  if (test_runs_on(ANY_OPENCL | ANY_CUDA))
    ASSERT_REFUSED(2, EXTENTS(512, 512), EXTENTS(512, 512), "262144 work-items", "allows");
  if (test_runs_on(ANY_CUDA)) {
    ASSERT_REFUSED(3, EXTENTS(1, 1, 128), EXTENTS(1, 1, 128), "dimension 2", "128", "allows 64");
    ASSERT_REFUSED(2, EXTENTS(1, 70000), EXTENTS(1, 1), "70000 groups", "allows 65535");
  }
  ASSERT_VALUES(y, 4, 5);
  ASSERT_COPIED(0, 0);
}
