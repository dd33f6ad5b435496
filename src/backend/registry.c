/* The list of backends: the only place outside backends/ that names them. */
#include <string.h>

#include "backend/backend.h"
#include "base/numbers.h"

extern const Backend debug_backend;
extern const Backend cuda_backend;
#ifdef MIRRORED_WITH_OPENCL
extern const Backend opencl_backend;
#else
static const Backend opencl_backend = {.name = "opencl"};
#endif

static const Backend *const backends[] = {&cuda_backend, &opencl_backend, &host_backend,
                                          &debug_backend};

const Backend *backend_at(size_t index) {
  return index < COUNT_OF(backends) ? backends[index] : NULL;
}

MirroredStatus backend_find(const char *name, const Backend **backend) {
  for (size_t i = 0; i < COUNT_OF(backends); i++) {
    if (strcmp(backends[i]->name, name) != 0) continue;
    if (!backends[i]->open)
      return FAIL(MIRRORED_ERROR_UNAVAILABLE, "this build of Mirrored has no %s backend", name);
    *backend = backends[i];
    return MIRRORED_OK;
  }
  return FAIL_ARGUMENT("there is no backend \"%s\"; the resources are auto, host, debug, "
                       "opencl[:N] and cuda[:N]",
                       name);
}

const char *mirrored_backend_name(size_t index) {
  return backend_at(index) ? backend_at(index)->name : NULL;
}

MirroredStatus mirrored_backend_device_count(const char *name, size_t *count) {
  REQUIRE(name);
  REQUIRE(count);
  *count = 0;
  const Backend *backend = NULL;
  TRY(backend_find(name, &backend));
  return backend->count_devices(count);
}
