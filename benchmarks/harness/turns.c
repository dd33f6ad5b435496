#include "turns.h"

#include <stdio.h>

#include "check.h"

Turns turns_begin(void) {
  Turns turns;
  CHECK_PEER(MPI_Comm_rank(MPI_COMM_WORLD, &turns.rank));
  CHECK_PEER(MPI_Comm_size(MPI_COMM_WORLD, &turns.ranks));
  MPI_Aint bytes = turns.rank == 0 ? sizeof *turns.semaphore : 0;
  int unit;
  CHECK_PEER(MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &turns.semaphore,
                                     &turns.window));
  CHECK_PEER(MPI_Win_shared_query(turns.window, 0, &bytes, &unit, &turns.semaphore));
  if (turns.rank == 0) CHECK_PEER(sem_init(turns.semaphore, 1, 0));
  CHECK_PEER(MPI_Barrier(MPI_COMM_WORLD));
  setvbuf(stdout, NULL, _IOLBF, 0);
  if (turns.rank == 0) printf("%d\n", turns.ranks);
  return turns;
}

int turns_next(const Turns *turns) {
  int request = EOF;
  if (turns->rank == 0) {
    request = getchar();
    for (int other = 1; other < turns->ranks; other++) CHECK_PEER(sem_post(turns->semaphore));
  } else {
    while (sem_wait(turns->semaphore) != 0) continue;
  }
  CHECK_PEER(MPI_Bcast(&request, 1, MPI_INT, 0, MPI_COMM_WORLD));
  return request;
}

void turns_end(Turns *turns) {
  CHECK_PEER(MPI_Win_free(&turns->window));
}
