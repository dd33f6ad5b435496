/* Events. Each holds a copy of its stream's clock, as that was at the last cuEventRecord(). */
#include "work.h"

typedef struct {
  Object object;
  Clock clock;
  unsigned polls;
} Event;

static void release_event(Object *object) {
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
