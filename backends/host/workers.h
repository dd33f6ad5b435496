/* Threads that share out the groups of a launch. They start when first needed. */
#ifndef HOST_WORKERS_H
#define HOST_WORKERS_H

#include <stddef.h>

typedef struct Workers Workers;
typedef void (*WorkerTask)(const void *data, size_t index);

/* threads counts the caller of workers_run. NULL if there is no memory. */
Workers *workers_create(size_t threads);
void workers_destroy(Workers *workers);

/* Calls task once for each index below count, and returns when all have returned. If the workers
 * are busy for another thread, or could not be started, the caller does it all. So the caller must
 * have the stack_bytes that a task needs; the workers get them. */
void workers_run(Workers *workers, WorkerTask task, const void *data, size_t count,
                 size_t stack_bytes);

#endif
