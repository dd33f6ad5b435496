#include "allocations.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* No host has memory here, so dereferencing a device address raises SIGSEGV. */
#define FIRST_ADDRESS (UINT64_C(1) << 53)
#define LAST_ADDRESS (UINT64_C(1) << 54)

enum {
  ALIGNMENT = 256, /* all that CUDA promises, and so all that an allocation gets */
  GAP = 1 << 20,
  GARBAGE = 0xfe, /* huge as a float or a double, so that no sum hides it */
};

/* Sorted by address. Device addresses are never reused. */
static Allocation *allocations;
static size_t allocation_count, capacity;
static uint64_t next_address = FIRST_ADDRESS, last_id;
static size_t used_bytes[MAX_DEVICES];

static size_t count_up_to(uint64_t address) {
  size_t low = 0, high = allocation_count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (allocations[middle].address <= address) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

Allocation *memory_at(uint64_t address) {
  size_t count = count_up_to(address);
  if (count == 0) return NULL;
  Allocation *allocation = &allocations[count - 1];
  return address - allocation->address < allocation->bytes ? allocation : NULL;
}

bool memory_is_device_address(uint64_t address) {
  return address >= FIRST_ADDRESS && address < LAST_ADDRESS;
}

static void add_allocation(Allocation allocation) {
  memset(allocation.data, GARBAGE, allocation.bytes);
  allocation.id = ++last_id;
  if (allocation_count == capacity) {
    capacity = 2 * capacity + 64;
    allocations = resize(allocations, capacity, sizeof *allocations);
  }
  size_t place = count_up_to(allocation.address);
  memmove(&allocations[place + 1], &allocations[place],
          (allocation_count++ - place) * sizeof *allocations);
  allocations[place] = allocation;
}

static void remove_allocation(Allocation *allocation) {
  if (allocation->is_pinned) {
    counts.pinned_allocations--;
    counts.pinned_bytes -= allocation->bytes;
  } else {
    counts.allocations--;
    counts.allocated_bytes -= allocation->bytes;
    used_bytes[allocation->context->device] -= allocation->bytes;
  }
  free(allocation->data);
  free(allocation->accesses);
  size_t later = --allocation_count - (size_t)(allocation - allocations);
  memmove(allocation, allocation + 1, later * sizeof *allocation);
}

void memory_free_all(const Context *context) {
  for (size_t i = allocation_count; i-- > 0;)
    if (allocations[i].context == context) remove_allocation(&allocations[i]);
}

static size_t free_bytes(CUdevice device) {
  size_t used = used_bytes[device];
  return used < settings.memory_bytes ? settings.memory_bytes - used : 0;
}

CUresult cuMemGetInfo_v2(size_t *free, size_t *total) {
  ENTER(NEEDS_SOUND_CONTEXT);
  if (free) *free = free_bytes(call.context->device);
  if (total) *total = settings.memory_bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc_v2(CUdeviceptr *dptr, size_t bytesize) {
  ENTER(NEEDS_SOUND_CONTEXT);
  REQUIRE(dptr && bytesize > 0);
  size_t available = free_bytes(call.context->device);
  unsigned char *data = bytesize <= available ? malloc(bytesize) : NULL;
  if (!data) return refuse(CUDA_ERROR_OUT_OF_MEMORY, "%zu bytes, of %zu", bytesize, available);
  *dptr = next_address + ALIGNMENT;
  next_address += (bytesize / GAP + 2) * GAP;
  add_allocation(
      (Allocation){.address = *dptr, .bytes = bytesize, .data = data, .context = call.context});
  used_bytes[call.context->device] += bytesize;
  counts.allocations++;
  counts.allocated_bytes += bytesize;
  return CUDA_SUCCESS;
}

/* With unified addressing, all pinned memory is portable and mapped whatever the flags. */
CUresult cuMemHostAlloc(void **pp, size_t bytesize, unsigned int Flags) {
  ENTER(NEEDS_SOUND_CONTEXT);
  unsigned known =
      CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED;
  REQUIRE(pp && bytesize > 0 && (Flags & ~known) == 0);
  size_t host_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  void *data = NULL;
  if (bytesize > host_bytes / 2 || posix_memalign(&data, ALIGNMENT, bytesize) != 0)
    return refuse(CUDA_ERROR_OUT_OF_MEMORY, "%zu bytes cannot be pinned", bytesize);
  add_allocation((Allocation){.address = (uintptr_t)data,
                              .bytes = bytesize,
                              .data = data,
                              .is_pinned = true,
                              .context = call.context});
  counts.pinned_allocations++;
  counts.pinned_bytes += bytesize;
  *pp = data;
  return CUDA_SUCCESS;
}

/* Freeing "may" synchronise, so here it does not: queued work that uses the memory will fault. */
static CUresult free_allocation(const Context *context, uint64_t address, bool is_pinned) {
  if (address == 0) return CUDA_SUCCESS;
  Allocation *allocation = memory_at(address);
  if (!allocation || allocation->address != address || allocation->is_pinned != is_pinned) {
    report("%s got %#llx, where no such allocation starts", current_symbol,
           (unsigned long long)address);
    return CUDA_ERROR_INVALID_VALUE;
  }
  if (!is_pinned && allocation->context != context)
    return refuse(CUDA_ERROR_INVALID_VALUE, "the memory belongs to another context");
  remove_allocation(allocation);
  return CUDA_SUCCESS;
}

CUresult cuMemFree_v2(CUdeviceptr dptr) {
  ENTER(NEEDS_SOUND_CONTEXT);
  return free_allocation(call.context, dptr, false);
}

CUresult cuMemFreeHost(void *p) {
  ENTER(NEEDS_SOUND_CONTEXT);
  return free_allocation(call.context, (uintptr_t)p, true);
}

#define GIVE(type, value) (*(type *)data = (type)(value))

/* Memory that the driver does not know has zeros, and an ordinal that is no device. */
static void give_attribute(CUpointer_attribute attribute, uint64_t address, void *data) {
  static const Allocation unknown;
  const Allocation *known = memory_at(address);
  const Allocation *found = known ? known : &unknown;
  CUmemorytype type = found->is_pinned ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
  switch (attribute) {
  case CU_POINTER_ATTRIBUTE_CONTEXT:
    GIVE(CUcontext, known ? object_handle(&known->context->object) : NULL);
    break;
  case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: GIVE(unsigned, known ? type : 0); break;
  case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: GIVE(CUdeviceptr, known ? address : 0); break;
  case CU_POINTER_ATTRIBUTE_HOST_POINTER:
    GIVE(void *, found->is_pinned ? found->data + (address - found->address) : NULL);
    break;
  case CU_POINTER_ATTRIBUTE_BUFFER_ID: GIVE(unsigned long long, found->id); break;
  case CU_POINTER_ATTRIBUTE_IS_MANAGED: GIVE(unsigned, 0); break;
  case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    GIVE(int, known ? known->context->device : CU_DEVICE_INVALID);
    break;
  case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: GIVE(CUdeviceptr, found->address); break;
  case CU_POINTER_ATTRIBUTE_RANGE_SIZE: GIVE(size_t, found->bytes); break;
  default: stop("pointer attribute %d is not imitated", (int)attribute);
  }
}

/* NOLINTNEXTLINE(readability-non-const-parameter) */
CUresult cuPointerGetAttributes(unsigned int numAttributes, CUpointer_attribute *attributes,
                                void **data, CUdeviceptr ptr) {
  ENTER(NEEDS_INIT);
  REQUIRE(numAttributes > 0 && attributes && data);
  for (unsigned i = 0; i < numAttributes; i++) {
    REQUIRE(data[i]);
    give_attribute(attributes[i], ptr, data[i]);
  }
  return CUDA_SUCCESS;
}
