/* A matrix that a loop has assembled, as a MATMIRRORED. */
#include <stdio.h>

#include "petsc/mat/compare.h"
#include "support/forbid.h"

enum { NODES = 3, BLOCK = 2, LINES = 2 * BLOCK };

/* A periodic line: each rank's last cell has the next rank's first node. */
static MirroredMatrix *assemble_by_loop(MirroredArray *boundary) {
  const MirroredType type =
      sizeof(PetscScalar) > sizeof(double) ? MIRRORED_COMPLEX128 : MIRRORED_FLOAT64;
  const size_t components = BLOCK;
  MirroredSet *set = NULL;
  MirroredSparsity *sparsity = NULL;
  MirroredMatrix *a = NULL;
  ASSERT_OK(mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, NODES, 1,
                                            (int[]){(my_rank + 1) % rank_count}, (int64_t[]){0},
                                            &set));
  TEST_DEFER(set);
  MirroredMap *ends = test_map("ends", set, set, MIRRORED_INT32, 2, NUMBERS(0, 1, 1, 2, 2, 3));
  ASSERT_OK(mirrored_sparsity_create(1, &set, &components, 1, &set, &components, &sparsity));
  TEST_DEFER(sparsity);
  ASSERT_OK(mirrored_sparsity_add(sparsity, set, MIRRORED_REGION_ALL, 0, ends, 0, ends));
  ASSERT_OK(mirrored_matrix_create_from_sparsity(sparsity, type, &a));
  TEST_DEFER(a);
  char source[128];
  snprintf(source, sizeof source,
           "void count(double %s *a) { for (int k = 0; k < 16; k++) a[k] = k + 1; }",
           type == MIRRORED_FLOAT64 ? "" : "_Complex");
  MirroredParloop *loop = test_loop(set, "count", source, 0, NULL);
  ASSERT_OK(mirrored_parloop_add_matrix(loop, a, ends, ends, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_mask_matrix(loop, 0, boundary, boundary));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_OK(mirrored_matrix_zero_rows(a, boundary, mirrored_scalar_real(7), NULL, NULL));
  return a;
}

static Mat assemble_by_petsc(void) {
  const PetscInt first = my_rank * NODES, boundary = BLOCK * first + 1, size = NODES * BLOCK;
  PetscScalar values[LINES * LINES];
  for (int k = 0; k < LINES * LINES; k++) values[k] = k + 1;
  Mat aij;
  PETSC_OK(MatCreate(PETSC_COMM_WORLD, &aij));
  test_defer_petsc(aij);
  PETSC_OK(MatSetSizes(aij, size, size, PETSC_DETERMINE, PETSC_DETERMINE));
  PETSC_OK(MatSetBlockSize(aij, BLOCK));
  PETSC_OK(MatSetType(aij, MATAIJ));
  PETSC_OK(MatSetUp(aij));
  for (PetscInt node = first; node < first + NODES; node++) {
    const PetscInt ends[] = {node, (node + 1) % (rank_count * NODES)};
    PETSC_OK(MatSetValuesBlocked(aij, 2, ends, 2, ends, values, ADD_VALUES));
  }
  finish_assembly(aij);
  PETSC_OK(MatZeroRowsColumns(aij, 1, &boundary, 7, NULL, NULL));
  return aij;
}

TEST(a_matrix_from_a_loop_is_a_mat_with_its_block_size, HOST_ONLY | DEBUG_ONLY | ANY_CUDA) {
  Mat mat, aij = assemble_by_petsc(), converted;
  MirroredMatrix *matrix = assemble_by_loop(test_array(MIRRORED_INT32, 1, (int32_t[]){1}));
  FORBID(); /* it copies only a table of its own */
  PETSC_OK(MatCreateMirroredWithMatrix(matrix, &mat));
  ALLOW();
  test_defer_petsc(mat);
  ASSERT_SAME_MAT(mat, aij);
  PETSC_OK(MatConvert(mat, MATAIJ, MAT_INITIAL_MATRIX, &converted));
  test_defer_petsc(converted);
  ASSERT_SAME_MAT(converted, aij);
}
