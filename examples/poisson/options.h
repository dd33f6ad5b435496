/* The command line. */
#ifndef POISSON_OPTIONS_H
#define POISSON_OPTIONS_H

#include "problem.h"

#include <stdbool.h>

enum { MOST_PETSC_OPTIONS = 128 };

typedef struct {
  char *name;  /* with its dash */
  char *value; /* NULL if it has none */
} PassedOption;

typedef struct {
  const char *mesh;   /* NULL for the built-in one */
  const char *device; /* NULL lets the library choose */
  const char *output; /* NULL for no file */
  int refinements;
  Solution solution;
  bool uses_ksp;
  bool assembled; /* KSP's operator; else it is matrix-free */
  PassedOption petsc[MOST_PETSC_OPTIONS];
  int petsc_count;
  bool json;
  bool help;
  bool version;
} Options;

bool options_parse(int argc, char **argv, Options *options);
void options_print_help(void);

#endif
