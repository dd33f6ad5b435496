/* The devices that a stream or a pairwise product runs on, and a pass over several of them. */
#ifndef STREAM_DEVICES_H
#define STREAM_DEVICES_H

#include "launch/pass.h"

/* All zeros is none. */
typedef struct {
  size_t count;
  Lane *lanes;        /* each holds a reference to its context, and has its replicas */
  Replica **replicas; /* one list for each */
} Devices;

/* Checks the list as mirrored_stream_set_devices describes it. A failure changes nothing. */
MirroredStatus devices_assign(Devices *devices, size_t count, MirroredContext *const *contexts);
void devices_free(Devices *devices);

/* As pass_run, with a thread for each lane if there are several. Each takes the next block when it
 * has room for one, or an equal share if any has deterministic=on. The first failure stops the
 * others, and is returned with its device's name. */
MirroredStatus devices_run(const Devices *devices, const Pass *pass);

#endif
