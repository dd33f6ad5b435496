/* The compiled programs of one device: found in memory, else on disk, else built. They stay until
 * the device is closed. */
#ifndef DEVICE_PROGRAMS_H
#define DEVICE_PROGRAMS_H

#include <pthread.h>

#include "backend/backend.h"
#include "base/counters.h"

/* A program has the kernel mirrored_run, and may have mirrored_finish. */
typedef struct {
  Kernel *run, *finish;
} Kernels;

typedef struct {
  Text text;
  bool has_finish;
  const char *flags; /* as in Source, or NULL */
  const char *entry; /* for a user's own kernel, the name that stands for mirrored_run */
  bool reads_files;  /* which may change, so the disk cache must not answer */
} ProgramSource;

/* Writes the source that a recipe stands for. */
typedef MirroredStatus (*Generator)(const void *recipe, ProgramSource *source);

typedef struct ProgramEntry ProgramEntry;

enum { PROGRAM_BUCKETS = 256 };

/* Entries never change once they are in a bucket, so finding one takes no lock. */
typedef struct {
  Device *device;
  Counters *counters;
  pthread_mutex_t building;
  _Atomic Nanoseconds compiling; /* in all */
  ProgramEntry *_Atomic buckets[PROGRAM_BUCKETS];
} Programs;

void programs_init(Programs *programs, Device *device, Counters *counters);
void programs_free(Programs *programs);

/* For built-in kernels: generates only for a recipe that is new. Recipes are compared byte by byte,
 * so clear their padding. */
MirroredStatus programs_from_recipe(Programs *programs, Generator generate, const void *recipe,
                                    size_t recipe_bytes, Kernels *kernels);

MirroredStatus programs_from_source(Programs *programs, const ProgramSource *source,
                                    Kernels *kernels);

#endif
