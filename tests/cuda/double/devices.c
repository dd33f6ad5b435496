/* The devices. Their limits are those of compute capability 9.0. */
#include <limits.h>
#include <stdio.h>

#include "driver.h"

CUresult device_check(CUdevice device) {
  if (device >= 0 && device < settings.devices) return CUDA_SUCCESS;
  return refuse(CUDA_ERROR_INVALID_DEVICE, "there is no device %d", device);
}

CUresult cuDeviceGetCount(int *count) {
  ENTER(NEEDS_INIT);
  REQUIRE(count);
  *count = settings.devices;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  ENTER(NEEDS_INIT);
  REQUIRE(device);
  TRY(device_check(ordinal));
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev) {
  ENTER(NEEDS_INIT);
  REQUIRE(name && len > 0);
  TRY(device_check(dev));
  snprintf(name, (size_t)len, "CUDA test double %d", dev);
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice dev) {
  ENTER(NEEDS_INIT);
  REQUIRE(bytes);
  TRY(device_check(dev));
  *bytes = settings.memory_bytes;
  return CUDA_SUCCESS;
}

#define CASE(name) case CU_DEVICE_ATTRIBUTE_##name

static int attribute_of(CUdevice device, CUdevice_attribute attribute) {
  // clang-format off
  switch (attribute) {
  CASE(COMPUTE_CAPABILITY_MAJOR): return settings.architecture / 10;
  CASE(COMPUTE_CAPABILITY_MINOR): return settings.architecture % 10;
  CASE(MULTIPROCESSOR_COUNT): return settings.multiprocessors;
  CASE(WARP_SIZE):
  CASE(MAX_BLOCKS_PER_MULTIPROCESSOR): return 32;
  CASE(MAX_THREADS_PER_MULTIPROCESSOR): return 2048;
  CASE(MAX_THREADS_PER_BLOCK):
  CASE(MAX_BLOCK_DIM_X):
  CASE(MAX_BLOCK_DIM_Y): return MAX_BLOCK_THREADS;
  CASE(MAX_BLOCK_DIM_Z): return 64;
  CASE(MAX_GRID_DIM_X): return INT_MAX;
  CASE(MAX_GRID_DIM_Y):
  CASE(MAX_GRID_DIM_Z): return 65535;
  CASE(MAX_SHARED_MEMORY_PER_BLOCK): return MAX_SHARED_BYTES;
  CASE(MAX_REGISTERS_PER_BLOCK):
  CASE(MAX_REGISTERS_PER_MULTIPROCESSOR):
  CASE(TOTAL_CONSTANT_MEMORY): return 65536;
  CASE(L2_CACHE_SIZE): return 1 << 20;
  CASE(CLOCK_RATE):
  CASE(MEMORY_CLOCK_RATE): return 1000000;
  CASE(GLOBAL_MEMORY_BUS_WIDTH): return 64;
  CASE(ASYNC_ENGINE_COUNT): return 2;
  CASE(PCI_BUS_ID): return device + 1;
  CASE(UNIFIED_ADDRESSING):
  CASE(CAN_MAP_HOST_MEMORY):
  CASE(CONCURRENT_KERNELS): return 1;
  CASE(COMPUTE_MODE):
  CASE(INTEGRATED):
  CASE(KERNEL_EXEC_TIMEOUT):
  CASE(MANAGED_MEMORY):
  CASE(MEMORY_POOLS_SUPPORTED):
  CASE(PAGEABLE_MEMORY_ACCESS): return 0;
  default: stop("device attribute %d is not imitated", (int)attribute);
  }
  // clang-format on
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev) {
  ENTER(NEEDS_INIT);
  REQUIRE(pi && attrib > 0 && attrib < CU_DEVICE_ATTRIBUTE_MAX);
  TRY(device_check(dev));
  *pi = attribute_of(dev, attrib);
  return CUDA_SUCCESS;
}
