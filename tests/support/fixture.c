/* The device of this run, the context of each test, and what is checked about both. */
#include "support/fixture.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"
#include "support/oclgrind.h"
#ifdef TEST_WITH_CUDA
#include "support/cuda_driver.h"
#endif

typedef struct Deferred {
  void *handle;
  MirroredStatus (*destroy)(void *);
  struct Deferred *next;
} Deferred;

static char resource[256];
static unsigned device_kind;

static MirroredContext *fixture_context;
static uint64_t checked_to_device, checked_to_host;
static Deferred *deferred;

/* ---- The device ---- */

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static unsigned choose_cuda_driver(void) {
  const char *driver = getenv("TEST_CUDA_DRIVER");
#ifdef TEST_WITH_CUDA
  setenv("CUDA_HOME", TEST_CUDA_LIBRARIES "/..", 1); /* the toolkit of this build */
  if (!driver || !*driver || strcmp(driver, "double") == 0) {
    cuda_double_select();
    return CUDA_DOUBLE_ONLY;
  }
#endif
  if (driver && strcmp(driver, "real") == 0) return CUDA_GPU_ONLY;
  fprintf(stderr,
          "TEST_CUDA_DRIVER must be \"real\" or, in a build with the toolkit, \"double\"\n");
  exit(EXIT_FAILURE);
}

void fixture_choose_device(void) {
  const char *wish = getenv("TEST_DEVICE");
  if (!wish || !*wish) wish = "host";
  if (starts_with(wish, "oclgrind")) {
    device_kind = OCLGRIND_ONLY;
    snprintf(resource, sizeof resource, "opencl%s", wish + strlen("oclgrind"));
    oclgrind_select();
  } else {
    device_kind = starts_with(wish, "host")    ? HOST_ONLY
                  : starts_with(wish, "debug") ? DEBUG_ONLY
                  : starts_with(wish, "cuda")  ? choose_cuda_driver()
                                               : DRIVER_ONLY;
    snprintf(resource, sizeof resource, "%s", wish);
  }
  /* Meson has malloc fill its blocks, and PoCL takes 256 MiB for each binary that it hands out. */
  if (device_kind == DRIVER_ONLY) mallopt(M_PERTURB, 0);
  /* The tests' kernels do not belong in the user's own caches. */
  setenv("MIRRORED_CACHE_DIR", TEST_BUILD_FOLDER "/cache/mirrored", 0);
  setenv("POCL_CACHE_DIR", TEST_BUILD_FOLDER "/cache/pocl", 0);
}

bool test_runs_on(unsigned where) {
  return (where & device_kind) != 0;
}

const char *test_resource(const char *options) {
  static _Thread_local char joined[2 * sizeof resource];
  snprintf(joined, sizeof joined, "%s%s%s", resource, options ? "," : "", options ? options : "");
  return joined;
}

MirroredContext *test_open(const char *options) {
  MirroredContext *context = NULL;
  ASSERT_OK(mirrored_context_create(test_resource(options), &context));
  const char *name = mirrored_context_device_name(context);
  ASSERT_THAT(!test_runs_on(OCLGRIND_ONLY) || strstr(name, "Oclgrind"), "\"%s\" is not Oclgrind",
              name);
  ASSERT_THAT(!test_runs_on(ANY_CUDA) ||
                  test_runs_on(CUDA_DOUBLE_ONLY) == !!strstr(name, "test double"),
              "\"%s\" is not the driver that TEST_CUDA_DRIVER asks for", name);
  return context;
}

bool test_ask_for_devices(size_t count) {
  char names[64] = "";
  for (size_t i = 0; i < count; i++) strncat(names, " pthread", sizeof names - strlen(names) - 1);
  setenv("POCL_DEVICES", names + 1, 1);
  MirroredContext *context = test_open(NULL);
  bool is_cpu = mirrored_context_property(context, MIRRORED_PROPERTY_IS_CPU) != 0;
  ASSERT_OK(mirrored_context_destroy(context));
  return is_cpu;
}

static MirroredContext *driver_holder;

void fixture_hold_driver(void) {
  if (test_runs_on(DRIVER_ONLY)) (void)mirrored_context_create(resource, &driver_holder);
}

void fixture_release_driver(void) {
  (void)mirrored_context_destroy(driver_holder);
  driver_holder = NULL;
}

/* ---- One test ---- */

/* In one process, a test that failed has left its objects behind. */
void fixture_set_up(void) {
  fixture_context = NULL;
  deferred = NULL;
  checked_to_device = checked_to_host = 0;
  if (test_runs_on(OCLGRIND_ONLY)) oclgrind_open_log();
}

void fixture_tear_down(void) {
  /* A simulator runs a kernel only when something waits for it. */
  if (fixture_context) ASSERT_OK(mirrored_context_synchronize(fixture_context));
  while (deferred) {
    Deferred *latest = deferred;
    deferred = latest->next;
    ASSERT_OK(latest->destroy(latest->handle));
    free(latest);
  }
  ASSERT_OK(mirrored_context_destroy(fixture_context));
  fixture_context = NULL;
  if (test_runs_on(OCLGRIND_ONLY)) {
    const char *findings = oclgrind_take_findings();
    ASSERT_THAT(!*findings, "Oclgrind reports:%s", findings);
  }
#ifdef TEST_WITH_CUDA
  const char *verdict = test_runs_on(CUDA_DOUBLE_ONLY) ? cuda_double_verdict() : "";
  ASSERT_THAT(!*verdict, "the CUDA double reports:%s", verdict);
#endif
}

void test_use_context(MirroredContext *context) {
  ASSERT_THAT(!fixture_context, "the test's context is already open");
  fixture_context = context;
}

void test_use_options(const char *options) {
  test_use_context(test_open(options));
}

MirroredContext *test_context(void) {
  if (!fixture_context) test_use_options(NULL);
  return fixture_context;
}

uint64_t test_counter(MirroredCounter counter) {
  return mirrored_context_counter(test_context(), counter);
}

bool test_one_buffer(void) {
  return mirrored_context_property(test_context(), MIRRORED_PROPERTY_ONE_BUFFER) != 0;
}

void test_defer(void *handle, MirroredStatus (*destroy)(void *)) {
  Deferred *latest = malloc(sizeof *latest);
  ASSERT_THAT(latest, "out of memory");
  *latest = (Deferred){handle, destroy, deferred};
  deferred = latest;
}

static MirroredStatus free_memory(void *memory) {
  free(memory);
  return MIRRORED_OK;
}

void *test_allocate(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  ASSERT_THAT(memory, "out of memory");
  test_defer(memory, free_memory);
  return memory;
}

/* ---- Assertions ---- */

void test_fail(const char *file, int line, const char *format, ...) {
  char message[3000]; /* Check refuses one of over 4 KiB */
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  ck_abort_msg("%s:%d: %s", file, line, message);
  abort();
}

void test_check_failure(const char *file, int line, const char *call, MirroredStatus expected,
                        MirroredStatus status, const char *const *fragments) {
  const char *message = status == MIRRORED_OK ? "no failure" : mirrored_last_error();
  if (status != expected)
    test_fail(file, line, "%s gave status %d, not %d: %s", call, status, expected, message);
  for (; *fragments; fragments++)
    if (!strstr(message, *fragments))
      test_fail(file, line, "%s: no \"%s\" in the message: %s", call, *fragments, message);
}

void test_forget_copies(void) {
  checked_to_device = test_counter(MIRRORED_BYTES_TO_DEVICE);
  checked_to_host = test_counter(MIRRORED_BYTES_TO_HOST);
}

void test_check_copied(const char *file, int line, uint64_t to_device, uint64_t to_host) {
  if (test_one_buffer()) to_device = to_host = 0;
  uint64_t up = test_counter(MIRRORED_BYTES_TO_DEVICE) - checked_to_device;
  uint64_t down = test_counter(MIRRORED_BYTES_TO_HOST) - checked_to_host;
  if (up != to_device || down != to_host)
    test_fail(file, line,
              "copied %" PRIu64 " bytes to the device and %" PRIu64 " to the host, not %" PRIu64
              " and %" PRIu64,
              up, down, to_device, to_host);
  test_forget_copies();
}
