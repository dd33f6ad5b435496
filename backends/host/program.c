/* Building and loading programs. A binary is a shared object, and then its Frames. */
#include <dlfcn.h>
#include <fenv.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "host.h"
#include "scratch.h"

struct Program {
  void *library;
  Frames frames;
  Kernel *kernels;
};

MirroredStatus host_describe_compiler(Device *device, Text *description) {
  Compiler *compiler = &((Host *)device)->compiler;
  TRY(compiler_find(compiler));
  text_add(description, text_string(&compiler->description));
  return MIRRORED_OK;
}

/* A library that was linked with -ffast-math would leave this thread flushing subnormal numbers. */
static MirroredStatus open_library(const char *path, void **library) {
  fenv_t environment;
  bool is_saved = fegetenv(&environment) == 0;
  *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (is_saved) fesetenv(&environment);
  if (*library) return MIRRORED_OK;
  return FAIL(MIRRORED_ERROR_UNAVAILABLE,
              "cannot load a compiled kernel (%s); TMPDIR must allow programs to run", dlerror());
}

static MirroredStatus load_library(const char *binary, size_t bytes, void **library) {
  Scratch scratch;
  TRY(scratch_create(&scratch));
  MirroredStatus status = file_create(scratch.library, binary, bytes)
                              ? open_library(scratch.library, library)
                              : scratch_failure(scratch.library);
  scratch_remove(&scratch);
  return status;
}

MirroredStatus host_load(Device *device, const char *binary, size_t bytes, Program **program) {
  (void)device;
  if (bytes < sizeof(Frames)) return FAIL(MIRRORED_ERROR_COMPILE, "the binary is cut short");
  Program *made = calloc(1, sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a program");
  bytes -= sizeof(Frames);
  memcpy(&made->frames, binary + bytes, sizeof(Frames));
  MirroredStatus status = load_library(binary, bytes, &made->library);
  if (status == MIRRORED_OK) {
    *program = made;
  } else {
    free(made);
  }
  return status;
}

MirroredStatus host_compile(Device *device, const Source *source, Text *binary, Program **program) {
  Text unwanted = {0};
  if (!binary) binary = &unwanted;
  Frames frames = {0};
  MirroredStatus status = compiler_run(&((Host *)device)->compiler, source, binary, &frames);
  text_append(binary, (const char *)&frames, sizeof frames);
  if (status == MIRRORED_OK) status = text_status(binary);
  if (status == MIRRORED_OK) status = host_load(device, binary->data, binary->length, program);
  text_free(&unwanted);
  return status;
}

MirroredStatus host_find_kernel(Program *program, const char *name, Kernel **kernel) {
  void *symbol = dlsym(program->library, name);
  if (!symbol) return FAIL(MIRRORED_ERROR_COMPILE, "there is no kernel \"%s\"", name);
  Kernel *made = malloc(sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a kernel");
  *made = (Kernel){.next = program->kernels, .symbol = symbol, .frames = program->frames};
  *kernel = program->kernels = made;
  return MIRRORED_OK;
}

void host_unload(Program *program) {
  while (program->kernels) {
    Kernel *kernel = program->kernels;
    program->kernels = kernel->next;
    free(kernel);
  }
  dlclose(program->library);
  free(program);
}

MirroredStatus host_inspect(Device *device, Kernel *kernel, KernelFacts *facts) {
  (void)device;
  *facts = (KernelFacts){.local_bytes = kernel->frames.largest, .max_group_size = SIZE_MAX};
  return MIRRORED_OK;
}
