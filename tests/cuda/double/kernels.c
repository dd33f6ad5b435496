/* Modules, their functions, and launches. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocations.h"
#include "image.h"
#include "ptx/ptx.h"

typedef struct Function {
  Object object;
  const PtxKernel *kernel;
  char name[64];
  struct Function *next;
} Function;

typedef struct {
  Object object;
  PtxModule *ptx;
  Function *functions;
} Module;

typedef struct {
  Work work;
  const Function *function;
  PtxLaunch launch;
  _Alignas(16) unsigned char parameters[];
} Launch;

/* ---- Modules ---- */

static void release_module(Object *object) {
  Module *module = (Module *)object;
  for (Function *function = module->functions; function; function = function->next)
    object_destroy(&function->object);
  ptx_unload(module->ptx);
  counts.modules--;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  ENTER(NEEDS_SOUND_CONTEXT);
  REQUIRE(module && image);
  char *text = NULL;
  TRY(image_ptx(image, &text));
  PtxMessage message;
  PtxModule *ptx = ptx_load(text, &message);
  free(text);
  if (!ptx) return refuse(CUDA_ERROR_INVALID_PTX, "%s", message.text);
  Module *loaded = object_create(MODULE, sizeof *loaded, call.context);
  loaded->object.release = release_module;
  loaded->ptx = ptx;
  counts.modules++;
  *module = object_handle(&loaded->object);
  return CUDA_SUCCESS;
}

/* Nothing promises that it waits, so here it does not: a queued kernel of the module will fault. */
CUresult cuModuleUnload(CUmodule hmod) {
  ENTER(NEEDS_SOUND_CONTEXT);
  Object *object = NULL;
  TRY(object_find(MODULE, hmod, call.context, &object));
  object_destroy(object);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name) {
  ENTER(NEEDS_SOUND_CONTEXT);
  REQUIRE(hfunc && name);
  Object *object = NULL;
  TRY(object_find(MODULE, hmod, call.context, &object));
  Module *module = (Module *)object;
  const PtxKernel *kernel = ptx_find_kernel(module->ptx, name);
  if (!kernel) return refuse(CUDA_ERROR_NOT_FOUND, "the module has no kernel \"%s\"", name);
  Function *function = module->functions;
  while (function && function->kernel != kernel) function = function->next;
  if (!function) {
    function = object_create(FUNCTION, sizeof *function, call.context);
    function->kernel = kernel;
    snprintf(function->name, sizeof function->name, "%s", name);
    function->next = module->functions;
    module->functions = function;
  }
  *hfunc = object_handle(&function->object);
  return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc) {
  ENTER(NEEDS_SOUND_CONTEXT);
  REQUIRE(pi);
  Object *object = NULL;
  TRY(object_find(FUNCTION, hfunc, call.context, &object));
  const PtxKernelFacts *facts = ptx_kernel_facts(((const Function *)object)->kernel);
  if (attrib == CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES) {
    *pi = (int)facts->local_bytes;
  } else if (attrib == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK) {
    *pi = facts->max_threads ? (int)facts->max_threads : MAX_BLOCK_THREADS;
  } else {
    stop("that attribute of cuFuncGetAttribute is not imitated");
  }
  return CUDA_SUCCESS;
}

/* ---- Launches ---- */

static bool find_region(void *user, uint64_t address, PtxRegion *region) {
  const Launch *launch = user;
  const Allocation *allocation = memory_at(address);
  if (!allocation) return false;
  if (!allocation->is_pinned && allocation->context != launch->function->object.context)
    return false;
  *region = (PtxRegion){allocation->address, allocation->bytes, allocation->data};
  return true;
}

static void touched(void *user, uint64_t address, size_t bytes, bool wrote) {
  const Launch *launch = user;
  Allocation *allocation = memory_at(address);
  if (allocation) races_check(&launch->work, allocation, address, bytes, wrote);
}

/* A GPU reports neither a race nor a bad barrier, so those have no result of their own. */
static CUresult result_of(PtxOutcome outcome) {
  switch (outcome) {
  case PTX_ILLEGAL_ADDRESS: return CUDA_ERROR_ILLEGAL_ADDRESS;
  case PTX_MISALIGNED_ADDRESS: return CUDA_ERROR_MISALIGNED_ADDRESS;
  default: return CUDA_ERROR_LAUNCH_FAILED;
  }
}

static void run_launch(Work *work) {
  const Launch *launch = (const Launch *)work;
  Context *context = launch->function->object.context;
  context->fault = injection_count_kernel();
  if (context->fault != CUDA_SUCCESS) return;
  if (!launch->function->object.alive) {
    context_fault(context, CUDA_ERROR_LAUNCH_FAILED,
                  "the module of %s was unloaded while it was queued", work->name);
    return;
  }
  PtxMessage message;
  PtxOutcome outcome = ptx_run(launch->function->kernel, &launch->launch, &message);
  if (outcome != PTX_OK) context_fault(context, result_of(outcome), "%s", message.text);
}

static CUresult check_shape(const PtxLaunch *launch, const PtxKernelFacts *facts) {
  const unsigned *grid = launch->grid, *block = launch->block;
  for (size_t axis = 0; axis < 3; axis++) {
    REQUIRE(grid[axis] > 0 && grid[axis] <= (axis == 0 ? INT_MAX : 65535));
    REQUIRE(block[axis] > 0 && block[axis] <= (axis == 2 ? 64 : MAX_BLOCK_THREADS));
  }
  size_t threads = (size_t)block[0] * block[1] * block[2];
  REQUIRE(threads <= MAX_BLOCK_THREADS);
  REQUIRE(facts->max_threads == 0 || threads <= facts->max_threads);
  REQUIRE(facts->shared_bytes + launch->dynamic_shared_bytes <= MAX_SHARED_BYTES);
  REQUIRE(facts->local_bytes <= 512 << 10);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned int gridDimX, unsigned int gridDimY,
                        unsigned int gridDimZ, unsigned int blockDimX, unsigned int blockDimY,
                        unsigned int blockDimZ, unsigned int sharedMemBytes, CUstream hStream,
                        void **kernelParams, void **extra) {
  ENTER(NEEDS_SOUND_CONTEXT);
  REQUIRE(!kernelParams || !extra);
  if (extra) stop("the `extra` of cuLaunchKernel is not imitated");
  Object *object = NULL;
  Stream *stream = NULL;
  TRY(object_find(FUNCTION, f, call.context, &object));
  TRY(stream_use(call.context, hStream, &stream));
  const Function *function = (const Function *)object;
  const PtxKernelFacts *facts = ptx_kernel_facts(function->kernel);
  PtxLaunch shape = {.grid = {gridDimX, gridDimY, gridDimZ},
                     .block = {blockDimX, blockDimY, blockDimZ},
                     .dynamic_shared_bytes = sharedMemBytes,
                     .find_region = find_region,
                     .touched = touched};
  TRY(check_shape(&shape, facts));
  for (size_t i = 0; i < facts->parameter_count; i++) REQUIRE(kernelParams && kernelParams[i]);

  Launch *launch = allocate(sizeof *launch + facts->parameter_bytes);
  *launch = (Launch){.work.run = run_launch, .function = function, .launch = shape};
  snprintf(launch->work.name, sizeof launch->work.name, "kernel \"%s\"", function->name);
  launch->launch.parameters = launch->parameters;
  launch->launch.user = launch;
  for (size_t i = 0; i < facts->parameter_count; i++) {
    PtxParameter parameter = facts->parameters[i];
    memcpy(launch->parameters + parameter.offset, kernelParams[i], parameter.bytes);
  }
  work_queue(stream, &launch->work);
  return CUDA_SUCCESS;
}
