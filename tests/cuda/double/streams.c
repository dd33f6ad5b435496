/* Streams, and host functions in them. */
#include "work.h"

static bool is_special(CUstream handle) {
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  return !handle || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD;
}

/* Its clock stays, as its work still runs, and the legacy stream still waits for that. */
static void release_stream(Object *object) {
  (void)object;
  counts.streams--;
}

static Stream *create_stream(Context *context, StreamKind kind) {
  Stream *stream = object_create(STREAM, sizeof *stream, context);
  stream->kind = kind;
  stream->thread = pthread_self();
  stream->next = context->streams;
  context->streams = stream;
  return stream;
}

static Stream *special_stream(Context *context, StreamKind kind) {
  for (Stream *stream = context->streams; stream; stream = stream->next)
    if (stream->kind == kind && (kind == LEGACY || pthread_equal(stream->thread, pthread_self())))
      return stream;
  return create_stream(context, kind);
}

CUresult stream_use(Context *context, CUstream handle, Stream **stream) {
  if (is_special(handle)) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    *stream = special_stream(context, handle == CU_STREAM_PER_THREAD ? PER_THREAD : LEGACY);
  } else {
    Object *object = NULL;
    TRY(object_find(STREAM, handle, context, &object));
    *stream = (Stream *)object;
  }
  if ((*stream)->kind == NON_BLOCKING) return CUDA_SUCCESS;
  /* The legacy stream and the blocking streams wait for each other. */
  for (const Stream *other = context->streams; other; other = other->next)
    if (other->kind != NON_BLOCKING && (other->kind == LEGACY) != ((*stream)->kind == LEGACY))
      clock_join(&(*stream)->clock, &other->clock);
  return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *phStream, unsigned int Flags) {
  ENTER(NEEDS_SOUND_CONTEXT);
  REQUIRE(phStream && (Flags == CU_STREAM_DEFAULT || Flags == CU_STREAM_NON_BLOCKING));
  Stream *stream = create_stream(call.context, Flags ? NON_BLOCKING : BLOCKING);
  stream->object.release = release_stream;
  counts.streams++;
  *phStream = object_handle(&stream->object);
  return CUDA_SUCCESS;
}

CUresult cuStreamDestroy_v2(CUstream hStream) {
  ENTER(NEEDS_SOUND_CONTEXT);
  Object *object = NULL;
  TRY(object_find(STREAM, is_special(hStream) ? NULL : hStream, call.context, &object));
  object_destroy(object);
  return CUDA_SUCCESS;
}

CUresult cuStreamGetCtx(CUstream hStream, CUcontext *pctx) {
  ENTER(is_special(hStream) ? NEEDS_CONTEXT : NEEDS_INIT);
  REQUIRE(pctx);
  if (!call.context) {
    Object *object = NULL;
    TRY(object_find(STREAM, hStream, NULL, &object));
    call.context = object->context;
  }
  *pctx = object_handle(&call.context->object);
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream hStream) {
  ENTER(NEEDS_SOUND_CONTEXT);
  Stream *stream = NULL;
  TRY(stream_use(call.context, hStream, &stream));
  clock_wait(&stream->clock);
  return call.context->fault;
}

CUresult cuStreamQuery(CUstream hStream) {
  ENTER(NEEDS_SOUND_CONTEXT);
  Stream *stream = NULL;
  TRY(stream_use(call.context, hStream, &stream));
  return clock_poll(&stream->clock, &stream->polls) ? call.context->fault : CUDA_ERROR_NOT_READY;
}

typedef struct {
  Work work;
  CUhostFn function;
  void *user;
} Callback;

static void run_callback(Work *work) {
  const Callback *callback = (const Callback *)work;
  driver_call_back(callback->function, callback->user);
}

CUresult cuLaunchHostFunc(CUstream hStream, CUhostFn fn, void *userData) {
  ENTER(NEEDS_SOUND_CONTEXT);
  REQUIRE(fn);
  Stream *stream = NULL;
  TRY(stream_use(call.context, hStream, &stream));
  Callback *callback = allocate(sizeof *callback);
  *callback = (Callback){{.run = run_callback, .name = "a host function"}, fn, userData};
  work_queue(stream, &callback->work);
  return CUDA_SUCCESS;
}
