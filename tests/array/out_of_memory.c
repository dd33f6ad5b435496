/* Each story here is told once for every allocation in it, with that allocation failing. The call
 * that meets the failure either copes, or gives MEMORY, changes nothing and works when repeated. */
#include <string.h>

#include "array/storage.h"
#include "faults.h"
#include "support/harness.h"
#include "support/ledger.h"

enum { COUNT = 40, BYTES = COUNT * sizeof(double) };

static const size_t shape[] = {COUNT};

typedef struct {
  size_t nth, refusals;
  MirroredContext *context;
  MirroredArray *watched; /* if set, it must hold `values` */
  double values[COUNT];
  uint64_t version;
  Ledger ledger;
} Story;

static void check_watched(Story *story, int line) {
  if (!story->watched) return;
  for (MirroredSide side = MIRRORED_HOST; side <= MIRRORED_DEVICE; side++) {
    faults_enter();
    test_check_values(__FILE__, line, story->watched, side, COUNT, story->values, 0);
    faults_leave();
  }
}

static void before_call(Story *story) {
  story->version = mirrored_array_version(story->watched);
  faults_enter();
}

/* Returns whether the call must be repeated. */
static bool after_call(Story *story, MirroredStatus status, int line) {
  faults_leave();
  if (status == MIRRORED_OK) return false;
  if (status != MIRRORED_ERROR_MEMORY || story->refusals++ > 0 || !*mirrored_last_error())
    test_fail(__FILE__, line, "allocation %zu: status %d: %s", story->nth, status,
              mirrored_last_error());
  if (mirrored_array_version(story->watched) != story->version)
    test_fail(__FILE__, line, "allocation %zu: a failed call raised the version", story->nth);
  story->ledger.refuse_from = 0;
  check_watched(story, line);
  return true;
}

#define STEP(story, call) \
  do before_call(story);  \
  while (after_call(story, call, __LINE__))

/* ---- Parts of stories ---- */

static void open_context(Story *story) {
  STEP(story, mirrored_context_create(test_resource(NULL), &story->context));
}

static void set_values(Story *story, size_t first, size_t rows, double start) {
  for (size_t i = 0; i < rows; i++) story->values[first + i] = start + (double)i;
}

static void write_rows(Story *story, size_t first, size_t rows, MirroredSide side, double start) {
  MirroredArray *view = NULL;
  MirroredPointer pointer;
  STEP(story, mirrored_array_view(story->watched, first, rows, &view));
  STEP(story, mirrored_array_acquire(view, side, first % 3 ? MIRRORED_WRITE : MIRRORED_READ_WRITE,
                                     &pointer));
  set_values(story, first, rows, start);
  test_pointer_store(story->context, &pointer, rows * sizeof(double), story->values + first);
  STEP(story, mirrored_pointer_release(&pointer));
  STEP(story, mirrored_array_destroy(view));
}

static void end_story(Story *story) {
  double found[COUNT];
  STEP(story, mirrored_array_read(story->watched, BYTES, found));
  for (size_t i = 0; i < COUNT; i++)
    ASSERT_THAT(found[i] == story->values[i], "allocation %zu: element %zu is %g, not %g",
                story->nth, i, found[i], story->values[i]);
  MirroredArray *last = story->watched;
  story->watched = NULL;
  STEP(story, mirrored_array_destroy(last));
  ASSERT_THAT(mirrored_context_counter(story->context, MIRRORED_DEVICE_BYTES_USED) == 0 &&
                  mirrored_context_counter(story->context, MIRRORED_HOST_BYTES_USED) == 0,
              "allocation %zu: memory still counts as used", story->nth);
  STEP(story, mirrored_context_destroy(story->context));
}

/* ---- Stories ---- */

static void views_split_an_array(Story *story) {
  STEP(story, mirrored_array_create(story->context, MIRRORED_FLOAT64, 1, shape, &story->watched));
  STEP(story, mirrored_array_set_name(story->watched, "x"));
  for (size_t row = 1; row < COUNT; row += 2)
    write_rows(story, row, 1, row % 4 == 1 ? MIRRORED_DEVICE : MIRRORED_HOST, (double)row);
  MirroredArray *middle = NULL;
  STEP(story, mirrored_array_view(story->watched, 10, 9, &middle));
  STEP(story, mirrored_array_fill(mirrored_scalar_real(0), middle));
  memset(story->values + 10, 0, 9 * sizeof(double));
  STEP(story, mirrored_array_destroy(middle));
  STEP(story, mirrored_array_prefetch(story->watched, MIRRORED_DEVICE));
  STEP(story, mirrored_array_drop(story->watched, MIRRORED_HOST));
  write_rows(story, 3, 20, MIRRORED_HOST, 100);
  STEP(story, mirrored_array_drop(story->watched, MIRRORED_DEVICE));
  write_rows(story, 20, 7, MIRRORED_DEVICE, 200);
}

static void many_pointers_are_held(Story *story) {
  set_values(story, 0, COUNT, 1);
  STEP(story, mirrored_array_create_from(story->context, MIRRORED_FLOAT64, 1, shape, story->values,
                                         &story->watched));
  MirroredPointer pointers[70];
  for (size_t i = 0; i < LENGTH(pointers); i++)
    STEP(story, mirrored_array_acquire(story->watched, i % 2 ? MIRRORED_HOST : MIRRORED_DEVICE,
                                       MIRRORED_READ, &pointers[i]));
  for (size_t i = 0; i < LENGTH(pointers); i++) STEP(story, mirrored_pointer_release(&pointers[i]));
  write_rows(story, 0, COUNT, MIRRORED_DEVICE, 100);
}

static void a_borrow_ends_before_its_view(Story *story) {
  double data[COUNT];
  set_values(story, 0, COUNT, 1);
  memcpy(data, story->values, BYTES);
  MirroredArray *borrower = NULL;
  STEP(story,
       mirrored_array_wrap_host(story->context, MIRRORED_FLOAT64, 1, shape, data, &borrower));
  STEP(story, mirrored_array_view(borrower, 0, COUNT, &story->watched));
  write_rows(story, 5, 10, MIRRORED_DEVICE, 100);
  STEP(story, mirrored_array_destroy(borrower));
  for (size_t i = 0; i < COUNT; i++) {
    ASSERT_THAT(data[i] == story->values[i], "allocation %zu: data[%zu] is stale", story->nth, i);
    data[i] = -1;
  }
  write_rows(story, 12, 10, MIRRORED_DEVICE, 200);
}

/* The ledger fails the test if a failed call gives the memory back too. */
static void memory_is_handed_over(Story *story) {
  set_values(story, 0, COUNT, 1);
  void *data = memcpy(ledger_allocate(&story->ledger, BYTES), story->values, BYTES);
  STEP(story, mirrored_array_take_host(story->context, MIRRORED_FLOAT64, 1, shape, data,
                                       ledger_deallocate, &story->ledger, &story->watched));
  write_rows(story, 5, 10, MIRRORED_DEVICE, 100);
}

static void temporaries_pass_through_the_pool(Story *story) {
  STEP(story, mirrored_array_create(story->context, MIRRORED_FLOAT64, 1, shape, &story->watched));
  write_rows(story, 0, COUNT, MIRRORED_DEVICE, 1);
  for (size_t i = 0; i < 6; i++) {
    MirroredArray *temporary = NULL;
    MirroredPointer pointer;
    size_t bytes = (size_t)300 << (i % 3 * 4);
    STEP(story, mirrored_array_create(story->context, MIRRORED_INT8, 1, &bytes, &temporary));
    STEP(story, mirrored_array_acquire(temporary, MIRRORED_DEVICE, MIRRORED_READ_WRITE, &pointer));
    STEP(story, mirrored_pointer_release(&pointer));
    STEP(story, mirrored_array_prefetch(temporary, MIRRORED_HOST));
    STEP(story, mirrored_array_destroy(temporary));
    if (i == 3) STEP(story, mirrored_context_trim(story->context));
  }
}

static void a_kernel_updates_a_view(Story *story) {
  STEP(story, mirrored_array_create(story->context, MIRRORED_FLOAT64, 1, shape, &story->watched));
  write_rows(story, 0, 30, MIRRORED_HOST, 1);
  MirroredArray *middle = NULL;
  STEP(story, mirrored_array_view(story->watched, 20, 15, &middle));
  STEP(story, mirrored_array_scale(mirrored_scalar_real(2), middle));
  for (size_t i = 20; i < 35; i++) story->values[i] *= 2;
  STEP(story, mirrored_array_destroy(middle));
}

static void (*const stories[])(Story *) = {
    views_split_an_array,
    many_pointers_are_held,
    a_borrow_ends_before_its_view,
    memory_is_handed_over,
    temporaries_pass_through_the_pool,
    a_kernel_updates_a_view,
};

/* ---- Telling them ---- */

TEST_LOOP(any_allocation_may_fail, ANY_DEVICE, 2 * LENGTH(stories)) {
  test_context(); /* keeps the driver started between tellings */
  size_t refusals = 0;
  size_t nth = 0;
  do {
    Story story = {.nth = ++nth};
    faults_plan(nth, _i % 2);
    open_context(&story);
    stories[_i / 2](&story);
    end_story(&story);
    storage_free_spares();
    ASSERT_THAT(faults_outstanding() == 0, "allocation %zu: %zu blocks have leaked", nth,
                faults_outstanding());
    refusals += story.refusals;
  } while (faults_struck());
  ck_assert_uint_ge(refusals, 5);
}

TEST_LOOP(the_applications_allocator_may_refuse_any_request, ANY_DEVICE, 2) {
  MirroredSide side = _i == 0 ? MIRRORED_HOST : MIRRORED_DEVICE;
  if (side == MIRRORED_DEVICE && test_runs_on(HOST_ONLY)) side = MIRRORED_HOST;
  test_context();
  void (*const told[])(Story *) = {views_split_an_array, temporaries_pass_through_the_pool};
  for (size_t i = 0; i < LENGTH(told); i++) {
    for (size_t nth = 1;; nth++) {
      Story story = {.nth = nth, .ledger = {.refuse_from = nth}};
      open_context(&story);
      ledger_install(&story.ledger, story.context, side);
      told[i](&story);
      end_story(&story);
      ck_assert_uint_eq(story.ledger.bytes_out, 0);
      if (story.refusals) continue;
      ck_assert_uint_gt(nth, 1);
      ck_assert_uint_eq(story.ledger.requests, nth - 1);
      break;
    }
  }
}
