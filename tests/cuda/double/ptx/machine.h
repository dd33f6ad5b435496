/* A launch in progress. Blocks run one after another, and a thread runs until it has to wait. */
#ifndef PTX_MACHINE_H
#define PTX_MACHINE_H

#include <setjmp.h>

#include "program.h"

enum { WARP = 32, MAX_THREADS = 1024, HINTS = 256 };

/* Says who made an access and when: a multiple of the block's size, plus the thread's index, after
 * the block's first stamp. Later accesses have larger stamps, and none has 0. */
typedef uint32_t Stamp;

/* Its part of the stack holds the registers, then the .local area, then the .param area. */
typedef struct {
  const Function *function;
  const Instruction *call; /* that made it */
  size_t start, local, parameters, end;
} Frame;

typedef struct Stack {
  unsigned char *bytes;
  Frame *frames;
  size_t capacity, frame_capacity;
  struct Stack *next_free;
} Stack;

typedef enum { READY, AT_WARP_SYNC, AT_BARRIER, EXITED } ThreadState;

struct Thread {
  struct Machine *machine;
  uint64_t *registers;
  const Instruction *at; /* where it waits, or goes on from; NULL before it starts */
  Stack *stack;          /* only while it is alive, so that most threads use the same one */
  size_t depth;
  ThreadState state;
  unsigned index, id[3];
  Stamp stamp;
  bool carry;
};

typedef struct Machine {
  const PtxKernel *kernel;
  const PtxLaunch *launch;
  PtxMessage *message;
  PtxOutcome outcome;
  jmp_buf escape;
  Arena arena;
  Thread *threads;
  unsigned thread_count, block[3];
  Stack *free_stacks;
  Region *allocations;                   /* those touched so far */
  Region *hints[HINTS];                  /* by line: the one that the instruction touched last */
  Stamp block_start, phase_start, clock; /* a phase lasts from one barrier to the next */
  Stamp (*seen)[WARP]; /* for each thread, each lane's latest stamp that a bar.warp.sync ordered */
} Machine;

/* ---- schedule.c ---- */

/* Ends the launch. The message gains the kernel, the line and the thread. */
_Noreturn void ptx_fault(const Thread *thread, const Instruction *in, PtxOutcome outcome,
                         const char *format, ...) __attribute__((format(printf, 4, 5)));

/* As floats and as integers, garbage is huge, and of either sign, so that no sum, minimum or
 * maximum hides it. As an address it is illegal. */
static inline int garbage_byte(size_t variety) {
  return variety % 2 ? 0xFE : 0x7F;
}

/* ---- control.c ---- */

/* Gives the function's first instruction. */
const Instruction *ptx_push_frame(Thread *thread, const Function *function,
                                  const Instruction *call);

/* ---- builtin.c ---- */

/* Defines a function that the driver supplies, or gives false. */
bool ptx_link_builtin(Object *object);

/* Leaves the current function. It is in control.c. */
Handler ptx_return;

/* ---- sync.c: both give whether any thread can now go on ---- */

bool ptx_release_warp(Thread *lanes, unsigned count);

/* For when nothing else can happen: it faults unless all threads have ended or can go on. */
bool ptx_release_block(Machine *machine);

/* ---- memory.c ---- */

typedef enum {
  READ,
  WRITE,
  ATOMIC_READ,
  ATOMIC_WRITE,
  CACHED_READ, /* ld.global.nc, which need not see any write of this launch */
} Access;

/* Where the bytes are, once bounds, alignment and races are checked. They are a power of two. */
unsigned char *ptx_locate(Thread *thread, const Instruction *in, Space space, uint64_t address,
                          size_t bytes, Access access);

/* Of a generic address. */
static inline Space space_of(uint64_t address) {
  uint64_t space = (address - PTX_RESERVED) >> WINDOW_SHIFT;
  return space > GLOBAL && space < CODE ? (Space)space : GLOBAL;
}

/* ---- races.c ---- */

void ptx_check_race(Thread *thread, const Instruction *in, Region *region, uint64_t address,
                    size_t bytes, Access access);

/* Tells the launch's callback what was touched. */
void ptx_report_touched(const Machine *machine);

/* Orders all earlier accesses of the block before all its later ones. */
void ptx_begin_phase(Machine *machine);

/* The same among the lanes of the mask. */
void ptx_order_lanes(Thread *lanes, uint32_t mask);

#define EACH_LANE(lane, mask)                                                  \
  for (uint32_t lane##s_left = (mask), (lane) = 0;                             \
       lane##s_left && ((lane) = (uint32_t)__builtin_ctz(lane##s_left), true); \
       lane##s_left &= lane##s_left - 1)

#endif
