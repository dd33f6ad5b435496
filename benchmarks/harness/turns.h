/* For a side that mpiexec starts: its ranks wait for requests, each one character of standard
 * input. Ranks that wait inside MPI spin, and would slow the other sides' turns, so these sleep. */
#ifndef HARNESS_TURNS_H
#define HARNESS_TURNS_H

#include <mpi.h>
#include <semaphore.h>

typedef struct {
  int rank, ranks;
  MPI_Win window;
  sem_t *semaphore; /* in rank 0's part of the window */
} Turns;

/* All three are collective. The first prints the number of ranks, to say that they are ready. */
Turns turns_begin(void);

/* EOF after the last. */
int turns_next(const Turns *turns);

void turns_end(Turns *turns);

#endif
