/* What one rank finds wrong in a collective call, as an error on all. */
#ifndef PETSC_FAULTS_H
#define PETSC_FAULTS_H

#include "petsc/errors.h"

#include <stdbool.h>

enum { FAULT_BYTES = 400 };

typedef struct {
  MPI_Comm comm;
  char subject[128];      /* starts the message */
  char text[FAULT_BYTES]; /* the first thing wrong on this rank, or empty */
} Faults;

__attribute__((format(printf, 2, 3))) void faults_note(Faults *faults, const char *format, ...);

/* Whether the call succeeded. If not, its message is noted. */
bool faults_check(Faults *faults, MirroredStatus status);

/* Collective. Every rank fails with the fault of the lowest rank that has one. */
PetscErrorCode faults_raise(Faults *faults);

#endif
