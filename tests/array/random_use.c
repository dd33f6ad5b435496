/* The model test. Later seeds reuse the pooled blocks that earlier ones have spoilt. */
#include "support/harness.h"
#include "support/model.h"

TEST(random_use_matches_the_model, ANY_DEVICE) {
  for (unsigned seed = 0; seed < 2 * MODEL_KINDS; seed++) model_run(seed, 1000);
}

TEST(short_lives_match_the_model, ANY_DEVICE) {
  for (unsigned seed = 100; seed < 100 + 20 * MODEL_KINDS; seed++) model_run(seed, seed % 17);
}

TEST(random_use_matches_the_model_without_a_pool, ANY_DEVICE) {
  test_use_options("pool=off,pinned=0");
  for (unsigned seed = 1000; seed < 1000 + MODEL_KINDS; seed++) model_run(seed, 400);
}

TEST(random_use_matches_the_model_under_eviction, ANY_DEVICE) {
  test_use_options("memory=40K");
  for (unsigned seed = 2000; seed < 2000 + MODEL_KINDS; seed++) model_run(seed, 500);
  ck_assert_uint_le(test_counter(MIRRORED_DEVICE_BYTES_PEAK), MODEL_BUDGET);
  ck_assert(test_one_buffer() || test_counter(MIRRORED_EVICTIONS) > 100);
}
