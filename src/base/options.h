/* The resource string and settings in the environment, parsed. */
#ifndef BASE_OPTIONS_H
#define BASE_OPTIONS_H

#include <mirrored/status.h>

typedef enum { ZERO_COPY_AUTO, ZERO_COPY_ON, ZERO_COPY_OFF, ZERO_COPY_SVM } ZeroCopy;

typedef enum { STRATEGY_AUTO, STRATEGY_BLOCKS, STRATEGY_ATOMICS, STRATEGY_COLOURS } Strategy;

#define OPTION_UNSET SIZE_MAX

typedef struct {
  char backend[32]; /* in lower case; not checked here */
  size_t device;    /* these four may be OPTION_UNSET */
  size_t memory;
  size_t pinned;
  size_t threads;
  bool pool;
  bool deterministic;
  bool halo_check, mpi_device;
  bool is_timed; /* not parsed: a log or the timeline wants the times of all work */
  ZeroCopy zero_copy;
  Strategy strategy;
} Options;

/* Ignores case, spaces around words, and the locale. */
MirroredStatus options_parse(const char *resource, Options *options);

/* A size as in memory=, and a whole number from 0 to most. A variable that is unset or blank leaves
 * the value as it is. */
MirroredStatus environment_size(const char *variable, size_t *bytes);
MirroredStatus environment_count(const char *variable, size_t most, size_t *count);

#endif
