/* The element tensors of degree-6 hexahedra, scalar and vector, which no stack would hold. */
#include <stdio.h>

#include "making.h"

/* Each tensor has one shifted diagonal. The shift is the last number of a table. */
static void try_tensor(size_t side, size_t size, size_t table_size) {
  char source[512];
  (void)snprintf(source, sizeof source,
                 "#define N %zu\n"
                 "void outer(double a[N][N], const double *x, const int8_t *table) {\n"
                 "  for (int i = 0; i < N; i++) a[i][(i + table[%zu]) %% N] += x[i] + a[i][i];\n"
                 "}",
                 side, table_size - 1);
  double *rows = test_allocate(size * side, sizeof *rows);
  double *numbers = test_allocate(side + size, sizeof *numbers);
  for (size_t i = 0; i < size * side; i++) {
    const size_t row = i / side + i % side;
    rows[i] = (double)row;
  }
  for (size_t i = 0; i < side + size; i++) numbers[i] = (double)(i + 1);
  MirroredSet *cells = test_set("cells", size), *nodes = test_set("nodes", side + size);
  MirroredMap *map = test_map("map", cells, nodes, MIRRORED_INT32, side, rows);
  MirroredDat *x = test_dat("x", nodes, MIRRORED_FLOAT64, 1, numbers);
  MirroredDat *tensors = test_dat("tensors", cells, MIRRORED_FLOAT64, side * side, NULL);
  MirroredArray *table = test_array(MIRRORED_INT8, table_size, NULL);
  test_write_numbers(test_view(table, table_size - 1, 1), NUMBERS(5));
  test_forget_copies();
  ASSERT_OK(RUN(cells, "outer", source, DIRECT(WRITE, tensors), INDIRECT(READ, x, map),
                GLOBAL(READ, table)));
  ASSERT_COPIED(4 * size * side + 8 * (side + size) + 1, 0);

  double *expected = test_allocate(size * side * side, sizeof *expected);
  for (size_t cell = 0; cell < size; cell++)
    for (size_t i = 0; i < side; i++)
      expected[(cell * side + i) * side + (i + 5) % side] = (double)(cell + i + 1);
  ASSERT_CLOSE(mirrored_dat_owned(tensors), size * side * side, expected, 0);
}

TEST(a_tensor_of_343_by_343_doubles_works, FAST_DEVICES & ~DRIVER_ONLY) {
  try_tensor(343, test_runs_on(SIMULATORS) ? 2 : 70, 65);
}

/* A copy of that table for each element would pass the limit. */
TEST(so_does_one_of_1029_by_1029_with_a_table_of_65_mib, ANY_DEVICE & ~SIMULATORS) {
  try_tensor(1029, 3, 65 << 20);
}

TEST(workers_keep_to_their_own_tensors_from_the_least_size_on, OCLGRIND_ONLY) {
  try_tensor(91, 3, 65);
}
