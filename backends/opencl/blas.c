/* Dense products by CLBlast. */
#include "opencl.h"

#include <clblast_c.h>
#include <limits.h>

#include "backend/library.h"
#include "base/types.h"

static Library clblast = {.folder = MIRRORED_CLBLAST_FOLDER, .file = "libclblast.so.1"};

#ifdef MIRRORED_CLBLAST_IS_LINKED
/* A CLBlast that was built with us is found only through the linker's run path. */
__attribute__((used)) static CLBlastStatusCode (*const keeps_it_linked)(void) = CLBlastClearCache;
#endif

static const CLBlastTranspose ops[] = {CLBlastTransposeNo, CLBlastTransposeYes,
                                       CLBlastTransposeConjugate};

static cl_float2 pair_of_floats(Number number) {
  return (cl_float2){{number.floats[0], number.floats[1]}};
}

static cl_double2 pair_of_doubles(Number number) {
  return (cl_double2){{number.doubles[0], number.doubles[1]}};
}

#define RETURN_FOR_TYPE(CALL, routine)                                                            \
  switch (p->type) {                                                                              \
  case MIRRORED_FLOAT32: return CALL(CLBlastS##routine, p->alpha.floats[0], p->beta.floats[0]);   \
  case MIRRORED_FLOAT64: return CALL(CLBlastD##routine, p->alpha.doubles[0], p->beta.doubles[0]); \
  case MIRRORED_COMPLEX64:                                                                        \
    return CALL(CLBlastC##routine, pair_of_floats(p->alpha), pair_of_floats(p->beta));            \
  default: return CALL(CLBlastZ##routine, pair_of_doubles(p->alpha), pair_of_doubles(p->beta));   \
  }

/* A buffer, and an offset in elements. */
#define PLACE(matrix) (matrix).buffer, (matrix).offset / type_info(p->type)->size

static CLBlastStatusCode gemv(LibraryFunction function, const Product *p, cl_command_queue queue,
                              cl_event *event) {
  size_t columns = product_columns_of_a(p);
#define GEMV(name, alpha, beta)                                                                    \
  LIBRARY_CALL(function, name, CLBlastLayoutRowMajor, ops[p->op_a], product_rows_of_a(p), columns, \
               alpha, PLACE(p->a), columns, PLACE(p->b), 1, beta, PLACE(p->c), 1, &queue, event)
  RETURN_FOR_TYPE(GEMV, gemv);
}

static CLBlastStatusCode gemm(LibraryFunction function, const Product *p, cl_command_queue queue,
                              cl_event *event) {
#define GEMM(name, alpha, beta)                                                               \
  LIBRARY_CALL(function, name, CLBlastLayoutRowMajor, ops[p->op_a], ops[p->op_b], p->m, p->n, \
               p->k, alpha, PLACE(p->a), product_columns_of_a(p), PLACE(p->b),                \
               product_columns_of_b(p), beta, PLACE(p->c), p->n, &queue, event)
  RETURN_FOR_TYPE(GEMM, gemm);
}

/* CLBlast counts whole elements from the start of a buffer, in an int. */
static bool can_reach(Matrix matrix, size_t elements, size_t size) {
  return matrix.offset % size == 0 && matrix.offset / size + elements <= INT_MAX;
}

MirroredStatus opencl_multiply(Device *device, const Product *product, Fence **done) {
  static const char *const names[2][4] = {
      {"CLBlastSgemm", "CLBlastDgemm", "CLBlastCgemm", "CLBlastZgemm"},
      {"CLBlastSgemv", "CLBlastDgemv", "CLBlastCgemv", "CLBlastZgemv"}};
  OpenCL *opencl = (OpenCL *)device;
  TRY(opencl_check_fault(opencl));
  size_t size = type_info(product->type)->size;
  size_t results = product->m * product->n;
  if (!can_reach(product->a, product->m * product->k, size) ||
      !can_reach(product->b, product->k * product->n, size) ||
      !can_reach(product->c, results, size))
    return MIRRORED_ERROR_UNAVAILABLE;
  bool is_gemv = product_is_gemv(product);
  LibraryFunction function =
      library_find(&clblast, names[is_gemv][product->type - MIRRORED_FLOAT32]);
  if (!function) return MIRRORED_ERROR_UNAVAILABLE;

  /* Its gemv multiplies y by a beta of zero, which would keep a NaN that the memory held. */
  if (is_gemv && !product->reads_c)
    TRY(opencl_zero(device, product->c.buffer, product->c.offset, results * size, NULL));
  bool is_first = !opencl->has_used_clblast;
  opencl->has_used_clblast = true;
  /* Only its last kernel writes c, so after a failure ours can still do the work. */
  if ((is_gemv ? gemv : gemm)(function, product, opencl->compute, (cl_event *)done) !=
      CLBlastSuccess)
    return MIRRORED_ERROR_UNAVAILABLE;
  clFlush(opencl->compute);
  if (is_first) opencl_drain_at_exit(opencl);
  return MIRRORED_OK;
}

void opencl_leave_clblast(const OpenCL *opencl) {
  if (!opencl->has_used_clblast) return;
  LibraryFunction function = library_find(&clblast, "CLBlastClearCache");
  if (function) ((CLBlastStatusCode(*)(void))function)();
}
