#include "arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 60 * 1024 };

typedef struct Chunk {
  struct Chunk *next;
  max_align_t data[];
} Chunk;

void ptx_stop(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("PTX interpreter: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  abort();
}

void *ptx_resize(void *memory, size_t bytes) {
  void *resized = realloc(memory, bytes ? bytes : 1);
  if (!resized) ptx_stop("no memory for %zu bytes", bytes);
  return resized;
}

void *ptx_allocate(Arena *arena, size_t bytes) {
  bytes = round_up(bytes ? bytes : 1, _Alignof(max_align_t));
  if (bytes > arena->left) {
    size_t room = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
    Chunk *chunk = ptx_resize(NULL, sizeof *chunk + room);
    chunk->next = arena->chunks;
    *arena = (Arena){chunk, (unsigned char *)chunk->data, room};
  }
  void *memory = memset(arena->next, 0, bytes);
  arena->next += bytes;
  arena->left -= bytes;
  return memory;
}

void ptx_free_arena(Arena *arena) {
  for (Chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
  *arena = (Arena){0};
}
