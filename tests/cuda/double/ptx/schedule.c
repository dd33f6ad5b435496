/* Running a grid. */
#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine.h"

void ptx_fault(const Thread *thread, const Instruction *in, PtxOutcome outcome, const char *format,
               ...) {
  Machine *machine = thread->machine;
  char *text = machine->message->text;
  size_t room = sizeof machine->message->text;
  size_t used = (size_t)snprintf(
      text, room, "kernel \"%.100s\", PTX line %u, block (%u, %u, %u), thread (%u, %u, %u): ",
      machine->kernel->object->region.name, (unsigned)in->line, machine->block[0],
      machine->block[1], machine->block[2], thread->id[0], thread->id[1], thread->id[2]);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + used, room - used, format, arguments);
  va_end(arguments);
  machine->outcome = outcome;
  longjmp(machine->escape, 1);
}

static void start_thread(Machine *machine, Thread *thread) {
  thread->stack = machine->free_stacks;
  if (thread->stack)
    machine->free_stacks = thread->stack->next_free;
  else
    thread->stack = ptx_allocate(&machine->arena, sizeof *thread->stack);
  thread->at = ptx_push_frame(thread, &machine->kernel->object->function, NULL);
}

static void give_back_stack(Machine *machine, Thread *thread) {
  thread->stack->next_free = machine->free_stacks;
  machine->free_stacks = thread->stack;
  thread->stack = NULL;
}

static void run_thread(Machine *machine, Thread *thread) {
  if (!thread->at) start_thread(machine, thread);
  const Instruction *in = thread->at;
  do in = in->run(thread, in, thread->registers);
  while (in);
  if (thread->state == EXITED) give_back_stack(machine, thread);
}

static void run_warp(Machine *machine, Thread *lanes, unsigned count) {
  do {
    for (unsigned lane = 0; lane < count; lane++)
      if (lanes[lane].state == READY) run_thread(machine, &lanes[lane]);
  } while (ptx_release_warp(lanes, count));
}

static void fill_with_garbage(const Region *region) {
  memset(region->data, garbage_byte(0), region->bytes);
  for (size_t word = 1; word < region->bytes / 8; word += 2)
    memset(region->data + 8 * word, garbage_byte(1), 8);
}

static void run_block(Machine *machine) {
  const PtxKernel *kernel = machine->kernel;
  for (const Use *use = kernel->shared; use; use = use->next)
    fill_with_garbage(&use->object->region);
  fill_with_garbage(&kernel->module->objects[DYNAMIC_SHARED]->region);
  for (unsigned i = 0; i < machine->thread_count; i++) {
    Thread *thread = &machine->threads[i];
    thread->state = READY;
    thread->at = NULL;
    thread->depth = 0;
  }
  ptx_begin_phase(machine);
  machine->block_start = machine->phase_start;
  do {
    for (unsigned first = 0; first < machine->thread_count; first += WARP) {
      unsigned left = machine->thread_count - first;
      run_warp(machine, machine->threads + first, left < WARP ? left : WARP);
    }
  } while (ptx_release_block(machine));
}

static void run_grid(Machine *machine) {
  if (setjmp(machine->escape)) return;
  const unsigned *grid = machine->launch->grid;
  unsigned *block = machine->block;
  for (block[2] = 0; block[2] < grid[2]; block[2]++)
    for (block[1] = 0; block[1] < grid[1]; block[1]++)
      for (block[0] = 0; block[0] < grid[0]; block[0]++) run_block(machine);
}

static void set_up(Machine *machine) {
  const unsigned *size = machine->launch->block;
  uint64_t count = (uint64_t)size[0] * size[1] * size[2];
  if (count > MAX_THREADS) ptx_stop("a block has more than %d threads", MAX_THREADS);
  machine->thread_count = (unsigned)count;
  machine->threads = ptx_allocate(&machine->arena, count * sizeof *machine->threads);
  for (unsigned i = 0; i < count; i++)
    machine->threads[i] =
        (Thread){.machine = machine,
                 .index = i,
                 .id = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]}};
  Region *dynamic = &machine->kernel->module->objects[DYNAMIC_SHARED]->region;
  dynamic->bytes = machine->launch->dynamic_shared_bytes;
  dynamic->data = ptx_allocate(&machine->arena, dynamic->bytes);
}

static void tear_down(Machine *machine) {
  for (unsigned i = 0; i < machine->thread_count; i++)
    if (machine->threads[i].stack) give_back_stack(machine, &machine->threads[i]);
  for (Stack *stack = machine->free_stacks; stack; stack = stack->next_free) {
    free(stack->bytes);
    free(stack->frames);
  }
  const PtxModule *module = machine->kernel->module;
  for (size_t i = 0; i < module->object_count; i++) module->objects[i]->region.pages = NULL;
  ptx_free_arena(&machine->arena);
}

PtxOutcome ptx_run(const PtxKernel *kernel, const PtxLaunch *launch, PtxMessage *message) {
  Machine machine = {.kernel = kernel, .launch = launch, .message = message, .clock = 1};
  /* A GPU neither sees the caller's rounding mode nor raises its exceptions. */
  fenv_t environment;
  fegetenv(&environment);
  fesetenv(FE_DFL_ENV);
  set_up(&machine);
  run_grid(&machine);
  if (launch->touched) ptx_report_touched(&machine);
  tear_down(&machine);
  fesetenv(&environment);
  return machine.outcome;
}
