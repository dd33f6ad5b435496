/* Building programs and launching their kernels. A Kernel is a CUfunction. */
#include <stdlib.h>

#include "device.h"

extern const char cuda_prelude_text[];
extern const char cuda_complex_text[];

const Dialect cuda_dialect = {
    .name = "CUDA",
    .lacks = LACKS_VARIABLE_LENGTHS | LACKS_LONG_DOUBLE,
    .prelude = cuda_prelude_text,
    .complex_prelude = cuda_complex_text,
    .reserved =
        " __cplusplus and and_eq asm bitand bitor catch char8_t char16_t char32_t class co_await "
        "co_return co_yield compl concept const_cast consteval constexpr constinit "
        "decltype delete dynamic_cast explicit export friend mutable namespace new "
        "noexcept not not_eq nullptr operator or or_eq private protected public "
        "reinterpret_cast requires static_cast template this throw try typeid typename "
        "using virtual xor xor_eq ",
    .is_cpp = true,
    .pack_bytes = 16,
};

struct Program {
  Cuda *cuda;
  CudaModule module;
};

MirroredStatus cuda_describe_compiler(Device *device, Text *description) {
  nvrtc_describe(&((Cuda *)device)->nvrtc, description);
  return MIRRORED_OK;
}

/* A cubin knows its own size, and PTX includes its NUL. */
MirroredStatus cuda_load(Device *device, const char *binary, size_t bytes, Program **program) {
  (void)bytes;
  Program loaded = {(Cuda *)device, NULL};
  Program *made = malloc(sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a program");
  MirroredStatus status = cuda_enter(loaded.cuda);
  if (status == MIRRORED_OK)
    status =
        cuda_leave(driver_check(driver.module_load(&loaded.module, binary), "cuModuleLoadData"));
  if (status == MIRRORED_OK) {
    *made = loaded;
    *program = made;
  } else {
    free(made);
  }
  return status;
}

MirroredStatus cuda_compile(Device *device, const Source *source, Text *binary, Program **program) {
  Text unwanted = {0};
  if (!binary) binary = &unwanted;
  MirroredStatus status = nvrtc_compile(&((Cuda *)device)->nvrtc, source, binary, NULL);
  if (status == MIRRORED_OK) status = cuda_load(device, binary->data, binary->length, program);
  text_free(&unwanted);
  return status;
}

MirroredStatus cuda_find_kernel(Program *program, const char *name, Kernel **kernel) {
  CudaFunction function = NULL;
  TRY(cuda_enter(program->cuda));
  CudaResult result = driver.module_function(&function, program->module, name);
  TRY(cuda_leave(result != RESULT_NOT_FOUND
                     ? driver_check(result, "cuModuleGetFunction")
                     : FAIL(MIRRORED_ERROR_COMPILE,
                            "there is no kernel \"%s\"; declare it extern \"C\" __global__",
                            name)));
  *kernel = (Kernel *)function;
  return MIRRORED_OK;
}

void cuda_unload(Program *program) {
  if (cuda_enter(program->cuda) == MIRRORED_OK) {
    driver.module_unload(program->module);
    cuda_leave(MIRRORED_OK);
  }
  free(program);
}

typedef struct {
  Kernel *kernel;
  const Launch *launch;
} Call;

/* The driver copies the parameters before it returns. */
static MirroredStatus launch_kernel(Cuda *cuda, CudaStream stream, const void *data) {
  (void)cuda;
  const Call *call = data;
  const Launch *launch = call->launch;
  void *parameters[LAUNCH_MAX_BUFFERS + 1];
  for (size_t i = 0; i < launch->buffer_count; i++) parameters[i] = (void *)&launch->buffers[i];
  parameters[launch->buffer_count] = (void *)launch->words;
  return driver_check(driver.launch((CudaFunction)call->kernel, (unsigned)launch->groups, 1, 1,
                                    (unsigned)launch->group_size, 1, 1, 0, stream, parameters,
                                    NULL),
                      "cuLaunchKernel");
}

MirroredStatus cuda_launch(Device *device, Kernel *kernel, const Launch *launch, Fence **done) {
  return cuda_compute(device, launch_kernel, &(Call){kernel, launch}, done);
}

typedef struct {
  Kernel *kernel;
  const GridLaunch *launch;
} GridCall;

static MirroredStatus launch_grid(Cuda *cuda, CudaStream stream, const void *data) {
  (void)cuda;
  const GridCall *call = data;
  const GridLaunch *launch = call->launch;
  void *parameters[LAUNCH_MAX_BUFFERS];
  for (size_t i = 0; i < launch->count; i++) parameters[i] = (void *)launch->parameters[i].value;
  unsigned blocks[GRID_AXES];
  unsigned threads[GRID_AXES];
  for (size_t axis = 0; axis < GRID_AXES; axis++) {
    blocks[axis] = (unsigned)(launch->items[axis] / launch->group[axis]);
    threads[axis] = (unsigned)launch->group[axis];
  }
  return driver_check(driver.launch((CudaFunction)call->kernel, blocks[0], blocks[1], blocks[2],
                                    threads[0], threads[1], threads[2], 0, stream, parameters,
                                    NULL),
                      "cuLaunchKernel");
}

MirroredStatus cuda_launch_grid(Device *device, Kernel *kernel, const GridLaunch *launch,
                                Fence **done) {
  return cuda_compute(device, launch_grid, &(GridCall){kernel, launch}, done);
}

static MirroredStatus read_attribute(Kernel *kernel, unsigned attribute, size_t *value) {
  int number = 0;
  TRY(driver_check(driver.function_attribute(&number, attribute, (CudaFunction)kernel),
                   "cuFuncGetAttribute"));
  *value = (size_t)number;
  return MIRRORED_OK;
}

MirroredStatus cuda_inspect(Device *device, Kernel *kernel, KernelFacts *facts) {
  *facts = (KernelFacts){0};
  TRY(cuda_enter((Cuda *)device));
  MirroredStatus status = read_attribute(kernel, FUNCTION_LOCAL_BYTES, &facts->local_bytes);
  if (status == MIRRORED_OK)
    status = read_attribute(kernel, FUNCTION_MAX_THREADS, &facts->max_group_size);
  return cuda_leave(status);
}
