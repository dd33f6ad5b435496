/* Device and pinned memory, and what the driver knows of an address. */
#include "base/numbers.h"
#include "device.h"

static MirroredStatus allocate(Memory *memory) {
  if (memory->kind == MEMORY_PINNED) {
    TRY(driver_check(
        driver.allocate_pinned(&memory->buffer, memory->bytes, PINNED_FOR_ALL_CONTEXTS),
        "cuMemHostAlloc"));
    memory->address = memory->buffer;
    return MIRRORED_OK;
  }
  CudaAddress address = 0;
  TRY_IN(driver_check(driver.allocate(&address, memory->bytes), "cuMemAlloc"),
         "the device has no room for %zu bytes", memory->bytes);
  memory->buffer = (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
  return MIRRORED_OK;
}

MirroredStatus cuda_allocate(Device *device, MemoryKind kind, size_t bytes, Memory *memory) {
  Memory made = {.kind = kind, .bytes = bytes};
  TRY(cuda_enter((Cuda *)device));
  TRY(cuda_leave(allocate(&made)));
  *memory = made;
  return MIRRORED_OK;
}

void cuda_free(Device *device, const Memory *memory) {
  if (cuda_enter((Cuda *)device) != MIRRORED_OK) return;
  if (memory->kind == MEMORY_PINNED) driver.deallocate_pinned(memory->address);
  if (memory->kind == MEMORY_DEVICE) driver.deallocate(cuda_address(memory->buffer, 0));
  cuda_leave(MIRRORED_OK);
}

/* All zeros for an address that CUDA does not know. */
typedef struct {
  unsigned type;
  int ordinal;
  CudaAddress start;
  size_t bytes;
} Allocation;

static MirroredStatus find_allocation(const void *address, Allocation *allocation) {
  *allocation = (Allocation){0};
  unsigned asked[] = {POINTER_MEMORY_TYPE, POINTER_DEVICE, POINTER_RANGE_START, POINTER_RANGE_SIZE};
  void *answers[] = {&allocation->type, &allocation->ordinal, &allocation->start,
                     &allocation->bytes};
  return driver_check(
      driver.pointer_attributes(COUNT_OF(asked), asked, answers, cuda_address(address, 0)),
      "cuPointerGetAttributes");
}

static size_t bytes_from(const Allocation *allocation, const void *address) {
  return allocation->start + allocation->bytes - cuda_address(address, 0);
}

bool cuda_is_pinned(const char *first, size_t bytes) {
  Allocation allocation;
  return find_allocation(first, &allocation) == MIRRORED_OK &&
         allocation.type == MEMORY_TYPE_HOST && bytes <= bytes_from(&allocation, first);
}

MirroredStatus cuda_borrow(Device *device, void *buffer, size_t bytes, Memory *memory) {
  const Cuda *cuda = (Cuda *)device;
  Allocation allocation;
  TRY(cuda_enter(cuda));
  TRY(cuda_leave(find_allocation(buffer, &allocation)));
  if (allocation.type != MEMORY_TYPE_DEVICE)
    return FAIL_ARGUMENT("the buffer is not an address in CUDA's device memory");
  if (allocation.ordinal != cuda->ordinal)
    return FAIL_ARGUMENT("the buffer belongs to another device, cuda:%d", allocation.ordinal);
  if (bytes > bytes_from(&allocation, buffer))
    return FAIL_ARGUMENT("the buffer has %zu bytes, but %zu are needed",
                         bytes_from(&allocation, buffer), bytes);
  *memory = (Memory){MEMORY_NONE, buffer, NULL, bytes};
  return MIRRORED_OK;
}
