/* An interpreter for the PTX that NVRTC makes. It knows nothing of streams or contexts. */
#ifndef PTX_PTX_H
#define PTX_PTX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct PtxModule PtxModule;
typedef struct PtxKernel PtxKernel;

typedef struct {
  char text[512];
} PtxMessage;

/* NULL, with a message, for text that is not PTX. An opcode that it does not know stops the
 * process, with its name and line, so that no kernel is ever run in part. */
PtxModule *ptx_load(const char *text, PtxMessage *message);
void ptx_unload(PtxModule *module);

/* NULL if the module has no such entry. It belongs to the module. */
const PtxKernel *ptx_find_kernel(const PtxModule *module, const char *name);

typedef struct {
  size_t offset, bytes;
} PtxParameter;

typedef struct {
  size_t parameter_count, parameter_bytes;
  const PtxParameter *parameters;
  size_t shared_bytes, local_bytes; /* static, for a block and for a thread */
  size_t max_threads;               /* from .maxntid; 0 if it has none */
} PtxKernelFacts;

const PtxKernelFacts *ptx_kernel_facts(const PtxKernel *kernel);

/* One allocation of global memory. Device addresses from PTX_RESERVED up are the interpreter's own,
 * for a module's variables and for the generic windows of shared and local memory. */
typedef struct {
  uint64_t address;
  size_t bytes;
  unsigned char *data;
} PtxRegion;

#define PTX_RESERVED (UINT64_C(1) << 62)

typedef struct {
  unsigned grid[3], block[3];
  size_t dynamic_shared_bytes;
  const void *parameters; /* parameter_bytes of them */
  /* False if no allocation that the kernel may use holds the address. */
  bool (*find_region)(void *user, uint64_t address, PtxRegion *region);
  void *user;
  /* Optional. Before ptx_run returns, it is told of each run of adjacent bytes of an allocation
   * that the grid read, and of each that it wrote or updated atomically. */
  void (*touched)(void *user, uint64_t address, size_t bytes, bool wrote);
} PtxLaunch;

typedef enum {
  PTX_OK,
  PTX_ILLEGAL_ADDRESS,
  PTX_MISALIGNED_ADDRESS,
  PTX_RACE,        /* two threads touched one byte with nothing to order them, and one wrote it */
  PTX_BAD_BARRIER, /* a barrier or a shuffle that its threads can never all reach */
  PTX_TRAP,
} PtxOutcome;

/* Runs the whole grid on the calling thread. One call at a time. */
PtxOutcome ptx_run(const PtxKernel *kernel, const PtxLaunch *launch, PtxMessage *message);

#endif
