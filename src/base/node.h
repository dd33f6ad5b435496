/* This process's part of a machine that it may share with other ranks. A context has no
 * communicator, so what is known of them comes from the launcher's environment variables. */
#ifndef BASE_NODE_H
#define BASE_NODE_H

#include <stddef.h>

typedef struct {
  size_t rank, ranks; /* among those on this machine */
} NodePlace;

/* Rank 0 of 1 if no launcher says otherwise. */
NodePlace node_place(void);

/* How many threads this process can run without taking cores from another rank; at least 1. */
size_t node_threads(void);

#endif
