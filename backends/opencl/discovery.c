/* Which devices there are, and what each can do. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/node.h"
#include "base/numbers.h"
#include "base/pages.h"
#include "opencl.h"

extern const char opencl_own_text[];

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 128 };

/* From cl_nv_device_attribute_query. */
enum { DEVICE_COMPUTE_CAPABILITY_MAJOR = 0x4000 };

typedef struct {
  cl_device_id ids[MAX_DEVICES];
  size_t platforms[MAX_DEVICES];
  size_t count;
} DeviceList;

static MirroredStatus list_devices(DeviceList *list) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* drivers race while they start */
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint platform_count = 0;
  list->count = 0;
  pthread_mutex_lock(&mutex);
  if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) platform_count = 0;
  for (size_t i = 0; i < size_min(platform_count, MAX_PLATFORMS); i++) {
    cl_uint room = (cl_uint)(MAX_DEVICES - list->count);
    cl_uint found = 0;
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, list->ids + list->count, &found) !=
        CL_SUCCESS)
      continue;
    for (size_t j = 0; j < size_min(found, room); j++) list->platforms[list->count++] = i;
  }
  pthread_mutex_unlock(&mutex);
  if (!platform_count)
    return FAIL(MIRRORED_ERROR_UNAVAILABLE,
                "the OpenCL loader finds no driver; install your GPU's, or PoCL for the CPU");
  if (!list->count) return FAIL(MIRRORED_ERROR_UNAVAILABLE, "no OpenCL driver has a device");
  return MIRRORED_OK;
}

/* Any of the scalar queries; 0 if the device does not know it. */
static uint64_t device_number(cl_device_id id, cl_device_info which) {
  union {
    cl_uint narrow;
    cl_ulong wide;
  } value = {.wide = 0};
  size_t size = 0;
  if (clGetDeviceInfo(id, which, sizeof value, &value, &size) != CL_SUCCESS) return 0;
  return size == sizeof value.narrow ? value.narrow : value.wide;
}

void opencl_device_text(cl_device_id id, cl_device_info which, Text *text) {
  size_t size = 0;
  if (clGetDeviceInfo(id, which, 0, NULL, &size) != CL_SUCCESS) return;
  char *value = calloc(size + 1, 1);
  if (!value) text->failed = true;
  if (value && clGetDeviceInfo(id, which, size, value, NULL) == CL_SUCCESS) text_add(text, value);
  free(value);
}

/* The text is "OpenCL major.minor ...". */
static bool is_recent_enough(cl_device_id id) {
  char version[1024] = {0};
  clGetDeviceInfo(id, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
  return strncmp(version, "OpenCL 1.0", 10) != 0 && strncmp(version, "OpenCL 1.1", 10) != 0;
}

MirroredStatus opencl_count_devices(size_t *count) {
  DeviceList list;
  TRY(list_devices(&list));
  *count = list.count;
  return MIRRORED_OK;
}

/* A simulator that claims to be everything, as Oclgrind does, is neither a GPU nor a CPU. */
static uint64_t device_type(cl_device_id id) {
  return device_number(id, CL_DEVICE_TYPE) & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU);
}

/* Ranks take the usable devices of a type in turn, within the first platform that has any. Another
 * platform's may be the same hardware again, or so much slower that it holds up every rank. */
static bool find_for_rank(const DeviceList *list, uint64_t type, size_t *index) {
  size_t usable[MAX_DEVICES];
  size_t count = 0;
  for (size_t i = 0; i < list->count; i++) {
    if (count && list->platforms[i] != list->platforms[usable[0]]) break;
    cl_device_id id = list->ids[i];
    if (device_type(id) == type && device_number(id, CL_DEVICE_AVAILABLE) && is_recent_enough(id))
      usable[count++] = i;
  }
  if (count) *index = usable[node_place().rank % count];
  return count > 0;
}

bool opencl_find_accelerator(size_t *index) {
  DeviceList list;
  return list_devices(&list) == MIRRORED_OK && find_for_rank(&list, CL_DEVICE_TYPE_GPU, index);
}

size_t opencl_default_device(void) {
  DeviceList list;
  size_t index = 0;
  if (list_devices(&list) == MIRRORED_OK && !find_for_rank(&list, CL_DEVICE_TYPE_GPU, &index))
    find_for_rank(&list, device_type(list.ids[0]), &index);
  return index;
}

MirroredStatus opencl_device_at(size_t index, cl_device_id *id) {
  DeviceList list;
  TRY(list_devices(&list));
  if (index >= list.count)
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "there is no OpenCL device %zu", index);
  *id = list.ids[index];
  return MIRRORED_OK;
}

/* A sub-device has the number of the device that it is part of. */
static MirroredStatus find_index(cl_device_id id, size_t *index) {
  for (cl_device_id parent = id; parent;) {
    id = parent;
    if (clGetDeviceInfo(id, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL)) break;
  }
  DeviceList list;
  TRY(list_devices(&list));
  for (*index = 0; *index < list.count; ++*index)
    if (list.ids[*index] == id) return MIRRORED_OK;
  return FAIL_ARGUMENT("the queue's device is not one that the OpenCL loader lists");
}

/* A driver for a CPU keeps the private variables of a whole group on the stack of one of its
 * threads, which have the default size. The rest of that is for a loop's arguments, and for a
 * kernel that is inlined twice. PoCL reports the same private bytes for every kernel, and Oclgrind
 * none. */
static LocalLimit find_local_limit(bool is_cpu) {
  if (!is_cpu) return (LocalLimit){.bytes = GPU_LOCAL_BYTES};
  size_t stack_bytes = 1 << 20;
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) == 0) {
    pthread_attr_getstacksize(&attributes, &stack_bytes);
    pthread_attr_destroy(&attributes);
  }
  return (LocalLimit){.bytes = stack_bytes / 8 * 3, .is_per_group = true};
}

static void read_group_extents(cl_device_id id, size_t extents[GRID_AXES]) {
  size_t all[16] = {1, 1, 1};
  clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof all, all, NULL);
  memcpy(extents, all, GRID_AXES * sizeof *all);
}

MirroredStatus opencl_read_properties(OpenCL *opencl) {
  cl_device_id id = opencl->id;
  bool is_cpu = device_type(id) == CL_DEVICE_TYPE_CPU;
  DeviceProperties *properties = &opencl->base.properties;
  *properties = (DeviceProperties){
      .is_cpu = is_cpu,
      .has_float64 = device_number(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
      .compute_units = size_max(device_number(id, CL_DEVICE_MAX_COMPUTE_UNITS), 1),
      .memory_bytes = device_number(id, CL_DEVICE_GLOBAL_MEM_SIZE),
      .pinned_bytes = is_cpu ? 0 : physical_memory() / 4,
      .max_group_size = size_max(device_number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE), 1),
      .max_groups = (size_t)1 << 22,
      .max_grid_groups = {UINT32_MAX, UINT32_MAX, UINT32_MAX},
      .locals = find_local_limit(is_cpu),
      .dialect = &opencl_dialect,
      .language = MIRRORED_LANGUAGE_OPENCL,
      .own_prelude = opencl_own_text,
  };
  read_group_extents(id, properties->max_group_extents);
  properties->free_bytes = properties->memory_bytes; /* OpenCL cannot say what others use */
  properties->largest_buffer = device_number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);

  Text text = {0};
  opencl_device_text(id, CL_DEVICE_NAME, &text);
  (void)snprintf(properties->name, sizeof properties->name, "%s", text_string(&text));
  opencl_device_text(id, CL_DEVICE_EXTENSIONS, &text);
  properties->has_atomics64 = strstr(text_string(&text), "cl_khr_int64_base_atomics") != NULL;
  opencl->has_ptx_atomics = strstr(text_string(&text), "cl_nv_compiler_options") &&
                            device_number(id, DEVICE_COMPUTE_CAPABILITY_MAJOR) >= 6;
  MirroredStatus status = text_status(&text);
  text_free(&text);
  TRY(status);
  if (!is_recent_enough(id))
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "\"%s\" is older than OpenCL 1.2", properties->name);
  return find_index(id, &properties->index);
}
