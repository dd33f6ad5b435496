/* The lock, initialisation, and the checks that start every call. */
#include <pthread.h>
#include <string.h>

#include "driver.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t callback_ended = PTHREAD_COND_INITIALIZER;
static bool has_settings, is_initialised, is_forked;
static _Thread_local bool in_callback;

void driver_lock(void) {
  pthread_mutex_lock(&lock);
}

void driver_unlock(void) {
  pthread_mutex_unlock(&lock);
}

void driver_call_back(CUhostFn function, void *user) {
  const char *symbol = current_symbol;
  in_callback = true;
  driver_unlock();
  function(user);
  driver_lock();
  in_callback = false;
  current_symbol = symbol;
  pthread_cond_broadcast(&callback_ended);
}

void driver_await_callback(void) {
  /* NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions,cert-con*): the caller loops. */
  pthread_cond_wait(&callback_ended, &lock);
}

/* A real driver is of no use in the child of a process that has initialised it. */
static void start_child(void) {
  is_forked = is_initialised;
  driver_unlock();
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(driver_lock, driver_unlock, start_child);
}

static CUresult check_needs(Needs needs, Context **context) {
  if (in_callback) return refuse(CUDA_ERROR_NOT_PERMITTED, "called from a host function");
  if (needs == NEEDS_NOTHING) return CUDA_SUCCESS;
  if (!is_initialised) return refuse(CUDA_ERROR_NOT_INITIALIZED, "no cuInit() came first");
  if (is_forked) return refuse(CUDA_ERROR_NOT_INITIALIZED, "cuInit() came before a fork");
  if (needs == NEEDS_INIT) return CUDA_SUCCESS;
  *context = context_current();
  if (!*context) return refuse(CUDA_ERROR_INVALID_CONTEXT, "the thread has no current context");
  if (!(*context)->object.alive)
    return refuse(CUDA_ERROR_CONTEXT_IS_DESTROYED, "the current context has ended");
  return needs == NEEDS_SOUND_CONTEXT ? (*context)->fault : CUDA_SUCCESS;
}

Call call_enter(const char *symbol, Needs needs) {
  driver_lock();
  current_symbol = symbol;
  if (!has_settings && strcmp(symbol, "cuInit") == 0) {
    settings_read();
    has_settings = true;
  }
  Call call = {injection_count_call(symbol), NULL};
  if (call.result == CUDA_SUCCESS) call.result = check_needs(needs, &call.context);
  return call;
}

void call_leave(const Call *call) {
  (void)call;
  driver_unlock();
}

CUresult cuInit(unsigned int Flags) {
  ENTER(NEEDS_NOTHING);
  REQUIRE(Flags == 0);
  if (is_forked) return refuse(CUDA_ERROR_NOT_INITIALIZED, "cuInit() came before a fork");
  if (settings.devices == 0) return CUDA_ERROR_NO_DEVICE;
  is_initialised = true;
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *driverVersion) {
  ENTER(NEEDS_NOTHING);
  REQUIRE(driverVersion);
  *driverVersion = settings_version();
  return CUDA_SUCCESS;
}

/* NVRTC asks for a private table after its own cuInit(). It does without the table, but crashes
 * without the function. */
CUresult cuGetExportTable(const void **ppExportTable, const CUuuid *pExportTableId) {
  ENTER(NEEDS_NOTHING);
  REQUIRE(ppExportTable && pExportTableId);
  *ppExportTable = NULL;
  return CUDA_ERROR_NOT_SUPPORTED;
}
