/* Races between streams. Deferring work shows a missing wait only as a wrong value, and only for
 * one of the two orders; this finds it in either. */
#include <string.h>

#include "allocations.h"

struct Access {
  uint64_t address, end;
  bool writes;
  Point point;
  uint64_t ran_at; /* work queued later than this follows it, as the host had waited by then */
  char name[sizeof((Work *)0)->name];
};

static bool conflicts(const Access *earlier, const Access *access, const Work *work) {
  return earlier->address < access->end && access->address < earlier->end &&
         (earlier->writes || access->writes) && earlier->point.stream != work->point.stream &&
         earlier->ran_at >= work->queued_at && !clock_holds(&work->after, earlier->point);
}

/* Whatever races with the earlier one then races with the later one too. */
static bool replaces(const Access *access, const Access *earlier) {
  return earlier->point.stream == access->point.stream && access->address <= earlier->address &&
         earlier->end <= access->end && (access->writes || !earlier->writes);
}

static const char *verb(const Access *access) {
  return access->writes ? "writes" : "reads";
}

void races_check(const Work *work, Allocation *allocation, uint64_t address, size_t bytes,
                 bool writes) {
  Context *context = work->point.stream->object.context;
  Access access = {address, address + bytes, writes, work->point, work_time(), ""};
  memcpy(access.name, work->name, sizeof access.name);
  uint64_t oldest = work_oldest_time();
  size_t kept = 0;
  for (size_t i = 0; i < allocation->access_count; i++) {
    const Access *earlier = &allocation->accesses[i];
    if (context->fault == CUDA_SUCCESS && conflicts(earlier, &access, work)) {
      uint64_t first = address > earlier->address ? address : earlier->address;
      context_fault(context, CUDA_ERROR_LAUNCH_FAILED,
                    "race between streams at byte %zu of an allocation of %zu: %s %s it and %s %s "
                    "it, and neither waits for the other",
                    (size_t)(first - allocation->address), allocation->bytes, earlier->name,
                    verb(earlier), access.name, verb(&access));
    }
    if (earlier->ran_at < oldest || replaces(&access, earlier)) continue;
    if (kept != i) allocation->accesses[kept] = *earlier;
    kept++;
  }
  allocation->access_count = kept;
  if (!work_is_queued_beside(work)) return;
  allocation->accesses = resize(allocation->accesses, kept + 1, sizeof access);
  allocation->accesses[allocation->access_count++] = access;
}
