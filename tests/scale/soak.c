/* A long run of mixed operations, after which the process has no more memory than early on. */
#include "parloop/scatter.h"
#include "support/heap.h"
#ifdef TEST_WITH_CUDA
#include "support/cuda_driver.h"
#endif

enum { SLOTS = 8, MOST_ELEMENTS = 300 };

typedef struct {
  uint64_t seed;
  struct {
    MirroredArray *array;
    double value; /* of every element */
  } slots[SLOTS];
  Scatter scatter;
  size_t runs;
  MirroredMatrix *matrix;
  MirroredArray *x, *y;
  size_t products;
} Soak;

static size_t draw(Soak *soak, size_t bound) {
  return test_random(&soak->seed, bound);
}

/* ---- Arrays ---- */

static void replace(Soak *soak, size_t slot) {
  size_t count = 1 + draw(soak, MOST_ELEMENTS);
  ASSERT_OK(mirrored_array_destroy(soak->slots[slot].array));
  ASSERT_OK(
      mirrored_array_create(test_context(), MIRRORED_FLOAT64, 1, &count, &soak->slots[slot].array));
  ASSERT_OK(mirrored_array_set_name(soak->slots[slot].array, "slot"));
  soak->slots[slot].value = 0;
}

static void fill(Soak *soak, size_t slot) {
  soak->slots[slot].value = (double)draw(soak, 4);
  ASSERT_OK(
      mirrored_array_fill(mirrored_scalar_real(soak->slots[slot].value), soak->slots[slot].array));
}

static void negate(Soak *soak, size_t slot) {
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(-1), soak->slots[slot].array));
  soak->slots[slot].value *= -1;
}

static void reduce(Soak *soak, size_t slot) {
  MirroredArray *array = soak->slots[slot].array;
  MirroredScalar dot;
  double value = soak->slots[slot].value,
         expected = value * value * (double)mirrored_array_count(array);
  ASSERT_OK(mirrored_array_dot(array, array, &dot));
  ASSERT_THAT(dot.real == expected, "the dot product is %g, not %g", dot.real, expected);
}

/* It splits the array's availability, and meets a refusal. */
static void hold_a_part(Soak *soak, size_t slot) {
  MirroredArray *array = soak->slots[slot].array, *view = NULL;
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_view(array, draw(soak, mirrored_array_count(array)), 1, &view));
  ASSERT_OK(mirrored_array_acquire(view, draw(soak, 2) ? MIRRORED_HOST : MIRRORED_DEVICE,
                                   MIRRORED_READ_WRITE, &pointer));
  ASSERT_OK(mirrored_array_destroy(view));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_prefetch(array, MIRRORED_HOST), "held");
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

static void move(Soak *soak, size_t slot) {
  ASSERT_OK(mirrored_array_drop(soak->slots[slot].array,
                                draw(soak, 2) ? MIRRORED_HOST : MIRRORED_DEVICE));
}

/* ---- Loops and matrices ---- */

/* Now and then it has a new plan, or a new map and so a new loop. */
static void run_loop(Soak *soak, size_t slot) {
  const Scatter *s = &soak->scatter;
  MirroredArray *values = mirrored_map_values(s->ends);
  MirroredMap *map = NULL;
  soak->runs++;
  if (slot == 0) ASSERT_OK(mirrored_array_write(values, 24, (int32_t[]){0, 1, 1, 2, 2, 3}));
  if (slot != 1 || draw(soak, 8)) {
    ASSERT_OK(mirrored_parloop_run(s->loop));
    return;
  }
  ASSERT_OK(mirrored_map_create(s->edges, s->nodes, values, &map));
  ASSERT_OK(RUN(s->edges, "scatter", SCATTER_SOURCE, GLOBAL(READ, s->scale),
                DIRECT(READ, s->weight), INDIRECT(INC, s->sums, map), GLOBAL(INC, s->total)));
  ASSERT_OK(mirrored_map_destroy(map));
}

static void multiply(Soak *soak, size_t slot) {
  const MirroredScalar one = mirrored_scalar_real(1);
  soak->products++;
  if (slot == 0)
    ASSERT_OK(mirrored_array_write(mirrored_matrix_indices(soak->matrix), 4, &(int32_t){0}));
  ASSERT_OK(mirrored_matrix_multiply(slot % 2, one, soak->matrix, soak->x, one, soak->y));
}

/* ---- The run ---- */

/* The CUDA double remembers every handle that it has given, so there only the live ones count. */
static size_t measure(void) {
#ifdef TEST_WITH_CUDA
  if (test_runs_on(CUDA_DOUBLE_ONLY)) {
    CudaDoubleCounts live = test_cuda_double()->counts();
    return live.allocated_bytes + live.pinned_bytes + 256 * live.events;
  }
#endif
  return heap_in_use();
}

/* Measures with no array of the slots left, and none in the pool. */
static size_t soak_for(Soak *soak, size_t count) {
  static void (*const operations[])(Soak *, size_t) = {replace,     fill, negate,   reduce,
                                                       hold_a_part, move, run_loop, multiply};
  for (size_t slot = 0; slot < SLOTS; slot++) replace(soak, slot);
  for (size_t i = 0; i < count; i++)
    operations[draw(soak, LENGTH(operations))](soak, draw(soak, SLOTS));
  for (size_t slot = 0; slot < SLOTS; slot++) {
    ASSERT_OK(mirrored_array_destroy(soak->slots[slot].array));
    soak->slots[slot].array = NULL;
  }
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  ASSERT_OK(mirrored_context_trim(test_context()));
  return measure();
}

TEST(memory_stays_flat_through_mixed_operations, FAST_DEVICES) {
  const size_t count = test_runs_on(HOST_ONLY) ? 1000000 : test_runs_on(SIMULATORS) ? 1500 : 15000;
  test_use_options("threads=1");
  Soak soak = {.seed = 8, .scatter = scatter_path(), .x = TEST_DOUBLES(2), .y = TEST_DOUBLES(0)};
  MirroredSet *one = test_set("one", 1);
  ASSERT_OK(mirrored_matrix_create(one, one, test_array(MIRRORED_INT32, 2, (int32_t[]){0, 1}),
                                   test_array(MIRRORED_INT32, 1, NULL), TEST_DOUBLES(3),
                                   &soak.matrix));
  TEST_DEFER(soak.matrix);

  const size_t early = soak_for(&soak, count / 4);
  const uint64_t used = test_counter(MIRRORED_DEVICE_BYTES_USED);
  const size_t late = soak_for(&soak, count - count / 4);
  ck_assert_uint_le(late, early + (16 << 10));
  ck_assert_uint_le(test_counter(MIRRORED_DEVICE_BYTES_USED), used + 1024);
  ck_assert_uint_le(test_counter(MIRRORED_DEVICE_BYTES_PEAK), 256 << 10);
  const double runs = (double)soak.runs;
  ASSERT_DAT(soak.scatter.sums, runs, 12 * runs, 120 * runs, 200 * runs);
  ASSERT_VALUES(soak.y, 6 * (double)soak.products);
}
