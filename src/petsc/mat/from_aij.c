/* From PETSc's own types to MATMIRRORED, by way of AIJ. */
#include "petsc/mat/assembled.h"
#include "petsc/mat/csr.h"
#include "petsc/package.h"

static PetscErrorCode is_aij(Mat mat, PetscBool *answer) {
  return PetscObjectBaseTypeCompareAny((PetscObject)mat, answer, MATSEQAIJ, MATMPIAIJ, "");
}

/* The columns of other ranks that a rank's rows name, ascending. */
typedef struct {
  PetscInt count, *columns;
  int *owner_rank;
  int64_t *owner_row;
} GhostColumns;

static PetscErrorCode find_ghosts(Mat aij, const Csr *csr, GhostColumns *ghosts) {
  const PetscInt entries = csr->starts[aij->rmap->n];
  PetscLayout layout = aij->cmap;
  PetscFunctionBegin;
  PetscCall(PetscMalloc1(entries, &ghosts->columns));
  for (PetscInt k = 0; k < entries; k++)
    if (csr->columns[k] < layout->rstart || csr->columns[k] >= layout->rend)
      ghosts->columns[ghosts->count++] = csr->columns[k];
  PetscCall(PetscSortRemoveDupsInt(&ghosts->count, ghosts->columns));
  PetscCall(PetscMalloc2(ghosts->count, &ghosts->owner_rank, ghosts->count, &ghosts->owner_row));
  for (PetscInt g = 0, row; g < ghosts->count; g++) {
    PetscCall(PetscLayoutFindOwnerIndex(layout, ghosts->columns[g], &ghosts->owner_rank[g], &row));
    ghosts->owner_row[g] = row;
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode number_locally(Mat aij, Csr *csr, const GhostColumns *ghosts) {
  PetscFunctionBegin;
  for (PetscInt k = 0; k < csr->starts[aij->rmap->n]; k++) {
    PetscInt index = csr->columns[k] - aij->cmap->rstart;
    if (index < 0 || index >= aij->cmap->n) {
      PetscCall(PetscFindInt(csr->columns[k], ghosts->count, ghosts->columns, &index));
      index += aij->cmap->n;
    }
    csr->columns[k] = index;
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* In 32 bits if they are all below `bound` and it fits, since a product reads them all. */
static MirroredStatus create_integers(MirroredContext *context, size_t count,
                                      const PetscInt *integers, int64_t bound,
                                      MirroredArray **array) {
  if (bound > INT32_MAX)
    return mirrored_array_create_from(context, INDEX_TYPE, 1, &count, integers, array);
  MirroredPointer held;
  TRY(flat_create(context, MIRRORED_INT32, count, array));
  TRY(mirrored_array_acquire(*array, MIRRORED_HOST, MIRRORED_WRITE, &held));
  for (size_t i = 0; i < count; i++) ((int32_t *)held.write)[i] = (int32_t)integers[i];
  return mirrored_pointer_release(&held);
}

static MirroredStatus create_matrix(MirroredSet *rows, MirroredSet *columns, const Csr *csr,
                                    MirroredMatrix **matrix) {
  MirroredContext *context = mirrored_set_context(rows);
  const size_t size = mirrored_set_size(rows), entries = (size_t)csr->starts[size];
  const size_t width = mirrored_set_size(columns) + mirrored_set_ghost_count(columns);
  MirroredArray *parts[PARTS_OF_A_MATRIX] = {0};
  MirroredStatus status =
      create_integers(context, size + 1, csr->starts, (int64_t)entries, &parts[STARTS]);
  if (status == MIRRORED_OK)
    status = create_integers(context, entries, csr->columns, (int64_t)width, &parts[INDICES]);
  if (status == MIRRORED_OK)
    status =
        mirrored_array_create_from(context, SCALAR_TYPE, 1, &entries, csr->values, &parts[VALUES]);
  if (status == MIRRORED_OK)
    status =
        mirrored_matrix_create(rows, columns, parts[STARTS], parts[INDICES], parts[VALUES], matrix);
  for (size_t i = 0; i < PARTS_OF_A_MATRIX; i++) mirrored_array_destroy(parts[i]);
  return status;
}

/* Collective. */
static MirroredStatus create_set(MirroredContext *context, Mat aij, PetscInt owned,
                                 const GhostColumns *ghosts, const char *name, MirroredSet **set) {
  TRY(aij->rmap->size == 1
          ? mirrored_set_create(context, (size_t)owned, set)
          : mirrored_set_create_distributed(context, PetscObjectComm((PetscObject)aij),
                                            (size_t)owned, (size_t)ghosts->count,
                                            ghosts->owner_rank, ghosts->owner_row, set));
  (void)mirrored_set_set_name(*set, name); /* it only helps messages */
  return MIRRORED_OK;
}

typedef struct {
  Csr csr;
  GhostColumns ghosts;
  MirroredSet *rows, *columns;
  MirroredMatrix *matrix;
} Import;

static PetscErrorCode import(Mat aij, MirroredContext *context, Import *it, Mat *mat) {
  PetscFunctionBegin;
  PetscCall(csr_read(aij, &it->csr));
  PetscCall(find_ghosts(aij, &it->csr, &it->ghosts));
  PetscCall(number_locally(aij, &it->csr, &it->ghosts));
  CALL_LOCAL(create_set(context, aij, aij->rmap->n, &(GhostColumns){0}, "rows", &it->rows));
  CALL_LOCAL(create_set(context, aij, aij->cmap->n, &it->ghosts, "columns", &it->columns));
  PetscCall(set_agree(it->rows, create_matrix(it->rows, it->columns, &it->csr, &it->matrix)));
  const char *name = ((PetscObject)aij)->name;
  (void)mirrored_matrix_set_name(it->matrix, name ? name : "a Mat from AIJ");
  PetscCall(assembled_create(it->matrix, aij, it->ghosts.columns, mat));
  PetscCall(MatPropagateSymmetryOptions(aij, *mat));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode MatCreateMirroredFromAIJ(Mat aij, MirroredContext *context, Mat *mat) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(mat);
  *mat = NULL;
  CHECK_NOT_NULL(aij);
  CHECK_NOT_NULL(context);
  const char *type = ((PetscObject)aij)->type_name;
  PetscBool is_right = PETSC_FALSE;
  if (type) PetscCall(is_aij(aij, &is_right));
  PetscCheck(is_right, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONG,
             "the Mat's type is %s, not aij; MatConvert takes other types",
             type ? type : "not set");
  PetscCheck(aij->assembled && !aij->factortype, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONGSTATE,
             "the AIJ matrix is %s", aij->factortype ? "factored" : "not assembled");
  Import it = {0};
  PetscErrorCode code = import(aij, context, &it, mat);
  mirrored_matrix_destroy(it.matrix);
  mirrored_set_destroy(it.rows);
  mirrored_set_destroy(it.columns);
  PetscCall(PetscFree(it.ghosts.columns));
  PetscCall(PetscFree2(it.ghosts.owner_rank, it.ghosts.owner_row));
  PetscCall(csr_free(&it.csr));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode import_again(Mat aij, Mat mat) {
  PetscFunctionBegin;
  MirroredMatrix *matrix = NULL;
  MirroredArray *values = NULL;
  PetscCall(MatMirroredGetMatrix(mat, &matrix));
  PetscCall(assembled_gather(mat, aij, &values));
  MirroredStatus status = mirrored_array_copy(values, mirrored_matrix_values(matrix));
  mirrored_array_destroy(values);
  CALL_LOCAL(status);
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode assembled_convert_from(Mat source, MatType type, MatReuse reuse, Mat *result) {
  (void)type;
  PetscFunctionBegin;
  MirroredContext *context = NULL;
  if (reuse != MAT_REUSE_MATRIX) PetscCall(package_context_for_type(&context));
  PetscBool is_direct;
  Mat aij = source, made = NULL;
  PetscCall(is_aij(source, &is_direct));
  if (!is_direct) PetscCall(MatConvert(source, MATAIJ, MAT_INITIAL_MATRIX, &aij));
  PetscErrorCode code =
      context ? MatCreateMirroredFromAIJ(aij, context, &made) : import_again(aij, *result);
  if (!is_direct) PetscCall(MatDestroy(&aij));
  PetscCall(code);
  if (reuse == MAT_INITIAL_MATRIX) *result = made;
  if (reuse == MAT_INPLACE_MATRIX) {
    PetscCall(MatHeaderReplace(source, &made));
    assembled_watch(source);
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}
