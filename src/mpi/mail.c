/* Words from every rank to every other, when no rank knows who has some for it. */
#include <limits.h>
#include <stdlib.h>

#include "mpi/group.h"

/* One direction, as MPI wants it. */
typedef struct {
  int *counts, *offsets;
} Shares;

static MirroredStatus fail_memory(void) {
  (void)mirrored_private_fail(MIRRORED_ERROR_MEMORY, "the host has no memory for a message");
  return MIRRORED_ERROR_MEMORY;
}

static MirroredStatus narrow(const size_t *starts, int ranks, Shares shares) {
  if (starts[ranks] > INT_MAX)
    return mirrored_private_fail(MIRRORED_ERROR_ARGUMENT,
                                 "a rank exchanges under 2^31 numbers, not %zu", starts[ranks]);
  for (int rank = 0; rank < ranks; rank++) {
    shares.counts[rank] = (int)(starts[rank + 1] - starts[rank]);
    shares.offsets[rank] = (int)starts[rank];
  }
  return MIRRORED_OK;
}

static MirroredStatus swap(Group *group, const Mail *sent, Shares out, Mail *received, Shares in) {
  const int ranks = group->transport.size;
  TRY_MPI(MPI_Alltoall, out.counts, 1, MPI_INT, in.counts, 1, MPI_INT, group->comm);
  for (int rank = 0; rank < ranks; rank++)
    received->starts[rank + 1] = received->starts[rank] + (size_t)in.counts[rank];
  received->words = calloc(received->starts[ranks] + 1, sizeof *received->words);
  TRY(group_agree(group, received->words ? narrow(received->starts, ranks, in) : fail_memory()));
  TRY_MPI(MPI_Alltoallv, sent->words, out.counts, out.offsets, MPI_UINT64_T, received->words,
          in.counts, in.offsets, MPI_UINT64_T, group->comm);
  return MIRRORED_OK;
}

MirroredStatus mail_deliver(Transport *transport, MirroredStatus status, const Mail *sent,
                            Mail *received) {
  Group *group = (Group *)transport;
  const size_t ranks = (size_t)transport->size;
  int *lists = calloc(4 * ranks, sizeof *lists);
  received->starts = calloc(ranks + 1, sizeof *received->starts);
  if (status == MIRRORED_OK)
    status = lists && received->starts
                 ? narrow(sent->starts, transport->size, (Shares){lists, lists + ranks})
                 : fail_memory();
  status = group_agree(group, status);
  if (status == MIRRORED_OK)
    status = swap(group, sent, (Shares){lists, lists + ranks}, received,
                  (Shares){lists + 2 * ranks, lists + 3 * ranks});
  free(lists);
  return status;
}
