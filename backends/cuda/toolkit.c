#include "toolkit.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/library.h"
#include "backend/words.h"
#include "base/numbers.h"

extern const char cuda_own_math_text[];
extern const char cuda_own_stdint_text[];

static const char nvrtc_variable[] = "MIRRORED_NVRTC";

/* ---- Finding ---- */

static void *open_in(const char *root, const char *folder, const char *name, int major) {
  char path[PATH_MAX];
  if (!root ||
      snprintf(path, sizeof path, "%s%slib%s.so.%d", root, folder, name, major) >= PATH_MAX)
    return NULL;
  return dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

void *toolkit_open(const char *name, int major, const char *variable) {
  const char *file = getenv(variable);
  if (file && *file) return dlopen(file, RTLD_LAZY | RTLD_LOCAL);
  void *library = open_in("", "", name, major);
  const char *const roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda"};
  for (size_t i = 0; i < COUNT_OF(roots); i++) {
    if (!library) library = open_in(roots[i], "/lib64/", name, major);
    if (!library) library = open_in(roots[i], "/lib/", name, major);
  }
  return library;
}

Target target_choose(const int *supported, size_t count, int device) {
  int best = 0;
  for (size_t i = 0; i < count; i++)
    if (supported[i] <= device && supported[i] > best) best = supported[i];
  return (Target){best, best / 10 == device / 10};
}

/* NVRTC opens this library by its bare name when it first compiles, and NVRTC 13 does not look in
 * its own folder. One of that name that is loaded already will do. */
static void open_builtins(void *library, const Nvrtc *nvrtc) {
  char folder[PATH_MAX];
  char path[PATH_MAX];
  if (dlinfo(library, RTLD_DI_ORIGIN, folder) == 0 &&
      snprintf(path, sizeof path, "%s/libnvrtc-builtins.so.%d.%d", folder, nvrtc->major,
               nvrtc->minor) < PATH_MAX)
    (void)dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

static MirroredStatus try_nvrtc(void *library, int driver_major, int architecture, Nvrtc *nvrtc) {
#define BIND(name, symbol, ...)                      \
  if (!library_bind(library, #symbol, &nvrtc->name)) \
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "the NVRTC that was found has no %s", #symbol);
  NVRTC_FUNCTIONS(BIND)

  int supported[256];
  int count = 0;
  if (nvrtc->version(&nvrtc->major, &nvrtc->minor) || nvrtc->count_targets(&count) || count < 0 ||
      (size_t)count > COUNT_OF(supported) || nvrtc->list_targets(supported))
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "NVRTC does not say what it can compile for");
  if (nvrtc->major > driver_major)
    return FAIL(MIRRORED_ERROR_UNAVAILABLE,
                "NVRTC %d.%d is too new for the driver, which runs CUDA %d; install NVRTC %d",
                nvrtc->major, nvrtc->minor, driver_major, driver_major);
  nvrtc->target = target_choose(supported, (size_t)count, architecture);
  if (!nvrtc->target.architecture)
    return FAIL(MIRRORED_ERROR_UNAVAILABLE,
                "NVRTC %d.%d cannot compile for this device, an sm_%d; install an older NVRTC",
                nvrtc->major, nvrtc->minor, architecture);
  open_builtins(library, nvrtc);
  return MIRRORED_OK;
}

MirroredStatus nvrtc_find(int driver_major, int architecture, Nvrtc *nvrtc) {
  const char *named = getenv(nvrtc_variable);
  if (named && *named) {
    error_set("there is no NVRTC: %s is \"%s\", which does not load", nvrtc_variable, named);
  } else {
    error_set(
        "there is no NVRTC: libnvrtc.so.%d and libnvrtc.so.%d are neither on the library path "
        "nor under CUDA_HOME; install one, or name it in %s",
        NEWEST_TOOLKIT, OLDEST_TOOLKIT, nvrtc_variable);
  }
  for (int major = NEWEST_TOOLKIT; major >= OLDEST_TOOLKIT; major--) {
    void *library = toolkit_open("nvrtc", major, nvrtc_variable);
    if (library && try_nvrtc(library, driver_major, architecture, nvrtc) == MIRRORED_OK)
      return MIRRORED_OK;
  }
  return MIRRORED_ERROR_UNAVAILABLE;
}

/* ---- Compiling ---- */

/* C++20 has designated initialisers. Line numbers change no instruction, and let profilers show
 * the user's source. */
static const char *const options[] = {"-std=c++20", "-default-device", "-lineinfo",
                                      "-diag-suppress=177,546,550,2361,20208"};

typedef struct {
  char text[32];
} Option;

static Option target_option(Target target) {
  Option option;
  (void)snprintf(option.text, sizeof option.text, "-arch=%s_%d", target.is_cubin ? "sm" : "compute",
                 target.architecture);
  return option;
}

void nvrtc_describe(const Nvrtc *nvrtc, Text *description) {
  text_printf(description, "NVRTC %d.%d %s", nvrtc->major, nvrtc->minor,
              target_option(nvrtc->target).text);
  for (size_t i = 0; i < COUNT_OF(options); i++) text_printf(description, " %s", options[i]);
  text_add(description, "\n");
}

/* Appends what a pair of NVRTC's functions gives. */
static MirroredStatus take(NvrtcProgram program, unsigned (*get_size)(NvrtcProgram, size_t *),
                           unsigned (*get)(NvrtcProgram, char *), Text *text) {
  size_t size = 0;
  if (get_size(program, &size)) return FAIL(MIRRORED_ERROR_COMPILE, "NVRTC gave no result");
  char *bytes = malloc(size + 1);
  if (!bytes) return FAIL_HOST_MEMORY("NVRTC's result");
  bool has_failed = get(program, bytes);
  if (!has_failed) text_append(text, bytes, size);
  free(bytes);
  return has_failed ? FAIL(MIRRORED_ERROR_COMPILE, "NVRTC gave no result") : text_status(text);
}

/* Turns NVRTC's `name(12): error` into `name:12: error`, as other compilers have it. */
static void respell_places(char *log) {
  for (char *close = log; (close = strstr(close, "): ")); close++) {
    char *digits = close;
    while (digits > log && digits[-1] >= '0' && digits[-1] <= '9') digits--;
    if (digits == close || digits == log || digits[-1] != '(') continue;
    digits[-1] = ':';
    memmove(close, close + 1, strlen(close));
  }
}

static MirroredStatus run(const Nvrtc *nvrtc, NvrtcProgram program, const char *flags, Text *binary,
                          Text *log) {
  Words words = {0};
  words_add(&words, target_option(nvrtc->target).text);
  for (size_t i = 0; i < COUNT_OF(options); i++) words_add(&words, options[i]);
  words_split(&words, flags);
  const char *const *list = NULL;
  MirroredStatus status = words_list(&words, &list);
  bool has_failed = status == MIRRORED_OK && nvrtc->compile(program, (int)words.count, list);
  words_free(&words);
  TRY(status);
  TRY(take(program, nvrtc->log_size, nvrtc->log, log));
  if (log->data) respell_places(log->data);
  if (has_failed) return FAIL(MIRRORED_ERROR_COMPILE, "NVRTC failed:\n%s", text_string(log));
  return nvrtc->target.is_cubin ? take(program, nvrtc->cubin_size, nvrtc->cubin, binary)
                                : take(program, nvrtc->ptx_size, nvrtc->ptx, binary);
}

MirroredStatus nvrtc_compile(const Nvrtc *nvrtc, const Source *source, Text *binary, Text *log) {
  /* NVRTC has no headers of C. A loop's #include lines are gone by now, but not an own kernel's. */
  const char *const names[] = {"math.h", "stdint.h"};
  const char *const headers[] = {cuda_own_math_text, cuda_own_stdint_text};
  Text whole = {0};
  Text unwanted = {0};
  NvrtcProgram program = NULL;
  text_add(&whole, source->text);
  if (!source->is_own) text_add(&whole, "\n}\n"); /* the prelude's namespace */
  MirroredStatus status = text_status(&whole);
  if (status == MIRRORED_OK &&
      nvrtc->create(&program, whole.data, "mirrored", (int)COUNT_OF(names), headers, names))
    status = FAIL_HOST_MEMORY("NVRTC");
  if (status == MIRRORED_OK) {
    status = run(nvrtc, program, source->flags, binary, log ? log : &unwanted);
    nvrtc->destroy(&program);
  }
  text_free(&unwanted);
  text_free(&whole);
  return status;
}
