/* Device memory and pinned host memory, which share one address space. */
#ifndef DOUBLE_ALLOCATIONS_H
#define DOUBLE_ALLOCATIONS_H

#include "work.h"

typedef struct Access Access;

typedef struct {
  uint64_t address, id;
  size_t bytes;
  unsigned char *data; /* at address, if it is pinned */
  bool is_pinned;
  Context *context;
  Access *accesses;
  size_t access_count;
} Allocation;

/* ---- allocations.c ---- */

/* The one that holds the address, or NULL. It lasts until memory is next allocated or freed. */
Allocation *memory_at(uint64_t address);
/* Whether the address is of the kind that cuMemAlloc() gives, even if it is not allocated. */
bool memory_is_device_address(uint64_t address);
void memory_free_all(const Context *context);

/* ---- races.c ---- */

/* Notes what running work does to an allocation. It is a fault if other work has touched the same
 * bytes, one of the two writes them, and nothing orders them. */
void races_check(const Work *work, Allocation *allocation, uint64_t address, size_t bytes,
                 bool writes);

#endif
