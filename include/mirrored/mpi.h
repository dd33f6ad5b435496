/* libmirrored-mpi (pkg-config: mirrored-mpi): sets that are spread over MPI's ranks. All else about
 * them is in <mirrored/halo.h>.
 *
 * The application starts and ends MPI. The library talks on a private duplicate of the
 * communicator, which all sets over the same ranks share, so one thread at a time may make
 * collective calls on those sets. */
#ifndef MIRRORED_MPI_H
#define MIRRORED_MPI_H

#include <mpi.h>

#include <mirrored/mirrored.h>

MIRRORED_BEGIN_DECLS

/* Ghost g is local row owned + g, and mirrors row owner_row[g] of rank owner_rank[g]. Ghosts come
 * in any order, and a rank may be its own neighbour (periodic meshes).
 * [makes set, keeps context | ARGUMENT MEMORY, MPI errors | no copy | collective] */
MIRRORED_API MirroredStatus mirrored_set_create_distributed(MirroredContext *context, MPI_Comm comm,
                                                            size_t owned, size_t ghosts,
                                                            const int *owner_rank,
                                                            const int64_t *owner_row,
                                                            MirroredSet **set);

/* The same with a Fortran communicator, for the module mirrored_mpi.
 * [makes set, keeps context | ARGUMENT MEMORY, MPI errors | no copy | collective] */
MIRRORED_API MirroredStatus mirrored_set_create_distributed_fortran(
    MirroredContext *context, int comm, size_t owned, size_t ghosts, const int *owner_rank,
    const int64_t *owner_row, MirroredSet **set);

/* The same from a halo layer's own lists. Neighbour n is ranks[n], named once. It is sent the next
 * send_counts[n] owned rows of send_rows, and what it sends lands in the next receive_counts[n]
 * local rows of receive_rows, which name each ghost once.
 * [makes set, keeps context | ARGUMENT MEMORY, MPI errors | no copy | collective] */
MIRRORED_API MirroredStatus mirrored_set_create_from_neighbours(
    MirroredContext *context, MPI_Comm comm, size_t owned, size_t ghosts, size_t neighbours,
    const int *ranks, const size_t *send_counts, const int64_t *send_rows,
    const size_t *receive_counts, const int64_t *receive_rows, MirroredSet **set);

MIRRORED_END_DECLS

#endif
