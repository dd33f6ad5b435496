/* The numbers and layouts are those of nvtx3/nvtxDetail/nvtxTypes.h. tests/examples/nvtx_tool.c is
 * written against that header. */
#include "base/nvtx.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "base/trace.h"

enum { NVTX_VERSION = 3, EXPORT_CALLBACKS = 1, EXPORT_VERSION = 3 };
enum { MODULE_CORE = 1, MODULES = 7 };
enum { CORE_PUSH = 9, CORE_POP = 11, MOST_FUNCTIONS = 16 };

typedef void (*Function)(void);

/* A tool may expect every module, so each has its places. Functions count from 1. */
static const unsigned module_sizes[MODULES] = {0, 16, 9, 15, 7, 16, 7};
static Function functions[MODULES][MOST_FUNCTIONS];
static Function *places[MODULES][MOST_FUNCTIONS + 1];

static int get_module(unsigned module, Function ***table, unsigned *size) {
  if (module < MODULE_CORE || module >= MODULES) return 0;
  for (unsigned i = 1; i < module_sizes[module]; i++) places[module][i] = &functions[module][i];
  if (table) *table = places[module];
  if (size) *size = module_sizes[module];
  return 1;
}

static void hear_version(uint32_t version) {
  (void)version;
}

static const void *get_export(uint32_t which) {
  static const struct {
    size_t size;
    int (*get_module)(unsigned, Function ***, unsigned *);
  } callbacks = {sizeof callbacks, get_module};
  static const struct {
    size_t size;
    uint32_t version, reserved;
    void (*hear_version)(uint32_t);
  } version = {sizeof version, NVTX_VERSION, 0, hear_version};
  if (which == EXPORT_CALLBACKS) return &callbacks;
  return which == EXPORT_VERSION ? &version : NULL;
}

static bool load(const char *tool) {
  void *handle = dlopen(tool, RTLD_LAZY);
  void *symbol = handle ? dlsym(handle, "InitializeInjectionNvtx2") : NULL;
  int (*initialize)(const void *(*)(uint32_t)) = NULL;
  memcpy(&initialize, &symbol, sizeof symbol);
  return initialize && initialize(get_export) && functions[MODULE_CORE][CORE_PUSH] &&
         functions[MODULE_CORE][CORE_POP];
}

static atomic_bool is_attached;

void nvtx_attach(const char *tool) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static bool has_tried;
  pthread_mutex_lock(&mutex);
  if (!has_tried && load(tool)) {
    is_attached = true;
    trace_users++;
  }
  has_tried = true;
  pthread_mutex_unlock(&mutex);
}

bool nvtx_is_attached(void) {
  return is_attached;
}

void nvtx_push(const char *title) {
  ((int (*)(const char *))functions[MODULE_CORE][CORE_PUSH])(title);
}

void nvtx_pop(void) {
  ((int (*)(void))functions[MODULE_CORE][CORE_POP])();
}
