/* Handles. Each is a number in disguise, which the application cannot dereference. */
#include "driver.h"

#define FIRST_HANDLE ((uintptr_t)1 << 54)

CudaDoubleCounts counts;

static Object **objects;
static size_t object_count, capacity;

static const char *const kind_names[KINDS] = {"context", "stream", "event", "module", "function"};

void *object_create(Kind kind, size_t bytes, Context *context) {
  if (object_count == capacity) {
    capacity = 2 * capacity + 64;
    objects = resize(objects, capacity, sizeof *objects);
  }
  Object *object = allocate(bytes);
  *object = (Object){.kind = kind, .alive = true, .number = object_count, .context = context};
  objects[object_count++] = object;
  if (context) {
    object->next = context->objects;
    context->objects = object;
  }
  return object;
}

void object_destroy(Object *object) {
  object->alive = false;
  if (object->release) object->release(object);
}

void *object_handle(const Object *object) {
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  return object ? (void *)(FIRST_HANDLE + 16 * object->number) : NULL;
}

void *object_behind(Kind kind, const void *handle) {
  uintptr_t offset = (uintptr_t)handle - FIRST_HANDLE;
  if (offset % 16 != 0 || offset / 16 >= object_count) return NULL;
  return objects[offset / 16]->kind == kind ? objects[offset / 16] : NULL;
}

CUresult object_find(Kind kind, const void *handle, const Context *owner, Object **object) {
  const char *name = kind_names[kind];
  CUresult refusal = kind == CONTEXT ? CUDA_ERROR_INVALID_CONTEXT : CUDA_ERROR_INVALID_HANDLE;
  *object = object_behind(kind, handle);
  if (!*object || !(*object)->alive) {
    /* A real driver may crash on any of these but NULL. */
    if (handle)
      report("%s got %p, which is %s %s", current_symbol, handle, *object ? "a destroyed" : "no",
             name);
    return refusal;
  }
  if (!owner || (*object)->context == owner) return CUDA_SUCCESS;
  refuse(refusal, "the %s belongs to another context", name);
  return refusal;
}
