/* This process's part of a machine that it may share with other ranks. A context has no
 * communicator, so what is known of them comes from the launcher's environment variables. */
#ifndef BASE_NODE_H
#define BASE_NODE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  size_t rank, ranks; /* among those on this machine */
} NodePlace;

/* Rank 0 of 1 if no launcher says otherwise. */
NodePlace node_place(void);

/* Its rank among those of all machines. False if no launcher says that there are several. */
bool node_world_rank(size_t *rank);

/* How many threads this process can run without taking cores from another rank; at least 1. */
size_t node_threads(void);

#endif
