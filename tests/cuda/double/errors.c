/* Names and descriptions of the results that the double gives, and of some that tests inject. */
#include "driver.h"

#define RESULT(name, text) \
  { CUDA_##name, "CUDA_" #name, text }

typedef struct {
  CUresult result;
  const char *name, *text;
} Description;

static const Description descriptions[] = {
    RESULT(SUCCESS, "no error"),
    RESULT(ERROR_INVALID_VALUE, "invalid argument"),
    RESULT(ERROR_OUT_OF_MEMORY, "out of memory"),
    RESULT(ERROR_NOT_INITIALIZED, "initialization error"),
    RESULT(ERROR_DEINITIALIZED, "driver shutting down"),
    RESULT(ERROR_STUB_LIBRARY, "CUDA driver is a stub library"),
    RESULT(ERROR_DEVICE_UNAVAILABLE, "the device is busy or unavailable"),
    RESULT(ERROR_NO_DEVICE, "no CUDA-capable device is detected"),
    RESULT(ERROR_INVALID_DEVICE, "invalid device ordinal"),
    RESULT(ERROR_INVALID_IMAGE, "device kernel image is invalid"),
    RESULT(ERROR_INVALID_CONTEXT, "invalid device context"),
    RESULT(ERROR_NO_BINARY_FOR_GPU, "no kernel image is available for execution on the device"),
    RESULT(ERROR_ECC_UNCORRECTABLE, "uncorrectable ECC error encountered"),
    RESULT(ERROR_INVALID_PTX, "a PTX JIT compilation failed"),
    RESULT(ERROR_UNSUPPORTED_PTX_VERSION, "the PTX was compiled with an unsupported toolchain"),
    RESULT(ERROR_INVALID_HANDLE, "invalid resource handle"),
    RESULT(ERROR_NOT_FOUND, "named symbol not found"),
    RESULT(ERROR_NOT_READY, "device not ready"),
    RESULT(ERROR_ILLEGAL_ADDRESS, "an illegal memory access was encountered"),
    RESULT(ERROR_LAUNCH_OUT_OF_RESOURCES, "too many resources requested for launch"),
    RESULT(ERROR_LAUNCH_TIMEOUT, "the launch timed out and was terminated"),
    RESULT(ERROR_CONTEXT_IS_DESTROYED, "context is destroyed"),
    RESULT(ERROR_MISALIGNED_ADDRESS, "misaligned address"),
    RESULT(ERROR_LAUNCH_FAILED, "unspecified launch failure"),
    RESULT(ERROR_NOT_PERMITTED, "operation not permitted"),
    RESULT(ERROR_NOT_SUPPORTED, "operation not supported"),
    RESULT(ERROR_SYSTEM_DRIVER_MISMATCH, "the display driver and the CUDA driver do not match"),
    RESULT(ERROR_UNKNOWN, "unknown error"),
};

static Description describe(CUresult result) {
  for (size_t i = 0; i < LENGTH(descriptions); i++)
    if (descriptions[i].result == result) return descriptions[i];
  return (Description){result, NULL, NULL};
}

CUresult cuGetErrorName(CUresult error, const char **pStr) {
  ENTER(NEEDS_NOTHING);
  REQUIRE(pStr);
  *pStr = describe(error).name;
  return *pStr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **pStr) {
  ENTER(NEEDS_NOTHING);
  REQUIRE(pStr);
  *pStr = describe(error).text;
  return *pStr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
