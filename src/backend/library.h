/* A shared library that is loaded when it is first needed, and stays. Linking a BLAS instead would
 * add milliseconds, and OpenBLAS's threads, to the start of every process. */
#ifndef BACKEND_LIBRARY_H
#define BACKEND_LIBRARY_H

#include <stdbool.h>

/* Give one static storage, and set only the first two members. */
typedef struct {
  const char *folder; /* tried before the loader's own search; may be empty */
  const char *file;
  bool was_sought;
  void *handle;
} Library;

typedef void (*LibraryFunction)(void);

/* NULL if the library or the function is missing. */
LibraryFunction library_find(Library *library, const char *name);

/* Sets the function pointer at `function` from a handle of dlopen's. False if there is none. */
bool library_bind(void *handle, const char *name, void *function);

/* Calls what library_find gave, as the function that a header declares under that name. */
#define LIBRARY_CALL(function, name, ...) ((__typeof__(name) *)(function))(__VA_ARGS__)

#endif
