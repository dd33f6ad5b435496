/* Error handling for calls into Mirrored. */
#ifndef POISSON_TRY_H
#define POISSON_TRY_H

#include <mirrored/status.h>

/* Passes a failure up. mirrored_last_error() still describes it at the top. */
#define TRY(call)                                     \
  do {                                                \
    MirroredStatus try_status = (call);               \
    if (try_status != MIRRORED_OK) return try_status; \
  } while (0)

#endif
