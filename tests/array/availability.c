/* The memory of the tree of ranges. */
#include "array/availability.h"

#include "support/harness.h"

enum { PIECES = 10000, BYTES = 2 * PIECES + 1 };

/* It makes two boundaries, which is the most that one change can. */
static void mark_piece(Availability *availability, size_t piece) {
  availability_set(availability, (Range){2 * piece + 1, 2 * piece + 2}, MIRRORED_DEVICE);
}

TEST_LOOP(a_tree_that_empties_gives_back_memory_but_not_what_was_reserved, HOST_ONLY, 3) {
  const size_t reserved = (size_t[]){1, 33, 1000}[_i];
  Availability availability;
  availability_init(&availability, BYTES, MIRRORED_HOST);
  for (size_t piece = 0; piece < PIECES; piece++) {
    ck_assert(availability_reserve(&availability, 1));
    mark_piece(&availability, piece);
  }
  ck_assert(availability_reserve(&availability, reserved));
  availability_set(&availability, (Range){0, BYTES}, MIRRORED_HOST);
  ck_assert_uint_ge(availability.spare_count, 2 * reserved);
  ck_assert_uint_lt(availability.spare_count, PIECES / 2);

  for (size_t piece = 0; piece < reserved; piece++) mark_piece(&availability, piece);
  for (size_t at = 0; at <= 2 * reserved; at++)
    ck_assert_uint_eq(availability_run(&availability, (Range){at, BYTES}).state,
                      at % 2 ? MIRRORED_DEVICE : MIRRORED_HOST);
  availability_free(&availability);
}
