/* Stories of contexts, arrays, pointers and borrowed memory. */
#include <string.h>

#include "story.h"
#include "support/ledger.h"

enum { COUNT = 40, BYTES = COUNT * sizeof(double) };

static const size_t shape[] = {COUNT};
static double model[COUNT];

static void count_from(double start, size_t first, size_t rows) {
  for (size_t i = 0; i < rows; i++) model[first + i] = start + (double)i;
}

static MirroredArray *zeros(void) {
  memset(model, 0, sizeof model);
  return story_list(MIRRORED_FLOAT64, COUNT, NULL);
}

static void write_rows(MirroredArray *x, size_t first, size_t rows, MirroredSide side,
                       double start) {
  MirroredArray *view = story_view(x, first, rows);
  MirroredAccess access = first % 3 ? MIRRORED_WRITE : MIRRORED_READ_WRITE;
  MirroredPointer pointer;
  STEP(mirrored_array_acquire(view, side, access, &pointer));
  count_from(start, first, rows);
  test_pointer_store(story_context, &pointer, rows * sizeof(double), model + first);
  STEP(mirrored_pointer_release(&pointer));
  story_destroy(view);
}

static void expect_model(MirroredArray *x) {
  double found[COUNT];
  STEP(mirrored_array_read(x, BYTES, found));
  for (size_t i = 0; i < COUNT; i++) EXPECT(found[i] == model[i]);
}

#define ARRAY_FAULTS (USUAL_FAULTS & ~ONLY(BUILD))

/* ---- Views and pointers ---- */

STORY(views_split_an_array, FAST_DEVICES, ARRAY_FAULTS, NULL) {
  MirroredArray *x = zeros(), *square = NULL;
  STEP(mirrored_array_set_name(x, "x"));
  for (size_t row = 1; row < 24; row += 2)
    write_rows(x, row, 1, row % 4 == 1 ? MIRRORED_DEVICE : MIRRORED_HOST, (double)row);
  MirroredArray *middle = story_view(x, 10, 9);
  STEP(mirrored_array_fill(REAL(0), middle));
  memset(model + 10, 0, 9 * sizeof(double));
  MAKE(array, square, mirrored_array_reshape(x, 2, (size_t[]){5, 8}, &square));
  STEP(mirrored_array_prefetch(square, MIRRORED_DEVICE));
  STEP(mirrored_array_drop(x, MIRRORED_HOST));
  write_rows(x, 3, 20, MIRRORED_HOST, 100);
  STEP(mirrored_array_drop(x, MIRRORED_DEVICE));
  write_rows(x, 20, 7, MIRRORED_DEVICE, 200);
  count_from(300, 10, 9);
  STEP(mirrored_array_write(middle, 9 * sizeof(double), model + 10));
  expect_model(x);
}

STORY(many_pointers_are_held, FAST_DEVICES, ARRAY_FAULTS, NULL) {
  MirroredArray *x = NULL;
  count_from(1, 0, COUNT);
  MAKE(array, x, mirrored_array_create_from(story_context, MIRRORED_FLOAT64, 1, shape, model, &x));
  MirroredPointer pointers[26];
  for (size_t i = 0; i < LENGTH(pointers); i++)
    STEP(mirrored_array_acquire(x, i % 2 ? MIRRORED_HOST : MIRRORED_DEVICE, MIRRORED_READ,
                                &pointers[i]));
  for (size_t i = 0; i < LENGTH(pointers); i++) STEP(mirrored_pointer_release(&pointers[i]));
  write_rows(x, 0, COUNT, MIRRORED_DEVICE, 100);
  expect_model(x);
}

/* ---- The application's memory ---- */

STORY(a_borrow_ends_before_its_view, FAST_DEVICES, ARRAY_FAULTS, NULL) {
  double data[COUNT];
  count_from(1, 0, COUNT);
  memcpy(data, model, BYTES);
  MirroredArray *x = NULL;
  MAKE(array, x, mirrored_array_wrap_host(story_context, MIRRORED_FLOAT64, 1, shape, data, &x));
  MirroredArray *view = story_view(x, 0, COUNT);
  write_rows(view, 5, 10, MIRRORED_DEVICE, 100);
  story_destroy(x);
  for (size_t i = 0; i < COUNT; i++) EXPECT(data[i] == model[i]);
  memset(data, 0xff, BYTES);
  write_rows(view, 12, 10, MIRRORED_DEVICE, 200);
  expect_model(view);
}

/* The ledger fails the test if a failed call gives the memory back too. */
STORY(memory_is_handed_over, FAST_DEVICES, ARRAY_FAULTS, NULL) {
  Ledger ledger = {0};
  count_from(1, 0, COUNT);
  void *data = memcpy(ledger_allocate(BYTES, &ledger), model, BYTES);
  MirroredArray *x = NULL;
  MAKE(array, x,
       mirrored_array_take_host(story_context, MIRRORED_FLOAT64, 1, shape, data, ledger_deallocate,
                                &ledger, &x));
  write_rows(x, 5, 10, MIRRORED_DEVICE, 100);
  expect_model(x);
  story_destroy(x);
  EXPECT(ledger.returned == 1);
}

STORY(a_device_buffer_is_borrowed, FAST_DEVICES, ARRAY_FAULTS, NULL) {
  Ledger ledger = {0};
  if (test_runs_on(ANY_OPENCL | ANY_CUDA))
    ASSERT_OK(mirrored_context_native(story_context, MIRRORED_NATIVE_CONTEXT,
                                      test_runs_on(ANY_CUDA) ? &ledger.cuda_context
                                                             : &ledger.cl_context));
  void *buffer = ledger_allocate(BYTES, &ledger);
  double data[COUNT];
  count_from(1, 0, COUNT);
  memcpy(data, model, BYTES);
  MirroredArray *x = NULL;
  MAKE(array, x,
       mirrored_array_wrap_device(story_context, MIRRORED_FLOAT64, 1, shape, buffer, 0, data,
                                  MIRRORED_ON_HOST, &x));
  MirroredArray *view = story_view(x, 0, COUNT);
  write_rows(view, 5, 10, MIRRORED_DEVICE, 100);
  story_destroy(x);
  ledger_deallocate(buffer, BYTES, &ledger);
  for (size_t i = 0; i < COUNT; i++) EXPECT(data[i] == model[i]);
  expect_model(view);
}

/* ---- Contexts and their pools ---- */

static void pass_temporaries_through_the_pool(void) {
  MirroredArray *x = zeros();
  write_rows(x, 0, COUNT, MIRRORED_DEVICE, 1);
  for (size_t i = 0; i < 6; i++) {
    MirroredArray *temporary = story_list(MIRRORED_INT8, (size_t)300 << (i % 3 * 4), NULL);
    MirroredPointer pointer;
    STEP(mirrored_array_acquire(temporary, MIRRORED_DEVICE, MIRRORED_READ_WRITE, &pointer));
    STEP(mirrored_pointer_release(&pointer));
    STEP(mirrored_array_prefetch(temporary, MIRRORED_HOST));
    story_destroy(temporary);
    if (i == 3) STEP(mirrored_context_trim(story_context));
  }
  expect_model(x);
  story_destroy(x);
}

STORY(a_new_context_pools_its_blocks, FAST_DEVICES, ARRAY_FAULTS | ONLY(DRIVER), NULL) {
  story_open(test_resource(NULL));
  pass_temporaries_through_the_pool();
}

static void *allocate_or_refuse(size_t bytes, void *ledger) {
  if (fault_strikes(FAULT_ALLOCATOR, __func__, MIRRORED_ERROR_MEMORY)) return NULL;
  return ledger_allocate(bytes, ledger);
}

STORY(the_application_gives_the_memory, FAST_DEVICES, ONLY(ALLOCATOR) | ONLY(HOST_MEMORY), NULL) {
  MirroredSide last = test_runs_on(HOST_ONLY) ? MIRRORED_HOST : MIRRORED_DEVICE;
  for (MirroredSide side = MIRRORED_HOST; side <= last; side++) {
    Ledger ledger = {0};
    MirroredContext *context = story_open(test_resource(NULL));
    ledger_install(&ledger, context, side);
    STEP(mirrored_context_set_allocator(context, side, allocate_or_refuse, ledger_deallocate,
                                        &ledger));
    pass_temporaries_through_the_pool();
    story_destroy(context);
    EXPECT(ledger.granted > 0 && ledger.bytes_out == 0);
  }
}
