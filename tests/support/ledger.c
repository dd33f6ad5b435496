#include "support/ledger.h"

#include <stdlib.h>
#include <string.h>

#ifdef TEST_WITH_CUDA
#include "support/cuda_driver.h"
#endif
#ifdef TEST_WITH_OPENCL
#include "support/opencl.h"
#endif

enum { JUNK = 0x5a, SHIFT = 16, ALIGNMENT = 64 };

static void *make_block(const Ledger *ledger, size_t bytes) {
  char *memory = aligned_alloc(ALIGNMENT, (bytes / ALIGNMENT + 2) * ALIGNMENT);
  ASSERT_THAT(memory, "out of memory");
  memset(memory, JUNK, SHIFT + bytes);
  if (!ledger->cl_context && !ledger->cuda_context) return memory + SHIFT;
  void *buffer = NULL;
#ifdef TEST_WITH_CUDA
  if (ledger->cuda_context) buffer = test_cuda_allocate(ledger->cuda_context, bytes, memory);
#endif
#ifdef TEST_WITH_OPENCL
  cl_int error = CL_SUCCESS;
  if (ledger->cl_context)
    buffer = clCreateBuffer(ledger->cl_context, CL_MEM_COPY_HOST_PTR, bytes, memory, &error);
  ASSERT_CL(error);
#endif
  free(memory);
  return buffer;
}

static void free_block(const Ledger *ledger, void *memory) {
  if (!ledger->cl_context && !ledger->cuda_context) free((char *)memory - SHIFT);
#ifdef TEST_WITH_CUDA
  if (ledger->cuda_context) test_cuda_free(ledger->cuda_context, memory);
#endif
#ifdef TEST_WITH_OPENCL
  if (ledger->cl_context) ASSERT_CL(clReleaseMemObject(memory));
#endif
}

static LedgerBlock *find_block(Ledger *ledger, const void *memory) {
  for (size_t i = 0; i < LENGTH(ledger->blocks); i++)
    if (ledger->blocks[i].memory == memory) return &ledger->blocks[i];
  return NULL;
}

void *ledger_allocate(size_t bytes, void *user) {
  Ledger *ledger = user;
  ASSERT_THAT(bytes > 0, "the allocator was asked for no bytes");
  ledger->requests++;
  if (ledger->refuse_from && ledger->requests >= ledger->refuse_from) return NULL;
  if (ledger->room && ledger->bytes_out + bytes > ledger->room) return NULL;
  LedgerBlock *block = find_block(ledger, NULL);
  ASSERT_THAT(block, "the ledger is full");
  *block = (LedgerBlock){make_block(ledger, bytes), bytes};
  ledger->granted++;
  ledger->bytes_out += bytes;
  return block->memory;
}

void ledger_deallocate(void *memory, size_t bytes, void *user) {
  Ledger *ledger = user;
  LedgerBlock *block = find_block(ledger, memory);
  ASSERT_THAT(memory && block, "%p came back, but was not out", memory);
  ASSERT_THAT(block->bytes == bytes, "%zu bytes came back as %zu", block->bytes, bytes);
  free_block(ledger, memory);
  *block = (LedgerBlock){0};
  ledger->returned++;
  ledger->bytes_out -= bytes;
}

bool ledger_owns(const Ledger *ledger, const void *memory) {
  for (size_t i = 0; i < LENGTH(ledger->blocks); i++) {
    const LedgerBlock *block = &ledger->blocks[i];
    size_t extent = ledger->cl_context ? 1 : block->bytes;
    if (block->memory && (uintptr_t)memory - (uintptr_t)block->memory < extent) return true;
  }
  return false;
}

void ledger_install(Ledger *ledger, MirroredContext *context, MirroredSide side) {
  if (side == MIRRORED_DEVICE && test_runs_on(ANY_OPENCL))
    ASSERT_OK(mirrored_context_native(context, MIRRORED_NATIVE_CONTEXT, &ledger->cl_context));
  if (side == MIRRORED_DEVICE && test_runs_on(ANY_CUDA))
    ASSERT_OK(mirrored_context_native(context, MIRRORED_NATIVE_CONTEXT, &ledger->cuda_context));
  ASSERT_OK(
      mirrored_context_set_allocator(context, side, ledger_allocate, ledger_deallocate, ledger));
}
