/* Arrays that stand on a tensor's memory. Each loop has the tensor on either side. */
#include <sys/mman.h>

#include "mesh/objects.h"
#include "producer.h"

static const char twice[] = KERNEL(void twice(double *x) { *x *= 2; });

static const double tens[PRODUCED] = {10, 11, 12, 13, 14, 15, 16, 17, 18, 19};

TEST_LOOP(a_byte_offset_is_heeded, ANY_DEVICE, 2) {
  Producer *producer = producer_create(SIDE_OF(_i));
  producer->shape[0] = 4;
  producer->versioned.tensor.byte_offset = 24;
  MirroredArray *x = producer_import(producer, 0);
  ASSERT_VALUES_ON(producer->side, x, 3, 4, 5, 6);
  ASSERT_COPIED(0, 0);
  ASSERT_VALUES_ON(OTHER_SIDE(producer->side), x, 3, 4, 5, 6);
  test_store(x, OTHER_SIDE(producer->side), tens);
  ASSERT_PRODUCED(producer, 0, 1, 2, 10, 11, 12, 13, 7, 8, 9);
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_TRAFFIC(producer, 32, 32);
}

TEST_LOOP(the_read_only_flag_is_kept_by_every_route, ANY_DEVICE, 4) {
  MirroredArray *source = TEST_DOUBLES(1, 2), *x = NULL;
  VersionedTensor *tensor = NULL;
  ASSERT_OK(mirrored_array_to_dlpack(source, SIDE_OF(_i), MIRRORED_READ, NULL, &tensor));
  ASSERT_OK(mirrored_array_from_dlpack(test_context(), tensor,
                                       _i < 2 ? 0 : MIRRORED_DLPACK_EXCLUSIVE, NULL, &x));
  TEST_DEFER(x);
  ASSERT_OK(mirrored_array_set_name(x, "x"));
  MirroredArray *view = test_view(x, 1, 1);
  MirroredSet *set = test_set("s", 2);
  MirroredDat *dat = test_wrap("d", set, x);
  MirroredPointer pointer;
  LegacyTensor *legacy = NULL;
  ck_assert(mirrored_array_is_read_only(view) && !mirrored_array_is_read_only(source));
#define ASSERT_REFUSED(call) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, "it is read-only")
  for (MirroredSide side = MIRRORED_HOST; side <= MIRRORED_DEVICE; side++) {
    ASSERT_OK(mirrored_context_set_offloading(test_context(), side == MIRRORED_DEVICE));
    ASSERT_VALUES_ON(side, x, 1, 2);
    ASSERT_REFUSED(mirrored_array_acquire(x, side, MIRRORED_WRITE, &pointer));
    ASSERT_REFUSED(mirrored_array_acquire(view, side, MIRRORED_READ_WRITE, &pointer));
    ASSERT_REFUSED(mirrored_array_fill(mirrored_scalar_real(0), x));
    ASSERT_REFUSED(mirrored_array_scale(mirrored_scalar_real(2), view));
    ASSERT_REFUSED(RUN(set, "twice", twice, DIRECT(READ_WRITE, dat)));
    ASSERT_REFUSED(mirrored_array_to_dlpack(x, side, MIRRORED_READ_WRITE, NULL, &tensor));
    ASSERT_REFUSED(mirrored_array_to_dlpack_legacy(x, side, MIRRORED_WRITE, NULL, &legacy));
  }
  ASSERT_REFUSED(mirrored_array_write(mirrored_dat_owned(dat), 16, tens));
  ASSERT_VALUES(x, 1, 2);
}

TEST(read_only_memory_is_never_written, ANY_DEVICE) {
  test_use_options("memory=1K");
  double *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  page[0] = 7;
  ck_assert_int_eq(mprotect(page, 4096, PROT_READ), 0);
  Producer *producer = producer_create(MIRRORED_HOST);
  producer->shape[0] = 1;
  producer->versioned.tensor.data = page;
  producer->versioned.flags = TENSOR_READ_ONLY;
  MirroredArray *x = producer_import(producer, MIRRORED_DLPACK_EXCLUSIVE);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 7);
  if (!test_one_buffer())
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_array_drop(x, MIRRORED_HOST), "host side");
  ASSERT_OK(mirrored_array_pin(test_array(MIRRORED_INT8, 1024, NULL)));
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_COPIED(8, 0);
  munmap(page, 4096);
}

TEST_LOOP(shared_memory_shows_each_party_the_other_s_writes, ANY_DEVICE, 2) {
  Producer *producer = producer_create(SIDE_OF(_i));
  MirroredSide away = OTHER_SIDE(producer->side);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), away == MIRRORED_DEVICE));
  MirroredArray *x = producer_import(producer, 0);
  TEST_DEFER(x);
  MirroredArray *tail = test_view(x, 8, 2);
  ASSERT_VALUES_ON(away, tail, 8, 9);
  producer_store(producer, tens);
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), tail));
  ASSERT_PRODUCED(producer, 10, 11, 12, 13, 14, 15, 16, 17, 36, 38);
  ASSERT_TRAFFIC(producer, 32, 16);

  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), x));
  ASSERT_PRODUCED(producer, 0);
  producer_store(producer, tens);
  ASSERT_VALUES_ON(away, tail, 18, 19);
  ASSERT_TRAFFIC(producer, 16, 0);
}

TEST_LOOP(a_pointer_away_from_shared_memory_keeps_only_its_own_range, ANY_DEVICE, 2) {
  Producer *producer = producer_create(SIDE_OF(_i));
  MirroredSide away = OTHER_SIDE(producer->side);
  MirroredArray *x = producer_import(producer, 0);
  TEST_DEFER(x);
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(test_view(x, 4, 2), away, MIRRORED_READ, &pointer));
  ASSERT_VALUES_ON(away, x, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
  producer_store(producer, (double[]){9, 9, 9, 9, 4, 5, 8, 8, 8, 8});
  ASSERT_VALUES_ON(away, x, 9, 9, 9, 9, 4, 5, 8, 8, 8, 8);
  double held[2];
  test_pointer_load(test_context(), &pointer, sizeof held, held);
  ck_assert(held[0] == 4 && held[1] == 5);
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_TRAFFIC(producer, 80 + 64, 0);
}

TEST_LOOP(exclusive_memory_is_copied_once_and_is_current_for_its_deleter, ANY_DEVICE, 4) {
  Producer *producer = producer_create(SIDE_OF(_i));
  MirroredSide away = OTHER_SIDE(producer->side);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), away == MIRRORED_DEVICE));
  MirroredArray *x = producer_import(producer, MIRRORED_DLPACK_EXCLUSIVE), *view = NULL;
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_view(x, 0, 3, &view));
  ASSERT_OK(mirrored_array_destroy(x));
  for (int round = 0; round < 2; round++)
    ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(3), view));
  ASSERT_TRAFFIC(producer, 24, 0);
  ASSERT_OK(mirrored_context_forbid_copies_begin(test_context()));
  if (_i >= 2) ASSERT_OK(mirrored_array_acquire(view, away, MIRRORED_READ, &pointer));
  ck_assert_int_eq(producer->deletions, 0);
  ASSERT_OK(mirrored_array_destroy(view));
  ck_assert_int_eq(producer->deletions, _i < 2);
  if (_i >= 2) ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_OK(mirrored_context_forbid_copies_end(test_context()));
  ck_assert_int_eq(producer->deletions, 1);
  if (producer->side == MIRRORED_HOST) ck_assert(producer->at_deletion[2] == 18);
  ASSERT_PRODUCED(producer, 0, 9, 18, 3, 4, 5, 6, 7, 8, 9);
  ASSERT_TRAFFIC(producer, 0, 24);
}

TEST_LOOP(a_loop_keeps_the_tensor_after_the_array_is_destroyed, ANY_DEVICE, 2) {
  Producer *producer = producer_create(SIDE_OF(_i));
  MirroredArray *x = producer_import(producer, 0);
  MirroredSet *set = test_set("s", PRODUCED);
  MirroredParloop *loop = LOOP(set, "twice", twice, DIRECT(READ_WRITE, test_wrap("d", set, x)));
  ASSERT_OK(mirrored_array_destroy(x));
  producer_store(producer, tens);
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_PRODUCED(producer, 20, 22, 24, 26, 28, 30, 32, 34, 36, 38);
  ck_assert_int_eq(producer->deletions, 0);
}

TEST_LOOP(eviction_and_drop_neither_free_nor_lose_a_tensor, DEBUG_ONLY | ANY_CUDA, 2) {
  test_use_options("memory=1K");
  Producer *producer = producer_create(SIDE_OF(_i));
  MirroredArray *x = producer_import(producer, MIRRORED_DLPACK_EXCLUSIVE);
  test_store(x, MIRRORED_DEVICE, tens);
  ASSERT_OK(mirrored_array_drop(x, MIRRORED_HOST));
  ASSERT_OK(mirrored_array_prefetch(test_array(MIRRORED_INT8, 1024, test_allocate(1024, 1)),
                                    MIRRORED_DEVICE));
  ASSERT_COUNTER(MIRRORED_EVICTIONS, producer->side == MIRRORED_HOST);
  ASSERT_OK(mirrored_array_drop(x, MIRRORED_DEVICE));
  ck_assert_int_eq(producer->deletions, 0);
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_PRODUCED(producer, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19);
}

TEST(shared_memory_beyond_the_budget_is_worked_on_in_blocks, DEBUG_ONLY | ANY_CUDA) {
  enum { COUNT = 3000 };
  test_use_options("memory=8K");
  Producer *producer =
      producer_over(MIRRORED_HOST, COUNT * sizeof(double), test_allocate(COUNT, 8));
  double *data = producer->versioned.tensor.data;
  producer->shape[0] = COUNT;
  MirroredArray *x = producer_import(producer, 0);
  for (size_t round = 1; round <= 2; round++) {
    for (size_t i = 0; i < COUNT; i++) data[i] = (double)(i + round);
    ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), x));
    for (size_t i = 0; i < COUNT; i++) ASSERT_THAT(data[i] == 2.0 * (double)(i + round), "%zu", i);
    ASSERT_COPIED(COUNT * sizeof(double), COUNT * sizeof(double));
  }
  ASSERT_OK(mirrored_array_destroy(x));
}

static MirroredStatus read_first(const MirroredBlock *block, void *value) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(block->arrays[1], MIRRORED_DEVICE, MIRRORED_READ, &pointer));
  test_pointer_load(block->context, &pointer, sizeof(double), value);
  return mirrored_pointer_release(&pointer);
}

TEST_LOOP(another_device_s_replica_of_shared_memory_is_not_reused, DEBUG_ONLY | ANY_CUDA, 2) {
  Producer *producer = producer_create(SIDE_OF(_i));
  MirroredArray *x = producer_import(producer, 0);
  MirroredContext *other = test_open(NULL);
  MirroredStream *stream = NULL;
  ASSERT_OK(mirrored_stream_create(test_context(), "s", &stream));
  TEST_DEFER(x);
  TEST_DEFER(other);
  TEST_DEFER(stream);
  ASSERT_OK(mirrored_stream_set_devices(stream, 1, &other));
  ASSERT_OK(mirrored_stream_set_rows(stream, 0, TEST_DOUBLES(1), MIRRORED_READ));
  ASSERT_OK(mirrored_stream_set_shared(stream, 1, x, MIRRORED_READ));
  for (int round = 0; round < 2; round++) {
    double first = -1;
    ASSERT_OK(mirrored_stream_run(stream, read_first, &first));
    ck_assert_double_eq(first, 10 * round);
    producer_store(producer, tens);
  }
}

TEST(a_producer_s_own_copy_is_exclusive_and_is_not_written_back, ANY_DEVICE) {
  Producer *producer = producer_create(MIRRORED_HOST);
  producer->versioned.flags = TENSOR_IS_COPIED;
  MirroredArray *x = producer_import(producer, 0);
  for (int round = 0; round < 2; round++)
    ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), x));
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_COPIED(80, 0);
  ck_assert_int_eq(producer->deletions, 1);
}

static void count_deletion(LegacyTensor *tensor) {
  ++*(int *)tensor->manager;
}

TEST_LOOP(a_legacy_tensor_is_writable_and_needs_no_deleter, ANY_DEVICE, 4) {
  Producer *producer = producer_create(SIDE_OF(_i));
  int deletions = 0;
  LegacyTensor tensor = {producer->versioned.tensor, &deletions, _i < 2 ? count_deletion : NULL};
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_from_dlpack_legacy(test_context(), &tensor, 0, NULL, &x));
  ASSERT_OK(mirrored_array_write(x, sizeof tens, tens));
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_PRODUCED(producer, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19);
  ck_assert_int_eq(deletions, _i < 2);
}

TEST_LOOP(strides_that_mean_nothing_are_ignored, ANY_DEVICE, 2) {
  static const struct {
    int ndim;
    int64_t shape[4], strides[4];
    size_t count;
  } cases[] = {{0, {0}, {0}, 1},
               {4, {1, 2, 1, 5}, {-7, 5, INT64_MAX, 1}, 10},
               {2, {3, 0}, {-1, 9}, 0},
               {3, {0, INT64_C(1) << 40, 2}, {0, 0, 0}, 0}};
  for (size_t i = 0; i < LENGTH(cases); i++) {
    Producer *producer = producer_create(SIDE_OF(_i));
    producer_reshape(producer, cases[i].ndim, cases[i].shape, cases[i].strides);
    if (!cases[i].ndim) producer->versioned.tensor.shape = NULL;
    if (!cases[i].count) producer->versioned.tensor.data = NULL;
    MirroredArray *x = producer_import(producer, MIRRORED_DLPACK_MAY_COPY);
    ck_assert_int_eq(mirrored_array_ndim(x), cases[i].ndim);
    ASSERT_CLOSE(x, cases[i].count, NUMBERS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9), 0);
    ck_assert_int_eq(producer->deletions, 0);
    ASSERT_OK(mirrored_array_destroy(x));
    ck_assert_int_eq(producer->deletions, 1);
  }
}
