/* The debug backend: the host backend, with memory of its own whose pages can be closed. What to
 * close and what to poison is decided in array/guard.c. */
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>

#include "backend/backend.h"

extern const Backend debug_backend;

/* The host's functions, with those below in place of its allocator. */
static Backend table;

static MirroredStatus allocate(Device *device, MemoryKind kind, size_t bytes, Memory *memory) {
  (void)device;
  void *address = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED)
    return FAIL(MIRRORED_ERROR_MEMORY, "the host has no room for %zu bytes", bytes);
  *memory = (Memory){kind, address, address, bytes};
  return MIRRORED_OK;
}

static void free_memory(Device *device, const Memory *memory) {
  (void)device;
  munmap(memory->address, memory->bytes);
}

static void protect(void *address, size_t bytes, PageAccess access) {
  static const int protections[] = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
  mprotect(address, bytes, protections[access]);
}

static void fill_table(void) {
  table = host_backend;
  table.name = debug_backend.name;
  table.allocate = allocate;
  table.free = free_memory;
  table.protect = protect;
}

static MirroredStatus count_devices(size_t *count) {
  return host_backend.count_devices(count);
}

static MirroredStatus open_debug(const Options *options, void *queue, Device **device) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, fill_table);
  TRY(host_backend.open(options, queue, device));
  (*device)->backend = &table;
  DeviceProperties *properties = &(*device)->properties;
  properties->shares_own_memory = properties->shares_any_memory = false;
  properties->pinned_bytes = SIZE_MAX; /* so that the host side's pages can be closed too */
  (void)snprintf(properties->name, sizeof properties->name, "the host's CPU, with checked memory");
  return MIRRORED_OK;
}

const Backend debug_backend = {.name = "debug", .count_devices = count_devices, .open = open_debug};
