/* The most that all the cores can do: bytes a second to and from memory, and flops in each
 * precision. Each is the best round of the best kernel, since noise only ever slows them. Also the
 * time that a line of the cache takes from one core to another. */
#include <math.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "harness/binding.h"
#include "harness/harness.h"
#ifdef HAVE_OPENCL
#include "harness/raw_opencl.h"
#endif

/* CHAINS hides the latency of a multiply-add, and leaves two registers for its constants. */
#if defined(__AVX512F__)
enum { VECTOR_BYTES = 64, CHAINS = 24 };
#elif defined(__AVX__)
enum { VECTOR_BYTES = 32, CHAINS = 12 };
#elif defined(__x86_64__)
enum { VECTOR_BYTES = 16, CHAINS = 12 };
#else
enum { VECTOR_BYTES = 16, CHAINS = 24 };
#endif

typedef double Doubles __attribute__((vector_size(VECTOR_BYTES)));
typedef float Floats __attribute__((vector_size(VECTOR_BYTES)));

static const Schedule schedule = {.rounds = 9, .untimed_runs = 1, .timed_runs = 1};

/* ---- Memory: kernels that only read, and kernels that write what they read ---- */

enum { PARTS = 4 };

typedef struct {
  Doubles *values; /* every one is `each` */
  size_t count;
  double each;
} Memory;

/* A core keeps more requests in flight if it follows several streams. */
static inline double sum_streams(const Memory *memory, size_t streams) {
  const size_t length = memory->count / streams, step = PARTS / streams;
  const Doubles *values = memory->values;
  double total = 0;
  const double start = now();
#pragma omp parallel reduction(+ : total)
  {
    Doubles sums[PARTS] = {0};
    size_t offsets[PARTS];
    for (size_t k = 0; k < PARTS; k++) offsets[k] = k / step * length + k % step;
#pragma omp for schedule(static) nowait
    for (size_t i = 0; i < length; i += step)
      for (size_t k = 0; k < PARTS; k++) sums[k] += values[i + offsets[k]];
    for (size_t k = 0; k < PARTS; k++) total += sums[k][0] + sums[k][1];
  }
  const double seconds = now() - start;
  check_close("the streamed sum", total, 2 * memory->each * (double)memory->count, 0);
  return seconds;
}

static double read_one_stream(void *memory) {
  return sum_streams(memory, 1);
}

static double read_four_streams(void *memory) {
  return sum_streams(memory, PARTS);
}

/* The next sum checks these two. */
static double update_one_stream(void *state) {
  Memory *memory = state;
  Doubles *values = memory->values;
  const size_t count = memory->count;
  const double start = now();
#pragma omp parallel for schedule(static)
  for (size_t i = 0; i < count; i++) values[i] += 1;
  memory->each++;
  return now() - start;
}

static double update_four_streams(void *state) {
  Memory *memory = state;
  Doubles *values = memory->values;
  const size_t length = memory->count / PARTS;
  const double start = now();
#pragma omp parallel for schedule(static)
  for (size_t i = 0; i < length; i++)
    for (size_t k = 0; k < PARTS; k++) values[k * length + i] += 1;
  memory->each++;
  return now() - start;
}

/* The streams are not a power of two apart, or they would compete for the same cache sets. */
static void measure_memory(void) {
  Memory memory = {.count = PARTS * (scaled((size_t)128 << 20) / sizeof(Doubles) + 1090)};
  memory.values = allocate(memory.count, sizeof(Doubles));
  Side sides[] = {
      {.name = "update one stream",
       .run = update_one_stream,
       .bind = bind_openmp,
       .state = &memory},
      {.name = "update four", .run = update_four_streams, .bind = bind_openmp, .state = &memory},
      {.name = "read one stream", .run = read_one_stream, .bind = bind_openmp, .state = &memory},
      {.name = "read four", .run = read_four_streams, .bind = bind_openmp, .state = &memory}};
  race("memory", schedule, sides, COUNT_OF(sides));
  read_one_stream(&memory);
  const double bytes = (double)(memory.count * sizeof(Doubles));
  double best = 0;
  for (size_t i = 0; i < COUNT_OF(sides); i++)
    best = fmax(best, (i < 2 ? 2 * bytes : bytes) / best_round(&sides[i]));
  report_peak("bytes", best);
  free(memory.values);
}

/* ---- Arithmetic: independent chains of multiply-adds, in registers ---- */

#define STEPS scaled(8000000) /* few enough for a float to count them */

static volatile const float one = 1; /* hidden from the compiler */

// NOLINTBEGIN(bugprone-macro-parentheses): Vector is a type
#define DEFINE_MULTIPLY_ADDS(name, Vector)                                              \
  static double name(void *unused) {                                                    \
    (void)unused;                                                                       \
    const size_t steps = STEPS;                                                         \
    const double start = now();                                                         \
    _Pragma("omp parallel num_threads(core_count())") {                                 \
      const Vector factor = (Vector){0} + one, term = (Vector){0} + one;                \
      Vector chains[CHAINS], sum = {0};                                                 \
      _Pragma("GCC unroll 24") for (int k = 0; k < CHAINS; k++) chains[k] = term * one; \
      for (size_t step = 0; step < steps; step++) {                                     \
        _Pragma("GCC unroll 24") for (int k = 0; k < CHAINS; k++) chains[k] =           \
            chains[k] * factor + term;                                                  \
      }                                                                                 \
      _Pragma("GCC unroll 24") for (int k = 0; k < CHAINS; k++) sum += chains[k];       \
      for (size_t lane = 0; lane < sizeof sum / sizeof sum[0]; lane++)                  \
        check_close(#name, sum[lane], CHAINS *((double)steps + 1), 1e-6);               \
    }                                                                                   \
    return now() - start;                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_MULTIPLY_ADDS(multiply_add_floats, Floats)
DEFINE_MULTIPLY_ADDS(multiply_add_doubles, Doubles)

static void measure_arithmetic(void) {
  Side sides[] = {{.name = "float32", .run = multiply_add_floats, .bind = bind_openmp},
                  {.name = "float64", .run = multiply_add_doubles, .bind = bind_openmp}};
  race("multiply-adds", schedule, sides, COUNT_OF(sides));
  const double flops_per_lane = 2.0 * CHAINS * (double)STEPS * core_count();
  report_peak("float32", flops_per_lane * VECTOR_BYTES / sizeof(float) / best_round(&sides[0]));
  report_peak("float64", flops_per_lane * VECTOR_BYTES / sizeof(double) / best_round(&sides[1]));
}

/* ---- A hop: two threads take turns to raise one counter ---- */

static double hop(void *unused) {
  (void)unused;
  const size_t hops = scaled(20000);
  atomic_size_t counter = 0;
  const double start = now();
#pragma omp parallel num_threads(2)
  for (size_t turn = omp_get_thread_num(); turn < hops; turn += omp_get_num_threads()) {
    while (atomic_load_explicit(&counter, memory_order_acquire) != turn) continue;
    atomic_store_explicit(&counter, turn + 1, memory_order_release);
  }
  return (now() - start) / (double)hops;
}

static void measure_hops(void) {
  if (core_count() < 2) return;
  Side side = {.name = "a hop", .run = hop, .bind = bind_openmp};
  race("between two cores", schedule, &side, 1);
  report_hop(side.seconds);
}

static void report_opencl(void) {
#ifdef HAVE_OPENCL
  MirroredContext *context = open_context_if_present("opencl");
  if (!context) return;
  char driver[256];
  CHECK_PEER(clGetDeviceInfo(device_of(queue_of(context)), CL_DRIVER_VERSION, sizeof driver, driver,
                             NULL));
  report_version("OpenCL device", mirrored_context_device_name(context));
  report_version("OpenCL driver", driver);
  mirrored_context_destroy(context);
#endif
}

int main(void) {
  measure_memory();
  measure_arithmetic();
  measure_hops();
  report_version("Mirrored", mirrored_version());
  report_opencl();
}
