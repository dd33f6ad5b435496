/* Threads that compete for a device with too little memory. */
#include "mesh/objects.h"
#include "support/threads.h"

enum { COUNT = 128, LARGE = 512, BYTES = COUNT * sizeof(double), OWN = 3 };

#define APART (DEBUG_ONLY | DRIVER_ONLY | ANY_CUDA)

static size_t rounds(size_t usual) {
  return test_runs_on(SIMULATORS) ? usual / 5 : usual;
}

static MirroredArray *ones(size_t count) {
  double *values = test_allocate(count, sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = 1;
  return test_array(MIRRORED_FLOAT64, count, values);
}

static void assert_all(MirroredArray *array, double value) {
  size_t count = mirrored_array_count(array);
  const double *values = test_read_numbers(array);
  for (size_t i = 0; i < count; i++)
    ASSERT_THAT(values[i] == value, "element %zu is %g, not %g", i, values[i], value);
}

typedef struct {
  MirroredArray *x, *total, *own[THREADS][OWN];
  MirroredContext *other;
} Arrays;

static Arrays make_arrays(size_t count) {
  Arrays arrays = {.x = ones(count), .total = ones(count)};
  for (size_t i = 0; i < THREADS; i++)
    for (size_t k = 0; k < OWN; k++) arrays.own[i][k] = ones(count);
  return arrays;
}

/* ---- Eviction ---- */

static void update_in_turn(size_t thread, void *shared) {
  const Arrays *arrays = shared;
  const MirroredScalar one = mirrored_scalar_real(1);
  for (size_t round = 0; round < rounds(50); round++) {
    for (size_t k = 0; k < OWN; k++) {
      MirroredArray *own = arrays->own[thread][k], *temporary = NULL;
      ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){COUNT},
                                      &temporary));
      ASSERT_OK(mirrored_array_axpy(one, arrays->x, temporary));
      ASSERT_OK(mirrored_array_axpy(one, temporary, own));
      ASSERT_OK(mirrored_array_destroy(temporary));
    }
    MirroredScalar dot;
    ASSERT_OK(mirrored_array_axpy(one, arrays->x, arrays->total));
    ASSERT_OK(mirrored_array_dot(arrays->x, arrays->own[thread][0], &dot));
    ASSERT_THAT(dot.real == (double)(COUNT * (round + 2)), "round %zu gave %g", round, dot.real);
  }
}

/* There is room for one thread's operands; in the second run, not even for those. */
TEST_LOOP(threads_evict_each_others_arrays, APART, 2) {
  test_use_options(_i ? "memory=1536" : "memory=3072");
  Arrays arrays = make_arrays(COUNT);
  run_in_threads(update_in_turn, &arrays);
  for (size_t i = 0; i < THREADS; i++)
    for (size_t k = 0; k < OWN; k++) assert_all(arrays.own[i][k], 1 + (double)rounds(50));
  assert_all(arrays.total, 1 + (double)(THREADS * rounds(50)));
  ck_assert_uint_le(test_counter(MIRRORED_DEVICE_BYTES_PEAK), _i ? 1536 : 3072);
  ck_assert(_i || test_counter(MIRRORED_EVICTIONS) > 0);
}

static void hold_in_turn(size_t thread, void *shared) {
  const Arrays *arrays = shared;
  double values[COUNT];
  for (size_t round = 0; round < OWN * rounds(50); round++) {
    MirroredArray *own = arrays->own[thread][round % OWN];
    MirroredPointer pointer;
    if (round % 2) ASSERT_OK(mirrored_array_pin(own));
    ASSERT_OK(mirrored_array_acquire(own, MIRRORED_DEVICE, MIRRORED_READ_WRITE, &pointer));
    test_pointer_load(test_context(), &pointer, BYTES, values);
    for (size_t i = 0; i < COUNT; i++) values[i]++;
    test_pointer_store(test_context(), &pointer, BYTES, values);
    ASSERT_OK(mirrored_pointer_release(&pointer));
    if (round % 2) ASSERT_OK(mirrored_array_unpin(own));
  }
}

/* There is room for one array of each thread, so none may ever be refused. */
TEST(pointers_and_pins_keep_their_memory_from_other_threads, APART) {
  test_use_options("memory=4096");
  Arrays arrays = make_arrays(COUNT);
  run_in_threads(hold_in_turn, &arrays);
  for (size_t i = 0; i < THREADS; i++)
    for (size_t k = 0; k < OWN; k++) assert_all(arrays.own[i][k], 1 + (double)rounds(50));
  ck_assert_uint_gt(test_counter(MIRRORED_EVICTIONS), 0);
}

/* ---- Streams ---- */

static MirroredStatus add_block(const MirroredBlock *block, void *user) {
  (void)user;
  MirroredStatus status =
      mirrored_array_axpy(mirrored_scalar_real(1), block->arrays[0], block->arrays[1]);
  return status ? status
                : mirrored_array_axpy(mirrored_scalar_real(1), block->arrays[0], block->arrays[2]);
}

static void stream_in_turn(size_t thread, void *shared) {
  const Arrays *arrays = shared;
  MirroredContext *devices[] = {test_context(), arrays->other};
  MirroredStream *stream = NULL;
  ASSERT_OK(mirrored_stream_create(test_context(), "add", &stream));
  ASSERT_OK(mirrored_stream_set_devices(stream, 1 + thread % 2, devices));
  ASSERT_OK(mirrored_stream_set_rows(stream, 0, arrays->x, MIRRORED_READ));
  ASSERT_OK(mirrored_stream_set_rows(stream, 1, arrays->own[thread][0], MIRRORED_READ_WRITE));
  for (size_t round = 0; round < rounds(10); round++) {
    ASSERT_OK(mirrored_stream_set_rows(
        stream, 2, round % 2 ? arrays->total : arrays->own[thread][1], MIRRORED_READ_WRITE));
    ASSERT_OK(mirrored_stream_run(stream, add_block, NULL));
  }
  ASSERT_OK(mirrored_stream_destroy(stream));
}

TEST(streams_share_devices_and_operands, FAST_DEVICES) {
  test_use_options(test_runs_on(HOST_ONLY) ? NULL : "memory=6144");
  Arrays arrays = make_arrays(LARGE);
  ASSERT_OK(mirrored_context_create("debug,memory=6144", &arrays.other));
  TEST_DEFER(arrays.other);
  run_in_threads(stream_in_turn, &arrays);
  const double runs = (double)rounds(10);
  for (size_t i = 0; i < THREADS; i++) {
    assert_all(arrays.own[i][0], 1 + runs);
    assert_all(arrays.own[i][1], 1 + runs / 2);
  }
  assert_all(arrays.total, 1 + THREADS * runs / 2);
  ck_assert_uint_le(mirrored_context_counter(arrays.other, MIRRORED_DEVICE_BYTES_PEAK), 6144);
}

/* ---- Pairwise products ---- */

static void multiply_in_turn(size_t thread, void *shared) {
  const Arrays *arrays = shared;
  MirroredPairwise *pairwise = NULL;
  MirroredArray *result = arrays->own[thread][0];
  ASSERT_OK(mirrored_pairwise_create(test_context(), "linear", &pairwise));
  ASSERT_OK(
      mirrored_pairwise_set_points(pairwise, MIRRORED_POINTS_X1, arrays->x, MIRRORED_ORDER_ROWS));
  ASSERT_OK(
      mirrored_pairwise_set_points(pairwise, MIRRORED_POINTS_X2, arrays->x, MIRRORED_ORDER_ROWS));
  ASSERT_OK(mirrored_pairwise_set_linear(pairwise, 2, (double)thread));
  for (int round = 0; round < 5; round++)
    ASSERT_OK(mirrored_pairwise_multiply(pairwise, arrays->total, &result));
  ASSERT_OK(mirrored_pairwise_destroy(pairwise));
}

TEST(pairwise_products_share_their_points, HOST_ONLY | DEBUG_ONLY) {
  test_use_options(test_runs_on(HOST_ONLY) ? NULL : "memory=8192");
  Arrays arrays = make_arrays(LARGE);
  run_in_threads(multiply_in_turn, &arrays);
  for (size_t i = 0; i < THREADS; i++) assert_all(arrays.own[i][0], LARGE * (2 + (double)i));
}
