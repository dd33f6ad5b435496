/* A timer is two ticks on the compute queue or, where work is done when its call returns, two
 * readings of the host's clock. */
#include <stdlib.h>

#include "base/trace.h"
#include "device/census.h"

typedef struct {
  bool is_set;
  Stamp tick;
  Interval when; /* once there is no fence */
} Mark;

struct MirroredTimer {
  References references;
  MirroredContext *context;
  Mark start, stop;
};

static Executor *executor_of(const MirroredTimer *timer) {
  return context_executor(timer->context, MIRRORED_DEVICE);
}

static void clear(const MirroredTimer *timer, Mark *mark) {
  stamp_clear(executor_of(timer), &mark->tick);
  mark->is_set = false;
}

MirroredStatus mirrored_timer_create(MirroredContext *context, MirroredTimer **timer) {
  REQUIRE(timer);
  *timer = NULL;
  REQUIRE(context);
  MirroredTimer *made = malloc(sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a timer");
  *made = (MirroredTimer){.references = 1, .context = context};
  references_add(&context->references);
  census_add(context, "timer", made, NULL);
  *timer = made;
  return MIRRORED_OK;
}

MirroredStatus mirrored_timer_retain(MirroredTimer *timer) {
  REQUIRE(timer);
  references_add(&timer->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_timer_destroy(MirroredTimer *timer) {
  if (!timer || !references_drop(&timer->references)) return MIRRORED_OK;
  census_remove(timer->context, timer);
  clear(timer, &timer->start);
  clear(timer, &timer->stop);
  mirrored_context_destroy(timer->context);
  free(timer);
  return MIRRORED_OK;
}

static MirroredStatus set(const MirroredTimer *timer, Mark *mark) {
  TRY_IN(executor_tick(executor_of(timer), &mark->tick), "a timer");
  Nanoseconds now = clock_now();
  mark->when = (Interval){now, now};
  mark->is_set = true;
  return MIRRORED_OK;
}

MirroredStatus mirrored_timer_start(MirroredTimer *timer) {
  REQUIRE(timer);
  TRY(set(timer, &timer->start));
  clear(timer, &timer->stop);
  return MIRRORED_OK;
}

MirroredStatus mirrored_timer_stop(MirroredTimer *timer) {
  REQUIRE(timer);
  if (!timer->start.is_set) return FAIL_ARGUMENT("%s: the timer has not been started", __func__);
  return set(timer, &timer->stop);
}

static MirroredStatus settle(const MirroredTimer *timer, Mark *mark) {
  if (!mark->tick.fence) return MIRRORED_OK;
  Device *device = executor_of(timer)->device;
  TRY(context_wait(timer->context, mark->tick.fence));
  if (device->backend->read_times(device, mark->tick.fence, &mark->when) != READING_KNOWN)
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "the driver of \"%s\" gives no times",
                device->properties.name);
  stamp_clear(executor_of(timer), &mark->tick);
  return MIRRORED_OK;
}

MirroredStatus mirrored_timer_seconds(MirroredTimer *timer, double *seconds) {
  REQUIRE(seconds);
  *seconds = 0;
  REQUIRE(timer);
  if (!timer->stop.is_set) return FAIL_ARGUMENT("%s: the timer has not been stopped", __func__);
  TRY_IN(settle(timer, &timer->start), "a timer");
  TRY_IN(settle(timer, &timer->stop), "a timer");
  Nanoseconds time = timer->stop.when.begin - timer->start.when.end;
  *seconds = time > 0 ? (double)time / (double)SECOND : 0;
  return MIRRORED_OK;
}
