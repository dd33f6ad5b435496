/* A real driver still exports these names with their first meaning, often with 32-bit sizes and
 * addresses. cuda.h maps each to a later symbol, but dlsym() does not. */
#include "driver.h"

#define LEGACY(name)                                                  \
  void legacy_##name(void) __asm__(#name);                            \
  void legacy_##name(void) {                                          \
    stop(#name " is the symbol of an old ABI; ask for " #name "_v2"); \
  }

LEGACY(cuCtxCreate)
LEGACY(cuCtxDestroy)
LEGACY(cuCtxPopCurrent)
LEGACY(cuCtxPushCurrent)
LEGACY(cuDevicePrimaryCtxRelease)
LEGACY(cuDeviceTotalMem)
LEGACY(cuEventDestroy)
LEGACY(cuMemAlloc)
LEGACY(cuMemFree)
LEGACY(cuMemGetInfo)
LEGACY(cuMemcpyDtoD)
LEGACY(cuMemcpyDtoDAsync)
LEGACY(cuMemcpyDtoH)
LEGACY(cuMemcpyDtoHAsync)
LEGACY(cuMemcpyHtoD)
LEGACY(cuMemcpyHtoDAsync)
LEGACY(cuStreamDestroy)
