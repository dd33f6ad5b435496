#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

#include "backend/library.h"

enum { OLDEST_MAJOR_VERSION = 12 };

Driver driver;
static int version;
static char failure[512]; /* empty if the driver is usable */

MirroredStatus driver_check(CudaResult result, const char *what) {
  if (result == RESULT_SUCCESS) return MIRRORED_OK;
  const char *name = NULL;
  const char *text = NULL;
  if (driver.error_name(result, &name) != RESULT_SUCCESS) name = NULL;
  if (driver.error_text(result, &text) != RESULT_SUCCESS) text = NULL;
  return FAIL(result == RESULT_OUT_OF_MEMORY ? MIRRORED_ERROR_MEMORY : MIRRORED_ERROR_DEVICE,
              "CUDA failed in %s: %s (%s, %u)", what, text ? text : "no description",
              name ? name : "no name", result);
}

static MirroredStatus start(void) {
  void *library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (!library) return FAIL(MIRRORED_ERROR_UNAVAILABLE, "there is no CUDA driver: %s", dlerror());
#define BIND(name, symbol, ...)                      \
  if (!library_bind(library, #symbol, &driver.name)) \
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "the CUDA driver is too old: it has no %s", #symbol);
  DRIVER_FUNCTIONS(BIND)

  CudaResult result = driver.init(0);
  if (result == RESULT_STUB_LIBRARY)
    return FAIL(
        MIRRORED_ERROR_UNAVAILABLE,
        "there is no CUDA driver: libcuda.so.1 is the toolkit's stub, which is for linking");
  int count = 0;
  if (result == RESULT_SUCCESS) result = driver.device_count(&count);
  if (result == RESULT_NO_DEVICE || (result == RESULT_SUCCESS && count == 0))
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "the CUDA driver finds no device");
  TRY(driver_check(result, "starting the driver"));
  TRY(driver_check(driver.version(&version), "cuDriverGetVersion"));
  if (driver_major_version() < OLDEST_MAJOR_VERSION)
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "the driver is for CUDA %d, but %d or later is needed",
                driver_major_version(), OLDEST_MAJOR_VERSION);
  return MIRRORED_OK;
}

static void start_and_remember(void) {
  if (start() != MIRRORED_OK) (void)snprintf(failure, sizeof failure, "%s", mirrored_last_error());
}

MirroredStatus driver_load(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start_and_remember);
  return *failure ? FAIL(MIRRORED_ERROR_UNAVAILABLE, "%s", failure) : MIRRORED_OK;
}

int driver_major_version(void) {
  return version / 1000;
}
