/* The library's own sweeps, whose elements are the macros of kernels/operations.h. To add one,
 * write its macro there, and a function that calls builtin_bind() and then builtin_run(). */
#ifndef ALGEBRA_BUILTIN_H
#define ALGEBRA_BUILTIN_H

#include "algebra/sweep.h"
#include "base/trace.h"

/* A parameter of a public function. */
typedef struct {
  const char *name;
  Role role;
  const MirroredArray *array;
  const MirroredScalar *scalar;
} Argument;

#define ARRAY_ARGUMENT(role, array) ((Argument){#array, role, array, NULL})
#define SCALAR_ARGUMENT(scalar) ((Argument){#scalar, ROLE_SCALAR, NULL, &(scalar)})

/* For a function that takes a list of Arguments and its length. */
#define ARGUMENTS(...) (Argument[]){__VA_ARGS__}, COUNT_OF(((Argument[]){__VA_ARGS__}))

/* Makes a checked sweep. The last argument is the output, whose type is left to the caller; the
 * others take the type of the first array. */
MirroredStatus builtin_bind(Sweep *sweep, const Argument *arguments, size_t count);

MirroredType builtin_input_type(const Sweep *sweep);
MirroredStatus builtin_check_output(const Sweep *sweep, MirroredType type);

/* operation names a macro, and is a string literal. */
MirroredStatus builtin_run(const Sweep *sweep, const char *operation);

/* An array's name in messages: its own, else that of its parameter. */
static inline const char *builtin_label(const MirroredArray *array, const char *parameter) {
  const char *name = array_name(array);
  return name && *name ? name : parameter;
}

/* Puts the public function's name before the message of a failure. */
static inline MirroredStatus builtin_status(const char *function, MirroredStatus status) {
  if (status != MIRRORED_OK) error_prefix("%s", function);
  return status;
}

/* The body of a public function. */
#define BUILTIN_CALL(call) builtin_status(__func__, TRACED(OPERATION, __func__, NULL, call))

/* Writes kernels/arithmetic.h for that type. */
void builtin_write_arithmetic(Text *text, MirroredType type);

#endif
