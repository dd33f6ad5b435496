/* Calls of the drivers that can be made to refuse, for what a backend does between them. */
#ifdef TEST_WITH_OPENCL
#include <CL/cl.h>
#endif

#include "../../backends/cuda/driver.h"
#include "faults.h"
#include "support/harness.h"
#include "support/wrap.h"

/* ---- CUDA ---- */

/* X(its name in the backend's table, (parameters), (arguments)) */
// clang-format off
#define FALLIBLE(X)                                                                                \
  X(primary_retain, (CudaContext *a, int b), (a, b))                                               \
  X(stream_create, (CudaStream *a, unsigned b), (a, b))                                            \
  X(stream_follow, (CudaStream a, CudaEvent b, unsigned c), (a, b, c))                             \
  X(event_create, (CudaEvent *a, unsigned b), (a, b))                                              \
  X(event_record, (CudaEvent a, CudaStream b), (a, b))                                             \
  X(allocate, (CudaAddress *a, size_t b), (a, b))                                                  \
  X(allocate_pinned, (void **a, size_t b, unsigned c), (a, b, c))                                  \
  X(pointer_attributes, (unsigned a, unsigned *b, void **c, CudaAddress d), (a, b, c, d))          \
  X(upload, (CudaAddress a, const void *b, size_t c, CudaStream d), (a, b, c, d))                  \
  X(download, (void *a, CudaAddress b, size_t c, CudaStream d), (a, b, c, d))                      \
  X(fill, (CudaAddress a, unsigned char b, size_t c, CudaStream d), (a, b, c, d))                  \
  X(module_load, (CudaModule *a, const void *b), (a, b))                                           \
  X(module_function, (CudaFunction *a, CudaModule b, const char *c), (a, b, c))                    \
  X(launch_on_host, (CudaStream a, void (*b)(void *), void *c), (a, b, c))                         \
  X(launch, (CudaFunction a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f,           \
             unsigned g, unsigned h, CudaStream i, void **j, void **k),                            \
    (a, b, c, d, e, f, g, h, i, j, k))
// clang-format on

static Driver real;

#define DEFINE(name, parameters, arguments)                                                     \
  static bool name##_has_failed;                                                                \
  static CudaResult name parameters {                                                           \
    if (!fault_strikes(FAULT_DRIVER, #name, MIRRORED_ERROR_MEMORY)) return real.name arguments; \
    name##_has_failed = true;                                                                   \
    return RESULT_OUT_OF_MEMORY;                                                                \
  }
FALLIBLE(DEFINE)

void faults_wrap_cuda(void) {
  if (real.init) return;
  ASSERT_OK(driver_load());
  real = driver;
#define REPLACE(name, parameters, arguments) driver.name = name;
  FALLIBLE(REPLACE)
}

const char *faults_spared_cuda_call(void) {
#define CHECK(name, parameters, arguments) \
  if (!name##_has_failed) return #name;
  FALLIBLE(CHECK)
  return NULL;
}

/* ---- OpenCL ---- */

#ifdef TEST_WITH_OPENCL
static bool refuses(const char *name, cl_int *error) {
  if (!fault_strikes(FAULT_DRIVER, name, MIRRORED_ERROR_MEMORY)) return false;
  *error = CL_OUT_OF_HOST_MEMORY;
  return true;
}

WRAP(cl_mem, clCreateBuffer, cl_context context, cl_mem_flags flags, size_t bytes, void *host,
     cl_int *error) {
  if (refuses("clCreateBuffer", error)) return NULL;
  return faults_track(__real_clCreateBuffer(context, flags, bytes, host, error));
}

WRAP(cl_int, clReleaseMemObject, cl_mem buffer) {
  return __real_clReleaseMemObject(faults_untrack(buffer));
}

WRAP(cl_command_queue, clCreateCommandQueue, cl_context context, cl_device_id device,
     cl_command_queue_properties properties, cl_int *error) {
  if (refuses("clCreateCommandQueue", error)) return NULL;
  return faults_track(__real_clCreateCommandQueue(context, device, properties, error));
}

WRAP(cl_int, clReleaseCommandQueue, cl_command_queue queue) {
  return __real_clReleaseCommandQueue(faults_untrack(queue));
}
#endif
