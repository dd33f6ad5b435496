#include "support/opencl.h"

#include <time.h>

void *test_native(MirroredNative which) {
  void *handle = NULL;
  ASSERT_OK(mirrored_context_native(test_context(), which, &handle));
  return handle;
}

static MirroredStatus release_buffer(void *buffer) {
  ASSERT_CL(clReleaseMemObject(buffer));
  return MIRRORED_OK;
}

cl_mem test_buffer(size_t bytes, const void *data) {
  cl_int error = CL_SUCCESS;
  cl_mem buffer =
      clCreateBuffer(test_native(MIRRORED_NATIVE_CONTEXT), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                     bytes, (void *)data, &error);
  ASSERT_CL(error);
  test_defer(buffer, release_buffer);
  return buffer;
}

cl_command_queue test_foreign_queue(cl_command_queue_properties properties) {
  MirroredContext *finder = test_open(NULL);
  void *handle = NULL;
  ASSERT_OK(mirrored_context_native(finder, MIRRORED_NATIVE_DEVICE, &handle));
  cl_device_id device = handle;
  cl_int error = CL_SUCCESS;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  ASSERT_CL(error);
  cl_command_queue queue = clCreateCommandQueue(context, device, properties, &error);
  ASSERT_CL(error);
  ASSERT_CL(clReleaseContext(context));
  ASSERT_OK(mirrored_context_destroy(finder));
  return queue;
}

void test_queue_fill(const MirroredPointer *pointer, double value) {
  ASSERT_CL(clEnqueueFillBuffer(test_native(MIRRORED_NATIVE_QUEUE), pointer->buffer, &value,
                                sizeof value, pointer->offset, pointer->count * sizeof value, 0,
                                NULL, NULL));
}

/* ---- Gates ---- */

void gate_close(Gate *gate) {
  cl_int error = CL_SUCCESS;
  *gate = (Gate){.event = clCreateUserEvent(test_native(MIRRORED_NATIVE_CONTEXT), &error)};
  ASSERT_CL(error);
  ASSERT_CL(
      clEnqueueBarrierWithWaitList(test_native(MIRRORED_NATIVE_QUEUE), 1, &gate->event, NULL));
}

/* The pause only gives a fault time to show; a correct library passes whatever its length. */
static void *open_after_pause(void *event) {
  nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
  ASSERT_CL(clSetUserEventStatus(event, CL_COMPLETE));
  return NULL;
}

void gate_open_soon(Gate *gate) {
  ck_assert_int_eq(pthread_create(&gate->opener, NULL, open_after_pause, gate->event), 0);
  gate->has_opener = true;
}

bool gate_is_open(const Gate *gate) {
  cl_int state = CL_SUBMITTED;
  ASSERT_CL(
      clGetEventInfo(gate->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
  return state == CL_COMPLETE;
}

void gate_remove(Gate *gate) {
  if (gate->has_opener) {
    pthread_join(gate->opener, NULL);
  } else {
    ASSERT_CL(clSetUserEventStatus(gate->event, CL_COMPLETE));
  }
  ASSERT_CL(clReleaseEvent(gate->event));
}
