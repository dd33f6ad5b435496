#include <math.h>

#include "objects.h"

static MirroredArray *numbering_of(MirroredType type, size_t count, const double *rows) {
  MirroredArray *numbering = test_array(type, count, NULL);
  test_write_numbers(numbering, rows);
  return numbering;
}

/* Also checks that it is a permutation. */
static MirroredArray *find_numbering(MirroredMap *map, size_t rows) {
  MirroredArray *numbering = NULL;
  uint64_t version = mirrored_array_version(mirrored_map_values(map));
  ASSERT_OK(mirrored_map_find_numbering(map, &numbering));
  TEST_DEFER(numbering);
  ck_assert_uint_eq(mirrored_array_version(mirrored_map_values(map)), version);
  ck_assert_int_eq(mirrored_array_type(numbering), MIRRORED_INT64);
  ck_assert_uint_eq(mirrored_array_count(numbering), rows);
  const double *new_rows = test_read_numbers(numbering);
  bool *taken = test_allocate(rows, sizeof *taken);
  for (size_t i = 0; i < rows; i++) {
    ASSERT_THAT(new_rows[i] >= 0 && new_rows[i] < (double)rows && !taken[(size_t)new_rows[i]],
                "row %zu goes to %g", i, new_rows[i]);
    taken[(size_t)new_rows[i]] = true;
  }
  return numbering;
}

TEST_LOOP(a_dat_moves_each_row_to_its_new_place, ANY_DEVICE, 4) {
  MirroredDat *dat = test_dat("x", test_set("nodes", 3), MIRRORED_INT16, 2, NULL);
  test_store(mirrored_dat_owned(dat), MIRRORED_DEVICE, (int16_t[]){1, 2, 3, 4, 5, 6});
  ASSERT_OK(mirrored_dat_renumber(dat, numbering_of(MIRRORED_INT32 + _i, 3, NUMBERS(1, 2, 0))));
  ASSERT_COPIED(0, 12);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, mirrored_dat_owned(dat), 5, 6, 1, 2, 3, 4);
}

TEST_LOOP(a_map_is_renumbered_at_its_source_or_its_target, ANY_DEVICE, 4) {
  MirroredSet *edges = test_set("edges", 3), *nodes = test_set("nodes", 4);
  MirroredMap *map =
      test_map("ends", edges, nodes, MIRRORED_INT32 + _i, 2, NUMBERS(0, 1, 1, 2, 2, 3));
  ASSERT_OK(
      mirrored_map_renumber(map, nodes, numbering_of(MIRRORED_INT64, 4, NUMBERS(3, 0, 1, 2))));
  ASSERT_VALUES(mirrored_map_values(map), 3, 0, 0, 1, 1, 2);
  ASSERT_OK(mirrored_map_renumber(map, edges, numbering_of(MIRRORED_INT32, 3, NUMBERS(1, 2, 0))));
  ASSERT_VALUES(mirrored_map_values(map), 1, 2, 3, 0, 0, 1);
  ASSERT_COPIED(0, 0);
}

TEST(a_map_of_a_set_to_itself_is_renumbered_at_both_ends, ANY_DEVICE) {
  MirroredSet *cells = test_set("cells", 3);
  MirroredMap *map = test_map("parent", cells, cells, MIRRORED_INT32, 1, NUMBERS(0, 0, 1));
  ASSERT_OK(mirrored_map_renumber(map, cells, numbering_of(MIRRORED_INT64, 3, NUMBERS(1, 2, 0))));
  ASSERT_VALUES(mirrored_map_values(map), 2, 1, 1);
}

static double mean_spread(MirroredMap *map, size_t cells) {
  const double *node = test_read_numbers(mirrored_map_values(map));
  double sum = 0;
  for (size_t i = 0; i < cells; i++, node += 3)
    sum += fmax(fmax(node[0], node[1]), node[2]) - fmin(fmin(node[0], node[1]), node[2]);
  return sum / (double)cells;
}

/* Numbered row by row, a cell's nodes are SIDE apart; at random, SIDE * SIDE / 2. */
TEST(a_found_numbering_brings_the_nodes_of_a_shuffled_mesh_together, FAST_DEVICES) {
  enum { SIDE = 100, NODES = SIDE * SIDE };
  size_t cells = 0;
  const double *ordered = test_triangles(SIDE, &cells);
  const size_t *node_order = test_permutation(NODES, 1), *cell_order = test_permutation(cells, 2);
  double *values = test_allocate(3 * cells, sizeof *values);
  double *labels = test_allocate(NODES, sizeof *labels);
  for (size_t i = 0; i < 3 * cells; i++)
    values[i] = (double)node_order[(size_t)ordered[3 * cell_order[i / 3] + i % 3]];
  for (size_t i = 0; i < NODES; i++) labels[i] = (double)i;
  MirroredSet *nodes = test_set("nodes", NODES);
  MirroredMap *map =
      test_map("corners", test_set("cells", cells), nodes, MIRRORED_INT32, 3, values);
  MirroredDat *label = test_dat("label", nodes, MIRRORED_FLOAT64, 1, labels);

  MirroredArray *numbering = find_numbering(map, NODES);
  ASSERT_OK(mirrored_map_renumber(map, nodes, numbering));
  ASSERT_OK(mirrored_dat_renumber(label, numbering));
  ck_assert_double_lt(mean_spread(map, cells), 2 * SIDE);
  const double *moved = test_read_numbers(mirrored_dat_owned(label));
  const double *rows = test_read_numbers(mirrored_map_values(map));
  for (size_t i = 0; i < 3 * cells; i++)
    ASSERT_THAT(moved[(size_t)rows[i]] == values[i], "corner %zu leads to another node", i);
}

TEST(a_found_numbering_covers_separate_pieces_and_unused_rows, ANY_DEVICE) {
  MirroredSet *nodes = test_set("nodes", 8), *none = test_set("none", 0);
  MirroredMap *map =
      test_map("ends", test_set("edges", 3), nodes, MIRRORED_UINT32, 2, NUMBERS(0, 7, 5, 1, 3, 3));
  const double *rows = test_read_numbers(find_numbering(map, 8));
  ck_assert(fabs(rows[0] - rows[7]) == 1 && fabs(rows[5] - rows[1]) == 1);
  find_numbering(test_map("empty", none, nodes, MIRRORED_INT32, 2, NULL), 8);
  MirroredMap *nowhere = test_map("nowhere", none, none, MIRRORED_INT32, 2, NULL);
  ASSERT_OK(mirrored_map_renumber(nowhere, none, find_numbering(nowhere, 0)));
}
