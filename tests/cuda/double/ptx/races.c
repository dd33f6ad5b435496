/* The race check. For each byte and each kind of access it keeps the stamps of two earlier accesses
 * that nothing orders, which is enough: any one thread differs from at least one of them. (Only
 * after a bar.warp.sync among some of three or more readers can a race go unseen.)
 *
 * Shadows are made a page and a kind of access at a time, with one cell for as many bytes as the
 * narrowest access to that page. All are in the launch's arena. */
#include <inttypes.h>
#include <stdio.h>

#include "machine.h"

enum { PAGE_SHIFT = 11, PAGE_BYTES = 1 << PAGE_SHIFT, KINDS = CACHED_READ };

typedef struct {
  Stamp first, second;
} Cell;

typedef struct Page {
  Cell *cells[KINDS];
  unsigned kinds; /* a bit for each that has cells */
  unsigned shift; /* from a byte to its cell */
} Page;

static Stamp next_stamps(Machine *machine) {
  Stamp first = machine->clock;
  if (__builtin_add_overflow(first, machine->thread_count, &machine->clock))
    ptx_stop("kernel \"%s\" passes too many barriers for the race check",
             machine->kernel->object->region.name);
  return first;
}

void ptx_begin_phase(Machine *machine) {
  machine->phase_start = next_stamps(machine);
  for (unsigned i = 0; i < machine->thread_count; i++)
    machine->threads[i].stamp = machine->phase_start + i;
}

void ptx_order_lanes(Thread *lanes, uint32_t mask) {
  Machine *machine = lanes->machine;
  if (!machine->seen)
    machine->seen = ptx_allocate(&machine->arena, machine->thread_count * sizeof *machine->seen);
  Stamp(*seen)[WARP] = machine->seen + lanes->index;
  Stamp latest[WARP] = {0}, first = next_stamps(machine);
  EACH_LANE(lane, mask) {
    seen[lane][lane] = lanes[lane].stamp;
    for (unsigned i = 0; i < WARP; i++)
      if (seen[lane][i] > latest[i]) latest[i] = seen[lane][i];
  }
  EACH_LANE(lane, mask) {
    for (unsigned i = 0; i < WARP; i++) seen[lane][i] = latest[i];
    lanes[lane].stamp = first + lanes[lane].index;
  }
}

static unsigned owner(const Machine *machine, Stamp stamp) {
  return (stamp - 1) % machine->thread_count;
}

/* Whether the stamped access, if any, is sure to come before what the thread does now. */
static inline bool precedes(Stamp stamp, const Thread *thread, const Region *region) {
  const Machine *machine = thread->machine;
  if (!stamp || stamp == thread->stamp) return true;
  if (stamp < machine->phase_start) return stamp >= machine->block_start || region->space == SHARED;
  if (!machine->seen) return false;
  unsigned other = owner(machine, stamp);
  return other / WARP == thread->index / WARP &&
         stamp <= machine->seen[thread->index][other % WARP];
}

static Cell *new_cells(Machine *machine, unsigned shift) {
  return ptx_allocate(&machine->arena, (PAGE_BYTES >> shift) * sizeof(Cell));
}

static void narrow(Machine *machine, Page *page, unsigned shift) {
  for (unsigned kind = 0; kind < KINDS; kind++) {
    const Cell *wide = page->cells[kind];
    if (!wide) continue;
    page->cells[kind] = new_cells(machine, shift);
    for (size_t i = 0; i < (size_t)PAGE_BYTES >> shift; i++)
      page->cells[kind][i] = wide[i >> (page->shift - shift)];
  }
  page->shift = shift;
}

static size_t page_count(const Region *region) {
  return region->bytes / PAGE_BYTES + 2;
}

static Page *find_page(Machine *machine, Region *region, uint64_t address, unsigned shift) {
  if (!region->pages)
    region->pages = ptx_allocate(&machine->arena, page_count(region) * sizeof *region->pages);
  Page **page = &region->pages[(address >> PAGE_SHIFT) - (region->address >> PAGE_SHIFT)];
  if (!*page) {
    *page = ptx_allocate(&machine->arena, sizeof **page);
    (*page)->shift = shift;
  }
  if (shift < (*page)->shift) narrow(machine, *page, shift);
  return *page;
}

static _Noreturn void report(const Thread *thread, const Instruction *in, const Region *region,
                             uint64_t address, Access access, Access earlier, Stamp stamp) {
  static const char *const names[] = {"read", "write", "atomic read", "atomic update",
                                      "non-coherent read"};
  char where[160];
  if (region->name)
    snprintf(where, sizeof where, "%s variable \"%.100s\"",
             region->space == SHARED ? "shared" : "global", region->name);
  else
    snprintf(where, sizeof where, "the global allocation at 0x%" PRIx64, region->address);
  ptx_fault(thread, in, PTX_RACE,
            "the %s of byte %" PRIu64 " of %s races with the %s by thread %u of %s block",
            names[access], address - region->address, where, names[earlier],
            owner(thread->machine, stamp),
            stamp < thread->machine->block_start ? "another" : "the same");
}

void ptx_check_race(Thread *thread, const Instruction *in, Region *region, uint64_t address,
                    size_t bytes, Access access) {
  static const unsigned char conflicts[] = {
      [READ] = 1 << WRITE | 1 << ATOMIC_WRITE,
      [CACHED_READ] = 1 << WRITE | 1 << ATOMIC_WRITE,
      [WRITE] = 1 << READ | 1 << WRITE | 1 << ATOMIC_READ | 1 << ATOMIC_WRITE,
      [ATOMIC_READ] = 1 << WRITE,
      [ATOMIC_WRITE] = 1 << READ | 1 << WRITE,
  };
  Page *page = find_page(thread->machine, region, address, (unsigned)__builtin_ctzll(bytes));
  size_t first = address % PAGE_BYTES >> page->shift, count = bytes >> page->shift;
  for (unsigned kinds = conflicts[access] & page->kinds; kinds; kinds &= kinds - 1) {
    Access earlier = (Access)__builtin_ctz(kinds);
    for (size_t i = 0; i < count; i++) {
      Cell cell = page->cells[earlier][first + i];
      Stamp rival = access == CACHED_READ || !precedes(cell.first, thread, region) ? cell.first
                    : !precedes(cell.second, thread, region)                       ? cell.second
                                                                                   : 0;
      if (rival) report(thread, in, region, address + (i << page->shift), access, earlier, rival);
    }
  }
  Access kind = access == CACHED_READ ? READ : access;
  if (!page->cells[kind]) {
    page->cells[kind] = new_cells(thread->machine, page->shift);
    page->kinds |= 1U << kind;
  }
  for (Cell *cell = page->cells[kind] + first; count--; cell++) {
    if (precedes(cell->first, thread, region))
      cell->first = thread->stamp;
    else
      cell->second = thread->stamp;
  }
}

static void report_runs(const PtxLaunch *launch, const Region *region, bool wrote) {
  uint64_t base = region->address - region->address % PAGE_BYTES, start = 0, end = 0;
  for (size_t p = 0; p < page_count(region); p++, base += PAGE_BYTES) {
    const Page *page = region->pages[p];
    if (!page) continue;
    const Cell *plain = page->cells[wrote ? WRITE : READ];
    const Cell *atomic = page->cells[wrote ? ATOMIC_WRITE : ATOMIC_READ];
    for (size_t i = 0; (plain || atomic) && i < (size_t)PAGE_BYTES >> page->shift; i++) {
      if (!(plain && plain[i].first) && !(atomic && atomic[i].first)) continue;
      uint64_t address = base + (i << page->shift);
      if (address != end) {
        if (end > start) launch->touched(launch->user, start, end - start, wrote);
        start = address;
      }
      end = address + (UINT64_C(1) << page->shift);
    }
  }
  if (end > start) launch->touched(launch->user, start, end - start, wrote);
}

void ptx_report_touched(const Machine *machine) {
  for (const Region *region = machine->allocations; region; region = region->next) {
    if (!region->pages) continue;
    report_runs(machine->launch, region, false);
    report_runs(machine->launch, region, true);
  }
}
