/* A user's statements as the element of a sweep. */
#ifndef ALGEBRA_STATEMENTS_H
#define ALGEBRA_STATEMENTS_H

#include "algebra/sweep.h"

/* ARGUMENT unless statements could have a variable of that name. */
MirroredStatus statements_check_name(const char *name);

/* Each binding's name is its variable. label stands for the file's name in the compiler's log. */
MirroredStatus statements_compile(const char *statements, const char *label, const Sweep *sweep,
                                  Executor *executor, Kernels *kernels);

#endif
