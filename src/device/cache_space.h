/* Keeps the folder of the program cache within its limit. Any number of processes may do so at
 * once, with no lock: removing a file that another is using costs that one a build at most. */
#ifndef DEVICE_CACHE_SPACE_H
#define DEVICE_CACHE_SPACE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* A file of the cache is named by 16 hexadecimal digits and a suffix, after which a partial entry
 * has more. A lock is empty, and an entry starts with the 8 bytes of the mark. */
#define CACHE_ENTRY ".program"
#define CACHE_PARTIAL ".partial-"
#define CACHE_LOCK ".lock"
#define CACHE_MARK "MIRROR1"

/* Call it before writing an entry. Removes the least recently used ones if there is no room, and
 * now and then what killed processes have left. False if the entry should not be written. */
bool cache_space_reserve(int folder, size_t bytes, size_t limit);

/* Notes that an open entry has been used. */
void cache_space_touch(int file, const struct stat *facts);

#endif
