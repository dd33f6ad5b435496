/* An application's allocator behind the pool. */
#include "support/harness.h"
#include "support/ledger.h"

/* These outlive the test's context, which gives its last blocks back when it closes. */
static Ledger host_ledger, device_ledger;

static void assert_comes_from(const Ledger *ledger, MirroredArray *array, MirroredSide side) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(array, side, MIRRORED_READ, &pointer));
  ck_assert(ledger_owns(ledger, pointer.read ? pointer.read : pointer.buffer));
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

static void use_and_free(MirroredContext *context, size_t bytes) {
  MirroredArray *x = NULL;
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_create(context, MIRRORED_UINT8, 1, &bytes, &x));
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_HOST, MIRRORED_READ_WRITE, &pointer));
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_OK(mirrored_array_destroy(x));
}

TEST(the_host_side_comes_from_the_hosts_allocator, ANY_DEVICE) {
  ledger_install(&host_ledger, test_context(), MIRRORED_HOST);
  MirroredArray *x = test_array(MIRRORED_FLOAT64, 3, NULL);
  test_store(test_view(x, 1, 1), MIRRORED_DEVICE, (double[]){5});
  assert_comes_from(&host_ledger, x, MIRRORED_HOST);
  ASSERT_VALUES(x, 0, 5, 0);
  ASSERT_COPIED(0, 8);
  ck_assert_uint_eq(host_ledger.granted, 1);
}

TEST(the_device_side_comes_from_the_devices_allocator, DEBUG_ONLY | ANY_OPENCL | ANY_CUDA) {
  ledger_install(&device_ledger, test_context(), MIRRORED_DEVICE);
  ck_assert(!test_one_buffer());
  MirroredArray *x = test_array(MIRRORED_FLOAT64, 3, NULL);
  test_store(test_view(x, 1, 1), MIRRORED_HOST, (double[]){5});
  ck_assert_uint_eq(device_ledger.granted, 0);
  assert_comes_from(&device_ledger, x, MIRRORED_DEVICE);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 0, 5, 0);
  ASSERT_COPIED(8, 0);
  ck_assert_uint_eq(device_ledger.granted, 1);
}

TEST(one_buffer_comes_from_the_hosts_allocator, HOST_ONLY) {
  ledger_install(&host_ledger, test_context(), MIRRORED_HOST);
  ledger_install(&device_ledger, test_context(), MIRRORED_DEVICE);
  assert_comes_from(&host_ledger, test_array(MIRRORED_FLOAT64, 3, NULL), MIRRORED_DEVICE);
  ck_assert_uint_eq(device_ledger.requests, 0);
}

TEST(the_pool_keeps_the_applications_blocks_until_a_trim_or_the_end, ANY_DEVICE) {
  MirroredContext *context = test_open(NULL);
  ledger_install(&host_ledger, context, MIRRORED_HOST);
  for (int i = 0; i < 5; i++) use_and_free(context, 1000);
  ck_assert(host_ledger.granted == 1 && host_ledger.returned == 0);
  ASSERT_OK(mirrored_context_trim(context));
  ck_assert_uint_eq(host_ledger.returned, 1);
  use_and_free(context, 1000);
  ASSERT_OK(mirrored_context_destroy(context));
  ck_assert(host_ledger.granted == 2 && host_ledger.returned == 2);
}

TEST(a_refusal_empties_the_pool_before_it_fails_a_call, ANY_DEVICE) {
  host_ledger.room = 1024 << 10;
  ledger_install(&host_ledger, test_context(), MIRRORED_HOST);
  use_and_free(test_context(), 512 << 10);
  use_and_free(test_context(), 768 << 10);
  ck_assert(host_ledger.granted == 2 && host_ledger.returned == 1);
}

TEST(a_new_allocator_never_gets_the_old_ones_blocks, ANY_DEVICE) {
  static Ledger successor;
  use_and_free(test_context(), 1000);
  ledger_install(&host_ledger, test_context(), MIRRORED_HOST);
  use_and_free(test_context(), 1000);
  ledger_install(&successor, test_context(), MIRRORED_HOST);
  use_and_free(test_context(), 1000);
  ASSERT_OK(mirrored_context_trim(test_context()));
  ck_assert(host_ledger.granted == 1 && host_ledger.returned == 1);
  ck_assert(successor.granted == 1 && successor.returned == 1);
}

TEST(the_allocator_cannot_change_while_there_are_arrays, ANY_DEVICE) {
  MirroredArray *x = test_array(MIRRORED_FLOAT64, 1, NULL);
  ASSERT_FAILS(MIRRORED_ERROR_BUSY,
               mirrored_context_set_allocator(test_context(), MIRRORED_HOST, ledger_allocate,
                                              ledger_deallocate, &host_ledger),
               "arrays");
  ASSERT_VALUES(x, 0);
  ck_assert_uint_eq(host_ledger.requests, 0);
}

TEST(an_allocator_needs_a_side_and_both_functions, HOST_ONLY) {
  MirroredContext *context = test_context();
  MirroredStatus refusal = MIRRORED_ERROR_ARGUMENT;
  MirroredAllocate take = ledger_allocate;
  MirroredDeallocate give = ledger_deallocate;
  ASSERT_FAILS(refusal, mirrored_context_set_allocator(NULL, MIRRORED_HOST, take, give, NULL),
               "context");
  ASSERT_FAILS(refusal, mirrored_context_set_allocator(context, MIRRORED_HOST, NULL, give, NULL),
               "allocate");
  ASSERT_FAILS(refusal, mirrored_context_set_allocator(context, MIRRORED_HOST, take, NULL, NULL),
               "deallocate");
  ASSERT_FAILS(refusal, mirrored_context_set_allocator(context, (MirroredSide)0, take, give, NULL),
               "MirroredSide");
}
