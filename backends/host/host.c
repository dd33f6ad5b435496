/* The host backend: one buffer, kernels from the system's C compiler, and a thread for each core.
 * All its work is done when the call returns. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/backend.h"
#include "base/node.h"
#include "base/numbers.h"
#include "base/pages.h"
#include "blas.h"
#include "compiler.h"
#include "workers.h"

typedef struct {
  Device base;
  Compiler compiler;
  Workers *workers;
} Host;

extern const char host_prelude_text[];

static const Dialect dialect = {
    .prelude = host_prelude_text,
    .complex_prelude = "#include <complex.h>\n"
                       "typedef float _Complex mirrored_complex64;\n"
                       "typedef double _Complex mirrored_complex128;\n"
                       "#ifndef CMPLX /* glibc has it only for GCC */\n"
                       "#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))\n"
                       "#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))\n"
                       "#endif\n",
    .reserved = "",
    .has_c_headers = true,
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
      .dialect = &dialect,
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
  workers_run(((Host *)device)->workers, zero_piece, &zeros, divide_up(bytes, ZERO_PIECE_BYTES));
  *done = NULL;
  return MIRRORED_OK;
}

/* As MIRRORED_KERNEL in kernels/prelude.h. */
typedef void (*Entry)(void *const *buffers, const uint64_t *words, size_t group, size_t groups);

typedef struct {
  Entry entry;
  const Launch *launch;
} Task;

static void run_group(const void *data, size_t group) {
  const Task *task = data;
  task->entry(task->launch->buffers, task->launch->words, group, task->launch->groups);
}

static MirroredStatus launch(Device *device, Kernel *kernel, const Launch *launch, Fence **done) {
  Task task = {.launch = launch};
  memcpy(&task.entry, &kernel, sizeof task.entry); /* what POSIX allows for dlsym's result */
  workers_run(((Host *)device)->workers, run_group, &task, launch->groups);
  *done = NULL;
  return MIRRORED_OK;
}

static MirroredStatus describe_compiler(Device *device, Text *description) {
  Compiler *compiler = &((Host *)device)->compiler;
  TRY(compiler_find(compiler));
  text_add(description, text_string(&compiler->description));
  return MIRRORED_OK;
}

static MirroredStatus load(Device *device, const char *binary, size_t bytes, Program **program) {
  (void)device;
  void *library = NULL;
  TRY(shared_object_load(binary, bytes, &library));
  *program = library;
  return MIRRORED_OK;
}

static MirroredStatus compile(Device *device, const char *source, Text *binary, Program **program) {
  Text unwanted = {0};
  if (!binary) binary = &unwanted;
  MirroredStatus status = compiler_run(&((Host *)device)->compiler, source, binary);
  if (status == MIRRORED_OK) status = load(device, binary->data, binary->length, program);
  text_free(&unwanted);
  return status;
}

static MirroredStatus find_kernel(Program *program, const char *name, Kernel **kernel) {
  *kernel = dlsym(program, name);
  return *kernel ? MIRRORED_OK : FAIL(MIRRORED_ERROR_COMPILE, "there is no kernel \"%s\"", name);
}

static void unload(Program *program) {
  dlclose(program);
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
    .launch = launch,
#ifdef MIRRORED_WITH_CBLAS
    .multiply = host_multiply,
#endif
    .describe_compiler = describe_compiler,
    .compile = compile,
    .load = load,
    .find_kernel = find_kernel,
    .unload = unload,
};
