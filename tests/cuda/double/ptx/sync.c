/* Instructions at which threads wait for each other: barriers, shuffles and votes.
 *
 * Two things that a GPU lets pass are faults here, since the result may then depend on luck: a
 * shuffle whose mask names a lane that has ended or does not exist, and a bar.sync that some
 * threads of the block skip by ending. */
#include "decode.h"
#include "machine.h"

/* An instruction's mode. For those within a warp, its count is the place of the mask. */
enum {
  SHUFFLE_UP,
  SHUFFLE_DOWN,
  SHUFFLE_BUTTERFLY,
  SHUFFLE_INDEX,
  VOTE_ALL,
  VOTE_ANY,
  VOTE_UNIFORM,
  VOTE_BALLOT,
  MATCH_ANY,
  MATCH_ALL,
  REDUCE_ADD,
  REDUCE_MIN,
  REDUCE_MAX,
  REDUCE_AND,
  REDUCE_OR,
  REDUCE_XOR,
  WARP_BARRIER,
  ACTIVE_MASK,
  BARRIER,
  BARRIER_COUNT,
  BARRIER_AND,
  BARRIER_OR,
};

/* A barrier's flag: all threads must come to this very instruction. */
enum { ALIGNED = 1 };

static uint64_t operand(const Thread *thread, size_t i) {
  return thread->registers[thread->at->slot[i]] + thread->at->constant[i];
}

static void set_result(const Thread *thread, size_t i, uint64_t value) {
  thread->registers[thread->at->slot[i]] = value;
}

static void resume(Thread *thread) {
  thread->state = READY;
  thread->at++;
}

/* ---- Within a warp ---- */

static uint32_t mask_of(const Thread *thread) {
  return (uint32_t)operand(thread, thread->at->count);
}

HANDLER(wait_for_warp) {
  thread->state = AT_WARP_SYNC;
  thread->at = in;
  if (in->mode != ACTIVE_MASK && !(mask_of(thread) >> thread->index % WARP & 1))
    ptx_fault(thread, in, PTX_BAD_BARRIER, "the mask 0x%08x leaves out the thread's own lane",
              (unsigned)mask_of(thread));
  return NULL;
}

/* Gives -1 if it is out of range, and the lane keeps its own value. */
static int source_lane(const Thread *thread, int lane) {
  int b = (int)(operand(thread, 3) % WARP), clamp = (int)(operand(thread, 4) % WARP);
  int segment = (int)(operand(thread, 4) >> 8 & (WARP - 1));
  int bound = (lane & segment) | (clamp & ~segment), source;
  switch (thread->at->mode) {
  case SHUFFLE_UP: return lane - b >= bound ? lane - b : -1;
  case SHUFFLE_DOWN: source = lane + b; break;
  case SHUFFLE_BUTTERFLY: source = lane ^ b; break;
  default: source = (lane & segment) | (b & ~segment);
  }
  return source <= bound ? source : -1;
}

static void shuffle(const Thread *lanes, uint32_t mask) {
  uint64_t values[WARP] = {0};
  EACH_LANE(lane, mask) values[lane] = operand(&lanes[lane], 2);
  EACH_LANE(lane, mask) {
    const Thread *thread = &lanes[lane];
    int source = source_lane(thread, (int)lane);
    if (source >= 0 && !(mask >> source & 1))
      ptx_fault(thread, thread->at, PTX_BAD_BARRIER,
                "a shuffle reads lane %d, which is outside its mask 0x%08x", source,
                (unsigned)mask);
    set_result(thread, 0, values[source < 0 ? lane : (unsigned)source]);
    set_result(thread, 1, source >= 0);
  }
}

static void vote(const Thread *lanes, uint32_t mask, unsigned mode) {
  uint32_t ballot = 0;
  EACH_LANE(lane, mask) ballot |= (uint32_t)(operand(&lanes[lane], 1) & 1) << lane;
  const uint32_t results[] = {ballot == mask, ballot != 0, ballot == mask || !ballot, ballot};
  EACH_LANE(lane, mask) set_result(&lanes[lane], 0, results[mode - VOTE_ALL]);
}

static void match(const Thread *lanes, uint32_t mask, const Instruction *in) {
  uint64_t values[WARP] = {0};
  EACH_LANE(lane, mask) values[lane] = operand(&lanes[lane], 2) & in->mask;
  EACH_LANE(lane, mask) {
    uint32_t same = 0;
    EACH_LANE(other, mask) same |= (uint32_t)(values[other] == values[lane]) << other;
    set_result(&lanes[lane], 0, in->mode == MATCH_ANY || same == mask ? same : 0);
    set_result(&lanes[lane], 1, same == mask);
  }
}

static void reduce(const Thread *lanes, uint32_t mask, const Instruction *in) {
  uint64_t total = operand(&lanes[__builtin_ctz(mask)], 1);
  EACH_LANE(lane, mask & (mask - 1)) {
    uint64_t value = operand(&lanes[lane], 1);
    bool less = rank(in, value) < rank(in, total);
    const uint64_t results[] = {total + value, less ? value : total, less ? total : value,
                                total & value, total | value,        total ^ value};
    total = results[in->mode - REDUCE_ADD];
  }
  EACH_LANE(lane, mask) set_result(&lanes[lane], 0, total);
}

static void complete(Thread *lanes, uint32_t mask, const Instruction *in) {
  if (in->mode <= SHUFFLE_INDEX)
    shuffle(lanes, mask);
  else if (in->mode <= VOTE_BALLOT)
    vote(lanes, mask, in->mode);
  else if (in->mode <= MATCH_ALL)
    match(lanes, mask, in);
  else if (in->mode <= REDUCE_XOR)
    reduce(lanes, mask, in);
  else if (in->mode == WARP_BARRIER)
    ptx_order_lanes(lanes, mask);
  else
    EACH_LANE(lane, mask) set_result(&lanes[lane], 0, mask);
  EACH_LANE(lane, mask) resume(&lanes[lane]);
}

/* Lanes meet at instructions of the same kind with the same mask, wherever those are. The active
 * lanes are those at the very same instruction. */
static bool meets(const Thread *a, const Thread *b) {
  if (b->state != AT_WARP_SYNC || a->at->mode != b->at->mode) return false;
  return a->at->mode == ACTIVE_MASK ? a->at == b->at : mask_of(a) == mask_of(b);
}

bool ptx_release_warp(Thread *lanes, unsigned count) {
  uint32_t waiting = 0, alive = 0;
  for (unsigned lane = 0; lane < count; lane++) {
    waiting |= (uint32_t)(lanes[lane].state == AT_WARP_SYNC) << lane;
    alive |= (uint32_t)(lanes[lane].state != EXITED) << lane;
  }
  bool released = false;
  while (waiting) {
    const Thread *first = &lanes[__builtin_ctz(waiting)];
    uint32_t met = 0;
    EACH_LANE(lane, waiting) met |= (uint32_t)meets(first, &lanes[lane]) << lane;
    waiting &= ~met;
    uint32_t needed = first->at->mode == ACTIVE_MASK     ? met
                      : first->at->mode <= SHUFFLE_INDEX ? mask_of(first)
                                                         : mask_of(first) & alive;
    if (met != needed) continue;
    complete(lanes, met, first->at);
    released = true;
  }
  return released;
}

static _Noreturn void report_stuck_lane(const Thread *thread) {
  const Thread *lanes = thread - thread->index % WARP;
  unsigned count = thread->machine->thread_count - lanes->index;
  uint32_t missing = mask_of(thread);
  for (unsigned lane = 0; lane < count && lane < WARP; lane++)
    if (meets(thread, &lanes[lane])) missing &= ~(1U << lane);
  ptx_fault(
      thread, thread->at, PTX_BAD_BARRIER,
      "the mask 0x%08x of a %s names lanes 0x%08x, which never arrive", (unsigned)mask_of(thread),
      thread->at->mode <= SHUFFLE_INDEX ? "shuffle" : "vote or warp barrier", (unsigned)missing);
}

/* ---- Within a block; the count is the place of the barrier's number ---- */

HANDLER(wait_for_block) {
  thread->state = AT_BARRIER;
  thread->at = in;
  return NULL;
}

static void check_arrival(const Thread *first, const Thread *other) {
  const Instruction *in = first->at;
  if (other->state == EXITED) {
    if (in->flags & ALIGNED)
      ptx_fault(first, in, PTX_BAD_BARRIER, "thread %u has ended without reaching this barrier",
                other->index);
  } else if (((in->flags | other->at->flags) & ALIGNED && other->at != in) ||
             other->at->mode != in->mode ||
             (uint32_t)operand(other, in->count) != (uint32_t)operand(first, in->count)) {
    ptx_fault(first, in, PTX_BAD_BARRIER, "thread %u waits at another barrier, on line %u",
              other->index, (unsigned)other->at->line);
  }
}

bool ptx_release_block(Machine *machine) {
  Thread *const threads = machine->threads, *const end = threads + machine->thread_count;
  const Thread *first = NULL;
  for (const Thread *thread = threads; thread < end; thread++) {
    if (thread->state == AT_WARP_SYNC) report_stuck_lane(thread);
    if (thread->state == AT_BARRIER && !first) first = thread;
  }
  if (!first) return false;
  unsigned mode = first->at->mode;
  uint64_t arrived = 0, votes = 0;
  for (const Thread *thread = threads; thread < end; thread++) {
    check_arrival(first, thread);
    if (thread->state == EXITED) continue;
    arrived++;
    votes += operand(thread, 2) & 1;
  }
  uint64_t result = mode == BARRIER_COUNT ? votes
                    : mode == BARRIER_OR  ? votes > 0
                                          : votes == arrived;
  for (Thread *thread = threads; thread < end; thread++) {
    if (thread->state == EXITED) continue;
    if (mode != BARRIER) set_result(thread, 0, result);
    resume(thread);
  }
  ptx_begin_phase(machine);
  return true;
}

/* ---- Decoding ---- */

static bool emit_wait(Statement *statement, int mode, unsigned char place, const char *form) {
  statement->in.mode = (unsigned char)mode;
  statement->in.count = place;
  return ptx_emit(statement, mode >= BARRIER ? wait_for_block : wait_for_warp, form);
}

/* Only barriers of the whole block are known: none with a count of threads, and no bar.arrive. */
static bool decode_barrier(Statement *statement) {
  if (ptx_take(statement, "warp"))
    return ptx_take(statement, "sync") && emit_wait(statement, WARP_BARRIER, 0, "s");
  ptx_take(statement, "cta");
  if (ptx_take(statement, "aligned") || ptx_is(statement, "bar")) statement->in.flags = ALIGNED;
  if (ptx_take(statement, "sync")) return emit_wait(statement, BARRIER, 0, "s");
  int operation = ptx_choose(statement, "popc and or");
  return operation >= 0 && ptx_take(statement, "red") &&
         emit_wait(statement, BARRIER_COUNT + operation, 1, "dss");
}

bool ptx_decode_sync(Statement *statement) {
  static const struct {
    const char *name, *modes, *form;
    int first_mode;
    unsigned char mask_place;
  } opcodes[] = {
      {"shfl", "up down bfly idx", "dpssss", SHUFFLE_UP, 5},
      {"vote", "all any uni ballot", "dss", VOTE_ALL, 2},
      {"match", "any all", "dpss", MATCH_ANY, 3},
      {"redux", "add min max and or xor", "dss", REDUCE_ADD, 2},
  };
  if (ptx_is(statement, "bar") || ptx_is(statement, "barrier")) return decode_barrier(statement);
  if (ptx_is(statement, "activemask")) return emit_wait(statement, ACTIVE_MASK, 0, "d");
  for (size_t i = 0; i < COUNT(opcodes); i++) {
    if (!ptx_is(statement, opcodes[i].name) || statement->type.class == FLOAT) continue;
    int mode = ptx_choose(statement, opcodes[i].modes);
    return mode >= 0 && ptx_take(statement, "sync") &&
           emit_wait(statement, opcodes[i].first_mode + mode, opcodes[i].mask_place,
                     opcodes[i].form);
  }
  return false;
}
