/* What a run prints on standard output. */
#ifndef POISSON_REPORT_H
#define POISSON_REPORT_H

#include "part.h"
#include "problem.h"

/* What each rank counts for itself. */
enum {
  SOLVE_BYTES_TO_DEVICE,
  SOLVE_BYTES_TO_HOST,
  TOTAL_BYTES_TO_DEVICE,
  TOTAL_BYTES_TO_HOST,
  KERNEL_BUILDS,
  HALO_EXCHANGES, /* these three are for one iteration */
  HALO_MESSAGES,
  HALO_BYTES,
  OWNED_NODES,
  TALLY_COUNT
};

typedef struct {
  const MirroredContext *context;
  const Mesh *mesh;
  Solution solution;
  const char *output; /* NULL if there is none */
  Outcome outcome;
  double max_error;            /* over the nodes */
  double rms_error;            /* their root mean square */
  double mesh_seconds;         /* reading, checking and refining */
  double setup_seconds;        /* partitioning, numbering, compiling, planning and uploading */
  uint64_t total[TALLY_COUNT]; /* over the ranks */
  uint64_t most[TALLY_COUNT];  /* on any one */
} Report;

/* Collective. Sets the first rank's total and most, after the solve. */
void report_add_up(Report *report, const Part *part);

void report_print_text(const Report *report);

/* One object, with one member on each line. */
void report_print_json(const Report *report);

#endif
