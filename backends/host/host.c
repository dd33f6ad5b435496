/* The host backend: one buffer, kernels from the system's C compiler, and a thread for each core.
 * All its work is done when the call returns. */
#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/node.h"
#include "base/numbers.h"
#include "base/pages.h"
#include "blas.h"

extern const char host_prelude_text[];
extern const char host_complex_text[];
extern const char host_own_text[];

enum { MAX_LOCAL_BYTES = 32 << 20 };

static const Dialect dialect = {
    .prelude = host_prelude_text,
    .complex_prelude = host_complex_text,
    .reserved = "",
    .has_c_headers = true,
    .confines_warnings = true,
};

static MirroredStatus count_devices(size_t *count) {
  *count = 1;
  return MIRRORED_OK;
}

static void close_host(Device *device) {
  Host *host = (Host *)device;
  workers_destroy(host->workers);
  compiler_free(&host->compiler);
  free(host);
}

static MirroredStatus open_host(const Options *options, void *queue, Device **device) {
  if (queue) return FAIL_ARGUMENT("this backend has no queue to take from the application");
  size_t threads = options->threads == OPTION_UNSET ? node_threads() : options->threads;
  Host *host = calloc(1, sizeof *host);
  if (!host) return FAIL_HOST_MEMORY("a device");
  host->workers = workers_create(threads);
  if (!host->workers) {
    free(host);
    return FAIL_HOST_MEMORY("a device");
  }
  host->base.backend = &host_backend;
  host->base.properties = (DeviceProperties){
      .is_cpu = true,
      .has_float64 = true,
      .has_atomics64 = true,
      .buffers_are_addresses = true,
      .shares_own_memory = true,
      .shares_any_memory = true,
      .compute_units = threads,
      .memory_bytes = physical_memory(),
      .max_group_size = 1,
      .max_groups = 256,
      .max_group_extents = {SIZE_MAX, SIZE_MAX, SIZE_MAX},
      .max_grid_groups = {SIZE_MAX, SIZE_MAX, SIZE_MAX},
      .locals = {.bytes = MAX_LOCAL_BYTES, .is_measured = true},
      .dialect = &dialect,
      .language = MIRRORED_LANGUAGE_C,
      .own_prelude = host_own_text,
  };
  (void)snprintf(host->base.properties.name, sizeof host->base.properties.name,
                 "the host's CPU, %zu thread%s", threads, threads == 1 ? "" : "s");
  *device = &host->base;
  return MIRRORED_OK;
}

static MirroredStatus allocate(Device *device, MemoryKind kind, size_t bytes, Memory *memory) {
  (void)device;
  void *address = pages_allocate(bytes);
  if (!address) return FAIL(MIRRORED_ERROR_MEMORY, "the host has no room for %zu bytes", bytes);
  *memory = (Memory){kind, address, address, bytes};
  return MIRRORED_OK;
}

static MirroredStatus borrow(Device *device, void *address, size_t bytes, Memory *memory) {
  (void)device;
  *memory = (Memory){MEMORY_NONE, address, address, bytes};
  return MIRRORED_OK;
}

static void free_memory(Device *device, const Memory *memory) {
  (void)device;
  free(memory->address);
}

static MirroredStatus copy(Device *device, const Copy *copy, Fence **done) {
  (void)device;
  char *buffer = (char *)copy->buffer + copy->offset;
  if (copy->to == MIRRORED_DEVICE) {
    memmove(buffer, copy->host, copy->bytes);
  } else {
    memmove(copy->host, buffer, copy->bytes);
  }
  *done = NULL;
  return MIRRORED_OK;
}

enum { ZERO_PIECE_BYTES = 128 << 10 };

typedef struct {
  char *first;
  size_t bytes;
} Zeros;

static void zero_piece(const void *data, size_t piece) {
  const Zeros *zeros = data;
  size_t done = piece * ZERO_PIECE_BYTES;
  memset(zeros->first + done, 0, size_min(zeros->bytes - done, ZERO_PIECE_BYTES));
}

static MirroredStatus zero(Device *device, void *buffer, size_t offset, size_t bytes,
                           Fence **done) {
  Zeros zeros = {(char *)buffer + offset, bytes};
  workers_run(((Host *)device)->workers, zero_piece, &zeros, divide_up(bytes, ZERO_PIECE_BYTES), 0);
  *done = NULL;
  return MIRRORED_OK;
}

const Backend host_backend = {
    .name = "host",
    .count_devices = count_devices,
    .open = open_host,
    .close = close_host,
    .allocate = allocate,
    .borrow = borrow,
    .share = borrow,
    .free = free_memory,
    .copy = copy,
    .zero = zero,
    .launch = host_launch,
    .launch_grid = host_launch_grid,
#ifdef MIRRORED_WITH_CBLAS
    .multiply = host_multiply,
#endif
    .describe_compiler = host_describe_compiler,
    .compile = host_compile,
    .load = host_load,
    .find_kernel = host_find_kernel,
    .unload = host_unload,
    .inspect = host_inspect,
};
