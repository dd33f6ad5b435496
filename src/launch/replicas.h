/* A replica is the device side of a READ window, kept for a later window on the same values. One
 * thread at a time uses a list. Each function takes NULL for a lane that keeps none. */
#ifndef LAUNCH_REPLICAS_H
#define LAUNCH_REPLICAS_H

#include "array/window.h"
#include "launch/pass.h"

/* Forgets those whose source has been written or destroyed, and those that were evicted. */
void replicas_prune(Replica **replicas);

bool replicas_have(Replica *const *replicas, Span span);

/* As window_open and window_close, for a window on all of a feed. */
MirroredStatus replica_open(Replica **replicas, Window *window, Span span, MirroredAccess access,
                            MirroredContext *context);
MirroredStatus replica_close(Replica **replicas, Window *window);

#endif
