/* Making and destroying the Mat of a parloop. */
#include "petsc/mat/matrix_free.h"

#include <mirrored/petsc_package.h>

#include "petsc/sets.h"

#define TYPE_NAME "mirroredparloop"

static PetscErrorCode create(MirroredParloop *loop, size_t input, size_t output, Mat *mat);

static PetscErrorCode view(Mat mat, PetscViewer viewer) {
  const MatrixFree *self = mat->data;
  PetscFunctionBegin;
  PetscBool is_text = PETSC_FALSE;
  PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
  if (is_text)
    PetscCall(PetscViewerASCIIPrintf(viewer, "parloop \"%s\" on %s\n", self->product.loop->name,
                                     mirrored_context_resource(mat_context(mat))));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode destroy(Mat mat) {
  MatrixFree *self = mat->data;
  PetscFunctionBegin;
  action_stop(&self->product);
  action_stop(&self->diagonal);
  selection_destroy(&self->rows);
  selection_destroy(&self->columns);
  sides_destroy(&self->sides);
  PetscCall(PetscFree(mat->data));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* The two share the loops. */
static PetscErrorCode fill_duplicate(Mat made, Mat mat, MatDuplicateOption option) {
  const Action *diagonal = &((MatrixFree *)mat->data)->diagonal;
  PetscFunctionBegin;
  if (diagonal->loop)
    PetscCall(MatMirroredSetDiagonalParloop(made, diagonal->loop, diagonal->output));
  if (option != MAT_COPY_VALUES) PetscFunctionReturn(MatZeroEntries(made));
  PetscCall(MatCopy(mat, made, SAME_NONZERO_PATTERN));
  PetscCall(MatPropagateSymmetryOptions(mat, made));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode duplicate(Mat mat, MatDuplicateOption option, Mat *result) {
  const Action *product = &((MatrixFree *)mat->data)->product;
  PetscFunctionBegin;
  Mat made = NULL;
  PetscCall(create(product->loop, product->input, product->output, &made));
  PetscCall(mat_deliver(fill_duplicate(made, mat, option), made, result));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode set_up(Mat mat, MirroredParloop *loop, size_t input, size_t output) {
  PetscFunctionBegin;
  const MirroredDat *x = loop->bindings[input].dat, *y = loop->bindings[output].dat;
  MatrixFree *self;
  PetscCall(PetscNew(&self));
  self->scale = 1;
  mat->data = self;
  mat->ops->destroy = destroy;
  PetscCall(sides_create(&self->sides, x->set, x->components, y->set, y->components));
  PetscCall(mat_agree(mat, action_start(&self->product, mat, loop, input, output)));
  PetscCall(PetscObjectChangeTypeName((PetscObject)mat, TYPE_NAME));
  matrix_free_set_products(mat);
  matrix_free_set_changes(mat);
  mat->ops->duplicate = duplicate;
  mat->ops->view = view;
  PetscCall(mat_set_up(mat));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode create(MirroredParloop *loop, size_t input, size_t output, Mat *mat) {
  PetscFunctionBegin;
  MPI_Comm comm;
  PetscCall(set_communicator(loop->signature.set, &comm));
  Mat made;
  PetscCall(MatCreate(comm, &made));
  PetscCall(mat_deliver(set_up(made, loop, input, output), made, mat));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode MatCreateMirroredWithParloop(MirroredParloop *loop, size_t input, size_t output,
                                            Mat *mat) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(mat);
  *mat = NULL;
  CHECK_NOT_NULL(loop);
  PetscCall(PetscMirroredInitializePackage());
  PetscCall(action_check_argument(loop, input, true));
  PetscCall(action_check_argument(loop, output, false));
  PetscCall(action_check_sole_use(loop, input, output));
  PetscCall(create(loop, input, output, mat));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static MirroredStatus check_diagonal(const MirroredParloop *loop, size_t output,
                                     const MirroredDat *like) {
  const MirroredDat *dat = loop->bindings[output].dat;
  if (dat->set == like->set && dat->components == like->components) return MIRRORED_OK;
  return REFUSE("parloop \"%s\", argument %zu: Dat \"%s\" has %zu components on set \"%s\", but "
                "the Mat's output has %zu on set \"%s\"",
                loop->name, output, dat_label(dat), dat->components, set_label(dat->set),
                like->components, set_label(like->set));
}

PetscErrorCode MatMirroredSetDiagonalParloop(Mat mat, MirroredParloop *loop, size_t output) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(mat);
  CHECK_NOT_NULL(loop);
  PetscCall(mat_check_type(mat, TYPE_NAME, "MatCreateMirroredWithParloop"));
  PetscCall(mat_check_square(mat, "a diagonal"));
  MatrixFree *self = mat->data;
  PetscCall(action_check_argument(loop, output, false));
  PetscCall(action_check_sole_use(loop, NO_INPUT, output));
  PetscCall(mat_agree(mat, check_diagonal(loop, output, self->sides.left)));
  PetscCall(mat_agree(mat, action_start(&self->diagonal, mat, loop, NO_INPUT, output)));
  PetscFunctionReturn(PETSC_SUCCESS);
}
