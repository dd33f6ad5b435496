/* Pairwise products, with each of their steps failing in turn. */
#include "story.h"

static MirroredStatus destroy_pairwise(void *pairwise) {
  return mirrored_pairwise_destroy(pairwise);
}

static bool go_on(uint64_t done, uint64_t total, void *user) {
  (void)done, (void)total, (void)user;
  return true;
}

/* K is x y^T, with x sparse. */
static void tell_products(size_t device_count, MirroredContext *const *devices) {
  MirroredArray *starts = STORY_INTEGERS(0, 1, 1, 2, 3, 4, 5),
                *indices = STORY_INTEGERS(0, 0, 0, 0, 0);
  MirroredArray *values = STORY_DOUBLES(1, 2, 1, 2, 1), *y = STORY_DOUBLES(1, 2, 0, 1, 1, 2, 0, 1);
  MirroredArray *v = STORY_DOUBLES(1, 1, 1, 1, 1, 1, 1, 2), *w = STORY_DOUBLES(1, 1, 1, 1, 1, 1);
  MirroredArray *there = STORY_DOUBLES(7, 7, 7, 7, 7, 7),
                *back = STORY_DOUBLES(7, 7, 7, 7, 7, 7, 7, 7);
  MirroredSet *rows = story_set(6), *axes = story_set(1);
  MirroredMatrix *x = NULL;
  MirroredPairwise *k = NULL;
  MAKE(matrix, x, mirrored_matrix_create(rows, axes, starts, indices, values, &x));
  STEP(mirrored_pairwise_create(mirrored_array_context(y), "k", &k));
  story_keep(k, destroy_pairwise, NULL);
  STEP(mirrored_pairwise_set_sparse_points(k, MIRRORED_POINTS_X1, x));
  STEP(mirrored_pairwise_set_points(k, MIRRORED_POINTS_X2, y, MIRRORED_ORDER_ROWS));
  STEP(mirrored_pairwise_set_linear(k, 1, 0));
  STEP(mirrored_pairwise_set_summation(k, MIRRORED_SUMMATION_COMPENSATED));
  if (device_count) STEP(mirrored_pairwise_set_devices(k, device_count, devices));
  if (device_count > 1) STEP(mirrored_pairwise_set_progress(k, go_on, NULL));
  STEP(mirrored_pairwise_multiply(k, v, &there));
  STEP(mirrored_pairwise_multiply_normal(k, v, w, &back));
  EXPECT_VALUES(there, 9, 0, 18, 9, 18, 9);
  EXPECT_VALUES(back, 106, 212, 0, 106, 106, 212, 0, 106);
}

STORY(a_resident_pairwise_product_survives_any_fault, DEBUG_ONLY, USUAL_FAULTS, NULL) {
  tell_products(0, NULL);
}

STORY(a_pairwise_product_in_blocks_survives_any_fault, DEBUG_ONLY, USUAL_FAULTS & ~ONLY(BUILD),
      "memory=320") {
  tell_products(0, NULL);
}

STORY(a_pairwise_product_on_two_devices_survives_any_fault, DEBUG_ONLY, USUAL_FAULTS & ~ONLY(BUILD),
      "deterministic=on") {
  MirroredContext *first = story_context;
  tell_products(2, (MirroredContext *[]){first, story_open("debug,deterministic=on")});
}
