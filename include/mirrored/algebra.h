/* Algebra on whole arrays, on whichever side is active.
 *
 * The arrays of one call have the same context and, unless said otherwise, the same type and number
 * of elements; their shapes may differ. An output may be the very same range as an input; any other
 * overlap with an output is ARGUMENT. An output that is not also read is not copied first. A call
 * may return before the device has finished, unless it returns a value. */
#ifndef MIRRORED_ALGEBRA_H
#define MIRRORED_ALGEBRA_H

#include <mirrored/array.h>

MIRRORED_BEGIN_DECLS

/* Which member of a MirroredScalar has its value. */
typedef enum {
  MIRRORED_SCALAR_REAL,
  MIRRORED_SCALAR_COMPLEX,
  MIRRORED_SCALAR_INTEGER,
  MIRRORED_SCALAR_ARRAY,
} MirroredScalarKind;

/* A number, converted to the type of the arrays that it meets. One that the type cannot stand for
 * (an imaginary part for a real type; a fraction or an overflow for an integer type) is ARGUMENT.
 */
typedef struct {
  int32_t kind;         /* a MirroredScalarKind */
  double real;          /* in a result, set for every kind */
  double imaginary;     /* 0 unless COMPLEX */
  int64_t integer;      /* for MIRRORED_UINT64, the same bits */
  MirroredArray *array; /* not retained */
} MirroredScalar;

/* A scalar that is that number. [query] */
MIRRORED_API MirroredScalar mirrored_scalar_real(double value);
MIRRORED_API MirroredScalar mirrored_scalar_complex(double real, double imaginary);
MIRRORED_API MirroredScalar mirrored_scalar_integer(int64_t value);

/* The one element of array, read on the active side when the operation runs. With the _into
 * reductions, this lets an iteration go on without waiting for the device. The array has the type
 * of the other operands or, if that is complex, the matching real type. The scalar holds no
 * reference, so keep the array until the call that takes it has returned.
 * [as above | never fails | no copy | local] */
MIRRORED_API MirroredScalar mirrored_scalar_array(MirroredArray *array);

/* ---- Element-wise ---- */

/* Sets every element. A fill with the number zero only records that the range is zero. [algebra] */
MIRRORED_API MirroredStatus mirrored_array_fill(MirroredScalar value, MirroredArray *x);

/* y = x. [algebra] */
MIRRORED_API MirroredStatus mirrored_array_copy(MirroredArray *x, MirroredArray *y);

/* y = x between any two types, as C converts; a real number saturates in an integer type, where NaN
 * gives 0. [algebra] */
MIRRORED_API MirroredStatus mirrored_array_cast(MirroredArray *x, MirroredArray *y);

/* x = a x. [algebra] */
MIRRORED_API MirroredStatus mirrored_array_scale(MirroredScalar a, MirroredArray *x);

/* y = a x + y. [algebra] */
MIRRORED_API MirroredStatus mirrored_array_axpy(MirroredScalar a, MirroredArray *x,
                                                MirroredArray *y);

/* y = a x + b y. If b is the number zero, y is not read; the same holds for c below. [algebra] */
MIRRORED_API MirroredStatus mirrored_array_axpby(MirroredScalar a, MirroredArray *x,
                                                 MirroredScalar b, MirroredArray *y);

/* z = a x + b y + c z. [algebra] */
MIRRORED_API MirroredStatus mirrored_array_axpbypcz(MirroredScalar a, MirroredArray *x,
                                                    MirroredScalar b, MirroredArray *y,
                                                    MirroredScalar c, MirroredArray *z);

/* Functions of one element. */
typedef enum {
  MIRRORED_UNARY_NEGATE,
  MIRRORED_UNARY_ABS, /* of a complex x, y may have the matching real type */
  MIRRORED_UNARY_CONJUGATE,
  MIRRORED_UNARY_RECIPROCAL, /* this and the rest are not for integers */
  MIRRORED_UNARY_SQRT,
  MIRRORED_UNARY_EXP,
  MIRRORED_UNARY_LOG,
} MirroredUnary;

/* y = op(x). [algebra] */
MIRRORED_API MirroredStatus mirrored_array_unary(MirroredUnary op, MirroredArray *x,
                                                 MirroredArray *y);

/* Functions of two elements. */
typedef enum {
  MIRRORED_BINARY_ADD,
  MIRRORED_BINARY_SUBTRACT,
  MIRRORED_BINARY_MULTIPLY,
  MIRRORED_BINARY_DIVIDE, /* an integer divided by zero gives 0 */
  MIRRORED_BINARY_MIN,    /* MIN and MAX are not for complex types, and pass a NaN on */
  MIRRORED_BINARY_MAX,
} MirroredBinary;

/* z = x op y. [algebra] */
MIRRORED_API MirroredStatus mirrored_array_binary(MirroredBinary op, MirroredArray *x,
                                                  MirroredArray *y, MirroredArray *z);

/* ---- Reductions ---- */

/* A NaN anywhere gives NaN. Over no elements, MIN gives the type's greatest value, MAX its least,
 * and the others 0. */
typedef enum {
  MIRRORED_REDUCE_SUM, /* integers are summed in 64 bits */
  MIRRORED_REDUCE_MIN, /* MIN and MAX are not for complex types */
  MIRRORED_REDUCE_MAX,
  MIRRORED_REDUCE_NORM_1, /* norms are of the moduli, and not for integers */
  MIRRORED_REDUCE_NORM_2, /* overflows or underflows only if the norm itself does */
  MIRRORED_REDUCE_NORM_INFINITY,
} MirroredReduction;

/* Reduces all of x to one number, and waits for it.
 * [keeps nothing | launch errors | inputs, blocks, result | local] */
MIRRORED_API MirroredStatus mirrored_array_reduce(MirroredReduction op, MirroredArray *x,
                                                  MirroredScalar *result);

/* Leaves the result on the active side. result has one element of x's type; of the matching real
 * type for a norm; of the 64-bit type for a sum of integers. [algebra] */
MIRRORED_API MirroredStatus mirrored_array_reduce_into(MirroredReduction op, MirroredArray *x,
                                                       MirroredArray *result);

/* The sum of conj(x) y, typed like a sum of x.
 * [keeps nothing | launch errors | inputs, blocks, result | local] [algebra] */
MIRRORED_API MirroredStatus mirrored_array_dot(MirroredArray *x, MirroredArray *y,
                                               MirroredScalar *result);
MIRRORED_API MirroredStatus mirrored_array_dot_into(MirroredArray *x, MirroredArray *y,
                                                    MirroredArray *result);

/* ---- Dense matrices: two-dimensional, of a floating-point or complex type ---- */

/* What op does to a matrix in a product. */
typedef enum {
  MIRRORED_NO_TRANSPOSE,
  MIRRORED_TRANSPOSE,
  MIRRORED_CONJUGATE_TRANSPOSE,
} MirroredTranspose;

/* y = alpha op(a) x + beta y. y overlaps no input, and is not read if beta is the number zero.
 * [keeps nothing | launch errors | inputs | local write] */
MIRRORED_API MirroredStatus mirrored_array_gemv(MirroredTranspose op, MirroredScalar alpha,
                                                MirroredArray *a, MirroredArray *x,
                                                MirroredScalar beta, MirroredArray *y);

/* c = alpha op_a(a) op_b(b) + beta c, with the same rules for c.
 * [keeps nothing | launch errors | inputs | local write] */
MIRRORED_API MirroredStatus mirrored_array_gemm(MirroredTranspose op_a, MirroredTranspose op_b,
                                                MirroredScalar alpha, MirroredArray *a,
                                                MirroredArray *b, MirroredScalar beta,
                                                MirroredArray *c);

MIRRORED_END_DECLS

#endif
