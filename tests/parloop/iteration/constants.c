/* Constants by name, beside a parameter by value and one that is not used. */
#include "making.h"

enum { TABLE_ROWS = 1000, TABLE_COLUMNS = 100 }; /* more than an element's stack may hold */

static const char source[] = KERNEL(
    static double weigh(int32_t i) { return gain * matrix[1][i % 3] + table[999][i]; }

    void apply(const void *unused, int32_t element, const double shift, double *y) {
      *y = weigh(element) + shift + (unused ? 1e6 : 0);
    });

static MirroredArray *scalar(double value) {
  MirroredArray *array = NULL;
  ASSERT_OK(mirrored_array_create_from(test_context(), MIRRORED_FLOAT64, 0, NULL, &value, &array));
  TEST_DEFER(array);
  return array;
}

TEST(constants_change_with_nothing_compiled, ANY_DEVICE) {
  MirroredSet *set = test_set("cells", 4);
  MirroredDat *y = test_dat("y", set, MIRRORED_FLOAT64, 1, NULL);
  MirroredArray *gain = scalar(2), *shift = scalar(0.5);
  MirroredArray *matrix = test_table(MIRRORED_INT32, 2, 3, NUMBERS(1, 2, 3, 4, 5, 6));
  MirroredArray *table = test_table(MIRRORED_FLOAT64, TABLE_ROWS, TABLE_COLUMNS, NULL);
  MirroredParloop *loop = test_new_loop(set, "apply", source);
  ASSERT_OK(mirrored_parloop_add_constant(loop, "gain", gain));
  ASSERT_OK(mirrored_parloop_add_unused(loop));
  ASSERT_OK(mirrored_parloop_add_index(loop, MIRRORED_INDEX_ELEMENT, MIRRORED_INT32));
  ASSERT_OK(mirrored_parloop_add_constant(loop, "matrix", matrix));
  ASSERT_OK(mirrored_parloop_add_global(loop, shift, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_dat(loop, y, NULL, MIRRORED_WRITE));
  ASSERT_OK(mirrored_parloop_add_constant(loop, "table", table));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_COPIED(8 + 24 + 8, 0);
  ASSERT_DAT(y, 8.5, 10.5, 12.5, 8.5);

  const uint64_t builds = test_counter(MIRRORED_KERNEL_BUILDS);
  test_write_numbers(matrix, NUMBERS(0, 0, 0, 7, 8, 9));
  test_write_numbers(test_view(table, TABLE_ROWS - 1, 1), (double[TABLE_COLUMNS]){100, 0, 0, 400});
  ASSERT_OK(mirrored_parloop_set_global(loop, 0, scalar(-1)));
  test_forget_copies();
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_COPIED(8 + 24 + 8 * TABLE_COLUMNS, 0);
  ASSERT_DAT(y, 93.5, -7.5, -8.5, 393.5);
  ASSERT_COUNTER(MIRRORED_KERNEL_BUILDS, builds);
}
