/* gemv and gemm: the checks, and the cases that a BLAS does not cover. gemv is a product whose b
 * and c have one column. */
#include "algebra/builtin.h"
#include "algebra/product.h"

typedef struct {
  MirroredArray *arrays[3]; /* a, b and c */
  Binding matrices[3];
  MirroredScalar alpha, beta;
  Product product;
} Call;

/* ---- Checks ---- */

static MirroredStatus bind_matrices(Call *call, const char *const parameters[3]) {
  const MirroredArray *a = call->arrays[0];
  for (size_t i = 0; i < 3; i++) {
    const MirroredArray *array = call->arrays[i];
    if (!array) return FAIL_ARGUMENT("%s is NULL", parameters[i]);
    const char *name = builtin_label(array, parameters[i]);
    const char *type = type_info(array->type)->name;
    if (array_context(array) != array_context(a))
      return FAIL_ARGUMENT("array \"%s\" belongs to another context", name);
    if (type_is_integer(array->type))
      return FAIL_ARGUMENT("dense products are not for integers, and array \"%s\" is %s", name,
                           type);
    if (array->type != a->type)
      return FAIL_ARGUMENT("array \"%s\" is %s, but must be %s here", name, type,
                           type_info(a->type)->name);
    call->matrices[i] = (Binding){.name = name, .span = array->span};
  }
  call->product.type = a->type;
  return MIRRORED_OK;
}

/* Gives the extents of op(matrix). */
static MirroredStatus measure(const Call *call, size_t i, MirroredTranspose op, size_t *rows,
                              size_t *columns) {
  const MirroredArray *array = call->arrays[i];
  if ((unsigned)op > MIRRORED_CONJUGATE_TRANSPOSE)
    return FAIL_ARGUMENT("%d is not a MirroredTranspose", (int)op);
  if (array->ndim != 2)
    return FAIL_ARGUMENT("array \"%s\" has %d dimension%s, but a matrix has 2",
                         call->matrices[i].name, array->ndim, array->ndim == 1 ? "" : "s");
  *rows = array->shape[op != MIRRORED_NO_TRANSPOSE];
  *columns = array->shape[op == MIRRORED_NO_TRANSPOSE];
  return MIRRORED_OK;
}

static MirroredStatus check_apart(const Call *call, const MirroredArray *input, const char *name) {
  if (!input || !spans_overlap(input->span, call->matrices[2].span)) return MIRRORED_OK;
  return FAIL_ARGUMENT("the output \"%s\" overlaps the input \"%s\"", call->matrices[2].name,
                       builtin_label(input, name));
}

static MirroredStatus bind_scalar(const Call *call, const MirroredScalar *scalar, const char *name,
                                  Number *number) {
  TRY_IN(scalar_convert(scalar, array_context(call->arrays[0]), call->product.type, number),
         "scalar %s", name);
  return check_apart(call, scalar_array(scalar), name);
}

/* ---- Running ---- */

/* A BLAS takes its scalars from the host. Ones that are in arrays stay where they are, and meet the
 * bare product in a second pass. */
static MirroredStatus multiply_then_scale(Call *call) {
  MirroredArray *c = call->arrays[2];
  MirroredArray *bare = NULL;
  TRY(mirrored_array_create(array_context(c), c->type, 1, &c->count, &bare));
  MirroredScalar one = mirrored_scalar_real(1);
  MirroredStatus status = scalar_convert(&one, array_context(c), c->type, &call->product.alpha);
  call->product.beta = (Number){0};
  call->product.reads_c = false;
  call->matrices[2].span = bare->span;
  if (status == MIRRORED_OK) status = product_run(&call->product, call->matrices);
  if (status == MIRRORED_OK) status = mirrored_array_axpby(call->alpha, bare, call->beta, c);
  mirrored_array_destroy(bare);
  return status;
}

static MirroredStatus multiply(Call *call) {
  Product *product = &call->product;
  for (size_t i = 0; i < 2; i++) TRY(check_apart(call, call->arrays[i], call->matrices[i].name));
  TRY(bind_scalar(call, &call->alpha, "alpha", &product->alpha));
  TRY(bind_scalar(call, &call->beta, "beta", &product->beta));
  product->reads_c = !scalar_is_zero(&call->beta);

  MirroredArray *c = call->arrays[2];
  if (!c->count) return mirrored_array_fill(mirrored_scalar_real(0), c);
  if (!product->k || scalar_is_zero(&call->alpha))
    return product->reads_c ? mirrored_array_scale(call->beta, c)
                            : mirrored_array_fill(mirrored_scalar_real(0), c);
  if (scalar_array(&call->alpha) || scalar_array(&call->beta)) return multiply_then_scale(call);
  return product_run(product, call->matrices);
}

static MirroredStatus gemv(Call *call) {
  Product *product = &call->product;
  TRY(bind_matrices(call, (const char *[]){"a", "x", "y"}));
  TRY(measure(call, 0, product->op_a, &product->m, &product->k));
  product->n = 1;
  for (size_t i = 1; i < 3; i++)
    if (call->arrays[i]->count != (i == 1 ? product->k : product->m))
      return FAIL_ARGUMENT("array \"%s\" has %zu elements, but op(\"%s\") is %zu by %zu",
                           call->matrices[i].name, call->arrays[i]->count, call->matrices[0].name,
                           product->m, product->k);
  return multiply(call);
}

MirroredStatus mirrored_array_gemv(MirroredTranspose op, MirroredScalar alpha, MirroredArray *a,
                                   MirroredArray *x, MirroredScalar beta, MirroredArray *y) {
  Call call = {.arrays = {a, x, y}, .alpha = alpha, .beta = beta, .product = {.op_a = op}};
  return BUILTIN_CALL(gemv(&call));
}

static MirroredStatus gemm(Call *call) {
  Product *product = &call->product;
  const Binding *matrices = call->matrices;
  size_t b_rows = 0;
  size_t c_rows = 0;
  size_t c_columns = 0;
  TRY(bind_matrices(call, (const char *[]){"a", "b", "c"}));
  TRY(measure(call, 0, product->op_a, &product->m, &product->k));
  TRY(measure(call, 1, product->op_b, &b_rows, &product->n));
  TRY(measure(call, 2, MIRRORED_NO_TRANSPOSE, &c_rows, &c_columns));
  if (b_rows != product->k)
    return FAIL_ARGUMENT("op(\"%s\") is %zu by %zu, but op(\"%s\") is %zu by %zu", matrices[0].name,
                         product->m, product->k, matrices[1].name, b_rows, product->n);
  if (c_rows != product->m || c_columns != product->n)
    return FAIL_ARGUMENT("array \"%s\" is %zu by %zu, but the product is %zu by %zu",
                         matrices[2].name, c_rows, c_columns, product->m, product->n);
  return multiply(call);
}

MirroredStatus mirrored_array_gemm(MirroredTranspose op_a, MirroredTranspose op_b,
                                   MirroredScalar alpha, MirroredArray *a, MirroredArray *b,
                                   MirroredScalar beta, MirroredArray *c) {
  Call call = {
      .arrays = {a, b, c}, .alpha = alpha, .beta = beta, .product = {.op_a = op_a, .op_b = op_b}};
  return BUILTIN_CALL(gemm(&call));
}
