/* What sparsities and matrix arguments refuse, and that they stay usable. */
#include "sparse/assembly_model.h"

#define REFUSED(...) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, __VA_ARGS__)

/* Two cells in a line. */
typedef struct {
  MirroredSet *cells, *nodes;
  MirroredMap *ends;
  Form form;
  Model model;
} Line;

static Line line_create(void) {
  static const double ends[] = {0, 1, 1, 2};
  Line line = {.cells = test_set("cells", 2), .nodes = test_set("nodes", 3)};
  const Piece piece = piece_of(0, line.cells, line.nodes, 2, ends);
  line.ends = piece.map;
  line.form = (Form){line.cells, .pieces = {{piece}, {piece}}};
  const Lines lines = lines_of(line.nodes, 1, NULL, 0);
  line.model = model_create(lines, lines, 1, &line.form);
  return line;
}

TEST(a_sparsity_refuses_bad_parts_and_maps, DEBUG_ONLY) {
  Line l = line_create();
  const size_t one = 1;
  const MirroredRegion all = MIRRORED_REGION_ALL;
  MirroredSparsity *s = NULL;
  MirroredMatrix *a = NULL;
  REFUSED(mirrored_sparsity_create(0, &l.nodes, &one, 1, &l.nodes, &one, &s), "rows",
          "1 or more parts");
  REFUSED(mirrored_sparsity_create(1, &l.nodes, &one, 1, &l.nodes, (size_t[]){0}, &s), "columns",
          "part 0", "components");
  REFUSED(mirrored_sparsity_create(1, &l.nodes, (size_t[]){SIZE_MAX}, 1, &l.nodes, &one, &s),
          "2^40");
  REFUSED(mirrored_sparsity_create(1, (MirroredSet *[]){NULL}, &one, 1, &l.nodes, &one, &s),
          "NULL");
  REFUSED(mirrored_sparsity_add(l.model.sparsity, l.cells, all, 0, l.ends, 0, l.ends), "is fixed");

  ASSERT_OK(mirrored_sparsity_create(1, &l.nodes, &one, 1, &l.nodes, &one, &s));
  TEST_DEFER(s);
  MirroredMap *same = test_map("same", l.cells, l.cells, MIRRORED_INT32, 1, NUMBERS(0, 1));
  REFUSED(mirrored_sparsity_add(s, l.cells, all, 1, l.ends, 0, l.ends), "row map", "into part 1");
  REFUSED(mirrored_sparsity_add(s, l.cells, all, 0, l.ends, 0, same), "column map", "\"same\"",
          "\"nodes\"");
  REFUSED(mirrored_sparsity_add(s, l.nodes, all, 0, l.ends, 0, l.ends), "is from set \"cells\"");
  REFUSED(mirrored_sparsity_add(s, l.cells, all, 0, NULL, 0, l.ends), "NULL");
  REFUSED(mirrored_sparsity_add(s, l.cells, MIRRORED_REGION_TOP, 0, l.ends, 0, l.ends),
          "not extruded");

  MirroredMap *far = test_map("far", l.cells, l.nodes, MIRRORED_INT32, 1, NUMBERS(0, 3));
  ASSERT_OK(mirrored_sparsity_add(s, l.cells, all, 0, far, 0, l.ends));
  REFUSED(mirrored_matrix_create_from_sparsity(s, MIRRORED_INT32, &a), "real or complex", "int32");
  REFUSED(mirrored_matrix_create_from_sparsity(s, MIRRORED_FLOAT32, &a), "map \"far\" holds 3");
  test_write_numbers(mirrored_map_values(far), NUMBERS(0, 2));
  ASSERT_OK(mirrored_matrix_create_from_sparsity(s, MIRRORED_FLOAT32, &a));
  TEST_DEFER(a);
  ASSERT_VALUES(mirrored_matrix_indices(a), 0, 1, 1, 1, 2);
}

TEST(a_missing_entry_is_named_and_nothing_changes, DEBUG_ONLY) {
  Line l = line_create();
  MirroredParloop *loop = model_run(&l.model, &l.form, MIRRORED_INC);
  test_write_numbers(mirrored_map_values(l.ends), NUMBERS(0, 1, 0, 2));
  REFUSED(mirrored_parloop_run(loop), "parloop \"fill\", argument 0: matrix \"a\"",
          "element 1 of set \"cells\"", "row 0, column 2");
  test_write_numbers(mirrored_map_values(l.ends), NUMBERS(0, 1, 1, 7));
  REFUSED(mirrored_parloop_run(loop), "matrix \"a\"", "map \"map\" holds 7");
  ASSERT_MODEL(&l.model);

  test_write_numbers(mirrored_map_values(l.ends), NUMBERS(0, 1, 1, 2));
  ASSERT_OK(mirrored_parloop_run(loop));
  model_assemble(&l.model, &l.form, MIRRORED_INC);
  ASSERT_MODEL(&l.model);
  test_write_numbers(mirrored_matrix_starts(l.model.matrix), NUMBERS(0, 9, 9, 9));
  REFUSED(mirrored_parloop_run(loop), "matrix \"a\"", "starts or indices have been written");
}

TEST(a_matrix_argument_refuses_what_does_not_fit, DEBUG_ONLY) {
  Line l = line_create();
  MirroredParloop *loop = model_loop(&l.model, &l.form, MIRRORED_INC);
  MirroredMatrix *a = l.model.matrix, *single = NULL;
  ASSERT_OK(mirrored_matrix_create_from_sparsity(l.model.sparsity, MIRRORED_FLOAT32, &single));
  TEST_DEFER(single);
  const Lines mixed = lines_of(l.nodes, 1, l.cells, 1);
  MirroredMatrix *other = model_create(mixed, mixed, 0, NULL).matrix;
  MirroredDat *x = test_dat("x", l.nodes, MIRRORED_FLOAT64, 1, NULL);

  REFUSED(mirrored_parloop_add_matrix(loop, a, l.ends, l.ends, MIRRORED_READ), "argument 3",
          "matrix \"a\"", "INC or WRITE, not READ");
  REFUSED(mirrored_parloop_add_matrix(loop, other, l.ends, l.ends, MIRRORED_INC), "several parts");
  REFUSED(mirrored_parloop_add_mixed_matrix(loop, a, 0, NULL, NULL, 0, NULL, NULL, MIRRORED_INC),
          "1 or more row maps");
  REFUSED(mirrored_parloop_set_matrix(loop, 0, other), "not from the same sparsity");
  REFUSED(mirrored_parloop_set_matrix(loop, 0, single), "float64", "float32");
  REFUSED(mirrored_parloop_set_matrix(loop, 1, a), "not added as a matrix");
  REFUSED(mirrored_parloop_set_dat(loop, 0, x), "added as a matrix, not a Dat");
  REFUSED(mirrored_parloop_mask_matrix(loop, 3, NULL, NULL), "only 3 arguments");
  REFUSED(mirrored_parloop_mask_matrix(loop, 0, TEST_DOUBLES(0), NULL), "\"rows\"", "integers");
  REFUSED(mirrored_parloop_mask_matrix(loop, 0, test_array(MIRRORED_INT32, 1, (int32_t[]){0}),
                                       test_array(MIRRORED_INT32, 2, (int32_t[]){1, -1})),
          "matrix \"a\"", "holds -1 at element 1", "3 columns");
  ASSERT_OK(mirrored_parloop_run(loop));
  model_assemble(&l.model, &l.form, MIRRORED_INC);
  ASSERT_MODEL(&l.model);
}

TEST(a_kernel_of_another_shape_does_not_compile, DEBUG_ONLY) {
  Line l = line_create();
  MirroredParloop *loop = test_loop(l.cells, "wide", "void wide(double a[2][3]) {}", 0, NULL);
  ASSERT_OK(mirrored_parloop_add_matrix(loop, l.model.matrix, l.ends, l.ends, MIRRORED_INC));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, mirrored_parloop_run(loop), "wide");
}
