/* A temporary of 64 MB is created, touched on every page by a kernel and destroyed, with the memory
 * pool on and off. */
#include <string.h>

#include "harness/binding.h"
#include "harness/harness.h"
#include "harness/raw_opencl.h"

enum { BYTES = 64 << 20, PAGE = 4096, PAGES = BYTES / PAGE };

static const char source[] = "kernel void touch(global uchar *bytes, ulong offset, uchar mark) {\n"
                             "  bytes[offset + 4096 * get_global_id(0)] = mark;\n"
                             "}\n";

typedef struct {
  MirroredContext *context;
  cl_command_queue queue; /* NULL on the host */
  cl_kernel touch;
  cl_uchar mark;
} Device;

static Device device_open(const char *resource) {
  Device device = {.context = open_context(resource)};
  if (strncmp(resource, "host", 4) == 0) return device;
  device.queue = queue_of(device.context);
  device.touch = build_kernel(device.queue, source, "touch");
  return device;
}

static void device_close(const Device *device) {
  if (device->queue) clReleaseKernel(device->touch);
  mirrored_context_destroy(device->context);
}

static void touch_on_host(const Device *device, const MirroredPointer *pointer) {
  unsigned char *bytes = pointer->write;
#pragma omp parallel for schedule(static)
  for (size_t page = 0; page < PAGES; page++) bytes[page * PAGE] = device->mark;
}

static void touch_on_opencl(const Device *device, const MirroredPointer *pointer) {
  CHECK_PEER(clSetKernelArg(device->touch, 0, sizeof(cl_mem), &pointer->buffer));
  CHECK_PEER(clSetKernelArg(device->touch, 1, sizeof(cl_ulong), &(cl_ulong){pointer->offset}));
  CHECK_PEER(clSetKernelArg(device->touch, 2, sizeof device->mark, &device->mark));
  CHECK_PEER(clEnqueueNDRangeKernel(device->queue, device->touch, 1, NULL, &(size_t){PAGES}, NULL,
                                    0, NULL, NULL));
}

/* A loop would write every byte, so this is the application's own kernel on a pointer. The bytes
 * that it skips are never read. */
static MirroredArray *touched_array(Device *device) {
  MirroredArray *array;
  MirroredPointer pointer;
  check(mirrored_array_create(device->context, MIRRORED_UINT8, 1, &(size_t){BYTES}, &array));
  check(mirrored_array_acquire(array, device->queue ? MIRRORED_DEVICE : MIRRORED_HOST,
                               MIRRORED_WRITE, &pointer));
  device->mark++;
  (device->queue ? touch_on_opencl : touch_on_host)(device, &pointer);
  check(mirrored_pointer_release(&pointer));
  return array;
}

static double run(void *state) {
  Device *device = state;
  double start = now();
  check(mirrored_array_destroy(touched_array(device)));
  check(mirrored_context_synchronize(device->context));
  return now() - start;
}

static void check_marks(Device *device) {
  MirroredArray *array = touched_array(device);
  MirroredPointer pointer;
  check(mirrored_array_acquire(array, MIRRORED_HOST, MIRRORED_READ, &pointer));
  const unsigned char *bytes = pointer.read;
  for (size_t page = 0; page < PAGES; page++)
    if (bytes[page * PAGE] != device->mark) fail("the kernel missed page %zu", page);
  check(mirrored_pointer_release(&pointer));
  check(mirrored_array_destroy(array));
}

static uint64_t count_allocations(const Device *device) {
  return mirrored_context_counter(device->context, MIRRORED_DEVICE_ALLOCATIONS) +
         mirrored_context_counter(device->context, MIRRORED_HOST_ALLOCATIONS);
}

static void compare(const char *resource) {
  const Work work = {.name = "create 64 MB, touch each page, destroy", .device = resource};
  if (!is_wanted(work.name, resource)) return;
  Device on = device_open(resource), off = device_open(label("%s,pool=off", resource).text);
  run(&on);
  uint64_t allocations = count_allocations(&on);
  if (allocations == 0) fail("the count of allocations does not work");

  Side sides[] = {{.name = "pool on", .run = run, .state = &on},
                  {.name = "pool off", .run = run, .state = &off}};
  if (!on.queue) sides[0].bind = sides[1].bind = bind_openmp;
  race(resource, (Schedule){.rounds = 9, .untimed_runs = 2, .timed_runs = 9}, sides,
       COUNT_OF(sides));
  allocations = count_allocations(&on) - allocations;
  check_marks(&on);
  check_marks(&off);

  report_speed(work, &sides[0], &sides[1], 20);
  report_count(with_detail(work, "allocations after the first"), allocations, NULL, 0);
  device_close(&on);
  device_close(&off);
}

int main(void) {
  compare("host");
  compare(SEPARATE_MEMORY);
}
