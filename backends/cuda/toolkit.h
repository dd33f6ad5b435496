/* The CUDA toolkit's libraries: finding them, and compiling with NVRTC. */
#ifndef CUDA_TOOLKIT_H
#define CUDA_TOOLKIT_H

#include "backend/backend.h"

/* The major versions of CUDA that are tried, newest first. */
enum { NEWEST_TOOLKIT = 13, OLDEST_TOOLKIT = 12 };

/* Opens lib<name>.so.<major> for good, or gives NULL. If the environment has `variable`, only the
 * file that it names is tried. */
void *toolkit_open(const char *name, int major, const char *variable);

typedef struct _nvrtcProgram *NvrtcProgram;

/* X(our name, symbol, parameters...); each returns 0 for success. */
#define NVRTC_FUNCTIONS(X)                                                       \
  X(version, nvrtcVersion, int *, int *)                                         \
  X(count_targets, nvrtcGetNumSupportedArchs, int *)                             \
  X(list_targets, nvrtcGetSupportedArchs, int *)                                 \
  X(create, nvrtcCreateProgram, NvrtcProgram *, const char *, const char *, int, \
    const char *const *, const char *const *)                                    \
  X(destroy, nvrtcDestroyProgram, NvrtcProgram *)                                \
  X(compile, nvrtcCompileProgram, NvrtcProgram, int, const char *const *)        \
  X(log_size, nvrtcGetProgramLogSize, NvrtcProgram, size_t *)                    \
  X(log, nvrtcGetProgramLog, NvrtcProgram, char *)                               \
  X(cubin_size, nvrtcGetCUBINSize, NvrtcProgram, size_t *)                       \
  X(cubin, nvrtcGetCUBIN, NvrtcProgram, char *)                                  \
  X(ptx_size, nvrtcGetPTXSize, NvrtcProgram, size_t *)                           \
  X(ptx, nvrtcGetPTX, NvrtcProgram, char *)

#define NVRTC_MEMBER(name, symbol, ...) unsigned (*(name))(__VA_ARGS__);

/* What to compile for. */
typedef struct {
  int architecture; /* such as 90; 0 if there is none that the device runs */
  bool is_cubin;    /* else PTX, which the driver finishes */
} Target;

typedef struct {
  NVRTC_FUNCTIONS(NVRTC_MEMBER)
  int major, minor;
  Target target;
} Nvrtc;

/* A cubin runs on later devices of its own major version, and PTX on all later ones. */
Target target_choose(const int *supported, size_t count, int device);

/* The newest NVRTC whose code that driver and a device of that architecture can run. */
MirroredStatus nvrtc_find(int driver_major, int architecture, Nvrtc *nvrtc);

/* All that decides a binary, besides its source. */
void nvrtc_describe(const Nvrtc *nvrtc, Text *description);

/* log may be NULL. */
MirroredStatus nvrtc_compile(const Nvrtc *nvrtc, const Source *source, Text *binary, Text *log);

#endif
