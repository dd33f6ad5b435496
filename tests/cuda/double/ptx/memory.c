/* From an address to its bytes, in every state space. */
#include <inttypes.h>

#include "machine.h"

typedef struct {
  Thread *thread;
  const Instruction *in;
  Space space;
  uint64_t address;
  size_t bytes;
  Access access;
} Request;

static _Noreturn void refuse(const Request *request, PtxOutcome outcome, const char *reason) {
  static const char *const spaces[] = {"generic", "global", "shared", "const", "local", "param"};
  static const char *const accesses[] = {"read", "write", "atomic read", "atomic update", "read"};
  ptx_fault(request->thread, request->in, outcome, "%s of %zu bytes at %s address 0x%" PRIx64 " %s",
            accesses[request->access], request->bytes, spaces[request->space], request->address,
            reason);
}

static bool within(uint64_t offset, size_t bytes, size_t size) {
  return offset < size && bytes <= size - offset;
}

static bool holds(const Region *region, uint64_t address) {
  return address - region->address < region->bytes;
}

static Region *find_variable(const Machine *machine, Space space, uint64_t number) {
  const PtxModule *module = machine->kernel->module;
  Region *region = number < module->object_count ? &module->objects[number]->region : NULL;
  return region && region->space == space ? region : NULL;
}

static Region *find_global(Machine *machine, uint64_t address) {
  if (address >= PTX_RESERVED)
    return find_variable(machine, GLOBAL, (address - window(GLOBAL)) >> 32);
  for (Region *region = machine->allocations; region; region = region->next)
    if (holds(region, address)) return region;
  PtxRegion found;
  if (!machine->launch->find_region(machine->launch->user, address, &found)) return NULL;
  Region *region = ptx_allocate(&machine->arena, sizeof *region);
  *region = (Region){.address = found.address,
                     .bytes = found.bytes,
                     .data = found.data,
                     .space = GLOBAL,
                     .next = machine->allocations};
  return machine->allocations = region;
}

/* Each of these gives NULL for bytes that are out of bounds. */
static unsigned char *in_frame(const Thread *thread, uint64_t address, size_t bytes) {
  uint64_t depth = address >> OBJECT_SHIFT, offset = address % FRAME_PARAMETERS;
  if (depth - 1 >= thread->depth) return NULL;
  const Frame *frame = &thread->stack->frames[depth - 1];
  size_t start = address & FRAME_PARAMETERS ? frame->parameters : frame->local;
  size_t end =
      address & FRAME_PARAMETERS ? start + frame->function->parameter_bytes : frame->parameters;
  return within(offset, bytes, end - start) ? thread->stack->bytes + start + offset : NULL;
}

static unsigned char *in_parameters(const Machine *machine, uint64_t address, size_t bytes) {
  if (!within(address, bytes, machine->kernel->facts.parameter_bytes)) return NULL;
  return (unsigned char *)machine->launch->parameters + address;
}

static unsigned char *in_region(const Request *request, Region *region) {
  if (!region || !within(request->address - region->address, request->bytes, region->bytes))
    return NULL;
  if (region->space != CONSTANT)
    ptx_check_race(request->thread, request->in, region, request->address, request->bytes,
                   request->access);
  return region->data + (request->address - region->address);
}

static unsigned char *in_space(const Request *request) {
  Machine *machine = request->thread->machine;
  uint64_t address = request->address;
  switch (request->space) {
  case GLOBAL: {
    Region **hint = &machine->hints[request->in->line % HINTS];
    if (!*hint || !holds(*hint, address)) *hint = find_global(machine, address);
    return in_region(request, *hint);
  }
  case LOCAL: return in_frame(request->thread, address, request->bytes);
  case PARAMETER: return in_parameters(machine, address, request->bytes);
  default:
    return in_region(request, find_variable(machine, request->space, address >> OBJECT_SHIFT));
  }
}

unsigned char *ptx_locate(Thread *thread, const Instruction *in, Space space, uint64_t address,
                          size_t bytes, Access access) {
  /* A const variable also has a global address: NVRTC takes any stored pointer for a global one. */
  if (space == GENERIC || (space == GLOBAL && space_of(address) == CONSTANT)) {
    space = space_of(address);
    if (space != GLOBAL) address -= window(space);
  } else if (space != GLOBAL) {
    address = (uint32_t)address;
  }
  const Request request = {thread, in, space, address, bytes, access};
  if (address & (bytes - 1)) refuse(&request, PTX_MISALIGNED_ADDRESS, "is misaligned");
  if ((space == CONSTANT || space == PARAMETER) && (access == WRITE || access == ATOMIC_WRITE))
    refuse(&request, PTX_ILLEGAL_ADDRESS, "is to read-only memory");
  if (space == LOCAL && access == ATOMIC_WRITE)
    refuse(&request, PTX_ILLEGAL_ADDRESS, "is not to global or shared memory");
  unsigned char *data = in_space(&request);
  if (!data) refuse(&request, PTX_ILLEGAL_ADDRESS, "is out of bounds");
  return data;
}
