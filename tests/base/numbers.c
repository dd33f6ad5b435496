/* Sizes, ranges and the hash. */
#include "base/numbers.h"

#include "base/hash.h"
#include "support/harness.h"

TEST(dividing_upwards_does_not_overflow, ANY_DEVICE) {
  ck_assert_uint_eq(divide_up(0, 4), 0);
  ck_assert_uint_eq(divide_up(8, 4), 2);
  ck_assert_uint_eq(divide_up(9, 4), 3);
  ck_assert_uint_eq(divide_up(SIZE_MAX, 2), SIZE_MAX / 2 + 1);
  ck_assert_uint_eq(round_up(4097, 4096), 8192);
}

TEST(capped_sums_and_products_stop_at_the_greatest_size, ANY_DEVICE) {
  ck_assert_uint_eq(add_capped(SIZE_MAX - 3, 2), SIZE_MAX - 1);
  ck_assert_uint_eq(add_capped(SIZE_MAX - 3, 4), SIZE_MAX);
  ck_assert_uint_eq(multiply_capped(SIZE_MAX / 2, 2), SIZE_MAX - 1);
  ck_assert_uint_eq(multiply_capped(SIZE_MAX / 2 + 1, 2), SIZE_MAX);
  ck_assert_uint_eq(multiply_capped(SIZE_MAX, 0), 0);
}

/* Bit i is set if the range has i. */
static unsigned members(Range range) {
  return (1U << range.end) - (1U << range.begin);
}

TEST(ranges_overlap_only_if_they_share_a_member, ANY_DEVICE) {
  enum { LIMIT = 6 };
  for (Range a = {0, 0}; a.begin < LIMIT; a.begin++)
    for (a.end = a.begin; a.end < LIMIT; a.end++)
      for (Range b = {0, 0}; b.begin < LIMIT; b.begin++)
        for (b.end = b.begin; b.end < LIMIT; b.end++)
          ASSERT_THAT(ranges_overlap(a, b) == ((members(a) & members(b)) != 0),
                      "[%zu, %zu) and [%zu, %zu)", a.begin, a.end, b.begin, b.end);
}

TEST(the_hash_notices_any_flipped_bit_and_any_cut, ANY_DEVICE) {
  unsigned char bytes[37] = {0};
  uint64_t whole = hash_bytes(0, bytes, sizeof bytes);
  for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
    bytes[bit / 8] = (unsigned char)(1U << bit % 8);
    ASSERT_THAT(hash_bytes(0, bytes, sizeof bytes) != whole, "bit %zu is ignored", bit);
    bytes[bit / 8] = 0;
  }
  for (size_t length = 0; length < sizeof bytes; length++)
    ASSERT_THAT(hash_bytes(0, bytes, length) != whole, "a cut to %zu bytes is ignored", length);
}
