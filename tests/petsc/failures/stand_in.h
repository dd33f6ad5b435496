/* Functions that the program defines in place of PETSc's, MPI's and the core's. */
#ifndef TESTS_PETSC_FAILURES_STAND_IN_H
#define TESTS_PETSC_FAILURES_STAND_IN_H

#include <stdbool.h>
#include <stdint.h>

#include <mirrored/status.h>

/* An error code of both PETSc and MPI. */
enum { FOREIGN_FAILURE = 56 };

typedef intptr_t Word;
typedef Word (*AnyFunction)(Word first, ...);

typedef struct {
  const char *name;
  AnyFunction real; /* found by the first call */
} StandIn;

/* Whether the call that will return to `site` is to fail instead. */
bool stand_in_fails(StandIn *stand_in, void *site);

/* On x86-64 and AArch64 Linux, these cover every register and stack slot that any of the functions
 * has an argument in, so one definition passes on the arguments of all. */
#define EIGHT(type, x) \
  type x##0, type x##1, type x##2, type x##3, type x##4, type x##5, type x##6, type x##7
#define ANY_ARGUMENTS(word, real) EIGHT(word, a), EIGHT(word, b), EIGHT(word, c), EIGHT(real, d)

#define STAND_IN(function, failure)                                             \
  Word function(ANY_ARGUMENTS(Word, double));                                   \
  Word function(ANY_ARGUMENTS(Word, double)) {                                  \
    static StandIn stand_in = {#function, 0};                                   \
    if (stand_in_fails(&stand_in, __builtin_return_address(0))) return failure; \
    return stand_in.real(ANY_ARGUMENTS(, ));                                    \
  }

#endif
