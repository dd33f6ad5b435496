/* Makes the library's own allocations fail. The linker sends them here: see meson.build. */
#ifndef ARRAY_FAULTS_H
#define ARRAY_FAULTS_H

#include <stdbool.h>
#include <stddef.h>

/* Of the allocations from now on, the nth fails, counting from 1. If lasting, so do those after it
 * in the same call. */
void faults_plan(size_t nth, bool lasting);

/* Only what this thread allocates between these two is counted, failed or tracked. */
void faults_enter(void);
void faults_leave(void);

/* Whether the planned failure has happened. */
bool faults_struck(void);

/* Tracked allocations that have not been freed. */
size_t faults_outstanding(void);

/* The CUDA events that have been made. A context keeps each, and a block with it, for reuse. */
size_t faults_events(void);

#endif
