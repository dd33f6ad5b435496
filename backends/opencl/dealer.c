/* Keeping each part of the data on one core of a CPU.
 *
 * PoCL's threads take whichever groups come next, so one launch finds its data in the cache of the
 * core that had it in the last. Between cores that share no cache, that is slower than memory. With
 * a dealer, each core has the same share of the groups in every launch, as the host's workers do.
 * The dealer is a buffer of counters that generated kernels take last: see kernels/dealer.cl. */
#include <stdlib.h>
#include <string.h>

#include "opencl.h"

#if defined(__x86_64__) && defined(__linux__)
#include <cpuid.h>

static bool code_can_find_its_core(void) {
  enum { HAS_RDTSCP = 1 << 27 };
  unsigned a, b, c, d;
  return __get_cpuid(0x80000001, &a, &b, &c, &d) && (d & HAS_RDTSCP);
}
#else
static bool code_can_find_its_core(void) {
  return false;
}
#endif

#define LINE 32 /* counters: two lines of the cache, which are fetched together */
#define SPELL(number) #number
#define DEFINITION(number) " -DMIRRORED_DEALER_LINE=" SPELL(number)

/* A device that works in place is this machine's own processor. */
static bool can_deal(const OpenCL *opencl) {
  char version[256] = {0};
  clGetDeviceInfo(opencl->id, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
  return opencl->buffers == BUFFERS_IN_PLACE && strcasestr(version, "pocl") &&
         opencl->base.properties.compute_units > 1 && code_can_find_its_core();
}

MirroredStatus opencl_make_dealer(OpenCL *opencl) {
  if (!can_deal(opencl)) return MIRRORED_OK;
  const size_t shares = opencl->base.properties.compute_units, count = (shares + 1) * LINE;
  cl_uint *counters = calloc(count, sizeof *counters);
  if (!counters) return FAIL_HOST_MEMORY("a device");
  counters[0] = (cl_uint)shares;
  cl_int error = CL_SUCCESS;
  opencl->dealer = clCreateBuffer(opencl->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                  count * sizeof *counters, counters, &error);
  free(counters);
  return opencl_check(error, "clCreateBuffer");
}

const char *opencl_dealer_options(const OpenCL *opencl) {
  return opencl->dealer ? DEFINITION(LINE) : "";
}
