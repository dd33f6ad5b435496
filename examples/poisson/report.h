/* What a run prints on standard output. */
#ifndef POISSON_REPORT_H
#define POISSON_REPORT_H

#include "cg.h"

typedef struct {
  const MirroredContext *context;
  const Mesh *mesh;
  Solution solution;
  const char *output; /* NULL if there is none */
  CgOutcome cg;
  double max_error;     /* over the nodes */
  double rms_error;     /* their root mean square */
  double mesh_seconds;  /* reading, checking and refining */
  double setup_seconds; /* numbering, compiling, planning and uploading */
} Report;

void report_print_text(const Report *report);

/* One object, with one member on each line. */
void report_print_json(const Report *report);

#endif
