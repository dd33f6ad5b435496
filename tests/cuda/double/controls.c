/* The table of double.h. */
#include "work.h"

#define LOCKED(statement) \
  driver_lock();          \
  statement;              \
  driver_unlock()

static CudaDoubleCounts get_counts(void) {
  LOCKED(CudaDoubleCounts now = counts);
  return now;
}

static size_t get_calls(const char *symbol) {
  LOCKED(size_t calls = injection_calls(symbol));
  return calls;
}

static void fail_call(const char *symbol, size_t nth, CUresult result) {
  LOCKED(injection_fail_call(symbol, nth, result));
}

static void fail_kernel(size_t nth, CUresult result) {
  LOCKED(injection_fail_kernel(nth, result));
}

static void set_memory(size_t bytes) {
  LOCKED(settings.memory_bytes = bytes);
}

static void finish(void) {
  LOCKED(work_finish(NULL));
}

static const char *take_findings(void) {
  LOCKED(const char *findings = reports_take());
  return findings;
}

const CudaDouble cuda_double = {
    get_counts, get_calls, fail_call, fail_kernel, set_memory, finish, take_findings,
};
