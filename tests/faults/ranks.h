/* Stories that every rank tells together, as mpi/ranks.h says. Only the last rank's steps fail. */
#ifndef FAULTS_RANKS_H
#define FAULTS_RANKS_H

#include "mpi/ranks.h"
#include "story.h"

/* Once MPI has started. */
void story_use_all_ranks(void);

/* Each rank has two rows and a ghost, which is the next rank's first row, or its own. */
MirroredSet *story_ring(void);

#endif
