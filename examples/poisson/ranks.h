/* The ranks of the run. All of them go on, or all of them stop with one line. */
#ifndef POISSON_RANKS_H
#define POISSON_RANKS_H

#include <stdbool.h>

/* MPI must be running from before the first of these until after the second. */
void ranks_begin(void);
void ranks_end(void);

int rank_count(void);

/* The first rank reads the mesh, and writes the output and the report. */
bool is_first_rank(void);

/* Collective. Whether every rank succeeded; if not, the lowest that failed prints why. A rank that
 * failed and then waits for long in vain prints its line and aborts the run, since the others must
 * be waiting for it elsewhere. */
bool all_succeeded(bool succeeded);

#endif
