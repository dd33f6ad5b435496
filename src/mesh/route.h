/* The way that rows of a distributed set take between their owners and their ghosts:
 *
 *   pack where the rows are -> the packed rows to the host -> send ... receive
 *   -> the packed rows to the active side -> unpack there
 *
 * With mpi_device=on, a device's packed rows are sent and received where they are. The owned rows
 * and the ghosts may be in different storages. Nothing here knows of Dats or of freshness. */
#ifndef MESH_ROUTE_H
#define MESH_ROUTE_H

#include "device/journal.h"
#include "mesh/set.h"

/* The packed rows. It starts as zeros, and serves routes of one set and one size of row. */
typedef struct {
  Storage *shared_buffer, *ghost_buffer; /* NULL until it is set up */
  MirroredSide unpacking_side;
  MirroredPointer sending, receiving; /* held while the rows travel */
  Transit transit;
} Depot;

/* Lets go of the pointers; the second also frees the buffers. */
void depot_release(Depot *depot);
void depot_free(Depot *depot);

typedef struct {
  const MirroredSet *set;
  Pattern *pattern;           /* the set's, or a part of it */
  MirroredAccess access;      /* READ goes to the ghosts; WRITE, INC, MIN and MAX to the owners */
  const MirroredArray *array; /* gives the type and the name */
  size_t components;
  Range travelling; /* of those; empty for all. Set the route up with all. */
  Span owned, ghosts;
  bool stays_on_host; /* whichever side is active */
  Depot *depot;
} Route;

/* Allocates and compiles all that the route will need on the active side, so that a rank can fail
 * before the others count on it. */
MirroredStatus route_set_up(const Route *route);

/* FORBIDDEN if those steps, with the rows where they are now, need a copy that is. */
MirroredStatus route_check_ban(const Route *route, bool packs, bool unpacks);

/* The side that works on the rows at one end. */
MirroredSide route_side(const Route *route, Span rows);

/* ---- A route on its own. These are collective, and the route has been set up. ---- */

/* If it fails, nothing was sent. */
MirroredStatus route_start(const Route *route, Channel **channel);

/* The same, but for a collective it starts on every rank or on none. status is this rank's so far.
 */
MirroredStatus route_start_together(const Route *route, MirroredStatus status, Channel **channel);

/* Waits for the rows, and unpacks them unless status, which it then returns, is a failure. */
MirroredStatus route_finish(const Route *route, Channel *channel, MirroredStatus status);

/* In place of those two, for a rank that has failed while the others go on. They get rows with
 * every bit set, which are NaNs, and do not wait for ever. */
void route_send_nans(const Route *route);

/* ---- The steps, for several routes that share their messages ---- */

/* Adds the side that it used, if any, to *sides. */
MirroredStatus route_pack(const Route *route, State *sides);

/* Once all are packed. The depot is to be released when the parcel has arrived, or on failure. */
MirroredStatus route_make_parcel(const Route *route, State sides, Parcel *parcel);

MirroredStatus routes_receive(const Route *routes, size_t count, Channel *channel);
MirroredStatus route_unpack(const Route *route);

#endif
