/* Binaries kept between processes, one file each. Nothing here is an error: what cannot be read is
 * built again, and what cannot be written is not kept. */
#ifndef DEVICE_DISK_CACHE_H
#define DEVICE_DISK_CACHE_H

#include <limits.h>

#include "base/text.h"

typedef struct {
  char folder[PATH_MAX - 64];
} DiskCache;

/* $MIRRORED_CACHE_DIR, else mirrored/ in the XDG cache, created if need be. False if there is none,
 * or if another user could put code into it. */
bool disk_cache_find(DiskCache *cache);

/* identity is everything that decides the binary. */
bool disk_cache_read(const DiskCache *cache, const Text *identity, Text *binary);
void disk_cache_write(const DiskCache *cache, const Text *identity, const Text *binary);

/* Lets one process build an entry while the others wait: until it has finished or died, but no
 * longer than $MIRRORED_CACHE_WAIT seconds. Whatever the outcome, read again, build if the entry is
 * still missing, and pass the result to disk_cache_unlock. */
int disk_cache_lock(const DiskCache *cache, const Text *identity);
void disk_cache_unlock(const DiskCache *cache, const Text *identity, int lock);

#endif
