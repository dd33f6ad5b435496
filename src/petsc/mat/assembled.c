/* Making and destroying a MATMIRRORED. */
#include "petsc/mat/assembled.h"

#include <mirrored/petsc_package.h>

#include "array/ban.h"
#include "mesh/set.h"
#include "petsc/mat/mat.h"
#include "petsc/sets.h"
#include "sparse/matrix.h"

/* ---- The type, before it has a matrix ---- */

static PetscErrorCode refuse_set_up(Mat mat) {
  PetscFunctionBegin;
  SETERRQ(PetscObjectComm((PetscObject)mat), PETSC_ERR_SUP,
          "a Mat of type " MATMIRRORED " is not filled by MatSetValues; assemble an AIJ matrix and "
          "MatConvert it, or use MatCreateMirroredWithMatrix");
}

static PetscErrorCode refuse_values(Mat mat, PetscInt m, const PetscInt rows[], PetscInt n,
                                    const PetscInt columns[], const PetscScalar values[],
                                    InsertMode mode) {
  (void)m, (void)rows, (void)n, (void)columns, (void)values, (void)mode;
  PetscFunctionBegin;
  mat->insertmode = NOT_SET_VALUES;
  mat->assembled = (PetscBool)(mat->data != NULL); /* MatSetValues has cleared it */
  SETERRQ(PETSC_COMM_SELF, PETSC_ERR_SUP,
          "a Mat of type " MATMIRRORED " is not filled by MatSetValues; write its matrix's values, "
          "or MatConvert an AIJ matrix to it");
}

static PetscErrorCode begin_assembly(Mat mat, MatAssemblyType type) {
  (void)type;
  return mat->data ? PETSC_SUCCESS : refuse_set_up(mat);
}

static PetscErrorCode construct(Mat mat) {
  PetscFunctionBegin;
  mat->data = NULL;
  mat->ops->setup = refuse_set_up;
  mat->ops->setvalues = refuse_values;
  mat->ops->assemblybegin = begin_assembly;
  mat->ops->convertfrom = assembled_convert_from;
  PetscCall(PetscObjectChangeTypeName((PetscObject)mat, MATMIRRORED));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode mat_register(void) {
  return MatRegister(MATMIRRORED, construct);
}

/* ---- Giving it one ---- */

static void stop_watching(Assembled *self) {
  for (size_t i = 0; i < PARTS_OF_A_MATRIX; i++) mirrored_private_stop_watching(&self->changes[i]);
  for (size_t i = 0; i < VALUES; i++) mirrored_private_stop_watching(&self->pattern_changes[i]);
}

void assembled_watch(Mat mat) {
  Assembled *self = mat->data;
  stop_watching(self);
  for (size_t i = 0; i < PARTS_OF_A_MATRIX; i++)
    mirrored_private_watch(&self->changes[i], matrix_part(self->matrix, i), mat_state(mat));
  for (size_t i = 0; i < VALUES; i++)
    mirrored_private_watch(&self->pattern_changes[i], matrix_part(self->matrix, i),
                           (int64_t *)&mat->nonzerostate);
}

static PetscErrorCode destroy(Mat mat) {
  Assembled *self = mat->data;
  PetscFunctionBegin;
  stop_watching(self);
  mirrored_matrix_destroy(self->matrix);
  sides_destroy(&self->sides);
  PetscCall(PetscFree(self->ghost_columns));
  PetscCall(PetscFree2(self->row_columns, self->row_values));
  PetscCall(PetscFree(mat->data));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static MirroredStatus number_owned(MirroredDat *numbers, PetscInt first) {
  MirroredPointer held;
  mirrored_private_mark_internal(mirrored_dat_owned(numbers));
  TRY(mirrored_array_acquire(mirrored_dat_owned(numbers), MIRRORED_HOST, MIRRORED_WRITE, &held));
  for (size_t i = 0; i < held.count; i++) ((PetscInt *)held.write)[i] = first + (PetscInt)i;
  return mirrored_pointer_release(&held);
}

static MirroredStatus read_ghosts(MirroredDat *numbers, PetscInt *ghost_columns) {
  const MirroredSet *set = mirrored_dat_set(numbers);
  const size_t count = mirrored_set_ghost_count(set);
  MirroredArray *ghosts = NULL;
  TRY(mirrored_dat_update_ghosts(numbers));
  TRY(mirrored_array_view(mirrored_dat_local(numbers), mirrored_set_size(set), count, &ghosts));
  MirroredStatus status = mirrored_array_read(ghosts, count * sizeof *ghost_columns, ghost_columns);
  mirrored_array_destroy(ghosts);
  return status;
}

/* Collective, which MatGetRow is not, so it cannot wait until then. */
static PetscErrorCode find_ghost_columns(Mat mat) {
  Assembled *self = mat->data;
  MirroredSet *columns = mirrored_matrix_column_set(self->matrix);
  PetscFunctionBegin;
  if (!set_is_distributed(columns)) PetscFunctionReturn(PETSC_SUCCESS);
  MirroredDat *numbers = NULL;
  MirroredStatus status = mirrored_dat_create(columns, INDEX_TYPE, 1, &numbers);
  if (status == MIRRORED_OK) status = number_owned(numbers, mat->cmap->rstart);
  status = mirrored_private_agree(columns->transport, status);
  if (status == MIRRORED_OK) status = read_ghosts(numbers, self->ghost_columns);
  mirrored_dat_destroy(numbers);
  PetscCall(mat_agree(mat, status));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode attach(Mat mat, MirroredMatrix *matrix, Mat model,
                             const PetscInt *ghost_columns) {
  MirroredSet *rows = mirrored_matrix_row_set(matrix),
              *columns = mirrored_matrix_column_set(matrix);
  const size_t ghosts = mirrored_set_ghost_count(columns);
  PetscFunctionBegin;
  PetscCall(MatSetType(mat, MATMIRRORED));
  if (model) PetscCall(MatSetBlockSizesFromMats(mat, model, model));
  for (size_t i = 0; !model && i < 2; i++)
    if (matrix->block_sizes[i] > 1)
      PetscCall(
          PetscLayoutSetBlockSize(i ? mat->cmap : mat->rmap, (PetscInt)matrix->block_sizes[i]));
  Assembled *self;
  PetscCall(PetscNew(&self));
  mat->data = self;
  mat->ops->destroy = destroy;
  mat->ops->setup = NULL;
  mat->ops->convert = assembled_convert;
  assembled_set_operations(mat);
  assembled_set_host_operations(mat);
  assembled_set_descriptions(mat);
  CALL_LOCAL(mirrored_matrix_retain(matrix));
  self->matrix = matrix;
  self->family = ((PetscObject)mat)->id;
  self->first_pattern = mat->nonzerostate;
  assembled_watch(mat);
  PetscCall(sides_create(&self->sides, columns, 1, rows, 1));
  PetscCall(mat_set_up(mat));
  PetscCall(PetscMalloc1(ghosts, &self->ghost_columns));
  if (model) PetscCall(PetscArraycpy(self->ghost_columns, ghost_columns, ghosts));
  if (!model) PetscCall(find_ghost_columns(mat));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode assembled_create(MirroredMatrix *matrix, Mat model, const PetscInt *ghost_columns,
                                Mat *mat) {
  PetscFunctionBegin;
  PetscCall(PetscMirroredInitializePackage());
  MPI_Comm comm;
  if (model) PetscCall(PetscObjectGetComm((PetscObject)model, &comm));
  if (!model) PetscCall(set_communicator(mirrored_matrix_row_set(matrix), &comm));
  Mat made;
  PetscCall(MatCreate(comm, &made));
  PetscCall(mat_deliver(attach(made, matrix, model, ghost_columns), made, mat));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode MatCreateMirroredWithMatrix(MirroredMatrix *matrix, Mat *mat) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(mat);
  *mat = NULL;
  CHECK_NOT_NULL(matrix);
  const char *name = mirrored_matrix_name(matrix);
  PetscCall(set_agree(mirrored_matrix_row_set(matrix),
                      check_scalar_type("matrix", name, mirrored_matrix_values(matrix))));
  PetscCall(assembled_create(matrix, NULL, NULL, mat));
  if (*name) PetscCall(PetscObjectSetName((PetscObject)*mat, name));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode MatMirroredGetMatrix(Mat mat, MirroredMatrix **matrix) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(matrix);
  *matrix = NULL;
  CHECK_NOT_NULL(mat);
  PetscCall(mat_check_type(mat, MATMIRRORED, "MatCreateMirroredFromAIJ"));
  if (!mat->data) PetscCall(refuse_set_up(mat));
  *matrix = ((Assembled *)mat->data)->matrix;
  PetscFunctionReturn(PETSC_SUCCESS);
}
