/* Threads that share a context, its arrays and its pool. */
#include <sched.h>

#include "support/constant.h"
#include "support/threads.h"

enum { ROUNDS = 200 };

static MirroredSide side_in_turn(size_t turn) {
  return turn % 2 ? MIRRORED_HOST : MIRRORED_DEVICE;
}

/* Adds one to every element. */
static void increment_and_release(MirroredPointer *pointer) {
  double values[1024];
  size_t bytes = pointer->count * sizeof(double);
  test_pointer_load(test_context(), pointer, bytes, values);
  for (size_t i = 0; i < pointer->count; i++) values[i]++;
  test_pointer_store(test_context(), pointer, bytes, values);
  ASSERT_OK(mirrored_pointer_release(pointer));
}

static void assert_all_are(MirroredArray *array, double value) {
  size_t count = mirrored_array_count(array);
  double *expected = test_allocate(count, sizeof *expected);
  for (size_t i = 0; i < count; i++) expected[i] = value;
  ASSERT_CLOSE(array, count, expected, 0);
}

/* More than a page, and not a whole number of them. */
enum { SHARE = 700 };

static void update_own_rows(size_t thread, void *base) {
  for (size_t round = 0; round < ROUNDS; round++) {
    MirroredArray *view = NULL;
    MirroredPointer pointer;
    ASSERT_OK(mirrored_array_view(base, thread * SHARE, SHARE, &view));
    ASSERT_OK(mirrored_array_acquire(view, side_in_turn(round), MIRRORED_READ_WRITE, &pointer));
    ASSERT_OK(mirrored_array_destroy(view));
    increment_and_release(&pointer);
  }
}

TEST(threads_update_disjoint_views_without_conflict, FAST_DEVICES) {
  MirroredArray *base = test_array(MIRRORED_FLOAT64, (size_t)THREADS * SHARE, NULL);
  run_in_threads(update_own_rows, base);
  size_t bytes = sizeof(double) * THREADS * SHARE;
  ASSERT_COPIED(bytes * (ROUNDS / 2 - 1), bytes * (ROUNDS / 2));
  assert_all_are(base, ROUNDS);
}

static void update_all_rows(size_t thread, void *array) {
  for (size_t round = 0; round < ROUNDS; round++) {
    MirroredPointer pointer;
    MirroredSide side = side_in_turn(thread + round / 3);
    MirroredStatus status;
    while ((status = mirrored_array_acquire(array, side, MIRRORED_INC, &pointer)) ==
           MIRRORED_ERROR_BUSY)
      sched_yield();
    ASSERT_OK(status);
    increment_and_release(&pointer);
  }
}

TEST(a_writable_pointer_excludes_other_threads, FAST_DEVICES) {
  MirroredArray *x = test_array(MIRRORED_FLOAT64, SHARE, NULL);
  run_in_threads(update_all_rows, x);
  assert_all_are(x, THREADS * ROUNDS);
}

/* In each round one thread writes, and then all read on the other side at once. */
static void read_together(size_t thread, void *array) {
  double values[SHARE];
  for (size_t round = 0; round < ROUNDS; round++) {
    if (round % THREADS == thread) {
      for (size_t i = 0; i < SHARE; i++) values[i] = (double)(round + i);
      test_store(array, side_in_turn(round), values);
    }
    meet_other_threads();
    if (thread == 0) ASSERT_OK(mirrored_array_prefetch(array, side_in_turn(round + 1)));
    test_load(array, side_in_turn(round + 1), values);
    for (size_t i = 0; i < SHARE; i++)
      ASSERT_THAT(values[i] == (double)(round + i), "round %zu read %g at %zu", round, values[i],
                  i);
    meet_other_threads();
  }
}

TEST(readers_that_race_share_one_copy, FAST_DEVICES) {
  run_in_threads(read_together, test_array(MIRRORED_FLOAT64, SHARE, NULL));
  size_t bytes = sizeof(double) * SHARE * ROUNDS / 2;
  ASSERT_COPIED(bytes, bytes);
}

static void read_while_copies_are_dropped(size_t thread, void *array) {
  for (size_t round = 0; round < ROUNDS; round++) {
    if (thread == 0) {
      MirroredStatus status = mirrored_array_drop(array, side_in_turn(round));
      if (status != MIRRORED_ERROR_BUSY) ASSERT_OK(status);
    } else {
      ASSERT_VALUES_ON(side_in_turn(round + thread), array, 1, 2, 3);
      ASSERT_THAT(mirrored_array_availability(array) != MIRRORED_SPLIT, "neither side has it");
    }
    sched_yield();
  }
}

TEST(dropping_never_takes_memory_from_a_reader, FAST_DEVICES) {
  test_use_options("pool=off");
  run_in_threads(read_while_copies_are_dropped, TEST_DOUBLES(1, 2, 3));
}

static void make_temporaries(size_t thread, void *context) {
  uint64_t random = thread;
  for (size_t round = 0; round < ROUNDS; round++) {
    size_t count = 1 + test_random(&random, SHARE);
    double values[SHARE];
    for (size_t i = 0; i < count; i++) values[i] = (double)(thread * ROUNDS + round);
    MirroredArray *x = NULL;
    ASSERT_OK(mirrored_array_create(context, MIRRORED_FLOAT64, 1, &count, &x));
    test_store(x, MIRRORED_DEVICE, values);
    if (round % 32 == thread) ASSERT_OK(mirrored_context_trim(context));
    if (round % 32 == thread + THREADS) ASSERT_OK(mirrored_context_synchronize(context));
    ASSERT_CLOSE(x, count, values, 0);
    ASSERT_OK(mirrored_array_destroy(x));
  }
}

TEST(the_pool_never_gives_one_block_to_two_threads, FAST_DEVICES) {
  test_use_options("memory=64K");
  run_in_threads(make_temporaries, test_context());
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_USED), 0);
  ck_assert_uint_eq(test_counter(MIRRORED_HOST_BYTES_USED), 0);
  ck_assert_uint_le(test_counter(MIRRORED_DEVICE_BYTES_PEAK), 65536);
}

typedef struct {
  double data[2];
  MirroredArray *array;
} Borrow;

static void read_and_let_go(size_t thread, void *shared) {
  Borrow *borrow = shared;
  ASSERT_VALUES_ON(side_in_turn(thread), borrow->array, 3, 4);
  ASSERT_OK(mirrored_array_destroy(borrow->array));
}

TEST(whichever_thread_destroys_last_ends_the_borrow, FAST_DEVICES) {
  for (size_t round = 0; round < 50; round++) {
    Borrow borrow = {{1, 2}, NULL};
    ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){2},
                                       borrow.data, &borrow.array));
    test_store(borrow.array, MIRRORED_DEVICE, (double[]){3, 4});
    for (size_t i = 1; i < THREADS; i++) ASSERT_OK(mirrored_array_retain(borrow.array));
    run_in_threads(read_and_let_go, &borrow);
    ck_assert(borrow.data[0] == 3 && borrow.data[1] == 4);
    ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_USED), 0);
  }
}

static void release_own_pointer(size_t thread, void *pointers) {
  ASSERT_OK(mirrored_pointer_release((MirroredPointer *)pointers + thread));
}

TEST(another_thread_may_release_a_pointer, FAST_DEVICES) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  MirroredPointer pointers[THREADS];
  for (size_t i = 0; i < THREADS; i++)
    ASSERT_OK(mirrored_array_acquire(x, side_in_turn(i), MIRRORED_READ, &pointers[i]));
  run_in_threads(release_own_pointer, pointers);
  ASSERT_OK(mirrored_array_write(x, 16, (double[]){3, 4}));
}

/* Large enough for the host's own threads to share each fill. The block comes back spoilt. */
static void zero_large_arrays(size_t thread, void *context) {
  const size_t bytes = (600 + thread) << 10;
  for (size_t round = 0; round < 20; round++) {
    MirroredArray *x = NULL;
    MirroredPointer pointer;
    ASSERT_OK(mirrored_array_create(context, MIRRORED_UINT8, 1, &bytes, &x));
    ASSERT_OK(mirrored_array_acquire(x, MIRRORED_HOST, MIRRORED_READ_WRITE, &pointer));
    unsigned char *values = pointer.write;
    for (size_t i = 0; i < bytes; i += 512) ASSERT_THAT(values[i]++ == 0, "byte %zu is not 0", i);
    ASSERT_OK(mirrored_pointer_release(&pointer));
    ASSERT_OK(mirrored_array_destroy(x));
  }
}

TEST(threads_share_the_hosts_workers, HOST_ONLY | DEBUG_ONLY) {
  test_use_options("threads=3");
  run_in_threads(zero_large_arrays, test_context());
}

/* The handles are the borrowing array, and a view of it. */
static void read_while_the_borrow_ends(size_t thread, void *shared) {
  MirroredArray **handles = shared;
  MirroredStatus status = MIRRORED_OK;
  if (thread == 0) {
    while ((status = mirrored_array_destroy(handles[0])) == MIRRORED_ERROR_BUSY) sched_yield();
    ASSERT_OK(status);
    return;
  }
  for (size_t round = 0; round < 5; round++)
    ASSERT_VALUES_ON(side_in_turn(thread + round), handles[1], 3, 4);
}

TEST(views_keep_their_values_while_another_thread_ends_the_borrow, FAST_DEVICES) {
  for (size_t round = 0; round < 50; round++) {
    double data[] = {1, 2};
    MirroredArray *handles[2] = {0};
    ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){2}, data,
                                       &handles[0]));
    handles[1] = test_view(handles[0], 0, 2);
    test_store(handles[0], MIRRORED_DEVICE, (double[]){3, 4});
    run_in_threads(read_while_the_borrow_ends, handles);
    ck_assert(data[0] == 3 && data[1] == 4);
  }
}

static void open_own_context(size_t thread, void *unused) {
  (void)unused;
  MirroredContext *context = test_open(NULL);
  make_temporaries(thread, context);
  ASSERT_OK(mirrored_context_destroy(context));
}

TEST(threads_may_each_have_a_context, FAST_DEVICES) {
  run_in_threads(open_own_context, NULL);
}

/* Kernels on the same rows wait for each other, and never give BUSY. */
static void negate_in_turn(size_t thread, void *array) {
  for (size_t round = 0; round < ROUNDS / 4 + (thread == 0); round++) {
    ASSERT_OK(mirrored_context_set_offloading(test_context(), (thread + round) % 2));
    ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(-1), array));
    double values[3];
    ASSERT_OK(mirrored_array_read(array, sizeof values, values));
    ASSERT_THAT(values[2] == 3 * values[0], "read %g beside %g", values[2], values[0]);
  }
}

TEST(operations_from_several_threads_each_happen_whole, FAST_DEVICES) {
  MirroredArray *x = TEST_DOUBLES(1, 2, 3);
  run_in_threads(negate_in_turn, x);
  ASSERT_VALUES(x, -1, -2, -3);
}

static void run_the_same_kernel(size_t thread, void *context) {
  for (size_t round = 0; round <= thread; round++) ASSERT_OK(compute_constant(context, 42));
}

TEST(threads_that_need_one_kernel_build_it_once, FAST_DEVICES) {
  use_empty_cache();
  run_in_threads(run_the_same_kernel, test_context());
  ck_assert_uint_eq(test_counter(MIRRORED_KERNEL_BUILDS), 1);
}
