/* Contexts, and each thread's stack of them. */
#include "allocations.h"

static Context *primaries[MAX_DEVICES];

static _Thread_local Context *stack[64];
static _Thread_local size_t depth;

Context *context_current(void) {
  return depth ? stack[depth - 1] : NULL;
}

static void push(Context *context) {
  if (depth == LENGTH(stack)) stop("%zu contexts were pushed and not popped", depth);
  stack[depth++] = context;
}

/* A primary context keeps its handle while nothing retains it, and may even be current then. */
static CUresult find_context(CUcontext handle, Context **context) {
  *context = object_behind(CONTEXT, handle);
  if (*context && (*context)->is_primary) return CUDA_SUCCESS;
  Object *object = NULL;
  TRY(object_find(CONTEXT, handle, NULL, &object));
  *context = (Context *)object;
  return CUDA_SUCCESS;
}

static Context *create_context(CUdevice device) {
  Context *context = object_create(CONTEXT, sizeof *context, NULL);
  context->device = device;
  return context;
}

static size_t count_objects(void) {
  return counts.streams + counts.events + counts.modules + counts.allocations +
         counts.pinned_allocations;
}

/* Its work runs first, so that a fault in work that nothing waited for is still seen. */
static void end_context(Context *context) {
  work_finish(context);
  size_t before = count_objects();
  for (Object *object = context->objects; object; object = object->next)
    if (object->alive) object_destroy(object);
  memory_free_all(context);
  if (context->fault == CUDA_SUCCESS) counts.abandoned += before - count_objects();
  context->objects = NULL;
  context->streams = NULL;
  context->fault = CUDA_SUCCESS;
  context->object.alive = false;
  counts.contexts--;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev) {
  ENTER(NEEDS_INIT);
  REQUIRE(pctx);
  TRY(device_check(dev));
  if (!primaries[dev]) primaries[dev] = create_context(dev);
  Context *context = primaries[dev];
  context->is_primary = context->object.alive = true;
  if (context->retains++ == 0) counts.contexts++;
  *pctx = object_handle(&context->object);
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice dev) {
  ENTER(NEEDS_INIT);
  TRY(device_check(dev));
  Context *context = primaries[dev];
  /* Host functions run without the lock, so another thread may retain it meanwhile. */
  if (context && context->retains == 1) work_finish(context);
  if (!context || context->retains == 0)
    return refuse(CUDA_ERROR_INVALID_CONTEXT, "device %d's context is not retained", dev);
  if (--context->retains == 0) end_context(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *pctx, unsigned int flags, CUdevice dev) {
  ENTER(NEEDS_INIT);
  REQUIRE(pctx && (flags & ~(unsigned)CU_CTX_FLAGS_MASK) == 0);
  TRY(device_check(dev));
  push(create_context(dev));
  counts.contexts++;
  *pctx = object_handle(&context_current()->object);
  return CUDA_SUCCESS;
}

CUresult cuCtxDestroy_v2(CUcontext ctx) {
  ENTER(NEEDS_INIT);
  REQUIRE(ctx);
  Context *context = NULL;
  TRY(find_context(ctx, &context));
  if (context->is_primary) return refuse(CUDA_ERROR_INVALID_CONTEXT, "it is a primary context");
  end_context(context);
  if (context == context_current()) depth--;
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext ctx) {
  ENTER(NEEDS_INIT);
  REQUIRE(ctx);
  Context *context = NULL;
  TRY(find_context(ctx, &context));
  push(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent_v2(CUcontext *pctx) {
  ENTER(NEEDS_INIT);
  if (depth == 0) return refuse(CUDA_ERROR_INVALID_CONTEXT, "the thread has no current context");
  depth--;
  if (pctx) *pctx = object_handle(&stack[depth]->object);
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext ctx) {
  ENTER(NEEDS_INIT);
  Context *context = NULL;
  if (ctx) TRY(find_context(ctx, &context));
  if (depth > 0) depth--;
  if (context) push(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *pctx) {
  ENTER(NEEDS_INIT);
  REQUIRE(pctx);
  *pctx = depth ? object_handle(&context_current()->object) : NULL;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE(device);
  *device = call.context->device;
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void) {
  ENTER(NEEDS_SOUND_CONTEXT);
  work_finish(call.context);
  return call.context->fault;
}
