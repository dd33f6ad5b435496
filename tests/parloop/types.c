/* Each element type in each role, against the serial model. */
#include "model.h"

enum { ELEMENTS = 150, ROWS = 41 };

typedef enum { DIRECTLY, THROUGH_A_MAP, AS_GLOBALS } Route;

#define MODE(access) (1U << MIRRORED_##access)
#define READ_AND_COMBINED (MODE(READ) | MODE(INC) | MODE(MIN) | MODE(MAX))

/* One loop, with an argument for each of those modes of each type from first to last. */
static void check_types(MirroredType first, MirroredType last, unsigned modes, Route route) {
  MirroredSet *set = test_set("cells", ELEMENTS);
  ModelMap map = model_random_map(set, test_set("nodes", ROWS), MIRRORED_INT32, 1, 1);
  ModelArgument arguments[MODEL_MAX_ARGUMENTS];
  size_t count = 0;
  for (MirroredAccess access = MIRRORED_READ; access <= MIRRORED_MAX; access++)
    for (MirroredType type = first; type <= last; type++)
      if (modes >> access & 1 && (access < MIRRORED_MIN || type < MIRRORED_COMPLEX64))
        arguments[count++] = (ModelArgument){access, type, 1, route == THROUGH_A_MAP ? &map : NULL,
                                             route == AS_GLOBALS};
  model_check(set, count, arguments);
}

TEST(every_type_is_read_and_written_directly, ANY_DEVICE) {
  check_types(MIRRORED_INT8, MIRRORED_COMPLEX128, MODE(READ) | MODE(WRITE), DIRECTLY);
}

TEST(every_type_is_written_through_a_map, ANY_DEVICE) {
  check_types(MIRRORED_INT8, MIRRORED_COMPLEX128, MODE(WRITE) | MODE(READ_WRITE), THROUGH_A_MAP);
}

/* Apart, because one type that has no atomics makes the whole loop take colours. */
TEST(narrow_types_are_read_and_combined_through_a_map, ANY_DEVICE) {
  check_types(MIRRORED_INT8, MIRRORED_UINT16, READ_AND_COMBINED, THROUGH_A_MAP);
}

TEST(wide_types_are_read_and_combined_through_a_map, ANY_DEVICE) {
  check_types(MIRRORED_INT32, MIRRORED_COMPLEX128, READ_AND_COMBINED, THROUGH_A_MAP);
}

/* In a GPU's shape, PoCL takes about half a second to compile each reduction. */
TEST(every_type_is_read_and_reduced_as_a_global, ANY_DEVICE) {
  unsigned modes = test_runs_on(DRIVER_ONLY) ? MODE(READ) | MODE(INC) : READ_AND_COMBINED;
  check_types(MIRRORED_INT8, MIRRORED_COMPLEX128, modes, AS_GLOBALS);
}

TEST(maps_are_signed_or_unsigned_of_32_or_64_bits, ANY_DEVICE) {
  MirroredSet *set = test_set("cells", ELEMENTS);
  MirroredSet *nodes = test_set("nodes", ROWS);
  ModelMap maps[4];
  ModelArgument arguments[8];
  for (size_t i = 0; i < 4; i++) {
    maps[i] = model_random_map(set, nodes, MIRRORED_INT32 + i, 2, i);
    arguments[i] = (ModelArgument){MIRRORED_READ, MIRRORED_INT32, 1, &maps[i], false};
    arguments[4 + i] = (ModelArgument){MIRRORED_INC, MIRRORED_INT32, 1, &maps[i], false};
  }
  model_check(set, LENGTH(arguments), arguments);
}
