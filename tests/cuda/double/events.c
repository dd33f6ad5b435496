/* Events. Each holds a copy of its stream's clock, as that was at the last cuEventRecord(). */
#include <time.h>

#include "work.h"

typedef struct Event {
  Object object;
  Clock clock;
  unsigned polls;
  bool is_timed, was_recorded, is_awaited;
  double milliseconds;        /* when the last of its work ran, by the host's clock */
  struct Event *next_awaited; /* of the timed ones that have no time yet */
} Event;

static Event *awaited;

void events_note_progress(void) {
  struct timespec now = {0};
  if (awaited) clock_gettime(CLOCK_MONOTONIC, &now);
  for (Event **link = &awaited; *link;) {
    Event *event = *link;
    event->milliseconds = (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
    event->is_awaited = !clock_is_finished(&event->clock);
    if (event->is_awaited) {
      link = &event->next_awaited;
    } else {
      *link = event->next_awaited;
    }
  }
}

static void await_time(Event *event) {
  if (!event->is_awaited) {
    event->next_awaited = awaited;
    awaited = event;
  }
  events_note_progress();
}

static void release_event(Object *object) {
  Event **link = &awaited;
  while (*link && *link != (Event *)object) link = &(*link)->next_awaited;
  if (*link) *link = (*link)->next_awaited;
  clock_clear(&((Event *)object)->clock);
  counts.events--;
}

static CUresult find_event(CUevent handle, const Context *owner, Event **event) {
  Object *object = NULL;
  TRY(object_find(EVENT, handle, owner, &object));
  *event = (Event *)object;
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *phEvent, unsigned int Flags) {
  ENTER(NEEDS_SOUND_CONTEXT);
  REQUIRE(phEvent && (Flags & ~(unsigned)(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)) == 0);
  Event *event = object_create(EVENT, sizeof *event, call.context);
  event->object.release = release_event;
  event->is_timed = !(Flags & CU_EVENT_DISABLE_TIMING);
  counts.events++;
  *phEvent = object_handle(&event->object);
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy_v2(CUevent hEvent) {
  ENTER(NEEDS_SOUND_CONTEXT);
  Event *event = NULL;
  TRY(find_event(hEvent, call.context, &event));
  object_destroy(&event->object);
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent hEvent, CUstream hStream) {
  ENTER(NEEDS_SOUND_CONTEXT);
  Event *event = NULL;
  Stream *stream = NULL;
  TRY(find_event(hEvent, call.context, &event));
  TRY(stream_use(call.context, hStream, &stream));
  event->clock.count = event->polls = 0;
  clock_join(&event->clock, &stream->clock);
  event->was_recorded = true;
  if (event->is_timed) await_time(event);
  return CUDA_SUCCESS;
}

/* These three take an event of any context. */

CUresult cuStreamWaitEvent(CUstream hStream, CUevent hEvent, unsigned int Flags) {
  ENTER(NEEDS_SOUND_CONTEXT);
  REQUIRE(Flags == CU_EVENT_WAIT_DEFAULT);
  Event *event = NULL;
  Stream *stream = NULL;
  TRY(find_event(hEvent, NULL, &event));
  TRY(stream_use(call.context, hStream, &stream));
  clock_join(&stream->clock, &event->clock);
  return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent hEvent) {
  ENTER(NEEDS_CONTEXT);
  Event *event = NULL;
  TRY(find_event(hEvent, NULL, &event));
  clock_wait(&event->clock);
  return event->object.context->fault;
}

/* Its documented results do not include CUDA_ERROR_INVALID_CONTEXT. */
CUresult cuEventQuery(CUevent hEvent) {
  ENTER(NEEDS_INIT);
  Event *event = NULL;
  TRY(find_event(hEvent, NULL, &event));
  TRY(event->object.context->fault);
  if (!clock_poll(&event->clock, &event->polls)) return CUDA_ERROR_NOT_READY;
  return event->object.context->fault;
}

/* Drivers keep this first version beside the _v2 that cuda.h names. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *pMilliseconds, CUevent hStart, CUevent hEnd);

CUresult cuEventElapsedTime(float *pMilliseconds, CUevent hStart, CUevent hEnd) {
  ENTER(NEEDS_SOUND_CONTEXT);
  REQUIRE(pMilliseconds);
  Event *start = NULL;
  Event *end = NULL;
  TRY(find_event(hStart, call.context, &start));
  TRY(find_event(hEnd, call.context, &end));
  if (!start->is_timed || !end->is_timed || !start->was_recorded || !end->was_recorded)
    return CUDA_ERROR_INVALID_HANDLE;
  if (start->is_awaited || end->is_awaited) return CUDA_ERROR_NOT_READY;
  *pMilliseconds = (float)(end->milliseconds - start->milliseconds);
  return CUDA_SUCCESS;
}
