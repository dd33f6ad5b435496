/* One small collective, in which the ranks learn of each other's failures and compare notes. */
#ifndef MESH_VOTE_H
#define MESH_VOTE_H

#include "mesh/transport.h"

enum { VOTE_WORDS = 3 };

/* Fails on every rank as mirrored_private_agree does, or else if the ranks' shapes, which are
 * hashes of what they must have in common, differ. Each word becomes the bitwise or of all. */
MirroredStatus vote(Transport *transport, MirroredStatus status, uint64_t shape,
                    uint64_t words[VOTE_WORDS]);

/* Collective, once every rank knows that some rank has failed. */
MirroredStatus vote_share_failure(Transport *transport, MirroredStatus status);

MirroredStatus vote_fail_mismatch(void);

/* Ranks vote at more steps where copies are forbidden, so they must agree on whether they are. Each
 * puts these bits, of which the lowest is never set, in a word of a vote, and checks the result. */
uint64_t vote_on_ban(bool forbids_copies);
MirroredStatus vote_check_ban(uint64_t word);

/* Starts the parcels on every rank or on none. status is this rank's so far. */
MirroredStatus vote_and_start(Transport *transport, MirroredStatus status, const Parcel *parcels,
                              size_t count, Channel **channel);

#endif
