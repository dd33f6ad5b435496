/* libmirrored-mpi in types that need no MPI header: the module mirrored._mpi_glue. A communicator
 * is its Fortran handle, and a status is a MirroredStatus. */
#ifndef COMPANIONS_MPI_GLUE_H
#define COMPANIONS_MPI_GLUE_H

#include <stddef.h>
#include <stdint.h>

int set_from_owners(void *context, int comm, size_t owned, size_t ghosts, const int *owner_rank,
                    const int64_t *owner_row, void *set);
int set_from_neighbours(void *context, int comm, size_t owned, size_t ghosts, size_t neighbours,
                        const int *ranks, const size_t *send_counts, const int64_t *send_rows,
                        const size_t *receive_counts, const int64_t *receive_rows, void *set);

/* Collective. Finds the lowest rank whose text is not empty, and gives every rank that text, which
 * has room for `bytes`. *rank is -1 if there is none. Returns 0 unless MPI fails. */
int share_first_text(int comm, char *text, int bytes, int *rank);

#endif
