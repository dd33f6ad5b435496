/* Binaries kept between processes, one file each. No fault of the disk is an error: what cannot be
 * read is built again, and what cannot be written is not kept. */
#ifndef DEVICE_DISK_CACHE_H
#define DEVICE_DISK_CACHE_H

#include "base/text.h"

typedef struct {
  int folder; /* a descriptor, or -1 */
  size_t limit, wait_seconds;
} DiskCache;

/* Opens $MIRRORED_CACHE_DIR, else mirrored/ in the XDG cache, created if need be. It stays closed
 * if there is none, or if another user could put code into it. Fails only for a setting in the
 * environment that makes no sense. */
MirroredStatus disk_cache_open(DiskCache *cache);
void disk_cache_close(DiskCache *cache);

static inline bool disk_cache_is_open(const DiskCache *cache) {
  return cache->folder >= 0;
}

/* identity is everything that decides the binary, which starts empty. */
bool disk_cache_read(const DiskCache *cache, const Text *identity, Text *binary);
void disk_cache_write(const DiskCache *cache, const Text *identity, const Text *binary);

/* Lets one process build an entry while the others wait: until it has finished or died, but no
 * longer than $MIRRORED_CACHE_WAIT seconds. Whatever the outcome, read again, build if the entry is
 * still missing, and pass the result to disk_cache_unlock. */
int disk_cache_lock(const DiskCache *cache, const Text *identity);
void disk_cache_unlock(const DiskCache *cache, const Text *identity, int lock);

#endif
