#include "ranks.h"

#include "console.h"

#include <mpi.h>

#include <stdlib.h>
#include <time.h>

static const double SECONDS_OF_PATIENCE = 10;

/* A duplicate, so that an agreement never meets another rank's call inside PETSc. */
static MPI_Comm world;
static int rank, ranks;

void ranks_begin(void) {
  MPI_Comm_dup(MPI_COMM_WORLD, &world);
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &ranks);
}

void ranks_end(void) {
  MPI_Comm_free(&world);
}

int rank_count(void) {
  return ranks;
}

bool is_first_rank(void) {
  return rank == 0;
}

/* Sleeps between tests, to leave the cores to a rank that is still at work. */
static void await(MPI_Request request, bool succeeded) {
  const double began = seconds_now();
  for (;;) {
    int done;
    MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
    if (done) return;
    if (!succeeded && seconds_now() - began > SECONDS_OF_PATIENCE) {
      print_failure();
      MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
  }
}

bool all_succeeded(bool succeeded) {
  int mine = succeeded ? ranks : rank, lowest;
  MPI_Request request;
  MPI_Iallreduce(&mine, &lowest, 1, MPI_INT, MPI_MIN, world, &request);
  await(request, succeeded);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  if (lowest == rank) print_failure();
  return lowest == ranks;
}
