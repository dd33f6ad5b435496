/* A user's element-wise statements over several arrays, run as one fused kernel. */
#ifndef MIRRORED_EXPRESSION_H
#define MIRRORED_EXPRESSION_H

#include <mirrored/algebra.h>

MIRRORED_BEGIN_DECLS

/* Statements, and the operands that their names are bound to. */
typedef struct MirroredExpression MirroredExpression;

/* source is C statements in which each operand's name stands for one element, such as "x += a * p;
 * r -= a * q; rr += r * r;". name appears in messages.
 * [makes expression, keeps context | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_expression_create(MirroredContext *context, const char *name,
                                                       const char *source,
                                                       MirroredExpression **expression);

/* These three declare an operand, or bind its name again; that compiles nothing while the type and
 * mode stay the same. */

/* An array. All of them have the same number of elements, of any types. access is READ, WRITE (the
 * name starts as zero) or READ_WRITE.
 * [shares array | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_expression_set_array(MirroredExpression *expression,
                                                          const char *operand, MirroredArray *array,
                                                          MirroredAccess access);

/* A constant of the given type. If value is from mirrored_scalar_array, the expression keeps that
 * storage alive, and reads it at each run.
 * [as above | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_expression_set_scalar(MirroredExpression *expression,
                                                           const char *operand, MirroredType type,
                                                           MirroredScalar value);

/* op is SUM, MIN or MAX. For each element the name starts as op's identity, and the values that it
 * is left with are reduced. The result replaces the one element of result, on the active side,
 * after every element has run, so result may also be one of the scalars.
 * [shares result | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_expression_set_reduction(MirroredExpression *expression,
                                                              const char *operand,
                                                              MirroredReduction op,
                                                              MirroredArray *result);

/* Compiles on first use; may return before the device has finished. One thread at a time.
 * [algebra] */
MIRRORED_API MirroredStatus mirrored_expression_run(MirroredExpression *expression);

/* The last destroy lets go of its operands. [retain] [destroy] */
MIRRORED_API MirroredStatus mirrored_expression_retain(MirroredExpression *expression);
MIRRORED_API MirroredStatus mirrored_expression_destroy(MirroredExpression *expression);

MIRRORED_END_DECLS

#endif
