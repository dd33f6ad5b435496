/* Stories of sparse matrices and their assembly. */
#include "story.h"

static const char stiffness[] =
    KERNEL(void stiffness(double a[2][2]) { a[0][0] = 1, a[0][1] = 2, a[1][0] = 3, a[1][1] = 4; });

static MirroredMatrix *make_matrix(void) {
  MirroredSet *set = story_set(2);
  MirroredArray *starts = story_list(MIRRORED_INT64, 3, NUMBERS(0, 2, 4));
  MirroredArray *indices = STORY_INTEGERS(1, 0, 0, 1), *values = STORY_DOUBLES(2, 1, 3, 4);
  MirroredMatrix *a = NULL;
  MAKE(matrix, a, mirrored_matrix_create(set, set, starts, indices, values, &a));
  return a;
}

static MirroredParloop *make_assembly(MirroredMatrix **a) {
  const size_t one = 1;
  MirroredSet *set = story_set(2);
  MirroredMap *map = story_map(set, set, 2, NUMBERS(0, 1, 0, 1));
  MirroredSparsity *sparsity = NULL;
  MAKE(sparsity, sparsity, mirrored_sparsity_create(1, &set, &one, 1, &set, &one, &sparsity));
  STEP(mirrored_sparsity_add(sparsity, set, MIRRORED_REGION_ALL, 0, map, 0, map));
  MAKE(matrix, *a, mirrored_matrix_create_from_sparsity(sparsity, MIRRORED_FLOAT64, a));
  MirroredParloop *loop = story_loop(set, "stiffness", stiffness, 0, NULL);
  STEP(mirrored_parloop_add_matrix(loop, *a, map, map, MIRRORED_INC));
  return loop;
}

STORY(a_matrix_multiplies_and_is_edited, FAST_DEVICES, USUAL_FAULTS, NULL) {
  MirroredMatrix *a = make_matrix();
  MirroredArray *x = STORY_DOUBLES(1, 10), *y = STORY_DOUBLES(100, 200), *rows = STORY_INTEGERS(0);
  STEP(mirrored_matrix_set_name(a, "a"));
  STEP(mirrored_matrix_multiply(MIRRORED_NO_TRANSPOSE, REAL(1), a, x, REAL(1), y)); /* 121, 243 */
  STEP(mirrored_matrix_multiply(MIRRORED_TRANSPOSE, REAL(1), a, x, REAL(1), y));    /* 152, 285 */
  STEP(mirrored_matrix_write_diagonal(a, x, MIRRORED_INC));
  STEP(mirrored_matrix_zero_rows_and_columns(a, rows, REAL(1), x, y));
  STEP(mirrored_matrix_read_diagonal(a, x));
  EXPECT_VALUES(mirrored_matrix_values(a), 0, 1, 0, 14);
  EXPECT_VALUES(x, 1, 14);
  EXPECT_VALUES(y, 1, 282);
}

STORY(a_matrix_is_assembled_with_a_mask, FAST_DEVICES, USUAL_FAULTS, NULL) {
  MirroredMatrix *a = NULL;
  MirroredParloop *loop = make_assembly(&a);
  MirroredArray *rows = STORY_INTEGERS(0);
  STEP(mirrored_parloop_run(loop));
  STEP(mirrored_parloop_mask_matrix(loop, 0, rows, NULL));
  STEP(mirrored_parloop_run(loop));
  EXPECT_VALUES(mirrored_matrix_values(a), 2, 4, 12, 16);
}

/* What takes no memory cannot lack it. */
STORY(repeated_products_and_assemblies_allocate_nothing, HOST_ONLY | DEBUG_ONLY, 0, NULL) {
  MirroredMatrix *a = make_matrix(), *assembled = NULL;
  MirroredParloop *loop = make_assembly(&assembled);
  MirroredArray *x = STORY_DOUBLES(1, 10), *y = STORY_DOUBLES(0, 0);
  FaultRecord warm;
  for (int turn = 0; turn < 2; turn++) {
    warm = faults_record();
    STEP(mirrored_matrix_multiply(MIRRORED_NO_TRANSPOSE, REAL(1), a, x, REAL(1), y));
    STEP(mirrored_matrix_multiply(MIRRORED_TRANSPOSE, REAL(1), a, x, REAL(1), y));
    STEP(mirrored_array_fill(REAL(0), mirrored_matrix_values(assembled)));
    STEP(mirrored_parloop_run(loop));
  }
  EXPECT(faults_record().chances[FAULT_HOST_MEMORY] == warm.chances[FAULT_HOST_MEMORY]);
  EXPECT(faults_record().chances[FAULT_DEVICE_MEMORY] == warm.chances[FAULT_DEVICE_MEMORY]);
  EXPECT_VALUES(y, 104, 170);
  EXPECT_VALUES(mirrored_matrix_values(assembled), 2, 4, 6, 8);
}
