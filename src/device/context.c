/* Opening, closing and asking about a context. */
#include "device/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/journal.h"

static MirroredStatus open_backend(MirroredContext *context, const Backend *backend,
                                   const Options *options, void *queue, MirroredSide side) {
  return executor_open(backend, options, queue, &context->counters,
                       &context->executors[side_index(side)]);
}

static MirroredStatus open_best(MirroredContext *context) {
  Options options = context->options;
  if (options.device != OPTION_UNSET) return FAIL_ARGUMENT("\"auto\" takes no device number");
  for (size_t i = 0; backend_at(i); i++) {
    const Backend *backend = backend_at(i);
    if (backend->find_accelerator && backend->find_accelerator(&options.device) &&
        open_backend(context, backend, &options, NULL, MIRRORED_DEVICE) == MIRRORED_OK)
      return MIRRORED_OK;
  }
  return open_backend(context, &host_backend, &context->options, NULL, MIRRORED_DEVICE);
}

static MirroredStatus open_named(MirroredContext *context, void *queue) {
  const Options *options = &context->options;
  const Backend *backend = NULL;
  size_t count = 0;
  TRY(backend_find(options->backend, &backend));
  TRY(backend->count_devices(&count));
  bool is_numbered = options->device != OPTION_UNSET;
  if (is_numbered && options->device >= count)
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "there is no device %zu; the last is %s:%zu",
                options->device, backend->name, count - 1);
  TRY(open_backend(context, backend, options, queue, MIRRORED_DEVICE));
  size_t index = context_device(context)->properties.index;
  if (is_numbered && index != options->device)
    return FAIL_ARGUMENT("the queue belongs to %s:%zu", backend->name, index);
  return MIRRORED_OK;
}

static MirroredStatus open_sides(MirroredContext *context, const char *resource, void *queue,
                                 bool is_timed) {
  TRY(options_parse(resource, &context->options));
  context->options.is_timed = is_timed;
  const Options *options = &context->options;
  bool is_auto = strcmp(options->backend, "auto") == 0;
  if (is_auto && queue) return FAIL_ARGUMENT("name the queue's backend, such as \"opencl\"");
  TRY(is_auto ? open_best(context) : open_named(context, queue));

  const Device *device = context_device(context);
  if (options->zero_copy == ZERO_COPY_ON && !device->properties.shares_own_memory)
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "zero_copy=on: \"%s\" does not share the host's memory",
                device->properties.name);
  if (options->mpi_device && !device->properties.buffers_are_addresses)
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "mpi_device=on: \"%s\" has no addresses to give MPI",
                device->properties.name);
  if (device->backend != &host_backend)
    return open_backend(context, &host_backend, options, NULL, MIRRORED_HOST);
  context->executors[0] = context->executors[1];
  return MIRRORED_OK;
}

static void close_sides(MirroredContext *context) {
  if (context->executors[0] != context->executors[1]) executor_close(context->executors[0]);
  executor_close(context->executors[1]);
  free(context);
}

static MirroredStatus create(const char *resource, void *queue, MirroredContext **context) {
  *context = NULL;
  const char *origin = resource ? "resource" : "MIRRORED_DEVICE";
  if (!resource) {
    resource = getenv("MIRRORED_DEVICE");
    if (!resource || !resource[0]) resource = "auto";
  }
  TraceSettings settings;
  TRY(trace_configure(&settings));
  bool is_timed = settings.logs_summary || settings.has_timeline;
  MirroredContext *made = calloc(1, sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a context");
  MirroredStatus status = open_sides(made, resource, queue, is_timed);
  if (status != MIRRORED_OK) {
    close_sides(made);
    error_prefix("%s \"%.200s\"", origin, resource);
    return status;
  }

  Device *device = context_device(made);
  made->references = 1;
  made->offloading = true;
  made->one_buffer = device->properties.shares_own_memory;
  pool_init(&made->pools[0], device, MIRRORED_HOST, &made->options, &made->counters);
  pool_init(&made->pools[1], device, MIRRORED_DEVICE, &made->options, &made->counters);
  if (device->backend->native) {
    (void)snprintf(made->resource, sizeof made->resource, "%s:%zu", device->backend->name,
                   device->properties.index);
  } else {
    (void)snprintf(made->resource, sizeof made->resource, "%s", device->backend->name);
  }
  if (is_timed || settings.logs_copies) status = journal_open(made, settings, !queue);
  if (status == MIRRORED_OK) {
    *context = made;
  } else {
    mirrored_context_destroy(made);
  }
  return status;
}

MirroredStatus mirrored_context_create(const char *resource, MirroredContext **context) {
  REQUIRE(context);
  return create(resource, NULL, context);
}

MirroredStatus mirrored_context_create_on_queue(const char *resource, void *queue,
                                                MirroredContext **context) {
  REQUIRE(context);
  *context = NULL;
  REQUIRE(queue);
  return create(resource, queue, context);
}

MirroredStatus mirrored_context_retain(MirroredContext *context) {
  REQUIRE(context);
  references_add(&context->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_context_destroy(MirroredContext *context) {
  if (!context || !references_drop(&context->references)) return MIRRORED_OK;
  (void)mirrored_context_synchronize(context); /* no array is left for a fault to matter to */
  if (context->journal) journal_close(context->journal);
  pool_free(&context->pools[0]);
  pool_free(&context->pools[1]);
  close_sides(context);
  return MIRRORED_OK;
}

static MirroredStatus wait_for(Device *device, Fence *fence) {
  return fence ? device->backend->wait(device, fence) : device->backend->finish(device);
}

static MirroredStatus wait_and_note(MirroredContext *context, Fence *fence) {
  if (!context->journal) return wait_for(context_device(context), fence);
  Nanoseconds began = clock_now();
  MirroredStatus status = wait_for(context_device(context), fence);
  journal_add_wait(context->journal, began);
  return status;
}

MirroredStatus context_wait(MirroredContext *context, Fence *fence) {
  if (!context_device(context)->backend->finish) return MIRRORED_OK;
  return TRACED(WAIT, "wait", NULL, wait_and_note(context, fence));
}

MirroredStatus mirrored_context_synchronize(MirroredContext *context) {
  REQUIRE(context);
  return context_wait(context, NULL);
}

MirroredStatus mirrored_context_set_offloading(MirroredContext *context, bool on) {
  REQUIRE(context);
  context->offloading = on;
  return MIRRORED_OK;
}

bool mirrored_context_offloading(const MirroredContext *context) {
  return context && context->offloading;
}

uint64_t mirrored_context_counter(const MirroredContext *context, MirroredCounter counter) {
  return context && (unsigned)counter < COUNTER_COUNT ? counter_get(&context->counters, counter)
                                                      : 0;
}

const char *mirrored_context_resource(const MirroredContext *context) {
  return context ? context->resource : "";
}

const char *mirrored_context_device_name(const MirroredContext *context) {
  return context ? context_device(context)->properties.name : "";
}

uint64_t mirrored_context_property(const MirroredContext *context, MirroredProperty property) {
  if (!context) return 0;
  const DeviceProperties *properties = &context_device(context)->properties;
  switch (property) {
  case MIRRORED_PROPERTY_ONE_BUFFER: return context->one_buffer;
  case MIRRORED_PROPERTY_IS_CPU: return properties->is_cpu;
  case MIRRORED_PROPERTY_HAS_FLOAT64: return properties->has_float64;
  case MIRRORED_PROPERTY_COMPUTE_UNITS: return properties->compute_units;
  case MIRRORED_PROPERTY_MEMORY_BYTES: return properties->memory_bytes;
  case MIRRORED_PROPERTY_BUDGET_BYTES: return context->pools[side_index(MIRRORED_DEVICE)].limit;
  }
  return 0;
}

MirroredStatus mirrored_context_native(const MirroredContext *context, MirroredNative which,
                                       void **handle) {
  REQUIRE(context);
  REQUIRE(handle);
  *handle = NULL;
  if ((unsigned)which > MIRRORED_NATIVE_QUEUE)
    return FAIL_ARGUMENT("%d is not a MirroredNative", (int)which);
  Device *device = context_device(context);
  if (!device->backend->native)
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "\"%s\" has no driver, and so no native handles",
                context->resource);
  *handle = device->backend->native(device, which);
  return MIRRORED_OK;
}
