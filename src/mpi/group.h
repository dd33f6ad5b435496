/* The transport for one group of ranks. Every set over that group shares it, so that the Dats of
 * several sets can travel in one message. It lasts until MPI_Finalize, since sets are destroyed at
 * different times on different ranks. */
#ifndef MPI_GROUP_H
#define MPI_GROUP_H

#include <mirrored/mpi.h>

#include "base/error.h"
#include "mesh/transport.h"

typedef struct Group {
  Transport transport;
  struct Group *next;
  MPI_Comm comm; /* private; MPI_COMM_NULL once MPI has ended */
  MPI_Op combiner;
  Channel *channels; /* the last used first */
} Group;

/* Collective. */
MirroredStatus group_find(MPI_Comm comm, Group **group);

/* OK, or COMMUNICATION with MPI's own words. */
MirroredStatus check_mpi(int code, const char *call);
#define TRY_MPI(function, ...) TRY(check_mpi(function(__VA_ARGS__), #function))

/* UNAVAILABLE once MPI has ended. */
MirroredStatus group_check(const Group *group);

/* Like mirrored_private_agree, but plainly no better than this rank's own status. */
static inline MirroredStatus group_agree(Group *group, MirroredStatus status) {
  MirroredStatus all = mirrored_private_agree(&group->transport, status);
  return status == MIRRORED_OK ? all : status;
}

/* mail.c */
MirroredStatus mail_deliver(Transport *transport, MirroredStatus status, const Mail *sent,
                            Mail *received);

/* channels.c */
MirroredStatus channel_reserve(Transport *transport, const Parcel *parcels, size_t count);
MirroredStatus channel_start(Transport *transport, const Parcel *parcels, size_t count,
                             Channel **channel);
MirroredStatus channel_finish(Transport *transport, Channel *channel);
void channels_free(Group *group);

#endif
