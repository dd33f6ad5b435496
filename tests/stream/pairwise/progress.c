#include <pthread.h>

#include "stream/pairwise/model.h"

typedef struct {
  pthread_t thread;
  uint64_t total, done, longest_step;
  size_t calls, cancel_at;
} Watch;

static bool note(uint64_t done, uint64_t total, void *user) {
  Watch *watch = user;
  ASSERT_THAT(pthread_equal(pthread_self(), watch->thread), "it is called on another thread");
  ASSERT_THAT(total == watch->total && done <= total && (done > watch->done || !total),
              "%zu of %zu came after %zu of %zu", (size_t)done, (size_t)total, (size_t)watch->done,
              (size_t)watch->total);
  if (done - watch->done > watch->longest_step) watch->longest_step = done - watch->done;
  watch->done = done;
  return ++watch->calls != watch->cancel_at;
}

static void watch_next(const Model *model, Form form, Watch *watch) {
  *watch = (Watch){.thread = pthread_self(), .total = model_pairs(model, form)};
  ASSERT_OK(mirrored_pairwise_set_progress(model->pairwise, note, watch));
}

/* One device where all fits; one where nothing does; and two of each. */
enum { SETTINGS = 4 };

static void use_setting(const Model *model, int setting) {
  const size_t budget = setting % 2 ? 4096 : 0;
  MirroredContext *devices[] = {open_device(NULL, budget), open_device(NULL, budget)};
  if (setting) ASSERT_OK(mirrored_pairwise_set_devices(model->pairwise, 1 + setting / 2, devices));
}

TEST_LOOP(progress_comes_often_and_ends_at_the_total, FAST_DEVICES, SETTINGS) {
  const Shape shapes[] = {SHAPE(2, 6007, 3, 3), SHAPE(6007, 2, 3, 3),
                          SHAPE(113, 109, 3, 3, .result = COLUMNS)};
  for (size_t i = 0; i < LENGTH(shapes); i++) {
    if (test_runs_on(SIMULATORS) && i != (size_t)_i % LENGTH(shapes)) continue;
    Model model = model_create(shapes[i]);
    use_setting(&model, _i);
    for (Form form = K_V; form < FORMS; form += test_runs_on(SIMULATORS) ? KT_K_V_W : 1) {
      Watch watch;
      watch_next(&model, form, &watch);
      model_check(&model, form, model_run(&model, form));
      ck_assert_uint_eq(watch.done, watch.total);
      ck_assert_uint_le(watch.longest_step, watch.total / 8);
    }
  }
}

TEST_LOOP(cancelling_stops_at_once_and_leaves_all_usable, FAST_DEVICES, SETTINGS) {
  Model model = model_create(SHAPE(89, 83, 3, 3));
  use_setting(&model, _i);
  Watch watch;
  for (Form form = K_V; form <= KT_K_V; form++) {
    watch_next(&model, form, &watch);
    watch.cancel_at = 2;
    MirroredArray *result = NULL;
    ASSERT_FAILS(MIRRORED_ERROR_CANCELLED, model_try(&model, form, &result), "pairwise \"k\"",
                 "cancelled", "\"result\" is unspecified");
    ck_assert_ptr_null(result);
    ck_assert_uint_eq(watch.calls, 2);
  }
  ASSERT_OK(mirrored_pairwise_set_progress(model.pairwise, NULL, NULL));
  model_check(&model, K_V, model_run(&model, K_V));
  ck_assert_uint_eq(watch.calls, 2);
}

TEST(a_cancelled_product_launches_little, DEBUG_ONLY | ANY_CUDA) {
  Model model = model_create(SHAPE(181, 191, 3, 3));
  Watch watch;
  watch_next(&model, K_V, &watch);
  model_run(&model, K_V);
  const uint64_t launches = test_counter(MIRRORED_KERNEL_LAUNCHES);
  watch_next(&model, K_V, &watch);
  watch.cancel_at = 1;
  MirroredArray *result = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_CANCELLED, model_try(&model, K_V, &result), "cancelled");
  ck_assert_uint_le(test_counter(MIRRORED_KERNEL_LAUNCHES) - launches, launches / 4);
}

TEST(an_empty_product_reports_once, FAST_DEVICES) {
  Model model = model_create(SHAPE(0, 4, 3, 3));
  Watch watch;
  watch_next(&model, K_V, &watch);
  model_run(&model, K_V);
  ck_assert_uint_eq(watch.calls, 1);
}

static bool meddle(uint64_t done, uint64_t total, void *user) {
  (void)done, (void)total;
  const Model *model = user;
  MirroredArray *result = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_pairwise_set_linear(model->pairwise, 1, 0),
               "pairwise \"k\"", "middle of a product");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, model_try(model, K_V, &result), "middle of a product");
  return true;
}

TEST(a_progress_function_cannot_change_its_own_product, FAST_DEVICES) {
  Model model = model_create(SHAPE(9, 5, 3, 3));
  ASSERT_OK(mirrored_pairwise_set_progress(model.pairwise, meddle, &model));
  model_check(&model, K_V, model_run(&model, K_V));
}
