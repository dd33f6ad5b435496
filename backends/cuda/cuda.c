/* The CUDA backend: opening a device, and the table. */
#include <stdlib.h>

#include "base/node.h"
#include "base/numbers.h"
#include "base/pages.h"
#include "device.h"

extern const Backend cuda_backend;
extern const char cuda_own_text[];

static MirroredStatus read_attribute(int ordinal, unsigned attribute, int *value) {
  return driver_check(driver.device_attribute(value, attribute, ordinal), "cuDeviceGetAttribute");
}

static MirroredStatus find_compiler(int ordinal, Nvrtc *nvrtc) {
  int major = 0;
  int minor = 0;
  TRY(read_attribute(ordinal, ATTRIBUTE_MAJOR, &major));
  TRY(read_attribute(ordinal, ATTRIBUTE_MINOR, &minor));
  return nvrtc_find(driver_major_version(), 10 * major + minor, nvrtc);
}

static MirroredStatus check_usable(size_t index) {
  int ordinal = 0;
  Nvrtc nvrtc;
  TRY(driver_check(driver.device_at(&ordinal, (int)index), "cuDeviceGet"));
  return find_compiler(ordinal, &nvrtc);
}

/* The first device that there is a compiler for. */
static MirroredStatus find_usable(size_t *count, size_t *index) {
  TRY(driver_load());
  int devices = 0;
  TRY(driver_check(driver.device_count(&devices), "cuDeviceGetCount"));
  MirroredStatus status = MIRRORED_ERROR_UNAVAILABLE;
  for (int i = 0; i < devices && status != MIRRORED_OK; i++) {
    *index = (size_t)i;
    status = check_usable(*index);
  }
  if (status == MIRRORED_OK) *count = (size_t)devices;
  return status;
}

static MirroredStatus count_devices(size_t *count) {
  size_t index = 0;
  return find_usable(count, &index);
}

/* Ranks take the usable devices in turn. */
static bool find_for_rank(size_t rank, size_t *index) {
  enum { MAX_DEVICES = 128 };
  size_t usable[MAX_DEVICES] = {0};
  size_t devices = 0;
  if (find_usable(&devices, &usable[0]) != MIRRORED_OK) return false;
  size_t count = 1;
  for (size_t i = usable[0] + 1; i < devices && count <= rank && count < MAX_DEVICES; i++)
    if (check_usable(i) == MIRRORED_OK) usable[count++] = i;
  *index = usable[rank % count];
  return true;
}

static bool find_accelerator(size_t *index) {
  return find_for_rank(node_place().rank, index);
}

/* ---- Opening ---- */

/* The context that the runtime API, and so PyTorch and CuPy, use too. */
static MirroredStatus retain_primary(Cuda *cuda, CudaContext *context) {
  TRY(driver_check(driver.primary_retain(context, cuda->ordinal), "cuDevicePrimaryCtxRetain"));
  cuda->retains_primary = true;
  return MIRRORED_OK;
}

static MirroredStatus use_device(Cuda *cuda, size_t index, size_t rank) {
  if (index == OPTION_UNSET && !find_for_rank(rank, &index)) index = 0;
  TRY(driver_check(driver.device_at(&cuda->ordinal, (int)index), "cuDeviceGet"));
  return retain_primary(cuda, &cuda->context);
}

/* A context that is not the primary one stays the application's to keep alive. It may be the only
 * one that the device allows, and then the primary one cannot start. */
static MirroredStatus use_context(Cuda *cuda, CudaContext context) {
  TRY(driver_check(driver.context_push(context), "cuCtxPushCurrent"));
  TRY(cuda_leave(driver_check(driver.context_device(&cuda->ordinal), "cuCtxGetDevice")));
  CudaContext primary = NULL;
  cuda->context = context;
  if (retain_primary(cuda, &primary) != MIRRORED_OK || primary == context) return MIRRORED_OK;
  cuda->retains_primary = false;
  return driver_check(driver.primary_release(cuda->ordinal), "cuDevicePrimaryCtxRelease");
}

static MirroredStatus adopt_stream(Cuda *cuda, size_t index, CudaStream stream) {
  if ((uintptr_t)stream == STREAM_PER_THREAD)
    return FAIL_ARGUMENT("CU_STREAM_PER_THREAD is a different stream on each thread; pass a stream "
                         "of your own, or CU_STREAM_LEGACY");
  CudaContext context = NULL;
  if ((uintptr_t)stream != STREAM_LEGACY) {
    if (driver.stream_context(stream, &context) != RESULT_SUCCESS)
      return FAIL_ARGUMENT("the queue is not a CUstream");
  } else if (index == OPTION_UNSET) {
    TRY(driver_check(driver.context_current(&context), "cuCtxGetCurrent"));
  }
  cuda->compute = stream;
  /* With no context current, the application's legacy stream is the first device's on any rank. */
  return context ? use_context(cuda, context) : use_device(cuda, index, 0);
}

static MirroredStatus read_properties(Cuda *cuda) {
  DeviceProperties *properties = &cuda->base.properties;
  int processors = 0;
  int threads = 0;
  TRY(read_attribute(cuda->ordinal, ATTRIBUTE_PROCESSORS, &processors));
  TRY(read_attribute(cuda->ordinal, ATTRIBUTE_MAX_THREADS, &threads));
  *properties = (DeviceProperties){
      .index = (size_t)cuda->ordinal,
      .has_float64 = true,
      .has_atomics64 = true,
      .buffers_are_addresses = true,
      .compute_units = (size_t)processors,
      .pinned_bytes = physical_memory() / 4,
      .max_group_size = (size_t)threads,
      .max_groups = (size_t)1 << 22,
      .max_group_extents = {(size_t)threads, (size_t)threads, 64}, /* on every architecture */
      .max_grid_groups = {INT32_MAX, UINT16_MAX, UINT16_MAX},
      .locals = {.bytes = GPU_LOCAL_BYTES, .is_measured = true},
      .dialect = &cuda_dialect,
      .language = MIRRORED_LANGUAGE_CUDA,
      .own_prelude = cuda_own_text,
  };
  TRY(driver_check(driver.device_memory(&properties->memory_bytes, cuda->ordinal),
                   "cuDeviceTotalMem"));
  return driver_check(
      driver.device_name(properties->name, sizeof properties->name - 1, cuda->ordinal),
      "cuDeviceGetName");
}

static MirroredStatus create_stream(CudaStream *stream) {
  CudaStream made = NULL;
  TRY(driver_check(driver.stream_create(&made, STREAM_NON_BLOCKING), "cuStreamCreate"));
  *stream = made;
  return MIRRORED_OK;
}

static MirroredStatus create_streams(Cuda *cuda) {
  cuda->owns_compute = !cuda->compute;
  if (cuda->owns_compute) TRY(create_stream(&cuda->compute));
  for (size_t i = 0; i < LANES; i++) TRY(create_stream(&cuda->lanes[i].stream));
  return MIRRORED_OK;
}

static MirroredStatus set_up(Cuda *cuda, const Options *options, void *queue) {
  TRY(driver_load());
  if (options->zero_copy == ZERO_COPY_SVM)
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "zero_copy=svm is for OpenCL");
  TRY(queue ? adopt_stream(cuda, options->device, queue)
            : use_device(cuda, options->device, node_place().rank));
  TRY(read_properties(cuda));
  cuda->base.properties.times_queue = options->is_timed;
  TRY(find_compiler(cuda->ordinal, &cuda->nvrtc));
  cuda->may_stage = options->pinned >= (size_t)LANES * STAGE_BYTES;
  TRY(cuda_enter(cuda));
  MirroredStatus status = create_streams(cuda);
  if (status == MIRRORED_OK)
    status = driver_check(driver.memory_left(&cuda->base.properties.free_bytes, &(size_t){0}),
                          "cuMemGetInfo");
  return cuda_leave(status);
}

/* All work is over. After a fault the driver refuses these calls, and frees with the context. */
static void close_cuda(Device *device) {
  Cuda *cuda = (Cuda *)device;
  bool has_entered = cuda->context && driver.context_push(cuda->context) == RESULT_SUCCESS;
  cuda_free_cublas(cuda);
  cuda_free_staging(cuda);
  cuda_free_fences(cuda);
  for (size_t i = 0; i < LANES; i++)
    if (cuda->lanes[i].stream) driver.stream_destroy(cuda->lanes[i].stream);
  if (cuda->owns_compute && cuda->compute) driver.stream_destroy(cuda->compute);
  if (has_entered) cuda_leave(MIRRORED_OK);
  if (cuda->retains_primary) driver.primary_release(cuda->ordinal);
  pthread_mutex_destroy(&cuda->staging);
  free(cuda);
}

static MirroredStatus open_cuda(const Options *options, void *queue, Device **device) {
  Cuda *cuda = calloc(1, sizeof *cuda);
  if (!cuda) return FAIL_HOST_MEMORY("a device");
  cuda->base.backend = &cuda_backend;
  pthread_mutex_init(&cuda->staging, NULL);
  MirroredStatus status = set_up(cuda, options, queue);
  if (status == MIRRORED_OK) {
    *device = &cuda->base;
  } else {
    close_cuda(&cuda->base);
  }
  return status;
}

static void *native(Device *device, MirroredNative which) {
  const Cuda *cuda = (Cuda *)device;
  if (which == MIRRORED_NATIVE_CONTEXT) return cuda->context;
  if (which == MIRRORED_NATIVE_QUEUE) return cuda->compute;
  return (void *)(intptr_t)cuda->ordinal; // NOLINT(performance-no-int-to-ptr): a CUdevice is an int
}

const Backend cuda_backend = {
    .name = "cuda",
    .count_devices = count_devices,
    .find_accelerator = find_accelerator,
    .open = open_cuda,
    .close = close_cuda,
    .native = native,
    .allocate = cuda_allocate,
    .borrow = cuda_borrow,
    .free = cuda_free,
    .copy = cuda_copy,
    .zero = cuda_zero,
    .launch = cuda_launch,
    .launch_grid = cuda_launch_grid,
    .multiply = cuda_multiply,
    .describe_compiler = cuda_describe_compiler,
    .compile = cuda_compile,
    .load = cuda_load,
    .find_kernel = cuda_find_kernel,
    .unload = cuda_unload,
    .inspect = cuda_inspect,
    .mark = cuda_mark,
    .tick = cuda_tick,
    .read_times = cuda_read_times,
    .follow = cuda_follow,
    .order = cuda_order,
    .wait = cuda_wait,
    .finish = cuda_finish,
    .retain = cuda_retain,
    .release = cuda_release,
};
