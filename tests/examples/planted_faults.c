/* Mistakes that a device could make without reporting an error, each in one check of mirrored-info.
 * The linker puts them between that program and the library. They are for the debug device. */
#include <mirrored/mirrored.h>

#include "support/wrap.h"

static MirroredStatus flip_byte(MirroredArray *array, size_t index) {
  MirroredPointer pointer;
  MirroredStatus status =
      mirrored_array_acquire(array, MIRRORED_DEVICE, MIRRORED_READ_WRITE, &pointer);
  if (status != MIRRORED_OK) return status;
  if (pointer.count) ((unsigned char *)pointer.write)[index] ^= 1;
  return mirrored_pointer_release(&pointer);
}

/* Copies nothing. */
WRAP(MirroredStatus, mirrored_array_prefetch, MirroredArray *array, MirroredSide side) {
  (void)array;
  (void)side;
  return MIRRORED_OK;
}

/* Stores just past the end. */
WRAP(MirroredStatus, mirrored_array_scale, MirroredScalar a, MirroredArray *x) {
  MirroredStatus status = __real_mirrored_array_scale(a, x);
  return status != MIRRORED_OK ? status : flip_byte(x, mirrored_array_count(x));
}

/* Rounds its factor a little too much. */
WRAP(MirroredStatus, mirrored_array_axpy, MirroredScalar a, MirroredArray *x, MirroredArray *y) {
  a.real *= 1 + 1e-12;
  return __real_mirrored_array_axpy(a, x, y);
}

/* Uploads its output. */
WRAP(MirroredStatus, mirrored_array_cast, MirroredArray *x, MirroredArray *y) {
  MirroredStatus status = __real_mirrored_array_prefetch(y, MIRRORED_DEVICE);
  return status != MIRRORED_OK ? status : __real_mirrored_array_cast(x, y);
}

/* Swaps its operands. */
WRAP(MirroredStatus, mirrored_array_dot, MirroredArray *x, MirroredArray *y,
     MirroredScalar *result) {
  return __real_mirrored_array_dot(y, x, result);
}

/* Does not conjugate b. */
WRAP(MirroredStatus, mirrored_array_gemm, MirroredTranspose op_a, MirroredTranspose op_b,
     MirroredScalar alpha, MirroredArray *a, MirroredArray *b, MirroredScalar beta,
     MirroredArray *c) {
  if (op_b == MIRRORED_CONJUGATE_TRANSPOSE) op_b = MIRRORED_TRANSPOSE;
  return __real_mirrored_array_gemm(op_a, op_b, alpha, a, b, beta, c);
}

static MirroredArray *latest_sum;
static int runs;

WRAP(MirroredStatus, mirrored_parloop_add_global, MirroredParloop *loop, MirroredArray *global,
     MirroredAccess access) {
  if (access == MIRRORED_INC) latest_sum = global;
  return __real_mirrored_parloop_add_global(loop, global, access);
}

/* Loses the second run of all. Changes the last bit of a sum in the last deterministic run, which
 * is the 30th: 12 checks make two runs, and 2 make three. */
WRAP(MirroredStatus, mirrored_parloop_run, MirroredParloop *loop) {
  if (++runs == 2) return MIRRORED_OK;
  MirroredStatus status = __real_mirrored_parloop_run(loop);
  return status == MIRRORED_OK && runs == 30 ? flip_byte(latest_sum, 0) : status;
}
