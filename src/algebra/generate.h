/* Writes the program of a sweep. Between the two calls, the caller declares `element`: a function
 * or a macro that takes the address of each operand's private value. */
#ifndef ALGEBRA_GENERATE_H
#define ALGEBRA_GENERATE_H

#include "algebra/sweep.h"
#include "launch/source.h"

/* Fails if the device lacks one of the types, or one launch cannot carry the scalars. */
MirroredStatus generate_head(ProgramSource *source, const Executor *executor,
                             const Signature *signature, bool uses_complex, bool takes_addresses);

void generate_kernels(ProgramSource *source, const Executor *executor, const Signature *signature,
                      const char *element);

#endif
