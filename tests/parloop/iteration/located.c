/* A MIN or a MAX that also gives where it occurred. */
#include <math.h>

#include "extremes.h"

/* The subset leaves out every third, and still fills more than one group of a GPU. */
enum { SIZE = 420 };

typedef struct {
  double values[SIZE][2];
  MirroredDat *x;
  Extremes found;
} Field;

static void field_create(Field *field) {
  double elements[SIZE];
  size_t count = 0;
  for (size_t i = 0; i < SIZE; i++) {
    field->values[i][0] = field->values[i][1] = (double)(i % 7);
    if (i % 3) elements[count++] = (double)i;
  }
  MirroredSet *base = test_set("cells", SIZE);
  field->x = test_dat("x", base, MIRRORED_FLOAT64, 2, NULL);
  field->found = extremes_over(test_subset(base, count, elements), base, field->x, 0);
}

static void field_search(Field *field) {
  test_write_numbers(mirrored_dat_owned(field->x), field->values[0]);
  ASSERT_OK(mirrored_parloop_run(field->found.loop));
}

TEST(among_equal_values_the_least_place_wins, ANY_DEVICE) {
  Field field;
  field_create(&field);
  field.values[3][1] = -9; /* not in the subset */
  field.values[419][1] = field.values[410][1] = -1;
  field_search(&field);
  test_forget_copies();
  ASSERT_EXTREMES(field.found, 0, 7, -1, 410, 6, 13);
  ASSERT_COPIED(0, 16 + 8 + 4 + 8);
}

TEST(the_old_value_takes_part_with_its_place, ANY_DEVICE) {
  Field field;
  field_create(&field);
  test_write_numbers(field.found.least, NUMBERS(-3, 0));
  test_write_numbers(field.found.least_at, NUMBERS(900, -5));
  test_write_numbers(field.found.most, NUMBERS(6));
  field_search(&field);
  ASSERT_EXTREMES(field.found, -3, 900, 0, -5, 6, 13);
}

TEST(the_first_nan_wins_and_an_infinity_has_a_place, ANY_DEVICE) {
  Field field;
  field_create(&field);
  for (size_t i = 0; i < SIZE; i++) field.values[i][1] = INFINITY;
  test_write_numbers(field.found.least, NUMBERS(500, INFINITY));
  field.values[401][0] = field.values[100][0] = NAN;
  field.values[2][0] = -INFINITY;
  field_search(&field);
  ASSERT_EXTREMES(field.found, NAN, 100, INFINITY, 1, NAN, 100);
  field.values[100][0] = 0;
  field_search(&field);
  ASSERT_EXTREMES(field.found, NAN, 100, INFINITY, 1, NAN, 100);
}

TEST_LOOP(rows_outside_a_subset_keep_their_values, ANY_DEVICE, 2) {
  MirroredSet *base = test_set("cells", 5);
  MirroredSet *some = test_subset(base, 5, NUMBERS(4, 1, 3, 4, 1));
  MirroredSet *fewer = test_subset(some, _i ? 2 : 0, NUMBERS(2, 0));
  Extremes e = extremes_over(fewer, base, test_dat("x", base, MIRRORED_FLOAT64, 2, NULL), 0);
  test_write_numbers(mirrored_dat_owned(e.marks), NUMBERS(9, 9, 9, 9, 9));
  test_forget_copies();
  ASSERT_OK(mirrored_parloop_run(e.loop));
  if (_i) {
    ASSERT_COPIED(5 * 8 + 2 * 4 + 8 + 36, 0); /* the marks, the elements and the Globals */
    ASSERT_DAT(e.marks, 9, 1, 9, 9, 4);
    ASSERT_EXTREMES(e, 0, 1, 0, 1, 0, 1);
  } else {
    ASSERT_DAT(e.marks, 9, 9, 9, 9, 9);
    ASSERT_EXTREMES(e, 500, 777, 500, 777, -500, 777);
    ASSERT_COPIED(0, 0);
  }
}
