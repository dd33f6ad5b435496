/* Persistent requests for an exchange. They are kept by what they send, so the core library needs
 * no handle to them: an idle request does no harm once its buffers are gone. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "mpi/group.h"

/* Messages between two ranks arrive in the order that they were started, so one tag serves. */
enum { TAG = 0, KEPT_CHANNELS = 256, MAX_PARCELS = 64 };

struct Channel {
  Channel *next;
  bool is_active;
  int request_count;
  MPI_Request *requests; /* the receives, then the sends */
  size_t count;
  Parcel parcels[];
};

static void channel_free(Channel *channel) {
  for (int i = 0; i < channel->request_count; i++) MPI_Request_free(&channel->requests[i]);
  free(channel->requests);
  free(channel);
}

void channels_free(Group *group) {
  while (group->channels) {
    Channel *channel = group->channels;
    group->channels = channel->next;
    if (channel->is_active) (void)channel_finish(&group->transport, channel);
    channel_free(channel);
  }
}

/* ---- Making one ---- */

/* What the parcels have for one rank. */
typedef struct {
  int count;
  int bytes[MAX_PARCELS];
  MPI_Aint addresses[MAX_PARCELS];
  void *first;
} Pieces;

static MirroredStatus add_piece(Pieces *pieces, const Parcel *parcel, size_t neighbour,
                                bool sends) {
  const size_t *starts = sends ? parcel->send_starts : parcel->receive_starts;
  size_t bytes = (starts[neighbour + 1] - starts[neighbour]) * parcel->row_bytes;
  if (!bytes) return MIRRORED_OK;
  if (bytes > INT_MAX)
    return mirrored_private_fail(MIRRORED_ERROR_COMMUNICATION,
                                 "%zu bytes of one Dat are too many for one neighbour", bytes);
  char *address =
      (sends ? (char *)parcel->sent : parcel->received) + starts[neighbour] * parcel->row_bytes;
  if (!pieces->count) pieces->first = address;
  pieces->bytes[pieces->count] = (int)bytes;
  TRY_MPI(MPI_Get_address, address, &pieces->addresses[pieces->count++]);
  return MIRRORED_OK;
}

/* Several Dats' buffers become one message through a datatype. */
static MirroredStatus add_request(const Group *group, const Pieces *pieces, int rank, bool sends,
                                  Channel *channel) {
  if (!pieces->count) return MIRRORED_OK;
  MPI_Datatype type = MPI_BYTE;
  int count = pieces->bytes[0];
  if (pieces->count > 1) {
    MPI_Aint offsets[MAX_PARCELS];
    for (int i = 0; i < pieces->count; i++)
      offsets[i] = pieces->addresses[i] - pieces->addresses[0];
    TRY_MPI(MPI_Type_create_hindexed, pieces->count, pieces->bytes, offsets, MPI_BYTE, &type);
    TRY_MPI(MPI_Type_commit, &type);
    count = 1;
  }
  MPI_Request *request = &channel->requests[channel->request_count];
  int code = sends ? MPI_Send_init(pieces->first, count, type, rank, TAG, group->comm, request)
                   : MPI_Recv_init(pieces->first, count, type, rank, TAG, group->comm, request);
  if (pieces->count > 1) MPI_Type_free(&type);
  channel->request_count += code == MPI_SUCCESS;
  return check_mpi(code, sends ? "MPI_Send_init" : "MPI_Recv_init");
}

/* Merges the parcels' lists of neighbours, which ascend. */
static MirroredStatus add_requests(const Group *group, bool sends, Channel *channel) {
  size_t next[MAX_PARCELS] = {0};
  for (;;) {
    int rank = INT_MAX;
    for (size_t i = 0; i < channel->count; i++) {
      const Parcel *parcel = &channel->parcels[i];
      if (next[i] < parcel->neighbours && parcel->ranks[next[i]] < rank)
        rank = parcel->ranks[next[i]];
    }
    if (rank == INT_MAX) return MIRRORED_OK;
    Pieces pieces = {0};
    for (size_t i = 0; i < channel->count; i++) {
      const Parcel *parcel = &channel->parcels[i];
      if (next[i] < parcel->neighbours && parcel->ranks[next[i]] == rank)
        TRY(add_piece(&pieces, parcel, next[i]++, sends));
    }
    TRY(add_request(group, &pieces, rank, sends, channel));
  }
}

static MirroredStatus channel_create(const Group *group, const Parcel *parcels, size_t count,
                                     Channel **channel) {
  size_t most_requests = 1;
  for (size_t i = 0; i < count; i++) most_requests += 2 * parcels[i].neighbours;
  Channel *made = calloc(1, sizeof *made + count * sizeof *parcels);
  MPI_Request *requests = calloc(most_requests, sizeof(MPI_Request));
  if (!made || !requests) {
    free(made);
    free(requests);
    return mirrored_private_fail(MIRRORED_ERROR_MEMORY, "the host has no memory for an exchange");
  }
  made->requests = requests;
  made->count = count;
  memcpy(made->parcels, parcels, count * sizeof *parcels);
  MirroredStatus status = add_requests(group, false, made);
  if (status == MIRRORED_OK) status = add_requests(group, true, made);
  if (status == MIRRORED_OK) {
    *channel = made;
  } else {
    channel_free(made);
  }
  return status;
}

/* ---- Using one ---- */

/* Takes it out of the list. If there is none, the oldest that are idle make room for it. */
static Channel *take(Group *group, const Parcel *parcels, size_t count) {
  size_t passed = 0;
  for (Channel **link = &group->channels; *link;) {
    Channel *channel = *link;
    bool matches = !channel->is_active && channel->count == count &&
                   memcmp(channel->parcels, parcels, count * sizeof *parcels) == 0;
    if (!matches && (channel->is_active || ++passed < KEPT_CHANNELS)) {
      link = &channel->next;
      continue;
    }
    *link = channel->next;
    if (matches) return channel;
    channel_free(channel);
  }
  return NULL;
}

/* Leaves the channel first in the list. */
MirroredStatus channel_reserve(Transport *transport, const Parcel *parcels, size_t count) {
  Group *group = (Group *)transport;
  TRY(group_check(group));
  Channel *found = take(group, parcels, count);
  MirroredStatus status = found ? MIRRORED_OK : channel_create(group, parcels, count, &found);
  if (!found) return status;
  found->next = group->channels;
  group->channels = found;
  return MIRRORED_OK;
}

MirroredStatus channel_start(Transport *transport, const Parcel *parcels, size_t count,
                             Channel **channel) {
  TRY(channel_reserve(transport, parcels, count));
  Channel *found = ((Group *)transport)->channels;
  if (found->request_count) TRY_MPI(MPI_Startall, found->request_count, found->requests);
  found->is_active = true;
  *channel = found;
  return MIRRORED_OK;
}

MirroredStatus channel_finish(Transport *transport, Channel *channel) {
  TRY(group_check((Group *)transport));
  channel->is_active = false;
  if (!channel->request_count) return MIRRORED_OK;
  MPI_Status *ignored = MPI_STATUSES_IGNORE;
  // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it knows no persistent requests
  return check_mpi(MPI_Waitall(channel->request_count, channel->requests, ignored), "MPI_Waitall");
}
