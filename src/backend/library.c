#include "backend/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static void *load(const Library *library) {
  char path[PATH_MAX];
  void *handle = NULL;
  if (*library->folder &&
      snprintf(path, sizeof path, "%s/%s", library->folder, library->file) < PATH_MAX)
    handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  return handle ? handle : dlopen(library->file, RTLD_LAZY | RTLD_LOCAL);
}

bool library_bind(void *handle, const char *name, void *function) {
  void *address = dlsym(handle, name);
  memcpy(function, &address, sizeof address); /* what POSIX allows for dlsym's result */
  return address != NULL;
}

LibraryFunction library_find(Library *library, const char *name) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  LibraryFunction function = NULL;
  pthread_mutex_lock(&mutex);
  if (!library->was_sought) library->handle = load(library);
  library->was_sought = true;
  if (library->handle) library_bind(library->handle, name, &function);
  pthread_mutex_unlock(&mutex);
  return function;
}
