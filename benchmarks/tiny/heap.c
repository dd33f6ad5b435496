#include "heap.h"

#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>

#include "harness/check.h"

/* ---- Whose code is at an address ---- */

typedef struct {
  const char *name;
  uintptr_t first, end;
} Library;

static Library libc = {.name = "/libc.so"}, mirrored = {.name = "/libmirrored.so"};

static int find_code(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  Library *library = data;
  if (!strstr(object->dlpi_name, library->name)) return 0;
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
    library->first = object->dlpi_addr + segment->p_vaddr;
    library->end = library->first + segment->p_memsz;
    return 1;
  }
  return 0;
}

static bool holds(const Library *library, const void *address) {
  return (uintptr_t)address >= library->first && (uintptr_t)address < library->end;
}

/* ---- Counting ---- */

static atomic_bool counting;
static _Atomic uint64_t by_mirrored, by_others;

/* The first return address, from caller outwards, that is not in the C library. */
static const void *outside_libc(const void *caller) {
  enum { DEPTH = 32 };
  if (!holds(&libc, caller)) return caller;
  void *frames[DEPTH];
  int count = backtrace(frames, DEPTH), at = 0;
  while (at < count && frames[at] != caller) at++;
  while (at < count && holds(&libc, frames[at])) at++;
  return at < count ? frames[at] : NULL;
}

static void note(const void *caller) {
  if (!atomic_load_explicit(&counting, memory_order_acquire)) return;
  atomic_fetch_add(holds(&mirrored, outside_libc(caller)) ? &by_mirrored : &by_others, 1);
}

void heap_count_start(void) {
  if (!dl_iterate_phdr(find_code, &libc) || !dl_iterate_phdr(find_code, &mirrored))
    fail("counting allocations needs glibc and Mirrored as shared libraries");
  void *frame;
  backtrace(&frame, 1); /* its first call allocates */
  by_mirrored = by_others = 0;
  counting = true;
}

HeapCount heap_count_stop(void) {
  counting = false;
  return (HeapCount){by_mirrored, by_others};
}

/* ---- The stand-ins; glibc's free() takes their blocks back ---- */

void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);

void *malloc(size_t bytes);
void *calloc(size_t count, size_t size);
void *realloc(void *memory, size_t bytes);
void *aligned_alloc(size_t alignment, size_t bytes);
int posix_memalign(void **memory, size_t alignment, size_t bytes);

void *malloc(size_t bytes) {
  note(__builtin_return_address(0));
  return __libc_malloc(bytes);
}

void *calloc(size_t count, size_t size) {
  note(__builtin_return_address(0));
  return __libc_calloc(count, size);
}

void *realloc(void *memory, size_t bytes) {
  note(__builtin_return_address(0));
  return __libc_realloc(memory, bytes);
}

void *aligned_alloc(size_t alignment, size_t bytes) {
  note(__builtin_return_address(0));
  return __libc_memalign(alignment, bytes);
}

int posix_memalign(void **memory, size_t alignment, size_t bytes) {
  note(__builtin_return_address(0));
  void *block = __libc_memalign(alignment, bytes);
  if (!block) return ENOMEM;
  *memory = block;
  return 0;
}
