/* The command line. */
#ifndef POISSON_OPTIONS_H
#define POISSON_OPTIONS_H

#include "problem.h"

#include <stdbool.h>

typedef struct {
  const char *mesh;   /* NULL for the built-in one */
  const char *device; /* NULL lets the library choose */
  const char *output; /* NULL for no file */
  int refinements;
  Solution solution;
  bool json;
  bool help;
  bool version;
} Options;

bool options_parse(int argc, char **argv, Options *options);
void options_print_help(void);

#endif
