#include "petsc/mat/hoop.h"

#if defined(PETSC_USE_REAL_SINGLE)
#define REAL "float"
#else
#define REAL "double"
#endif
#if defined(PETSC_USE_COMPLEX)
#define SCALAR_KERNEL(...) "typedef " REAL " _Complex Scalar;" #__VA_ARGS__
#else
#define SCALAR_KERNEL(...) "typedef " REAL " Scalar;" #__VA_ARGS__
#endif

static const char product_source[] = SCALAR_KERNEL(
    void spring(Scalar y[2][2], const Scalar x[2][2], const Scalar *k, const Scalar *coupling) {
      for (int c = 0; c < 2; c++) {
        y[0][c] += k[0] * (x[0][c] + x[0][c] - x[1][c]) + coupling[0] * x[1][1 - c];
        y[1][c] += k[0] * (x[1][c] + x[1][c] - x[0][c]) + coupling[1] * x[0][1 - c];
      }
    });

static const char diagonal_source[] =
    SCALAR_KERNEL(void spring_diagonal(const Scalar *k, Scalar *y) {
      for (int i = 0; i < 4; i++) y[i] += k[0] + k[0];
    });

static const char difference_source[] =
    SCALAR_KERNEL(void difference(const Scalar *x, Scalar *y) { y[0] = x[2] - x[1] - x[1]; });

static PetscScalar stiffness_of(PetscInt edge) {
  return 1 + (PetscReal)(edge * edge % 7);
}

static MirroredDat *scalars_on(const char *name, MirroredSet *set, size_t components) {
  return test_dat(name, set, PetscMirroredScalarType(), components, NULL);
}

static void spread(Hoop *hoop, bool is_serial) {
  static const PetscInt starts[][4] = {{0, HOOP_NODES}, {0, 11, HOOP_NODES}, {0, 7, 7, HOOP_NODES}};
  const int ranks = is_serial ? 1 : rank_count, rank = is_serial ? 0 : my_rank;
  ASSERT_THAT(ranks <= 3, "a hoop has at most 3 ranks");
  hoop->comm = is_serial ? PETSC_COMM_SELF : PETSC_COMM_WORLD;
  hoop->first = starts[ranks - 1][rank];
  hoop->size = starts[ranks - 1][rank + 1] - hoop->first;
  const size_t size = (size_t)hoop->size;
  if (is_serial) {
    hoop->nodes = test_set("nodes", size);
    hoop->edges = test_set("edges", size);
    return;
  }
  const int next = rank == 0 ? ranks - 1 : 0;
  ASSERT_OK(mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, size, size ? 1 : 0,
                                            &next, &(int64_t){0}, &hoop->nodes));
  TEST_DEFER(hoop->nodes);
  ASSERT_OK(mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, size, 0, NULL, NULL,
                                            &hoop->edges));
  TEST_DEFER(hoop->edges);
  ASSERT_OK(mirrored_set_set_name(hoop->nodes, "nodes"));
  ASSERT_OK(mirrored_set_set_name(hoop->edges, "edges"));
}

static Mat create_aij(const Hoop *hoop, PetscInt rows_for_each) {
  Mat aij;
  PETSC_OK(MatCreate(hoop->comm, &aij));
  test_defer_petsc(aij);
  PETSC_OK(MatSetSizes(aij, rows_for_each * hoop->size, 2 * hoop->size, PETSC_DETERMINE,
                       PETSC_DETERMINE));
  PETSC_OK(MatSetBlockSizes(aij, rows_for_each, 2));
  PETSC_OK(MatSetType(aij, MATAIJ));
  PETSC_OK(MatSeqAIJSetPreallocation(aij, 6, NULL));
  PETSC_OK(MatMPIAIJSetPreallocation(aij, 6, NULL, 6, NULL));
  PETSC_OK(MatSetOption(aij, MAT_KEEP_NONZERO_PATTERN, PETSC_TRUE));
  return aij;
}

static void find_rows(PetscInt edge, PetscInt rows[4]) {
  for (PetscInt i = 0; i < 4; i++) rows[i] = (2 * edge + i) % HOOP_ROWS;
}

static Mat assemble(const Hoop *hoop, PetscScalar g, PetscScalar h) {
  Mat aij = create_aij(hoop, 2);
  for (PetscInt edge = hoop->first, rows[4]; edge < hoop->first + hoop->size; edge++) {
    const PetscScalar k = stiffness_of(edge);
    const PetscScalar element[4][4] = {
        {2 * k, 0, -k, g}, {0, 2 * k, g, -k}, {-k, h, 2 * k, 0}, {h, -k, 0, 2 * k}};
    find_rows(edge, rows);
    PETSC_OK(MatSetValues(aij, 4, rows, 4, rows, element[0], ADD_VALUES));
  }
  finish_assembly(aij);
  return aij;
}

Hoop hoop_create(unsigned options) {
  Hoop hoop;
  spread(&hoop, options & SERIAL);
  double ends[HOOP_NODES][2];
  PetscScalar stiffness[HOOP_NODES];
  for (PetscInt i = 0; i < hoop.size; i++) {
    ends[i][0] = (double)i;
    ends[i][1] = (double)(options & SERIAL ? (i + 1) % hoop.size : i + 1);
    stiffness[i] = stiffness_of(hoop.first + i);
  }
  const PetscScalar coupling[] = {0.5, options & LOPSIDED ? number(-0.25, 0.75) : 0.5};
  hoop.ends = test_map("ends", hoop.edges, hoop.nodes, MIRRORED_INT32, 2, ends[0]);
  hoop.x = scalars_on("x", hoop.nodes, 2);
  hoop.y = scalars_on("y", hoop.nodes, 2);
  hoop.stiffness = scalars_on("stiffness", hoop.edges, 1);
  ASSERT_OK(mirrored_array_write(mirrored_dat_owned(hoop.stiffness),
                                 (size_t)hoop.size * sizeof *stiffness, stiffness));
  hoop.coupling = test_array(PetscMirroredScalarType(), 2, coupling);
  hoop.product = LOOP(hoop.edges, "spring", product_source, INDIRECT(INC, hoop.y, hoop.ends),
                      INDIRECT(READ, hoop.x, hoop.ends), DIRECT(READ, hoop.stiffness),
                      GLOBAL(READ, hoop.coupling));
  hoop.diagonal = LOOP(hoop.edges, "spring_diagonal", diagonal_source, DIRECT(READ, hoop.stiffness),
                       INDIRECT(INC, hoop.y, hoop.ends));
  hoop.aij = assemble(&hoop, coupling[0], coupling[1]);
  return hoop;
}

Mat hoop_mat(const Hoop *hoop, int kind) {
  Mat mat;
  if (kind == ASSEMBLED) {
    PETSC_OK(MatCreateMirroredFromAIJ(hoop->aij, test_context(), &mat));
  } else {
    PETSC_OK(MatCreateMirroredWithParloop(hoop->product, 1, 0, &mat));
    PETSC_OK(MatMirroredSetDiagonalParloop(mat, hoop->diagonal, 1));
  }
  test_defer_petsc(mat);
  return mat;
}

MirroredParloop *hoop_difference(const Hoop *hoop, Mat *aij) {
  *aij = create_aij(hoop, 1);
  for (PetscInt edge = hoop->first, columns[4]; edge < hoop->first + hoop->size; edge++) {
    find_rows(edge, columns);
    PETSC_OK(MatSetValues(*aij, 1, &edge, 2, columns + 1, (PetscScalar[]){-2, 1}, ADD_VALUES));
  }
  finish_assembly(*aij);
  MirroredDat *differences = scalars_on("differences", hoop->edges, 1);
  return LOOP(hoop->edges, "difference", difference_source, INDIRECT(READ, hoop->x, hoop->ends),
              DIRECT(WRITE, differences));
}
