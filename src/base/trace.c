#include "base/trace.h"

_Atomic Tracer current_tracer;

void mirrored_private_set_tracer(Tracer tracer) {
  current_tracer = tracer;
}
