/* The groups of checks, one in each file. Most of a cold run is compilation, and each operation
 * compiles once for each type. So the algebra meets every operation and every type, but not every
 * pair of them. */
#ifndef CHECK_GROUPS_H
#define CHECK_GROUPS_H

#include "trial.h"

void check_arrays(Session *session);
void check_elementwise(Session *session);
void check_reductions(Session *session);
void check_expressions(Session *session);
void check_products(Session *session);
void check_sparse(Session *session);
void check_loops(Session *session);
void check_columns(Session *session);
void check_pairwise(Session *session);
void check_timers(Session *session);

#endif
