/* Between a MirroredScalar and the bytes of one element. */
#ifndef ALGEBRA_SCALAR_H
#define ALGEBRA_SCALAR_H

#include <mirrored/algebra.h>

#include "backend/backend.h"

/* Checks that the scalar can stand for a value of that type in that context. A number is then in
 * *number; for an array, that is zeros. */
MirroredStatus scalar_convert(const MirroredScalar *scalar, const MirroredContext *context,
                              MirroredType type, Number *number);

MirroredScalar scalar_from_number(const Number *number, MirroredType type);

/* NULL for a number. */
static inline MirroredArray *scalar_array(const MirroredScalar *scalar) {
  return scalar->kind == MIRRORED_SCALAR_ARRAY ? scalar->array : NULL;
}

/* Whether it is the number zero, of either sign. */
bool scalar_is_zero(const MirroredScalar *scalar);

#endif
