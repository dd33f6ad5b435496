/* A user's element-wise statements over several arrays, run as one fused kernel. */
#ifndef MIRRORED_EXPRESSION_H
#define MIRRORED_EXPRESSION_H

#include <mirrored/algebra.h>

MIRRORED_BEGIN_DECLS

typedef struct MirroredExpression MirroredExpression;

/* source is C statements in which each operand's name stands for one element, such as
 * "x += a * p; r -= a * q; rr += r * r;". name appears in messages. */
MIRRORED_API MirroredStatus mirrored_expression_create(MirroredContext *context, const char *name,
                                                       const char *source,
                                                       MirroredExpression **expression);

/* These three declare an operand, or bind its name again; that compiles nothing while the type and
 * mode stay the same. The expression keeps the arrays' storage alive. */

/* All such arrays have the same number of elements, of any types. access is READ, WRITE (the name
 * starts as zero) or READ_WRITE. */
MIRRORED_API MirroredStatus mirrored_expression_set_array(MirroredExpression *expression,
                                                          const char *operand, MirroredArray *array,
                                                          MirroredAccess access);

/* A constant of the given type. */
MIRRORED_API MirroredStatus mirrored_expression_set_scalar(MirroredExpression *expression,
                                                           const char *operand, MirroredType type,
                                                           MirroredScalar value);

/* op is SUM, MIN or MAX. For each element the name starts as op's identity, and the values that it
 * is left with are reduced. The result replaces the one element of result, on the active side,
 * after every element has run, so result may also be one of the scalars. */
MIRRORED_API MirroredStatus mirrored_expression_set_reduction(MirroredExpression *expression,
                                                              const char *operand,
                                                              MirroredReduction op,
                                                              MirroredArray *result);

/* Compiles on first use; may return before the device has finished. One thread at a time. */
MIRRORED_API MirroredStatus mirrored_expression_run(MirroredExpression *expression);

/* Each retain needs one more destroy. */
MIRRORED_API MirroredStatus mirrored_expression_retain(MirroredExpression *expression);
MIRRORED_API MirroredStatus mirrored_expression_destroy(MirroredExpression *expression);

MIRRORED_END_DECLS

#endif
