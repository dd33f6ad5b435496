/* The test harness, on top of Check. It supplies main(), and runs each test in its own process.
 *
 * To add a folder of tests, name it in a subdir() line of tests/meson.build, and give it a
 * meson.build with one entry for each program:
 *
 *   test_programs += {
 *     'name': 'parloop',                      # the program is tests/test-parloop
 *     'sources': files('direct.c', 'indirect.c'),
 *     # The rest is optional.
 *     'dependencies': internals_dep,          # to call inner functions; else mirrored_dep
 *     'devices': ['host', 'debug'],           # else also opencl, opencl-separate, oclgrind, cuda
 *     'variants': {'oclgrind': ['strategy=atomics', 'strategy=colours']},  # further runs
 *     'suite': 'threads',                     # the Meson suite; else the name
 *     'repeats': ['cuda'],                    # slow there, so left out under the sanitizers
 *     'link_args': ['-Wl,--wrap=malloc'],
 *     'one_process': true,                    # no forks on OpenCL and CUDA, which start slowly
 *     'specialised': true,                    # PoCL compiles again for each size of group
 *   }
 *
 * Tests in one process must not fork, raise signals, or change the environment or the CUDA double.
 *
 * A source file includes "support/harness.h" and defines tests, which register themselves:
 *
 *   TEST(reading_on_the_device_copies_once, ANY_DEVICE) {
 *     MirroredArray *x = TEST_DOUBLES(1, 2, 3);
 *     double values[3];
 *     test_load(x, MIRRORED_DEVICE, values);
 *     ASSERT_COPIED(24, 0);
 *   }
 *
 * TEST_DEVICE is the resource string to run on, "host" by default. In it, "oclgrind" stands for
 * "opencl" with Oclgrind as the only driver; any finding of Oclgrind's then fails the test.
 * "cuda" runs on the test double of the driver, whose findings do the same, unless TEST_CUDA_DRIVER
 * is "real". A file is a Check suite and a test is a Check case, so CK_RUN_SUITE=direct or
 * CK_RUN_CASE=NAME picks them. */
#ifndef SUPPORT_HARNESS_H
#define SUPPORT_HARNESS_H

#include <check.h>

#include <mirrored/mirrored.h>

/* ---- Defining tests ---- */

/* Where a test runs; combine them with |. */
enum {
  HOST_ONLY = 1,
  DEBUG_ONLY = 2,
  DRIVER_ONLY = 4, /* the system's OpenCL driver, with or without zero copy */
  OCLGRIND_ONLY = 8,
  CUDA_DOUBLE_ONLY = 16,
  CUDA_GPU_ONLY = 32,
  ANY_OPENCL = DRIVER_ONLY | OCLGRIND_ONLY,
  ANY_CUDA = CUDA_DOUBLE_ONLY | CUDA_GPU_ONLY,
  SIMULATORS = OCLGRIND_ONLY | CUDA_DOUBLE_ONLY, /* which want smaller sizes */
  FAST_DEVICES =
      HOST_ONLY | DEBUG_ONLY | DRIVER_ONLY | ANY_CUDA, /* for cases too large for Oclgrind */
  ANY_DEVICE = FAST_DEVICES | OCLGRIND_ONLY,
};

#define TEST(name, where) TEST_DEFINE(name, where, 1, 0)

/* Runs `count` times, each in a new process, with Check's `_i` counting from 0. */
#define TEST_LOOP(name, where, count) TEST_DEFINE(name, where, count, 0)

/* Passes only if the signal ends it. */
#define TEST_SIGNAL(name, where, signal) TEST_DEFINE(name, where, 1, signal)

typedef struct TestEntry {
  const TTest *test;
  unsigned where;
  int count, signal;
  struct TestEntry *next;
} TestEntry;

void test_register(TestEntry *entry);

#define TEST_DEFINE(name, where, count, signal)                      \
  static const TTest *name;                                          \
  __attribute__((constructor)) static void name##_register(void) {   \
    static TestEntry entry = {NULL, where, (int)(count), signal, 0}; \
    entry.test = name;                                               \
    test_register(&entry);                                           \
  }                                                                  \
  START_TEST(name)

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* ---- The device ---- */

/* Whether this run's device is among `where`. */
bool test_runs_on(unsigned where);

/* This run's resource string, then options unless they are NULL. Lasts until the next call. */
const char *test_resource(const char *options);

/* The test's own context, opened on first use and destroyed after the test. */
MirroredContext *test_context(void);

/* Opens test_context() with more options, such as "memory=1M". Call it before any other use. */
void test_use_options(const char *options);

/* Makes a context that the test opened its test_context(), likewise, and takes it over. */
void test_use_context(MirroredContext *context);

/* A further context on the same device, which the caller destroys. options may be NULL. */
MirroredContext *test_open(const char *options);

/* Asks PoCL for that many devices, before any other use of OpenCL. False on a GPU. */
bool test_ask_for_devices(size_t count);

/* These two are about test_context(). */
uint64_t test_counter(MirroredCounter counter);
bool test_one_buffer(void);

/* Destroys a handle of any kind after the test, the latest first. */
// clang-format off
#define TEST_DEFER(handle)                           \
  test_defer(handle, _Generic((handle),              \
      MirroredContext *: test_destroy_context,       \
      MirroredArray *: test_destroy_array,           \
      MirroredExpression *: test_destroy_expression, \
      MirroredKernel *: test_destroy_kernel,         \
      MirroredSet *: test_destroy_set,               \
      MirroredMap *: test_destroy_map,               \
      MirroredDat *: test_destroy_dat,               \
      MirroredMatrix *: test_destroy_matrix,         \
      MirroredStream *: test_destroy_stream,         \
      MirroredSparsity *: test_destroy_sparsity,     \
      MirroredParloop *: test_destroy_parloop))
// clang-format on

void test_defer(void *handle, MirroredStatus (*destroy)(void *));

#define TEST_DESTROYER(kind)                                       \
  static inline MirroredStatus test_destroy_##kind(void *handle) { \
    return mirrored_##kind##_destroy(handle);                      \
  }
TEST_DESTROYER(context)
TEST_DESTROYER(array)
TEST_DESTROYER(expression)
TEST_DESTROYER(kernel)
TEST_DESTROYER(set)
TEST_DESTROYER(map)
TEST_DESTROYER(dat)
TEST_DESTROYER(matrix)
TEST_DESTROYER(sparsity)
TEST_DESTROYER(stream)
TEST_DESTROYER(parloop)

/* Zeroed memory that is freed after the test. */
void *test_allocate(size_t count, size_t size);

/* ---- Arrays; those made here belong to test_context() and are destroyed after the test ---- */

/* One-dimensional: a copy of data or, with NULL, known zeros. */
MirroredArray *test_array(MirroredType type, size_t count, const void *data);
MirroredArray *test_view(MirroredArray *base, size_t first, size_t rows);

#define TEST_DOUBLES(...) test_array(MIRRORED_FLOAT64, TEST_LIST(__VA_ARGS__))
#define TEST_LIST(...) LENGTH(((double[]){__VA_ARGS__})), ((double[]){__VA_ARGS__})

/* Move all the elements through a held pointer of either side. On OpenCL and CUDA these are the
 * driver's own calls on the context's queue, so the library counts no copy. */
void test_pointer_load(MirroredContext *context, const MirroredPointer *pointer, size_t bytes,
                       void *data);
void test_pointer_store(MirroredContext *context, const MirroredPointer *pointer, size_t bytes,
                        const void *data);

/* The same, between acquiring the array on side, for READ or for WRITE, and releasing it. */
void test_load(MirroredArray *array, MirroredSide side, void *data);
void test_store(MirroredArray *array, MirroredSide side, const void *data);

/* An application's own device buffer in test_context(): a cl_mem on OpenCL, else an address. It
 * starts as a copy of data, and is freed after the test. */
void *test_device_buffer(size_t bytes, const void *data);

/* ---- Assertions. Unlike Check's own, they cost nothing when they hold. ---- */

_Noreturn void test_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define ASSERT_THAT(condition, ...) \
  ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, __VA_ARGS__))

#define ASSERT_OK(call) \
  ASSERT_THAT((call) == MIRRORED_OK, "%s failed: %s", #call, mirrored_last_error())

/* The call gives status, and the message has every one of the fragments that follow. */
#define ASSERT_FAILS(status, call, ...) \
  test_check_failure(__FILE__, __LINE__, #call, status, call, (const char *[]){__VA_ARGS__, NULL})

/* Exactly these bytes have been copied in test_context() since the last such check, or since
 * test_forget_copies(). Where the sides share one buffer, none may have been. */
#define ASSERT_COPIED(to_device, to_host) test_check_copied(__FILE__, __LINE__, to_device, to_host)
void test_forget_copies(void);

/* Where the sides share one buffer, it must be ON_BOTH instead. */
#define ASSERT_AVAILABLE(array, availability) \
  test_check_available(__FILE__, __LINE__, array, availability)

/* Read on side, the array's elements are exactly the numbers that follow. A complex element takes
 * two of them. */
#define ASSERT_VALUES_ON(side, array, ...) \
  test_check_values(__FILE__, __LINE__, array, side, TEST_LIST(__VA_ARGS__), 0)
#define ASSERT_VALUES(array, ...) ASSERT_VALUES_ON(MIRRORED_HOST, array, __VA_ARGS__)

/* Read on the host, each is within tolerance * max(1, |e|) of its e among `count` doubles. A NaN
 * matches a NaN. */
#define ASSERT_CLOSE(array, count, expected, tolerance) \
  test_check_values(__FILE__, __LINE__, array, MIRRORED_HOST, count, expected, tolerance)

void test_check_failure(const char *file, int line, const char *call, MirroredStatus expected,
                        MirroredStatus status, const char *const *fragments);
void test_check_copied(const char *file, int line, uint64_t to_device, uint64_t to_host);
void test_check_available(const char *file, int line, const MirroredArray *array,
                          MirroredAvailability expected);
void test_check_values(const char *file, int line, MirroredArray *array, MirroredSide side,
                       size_t count, const double *expected, double tolerance);

/* ---- Random numbers that are the same everywhere ---- */

/* The next number below bound; *state starts as any seed. */
static inline size_t test_random(uint64_t *state, size_t bound) {
  *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (size_t)(*state >> 33) % bound;
}

#endif
