/* Memory that is freed all at once, and the way to stop the process. */
#ifndef PTX_ARENA_H
#define PTX_ARENA_H

#include <stddef.h>

typedef struct {
  struct Chunk *chunks;
  unsigned char *next;
  size_t left;
} Arena;

/* Zeroed, and aligned for any type. */
void *ptx_allocate(Arena *arena, size_t bytes);
void ptx_free_arena(Arena *arena);

/* realloc, but it stops the process rather than fail. */
void *ptx_resize(void *memory, size_t bytes);

/* For what the interpreter cannot do, as opposed to what a kernel may not do. */
_Noreturn void ptx_stop(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t round_up(size_t bytes, size_t alignment) {
  return (bytes + alignment - 1) & ~(alignment - 1);
}

#endif
