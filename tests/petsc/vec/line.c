#include "petsc/vec/line.h"

#include <math.h>

static PetscScalar diagonal_at(PetscInt node) {
  return (PetscScalar)(4 + node % 3);
}

static MirroredSet *create_nodes(const Line *line) {
  int64_t starts[MAX_RANKS], first = line->first;
  MPI_Allgather(&first, 1, MPI_INT64_T, starts, 1, MPI_INT64_T, MPI_COMM_WORLD);
  int64_t ghosts[] = {(first + line->total - 1) % line->total, (first + line->rows) % line->total};
  int owners[2];
  for (int g = 0; g < 2; g++) {
    owners[g] = rank_count - 1;
    while (starts[owners[g]] > ghosts[g]) owners[g]--;
    ghosts[g] -= starts[owners[g]];
  }
  MirroredSet *nodes = NULL;
  ASSERT_OK(mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, (size_t)line->rows,
                                            line->rows ? 2 : 0, owners, ghosts, &nodes));
  TEST_DEFER(nodes);
  ASSERT_OK(mirrored_set_set_name(nodes, "nodes"));
  return nodes;
}

static MirroredParloop *create_stencil(const Line *line) {
  size_t rows = (size_t)line->rows;
  double *around = test_allocate(3 * rows, sizeof *around);
  for (size_t i = 0; i < rows; i++) {
    around[3 * i] = (double)(i > 0 ? i - 1 : rows);
    around[3 * i + 1] = (double)i;
    around[3 * i + 2] = (double)(i + 1 < rows ? i + 1 : rows + 1);
  }
  MirroredMap *map = test_map("around", line->nodes, line->nodes, MIRRORED_INT32, 3, around);
  MirroredType type = PetscMirroredScalarType();
  PetscScalar weights[] = {line->weights.left, line->weights.right, line->weights.cubic};
  return LOOP(line->nodes, "stencil",
              NUMBER_TYPE
              "void stencil(number *out, const number *x, const number *d, const number *w) {"
              "  *out = w[0] * x[0] + (*d + w[2] * x[1] * x[1]) * x[1] + w[1] * x[2];"
              "}",
              DIRECT(WRITE, test_dat("out", line->nodes, type, 1, NULL)),
              INDIRECT(READ, line->diagonal, map), DIRECT(READ, line->diagonal),
              GLOBAL(READ, test_array(type, 3, weights)));
}

static Mat create_matrix(const Line *line) {
  Mat matrix;
  PETSC_OK(MatCreateAIJ(PETSC_COMM_WORLD, line->rows, line->rows, line->total, line->total, 3, NULL,
                        2, NULL, &matrix));
  test_defer_petsc(matrix);
  for (PetscInt i = line->first; i < line->first + line->rows; i++) {
    PetscInt columns[] = {(i + line->total - 1) % line->total, i, (i + 1) % line->total};
    PetscScalar values[] = {line->weights.left, diagonal_at(i), line->weights.right};
    PETSC_OK(MatSetValues(matrix, 1, &i, 3, columns, values, ADD_VALUES));
  }
  PETSC_OK(MatAssemblyBegin(matrix, MAT_FINAL_ASSEMBLY));
  PETSC_OK(MatAssemblyEnd(matrix, MAT_FINAL_ASSEMBLY));
  return matrix;
}

Line line_create(PetscInt rows, Weights weights) {
  Line line = {.rows = rows, .weights = weights};
  MPI_Allreduce(&rows, &line.total, 1, MPIU_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Scan(&rows, &line.first, 1, MPIU_INT, MPI_SUM, MPI_COMM_WORLD);
  line.first -= rows;
  line.nodes = create_nodes(&line);
  line.diagonal = test_dat("diagonal", line.nodes, PetscMirroredScalarType(), 1, NULL);
  PetscScalar *diagonal = test_allocate((size_t)rows, sizeof *diagonal);
  for (PetscInt i = 0; i < rows; i++) diagonal[i] = diagonal_at(line.first + i);
  ASSERT_OK(mirrored_array_write(mirrored_dat_owned(line.diagonal), BYTES(rows), diagonal));
  line.stencil = create_stencil(&line);
  line.matrix = create_matrix(&line);
  return line;
}

Vec line_vec(const Line *line, MirroredDat **dat) {
  MirroredDat *own = test_dat("x", line->nodes, PetscMirroredScalarType(), 1, NULL);
  if (dat) *dat = own;
  Vec vec;
  PETSC_OK(VecCreateMirroredWithDat(own, &vec));
  test_defer_petsc(vec);
  return vec;
}

Vec line_standard_vec(const Line *line) {
  return vec_of_type(PETSC_COMM_WORLD, line->rows, VECSTANDARD);
}

PetscErrorCode line_run(const Line *line, Vec x, Vec out) {
  PetscFunctionBeginUser;
  MirroredDat *from, *to;
  PetscCall(VecGetMirroredDat(x, line->nodes, 1, MIRRORED_READ, &from));
  PetscCall(VecGetMirroredDat(out, line->nodes, 1, MIRRORED_WRITE, &to));
  ASSERT_OK(mirrored_parloop_set_dat(line->stencil, 0, to));
  ASSERT_OK(mirrored_parloop_set_dat(line->stencil, 1, from));
  ASSERT_OK(mirrored_parloop_run(line->stencil));
  PetscCall(VecRestoreMirroredDat(out, &to));
  PetscCall(VecRestoreMirroredDat(x, &from));
  PetscFunctionReturn(0);
}

PetscErrorCode line_multiply(const Line *line, Vec x, Vec out) {
  PetscFunctionBeginUser;
  PetscCall(MatMult(line->matrix, x, out));
  const PetscScalar *from;
  PetscScalar *to;
  PetscCall(VecGetArrayRead(x, &from));
  PetscCall(VecGetArray(out, &to));
  for (PetscInt i = 0; i < line->rows; i++)
    to[i] += line->weights.cubic * from[i] * from[i] * from[i];
  PetscCall(VecRestoreArray(out, &to));
  PetscCall(VecRestoreArrayRead(x, &from));
  PetscFunctionReturn(0);
}

void fill_with_three(MirroredDat *dat) {
  ASSERT_OK(RUN(mirrored_dat_set(dat), "three", NUMBER_TYPE "void three(number *x) { *x = 3; }",
                DIRECT(WRITE, dat)));
}

/* ---- Any Vec ---- */

Vec vec_of_type(MPI_Comm comm, PetscInt rows, VecType type) {
  test_use_as_default_context();
  Vec vec;
  PETSC_OK(VecCreate(comm, &vec));
  test_defer_petsc(vec);
  PETSC_OK(VecSetSizes(vec, rows, PETSC_DECIDE));
  PETSC_OK(VecSetType(vec, type));
  return vec;
}

Vec vec_duplicate(Vec vec) {
  Vec duplicate;
  PETSC_OK(VecDuplicate(vec, &duplicate));
  test_defer_petsc(duplicate);
  return duplicate;
}

MirroredArray *vec_array(Vec vec) {
  MirroredArray *array = NULL;
  PETSC_OK(VecMirroredGetArray(vec, &array));
  return array;
}

void vec_count_from(Vec vec, double start) {
  PetscInt rows;
  PetscScalar *entries;
  PETSC_OK(VecGetLocalSize(vec, &rows));
  PETSC_OK(VecGetArrayWrite(vec, &entries));
  for (PetscInt i = 0; i < rows; i++) entries[i] = start + (double)i;
  PETSC_OK(VecRestoreArrayWrite(vec, &entries));
}

void array_count_from(MirroredArray *array, MirroredSide side, double start) {
  size_t count = mirrored_array_count(array);
  PetscScalar *values = test_allocate(count, sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = start + (double)i;
  test_store(array, side, values);
}

void check_entries(const char *file, int line, Vec vec, size_t count, const double *expected) {
  PetscInt rows;
  const PetscScalar *entries;
  PETSC_OK(VecGetLocalSize(vec, &rows));
  if ((size_t)rows != count) test_fail(file, line, "%d entries, not %zu", (int)rows, count);
  PETSC_OK(VecGetArrayRead(vec, &entries));
  for (size_t i = 0; i < count; i++)
    if (entries[i] != expected[i])
      test_fail(file, line, "entry %zu is %g%+gi, not %g", i, PetscRealPart(entries[i]),
                PetscImaginaryPart(entries[i]), expected[i]);
  PETSC_OK(VecRestoreArrayRead(vec, &entries));
}

void check_same(const char *file, int line, const char *what, Vec vec, Vec expected,
                double tolerance) {
  PetscInt rows, expected_rows;
  const PetscScalar *a, *e;
  PETSC_OK(VecGetLocalSize(vec, &rows));
  PETSC_OK(VecGetLocalSize(expected, &expected_rows));
  ASSERT_EQUAL(rows, expected_rows);
  PETSC_OK(VecGetArrayRead(vec, &a));
  PETSC_OK(VecGetArrayRead(expected, &e));
  for (PetscInt i = 0; i < rows; i++)
    if (a[i] != e[i] && !(PetscAbsScalar(a[i] - e[i]) <= tolerance * fmax(1, PetscAbsScalar(e[i]))))
      test_fail(file, line, "%s: entry %d is %.17g%+gi, not %.17g%+gi", what, (int)i,
                PetscRealPart(a[i]), PetscImaginaryPart(a[i]), PetscRealPart(e[i]),
                PetscImaginaryPart(e[i]));
  PETSC_OK(VecRestoreArrayRead(expected, &e));
  PETSC_OK(VecRestoreArrayRead(vec, &a));
}

double vec_norm(Vec vec, NormType type) {
  PetscReal norm;
  PETSC_OK(VecNorm(vec, type, &norm));
  return norm;
}
