/* An array whose elements are written one at a time, on each side in turn. A write costs a few
 * walks down the tree of boundaries, so its depth stands for the time. */
#include "array/array.h"
#include "support/harness.h"
#include "support/heap.h"

static size_t depth_of(const Boundary *tree) {
  return tree ? 1 + size_max(depth_of(tree->left), depth_of(tree->right)) : 0;
}

static void write_one(MirroredArray *x, size_t i) {
  MirroredArray *element = NULL;
  ASSERT_OK(mirrored_array_view(x, i, 1, &element));
  test_store(element, i % 2 ? MIRRORED_DEVICE : MIRRORED_HOST, &(uint32_t){(uint32_t)i});
  ASSERT_OK(mirrored_array_destroy(element));
}

/* With borrowed memory, "debug" has no pages to open and close. */
static MirroredArray *make_array(size_t count) {
  if (!test_runs_on(DEBUG_ONLY)) return test_array(MIRRORED_UINT32, count, NULL);
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_wrap_device(test_context(), MIRRORED_UINT32, 1, &count,
                                       test_allocate(count, 4), 0, test_allocate(count, 4),
                                       MIRRORED_ON_BOTH, &x));
  TEST_DEFER(x);
  return x;
}

/* In ascending order, which unbalances a plain tree, and then in a scattered one. */
TEST_LOOP(alternating_writes_cost_log_n_time_and_constant_memory_each,
          DEBUG_ONLY | DRIVER_ONLY | ANY_CUDA, 2) {
  const size_t bits = test_runs_on(DEBUG_ONLY) ? (_i ? 16 : 20) : 11, count = (size_t)1 << bits;
  MirroredArray *x = make_array(count);
  const Availability *availability = &x->span.storage->availability;
  uint32_t *values = test_allocate(count, sizeof *values);
  write_one(x, 0);
  write_one(x, 1);
  const size_t before = heap_in_use(), slack = 64 << 10;
  for (size_t i = 0; i < count; i++) write_one(x, _i ? i * 40503 % count : i);
  ck_assert_uint_le(depth_of(availability->root), 3 * bits);
  ck_assert_uint_le(heap_in_use(), before + 64 * count + slack);
  ASSERT_COPIED(0, 0);

  test_load(x, MIRRORED_HOST, values);
  ASSERT_COPIED(0, count / 2 * sizeof *values);
  ck_assert_uint_eq(test_counter(MIRRORED_COPIES), test_one_buffer() ? 0 : count / 2);
  for (size_t i = 0; i < count; i++) ASSERT_THAT(values[i] == i, "element %zu is %u", i, values[i]);
  test_store(x, MIRRORED_HOST, values);
  ck_assert_ptr_null(availability->root);
  if (test_runs_on(DEBUG_ONLY)) ck_assert_uint_le(heap_in_use(), before + slack);
}
