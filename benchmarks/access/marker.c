#include "harness/harness.h"
#include "peers.h"

#ifdef HAVE_OPENCL
#include "harness/raw_opencl.h"

static double run(void *queue) {
  double start = now();
  for (int i = 0; i < PAIRS; i++) {
    cl_event event;
    CHECK_PEER(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    CHECK_PEER(clReleaseEvent(event));
  }
  CHECK_PEER(clFinish(queue));
  return (now() - start) / PAIRS;
}
#endif

Side marker_side(const MirroredArray *array) {
  Side side = {.name = "a raw OpenCL marker"};
#ifdef HAVE_OPENCL
  if (array)
    side = (Side){.name = side.name, .run = run, .state = queue_of(mirrored_array_context(array))};
#else
  (void)array;
#endif
  return side;
}
