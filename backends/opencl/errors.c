#include "opencl.h"

#define NAMED(code) \
  case code: return #code

static const char *error_name(cl_int error) {
  switch (error) {
    NAMED(CL_DEVICE_NOT_AVAILABLE);
    NAMED(CL_COMPILER_NOT_AVAILABLE);
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    NAMED(CL_OUT_OF_RESOURCES);
    NAMED(CL_OUT_OF_HOST_MEMORY);
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    NAMED(CL_INVALID_VALUE);
    NAMED(CL_INVALID_CONTEXT);
    NAMED(CL_INVALID_COMMAND_QUEUE);
    NAMED(CL_INVALID_MEM_OBJECT);
    NAMED(CL_INVALID_BINARY);
    NAMED(CL_INVALID_KERNEL_NAME);
    NAMED(CL_INVALID_ARG_SIZE);
    NAMED(CL_INVALID_WORK_GROUP_SIZE);
    NAMED(CL_INVALID_BUFFER_SIZE);
    NAMED(CL_INVALID_OPERATION);
  default: return "an error";
  }
}

MirroredStatus opencl_check(cl_int error, const char *call) {
  if (error == CL_SUCCESS) return MIRRORED_OK;
  error_set("%s gave %s (%d)", call, error_name(error), error);
  switch (error) {
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
  case CL_OUT_OF_HOST_MEMORY:
  case CL_INVALID_BUFFER_SIZE: return MIRRORED_ERROR_MEMORY;
  case CL_DEVICE_NOT_AVAILABLE:
  case CL_COMPILER_NOT_AVAILABLE: return MIRRORED_ERROR_UNAVAILABLE;
  default: return MIRRORED_ERROR_DEVICE;
  }
}
