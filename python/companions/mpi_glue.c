#include "mpi_glue.h"

#include <limits.h>

#include <mirrored/mpi.h>

int set_from_owners(void *context, int comm, size_t owned, size_t ghosts, const int *owner_rank,
                    const int64_t *owner_row, void *set) {
  return (int)mirrored_set_create_distributed(context, MPI_Comm_f2c(comm), owned, ghosts,
                                              owner_rank, owner_row, set);
}

int set_from_neighbours(void *context, int comm, size_t owned, size_t ghosts, size_t neighbours,
                        const int *ranks, const size_t *send_counts, const int64_t *send_rows,
                        const size_t *receive_counts, const int64_t *receive_rows, void *set) {
  return (int)mirrored_set_create_from_neighbours(context, MPI_Comm_f2c(comm), owned, ghosts,
                                                  neighbours, ranks, send_counts, send_rows,
                                                  receive_counts, receive_rows, set);
}

int share_first_text(int comm, char *text, int bytes, int *rank) {
  MPI_Comm ranks = MPI_Comm_f2c(comm);
  int first = INT_MAX;
  *rank = -1;
  int code = *text ? MPI_Comm_rank(ranks, &first) : MPI_SUCCESS;
  if (code == MPI_SUCCESS) code = MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, ranks);
  if (code != MPI_SUCCESS || first == INT_MAX) return code;
  *rank = first;
  return MPI_Bcast(text, bytes, MPI_CHAR, first, ranks);
}
