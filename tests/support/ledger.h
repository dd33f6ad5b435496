/* An application's allocator that keeps accounts, and can be made to refuse. */
#ifndef SUPPORT_LEDGER_H
#define SUPPORT_LEDGER_H

#include "support/harness.h"

typedef struct {
  void *memory;
  size_t bytes;
} LedgerBlock;

typedef struct {
  void *cl_context;   /* if set, the blocks are buffers of it */
  void *cuda_context; /* if set, they are device memory of it */
  size_t refuse_from; /* if not 0, this request and all later ones get NULL; they count from 1 */
  size_t room;        /* if not 0, the most bytes that may be out at once */
  size_t requests, granted, returned, bytes_out;
  LedgerBlock blocks[64]; /* those that are out */
} Ledger;

/* Makes *ledger, which starts as all zeros, the allocator of that side. Its memory is full of junk,
 * and host memory has no more than the alignment that the library asks for. */
void ledger_install(Ledger *ledger, MirroredContext *context, MirroredSide side);

/* In these two, user is the ledger. */
void *ledger_allocate(size_t bytes, void *user);

/* Fails the test unless memory is out, with that size. */
void ledger_deallocate(void *memory, size_t bytes, void *user);

/* Whether an address lies in a block that is out, or a cl_mem is one. */
bool ledger_owns(const Ledger *ledger, const void *memory);

#endif
