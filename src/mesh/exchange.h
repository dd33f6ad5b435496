/* Moving the rows of some Dats between owners and ghosts, each by its route (route.h), in one
 * message for each neighbour. */
#ifndef MESH_EXCHANGE_H
#define MESH_EXCHANGE_H

#include "mesh/halo.h"

typedef struct {
  const MirroredDat *dat;
  Pattern *pattern;
  MirroredAccess access; /* READ goes to the ghosts; WRITE, INC, MIN and MAX to the owners */
  Range components;      /* that travel: all of them, for READ */
} ExchangePart;

static inline ExchangePart exchange_whole_rows(const MirroredDat *dat, Pattern *pattern,
                                               MirroredAccess access) {
  return (ExchangePart){dat, pattern, access, {0, dat->components}};
}

/* No two parts have the same halo, and all have the same transport. */
typedef struct {
  size_t count;
  ExchangePart parts[DERIVED_MAX_MAPS];
  Channel *channel;
} Exchange;

/* Allocates and compiles all that an exchange on the active side will need, so that a rank can
 * fail before the others count on it. */
MirroredStatus exchange_set_up(const MirroredDat *dat, Pattern *pattern, bool to_owners);

/* As route_check_ban, for every part. */
MirroredStatus exchange_check_ban(const Exchange *exchange, bool packs, bool unpacks);

/* Both are collective, and do nothing with no parts. If unpacking fails, finishing may be tried
 * again. */
MirroredStatus exchange_start(Exchange *exchange);
MirroredStatus exchange_finish(Exchange *exchange);

/* Costs a collective, even with no parts, and starts on every rank or on none. status is this
 * rank's so far. */
MirroredStatus exchange_start_together(Exchange *exchange, Transport *transport,
                                       MirroredStatus status);

/* Waits for what has started, and drops it. */
void exchange_abandon(Exchange *exchange);

/* host_update.c: a whole update of stale ghosts, if the Dat's rows are in host memory that nothing
 * is using and the ranks need not vote. Its messages are those of the calls above, so each rank
 * decides for itself. False if it has done nothing. */
bool exchange_update_on_host(const MirroredDat *dat, MirroredStatus *status);

/* Sets the ghosts to the identity of INC, MIN or MAX, on the active side; to zeros for WRITE. */
MirroredStatus exchange_clear_ghosts(const MirroredDat *dat, MirroredAccess access);

#endif
