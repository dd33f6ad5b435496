#include "binding.h"

#include <omp.h>
#include <sched.h>

#include "check.h"
#include "race.h"

static void bind_to(const cpu_set_t *cores, int index) {
  int core = 0;
  while (!CPU_ISSET(core, cores) || index-- > 0) core++;
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(core, &one);
  CHECK_PEER(sched_setaffinity(0, sizeof one, &one));
}

void bind_openmp(bool on) {
  static cpu_set_t cores;
  if (!on) {
    CHECK_PEER(sched_setaffinity(0, sizeof cores, &cores));
    return;
  }
  const int count = core_count();
  CHECK_PEER(sched_getaffinity(0, sizeof cores, &cores));
#pragma omp parallel
  bind_to(&cores, omp_get_thread_num() % count);
}
