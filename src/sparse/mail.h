/* What the ranks tell each other while they set a sparsity up. A call with a status is collective:
 * that is this rank's so far, and a failure on one rank is a failure on all. */
#ifndef SPARSE_MAIL_H
#define SPARSE_MAIL_H

#include "mesh/set.h"

void mail_free(Mail *mail);

/* With no transport, it gives status back. */
static inline MirroredStatus mail_agree(Transport *transport, MirroredStatus status) {
  MirroredStatus all = transport ? mirrored_private_agree(transport, status) : status;
  return status == MIRRORED_OK ? all : status;
}

/* Gives each ghost of a distributed set the word that word_of gives for its row, on its owner. */
MirroredStatus mail_to_ghosts(const MirroredSet *set, MirroredStatus status,
                              size_t (*word_of)(const void *user, size_t row), const void *user,
                              size_t *ghost_words);

/* A distributed set. `ghosts` lists them by their owners, counted from the first, and `shared`
 * lists the owned rows that each rank has as ghosts, in that rank's order. */
MirroredStatus mail_make_set(MirroredContext *context, Transport *transport, MirroredStatus status,
                             size_t owned, const Mail *ghosts, const Mail *shared,
                             MirroredSet **set);

#endif
