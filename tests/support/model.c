#include "support/model.h"

#include <inttypes.h>
#include <string.h>

#include "support/harness.h"
#ifdef TEST_WITH_CUDA
#include "support/cuda_driver.h"
#endif
#ifdef TEST_WITH_OPENCL
#include "support/opencl.h"
#endif

enum { ROWS = 48, VIEWS = 10, MAX_HELD = 4 };

/* Which sides have a row: MIRRORED_HOST, MIRRORED_DEVICE or both, or that it is known to be zero.
 */
enum { BOTH = MIRRORED_HOST | MIRRORED_DEVICE, ZERO = BOTH | 4 };

typedef enum { CREATED, COPIED, BORROWED, PAIRED, ORIGINS } Origin;

typedef struct {
  MirroredArray *array;
  size_t begin, end;
} View;

typedef struct {
  MirroredPointer pointer;
  size_t begin, end;
  MirroredSide side;
  MirroredAccess access;
} Held;

typedef struct {
  unsigned seed;
  size_t step;
  const char *action;
  uint64_t random;

  size_t row_bytes;
  bool one_buffer;
  unsigned char *values, *scratch;
  unsigned where[ROWS];
  uint64_t to_device, to_host, copies;

  MirroredArray *base;
  MirroredArray *rival; /* as large as the budget, if there is a small one */
  bool is_evictable, is_pinned;
  unsigned char *borrowed;
  View views[VIEWS];
  Held held[MAX_HELD];
  size_t held_count;
  size_t bans; /* open regions that forbid copies */
} Model;

#define EXPECT(model, condition, format, ...)                                            \
  ASSERT_THAT(condition, "seed %u, step %zu, %s: " format, (model)->seed, (model)->step, \
              (model)->action, __VA_ARGS__)

static size_t pick(Model *model, size_t bound) {
  return test_random(&model->random, bound);
}

static MirroredSide pick_side(Model *model) {
  return pick(model, 2) ? MIRRORED_HOST : MIRRORED_DEVICE;
}

/* ---- What should happen ---- */

/* One copy for each run of rows that side lacks. */
static void predict_refresh(Model *model, const View *view, MirroredSide side) {
  bool in_run = false;
  for (size_t row = view->begin; row < view->end; row++) {
    bool stale = !(model->where[row] & side);
    if (stale) {
      *(side == MIRRORED_HOST ? &model->to_host : &model->to_device) += model->row_bytes;
      model->copies += !in_run;
      model->where[row] = BOTH;
    }
    in_run = stale;
  }
}

static size_t stale_bytes(const Model *model, const View *view, MirroredSide side) {
  size_t rows = 0;
  for (size_t row = view->begin; row < view->end; row++) rows += !(model->where[row] & side);
  return rows * model->row_bytes;
}

static void predict_only(Model *model, const View *view, unsigned where) {
  for (size_t row = view->begin; row < view->end; row++)
    model->where[row] = model->one_buffer ? BOTH : where;
}

/* Whether a held pointer overlaps the view, and is writable or on one of the sides given. */
static bool is_blocked(const Model *model, const View *view, unsigned reader_sides) {
  for (size_t i = 0; i < model->held_count; i++) {
    const Held *held = &model->held[i];
    if (held->access == MIRRORED_READ && !(held->side & reader_sides)) continue;
    for (size_t row = view->begin; row < view->end; row++)
      if (held->begin <= row && row < held->end) return true;
  }
  return false;
}

/* ---- Comparing ---- */

/* Returns whether the call went ahead. */
static bool check_status(const Model *model, MirroredStatus status, bool blocked) {
  EXPECT(model, status == (blocked ? MIRRORED_ERROR_BUSY : MIRRORED_OK), "status %d (%s)", status,
         status ? mirrored_last_error() : "no failure");
  return !blocked;
}

/* The same, for a call that copies what is stale on side if it `reads`. */
static bool check_access(const Model *model, MirroredStatus status, bool blocked, const View *view,
                         MirroredSide side, bool reads) {
  if (blocked || !reads || !model->bans || !stale_bytes(model, view, side))
    return check_status(model, status, blocked);
  EXPECT(model, status == MIRRORED_ERROR_FORBIDDEN, "status %d for a forbidden copy", status);
  return false;
}

static void check_values(const Model *model, size_t begin, size_t end, const unsigned char *found) {
  for (size_t row = begin; row < end; row++, found += model->row_bytes)
    EXPECT(model, memcmp(found, model->values + row * model->row_bytes, model->row_bytes) == 0,
           "row %zu is wrong", row);
}

static void check_pointer(const Model *model, const Held *held) {
  size_t bytes = (held->end - held->begin) * model->row_bytes;
  test_pointer_load(test_context(), &held->pointer, bytes, model->scratch);
  check_values(model, held->begin, held->end, model->scratch);
}

static void check_counter(const Model *model, MirroredCounter counter, uint64_t expected,
                          const char *name) {
  uint64_t found = test_counter(counter);
  EXPECT(model, found == expected, "%" PRIu64 " %s, not %" PRIu64, found, name, expected);
}

static void check_query(const Model *model, const View *view, MirroredSide side) {
  MirroredAccess access = (MirroredAccess)(MIRRORED_READ + model->step % 6);
  size_t found = 0, expected = access == MIRRORED_WRITE ? 0 : stale_bytes(model, view, side);
  ASSERT_OK(mirrored_array_bytes_to_copy(view->array, side, access, &found));
  EXPECT(model, found == expected, "rows [%zu, %zu) would copy %zu bytes, not %zu", view->begin,
         view->end, found, expected);
}

static void check_state(const Model *model) {
  check_counter(model, MIRRORED_BYTES_TO_DEVICE, model->to_device, "bytes to the device");
  check_counter(model, MIRRORED_BYTES_TO_HOST, model->to_host, "bytes to the host");
  check_counter(model, MIRRORED_COPIES, model->copies, "copies");
  for (const View *view = model->views; view < model->views + VIEWS; view++) {
    unsigned expected = BOTH;
    for (size_t row = view->begin; row < view->end; row++) expected &= model->where[row];
    unsigned found = mirrored_array_availability(view->array);
    EXPECT(model, found == expected, "rows [%zu, %zu) have availability %u, not %u", view->begin,
           view->end, found, expected);
    check_query(model, view, MIRRORED_HOST);
    check_query(model, view, MIRRORED_DEVICE);
  }
}

/* ---- The steps ---- */

static unsigned char *invent_values(Model *model, size_t begin, size_t end) {
  for (size_t i = begin * model->row_bytes; i < end * model->row_bytes; i++)
    model->values[i] = (unsigned char)pick(model, 256);
  return model->values + begin * model->row_bytes;
}

/* With a driver, half of the writes are only queued, and are still running after the release. */
static void write_through(Model *model, const Held *held) {
  size_t bytes = (held->end - held->begin) * model->row_bytes;
  unsigned char *values = invent_values(model, held->begin, held->end);
#ifdef TEST_WITH_CUDA
  if (bytes && test_runs_on(ANY_CUDA) && held->pointer.side == MIRRORED_DEVICE && pick(model, 2)) {
    memset(values, values[0], bytes);
    CUstream stream = test_cuda_push(test_context());
    ASSERT_CU(CU(cuMemsetD8Async)((uintptr_t)held->pointer.write, values[0], bytes, stream));
    test_cuda_pop();
    return;
  }
#endif
#ifdef TEST_WITH_OPENCL
  if (bytes && !held->pointer.write && pick(model, 2)) {
    memset(values, values[0], bytes);
    ASSERT_CL(clEnqueueFillBuffer(test_native(MIRRORED_NATIVE_QUEUE), held->pointer.buffer, values,
                                  1, held->pointer.offset, bytes, 0, NULL, NULL));
    return;
  }
#endif
  test_pointer_store(test_context(), &held->pointer, bytes, values);
}

static void release(Model *model, size_t index) {
  model->action = "release";
  Held *held = &model->held[index];
  if (held->access != MIRRORED_WRITE) check_pointer(model, held);
  if (held->access != MIRRORED_READ) write_through(model, held);
  check_status(model, mirrored_pointer_release(&held->pointer), false);
  *held = model->held[--model->held_count];
}

static void acquire(Model *model, const View *view) {
  static const MirroredAccess modes[] = {MIRRORED_READ, MIRRORED_READ, MIRRORED_WRITE,
                                         MIRRORED_READ_WRITE, MIRRORED_INC};
  if (model->held_count == MAX_HELD) release(model, 0);
  model->action = "acquire";
  Held *held = &model->held[model->held_count];
  *held = (Held){.begin = view->begin, .end = view->end, .side = pick_side(model)};
  held->access = modes[pick(model, LENGTH(modes))];
  bool writes = held->access != MIRRORED_READ;
  bool active = pick(model, 4) == 0;
  if (active)
    ASSERT_OK(mirrored_context_set_offloading(test_context(), held->side == MIRRORED_DEVICE));
  MirroredStatus status = mirrored_array_acquire(view->array, active ? MIRRORED_ACTIVE : held->side,
                                                 held->access, &held->pointer);
  if (!check_access(model, status, is_blocked(model, view, writes ? BOTH : 0), view, held->side,
                    held->access != MIRRORED_WRITE))
    return;
  model->held_count++;
  if (held->access != MIRRORED_WRITE) {
    predict_refresh(model, view, held->side);
    check_pointer(model, held);
  }
  if (writes) predict_only(model, view, held->side);
  if (pick(model, 4)) release(model, model->held_count - 1);
}

static void read_plainly(Model *model, const View *view) {
  model->action = "read";
  size_t bytes = (view->end - view->begin) * model->row_bytes;
  MirroredStatus status = mirrored_array_read(view->array, bytes, model->scratch);
  if (!check_access(model, status, is_blocked(model, view, 0), view, MIRRORED_HOST, true)) return;
  predict_refresh(model, view, MIRRORED_HOST);
  check_values(model, view->begin, view->end, model->scratch);
}

static void write_plainly(Model *model, const View *view) {
  model->action = "write";
  size_t bytes = (view->end - view->begin) * model->row_bytes;
  bool blocked = is_blocked(model, view, BOTH);
  const void *values = blocked ? model->scratch : invent_values(model, view->begin, view->end);
  if (check_status(model, mirrored_array_write(view->array, bytes, values), blocked))
    predict_only(model, view, MIRRORED_HOST);
}

static void fill_with_zeros(Model *model, const View *view) {
  model->action = "fill";
  MirroredStatus status = mirrored_array_fill(mirrored_scalar_integer(0), view->array);
  if (!check_status(model, status, is_blocked(model, view, BOTH))) return;
  memset(model->values + view->begin * model->row_bytes, 0,
         (view->end - view->begin) * model->row_bytes);
  predict_only(model, view, ZERO);
}

/* The library's own kernels, which on OpenCL are still running when the call returns. */
static void run_kernel(Model *model, const View *view) {
  bool reads = pick(model, 2);
  model->action = reads ? "scale" : "fill with a number";
  MirroredSide side = pick_side(model);
  int number = 3 + 2 * (int)pick(model, 100); /* odd, so that scaling loses nothing */
  MirroredScalar scalar = mirrored_scalar_integer(number);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), side == MIRRORED_DEVICE));
  MirroredStatus status =
      reads ? mirrored_array_scale(scalar, view->array) : mirrored_array_fill(scalar, view->array);
  if (!check_access(model, status, is_blocked(model, view, BOTH), view, side, reads)) return;
  for (size_t i = view->begin * model->row_bytes; i < view->end * model->row_bytes; i++)
    model->values[i] = (unsigned char)(number * (reads ? model->values[i] : 1));
  if (reads) predict_refresh(model, view, side);
  predict_only(model, view, side);
}

static void prefetch(Model *model, const View *view) {
  model->action = "prefetch";
  MirroredSide side = pick_side(model);
  if (check_status(model, mirrored_array_prefetch(view->array, side), is_blocked(model, view, 0)))
    predict_refresh(model, view, side);
}

static void drop(Model *model, const View *view) {
  model->action = "drop";
  MirroredSide side = pick_side(model);
  MirroredSide other = (MirroredSide)(BOTH ^ side);
  bool blocked = !model->one_buffer && is_blocked(model, view, side);
  if (!check_status(model, mirrored_array_drop(view->array, side), blocked) || model->one_buffer)
    return;
  predict_refresh(model, view, other);
  for (size_t row = view->begin; row < view->end; row++)
    if (model->where[row] != ZERO) model->where[row] = other;
}

/* By a view of another view, while its pointers may still be held. The first always has all rows.
 */
static void replace_view(Model *model, size_t index) {
  model->action = "view";
  const View *parent = &model->views[pick(model, 3) ? 0 : pick(model, index)];
  size_t first = pick(model, parent->end - parent->begin + 1);
  size_t rows = pick(model, parent->end - parent->begin - first + 1);
  View view = {NULL, parent->begin + first, parent->begin + first + rows};
  ASSERT_OK(mirrored_array_view(parent->array, first, rows, &view.array));
  ASSERT_OK(mirrored_array_destroy(model->views[index].array));
  model->views[index] = view;
}

/* About a third of the steps are inside a region. */
static void begin_or_end_region(Model *model) {
  model->action = "a region";
  bool begins = pick(model, 4) == 0;
  if (!begins && !model->bans) return;
  ASSERT_OK((begins ? mirrored_context_forbid_copies_begin
                    : mirrored_context_forbid_copies_end)(test_context()));
  model->bans = begins ? model->bans + 1 : model->bans - 1;
}

/* ---- Eviction ---- */

static void toggle_pin(Model *model) {
  model->action = model->is_pinned ? "unpin" : "pin";
  check_status(model, (model->is_pinned ? mirrored_array_unpin : mirrored_array_pin)(model->base),
               false);
  model->is_pinned = !model->is_pinned;
}

/* The rival is zeros, so it costs no copy to come or to go. */
static void crowd_out(Model *model) {
  model->action = "evict";
  MirroredPointer pointer;
  uint64_t used = test_counter(MIRRORED_DEVICE_BYTES_USED);
  bool is_in_the_way = model->is_evictable && used == ROWS * model->row_bytes;
  bool stays = is_in_the_way && (model->held_count || model->is_pinned);
  MirroredStatus status =
      mirrored_array_acquire(model->rival, MIRRORED_DEVICE, MIRRORED_READ, &pointer);
  EXPECT(model, stays == (status == MIRRORED_ERROR_MEMORY), "status %d (%s)", status,
         mirrored_last_error());
  if (stays || !check_access(model, status, false, model->views, MIRRORED_HOST, is_in_the_way))
    return;
  ASSERT_OK(mirrored_pointer_release(&pointer));
  if (!model->is_evictable) return;
  predict_refresh(model, &model->views[0], MIRRORED_HOST);
  for (size_t row = 0; row < ROWS; row++)
    if (model->where[row] != ZERO) model->where[row] = MIRRORED_HOST;
}

static void take_step(Model *model) {
  if (model->rival && pick(model, 5) == 0) {
    while (model->held_count && pick(model, 3)) release(model, 0);
    (pick(model, model->is_pinned ? 2 : 8) ? crowd_out : toggle_pin)(model);
    return;
  }
  const View *view = &model->views[pick(model, VIEWS)];
  switch (pick(model, 20)) {
  case 0: read_plainly(model, view); break;
  case 1: write_plainly(model, view); break;
  case 2: fill_with_zeros(model, view); break;
  case 3: prefetch(model, view); break;
  case 4: drop(model, view); break;
  case 5:
  case 6: replace_view(model, 1 + pick(model, VIEWS - 1)); break;
  case 7:
  case 8:
  case 9:
    if (model->held_count) release(model, pick(model, model->held_count));
    break;
  case 10:
    /* The simulator is too slow for wide rows. */
    if (model->row_bytes == 1 || test_runs_on(FAST_DEVICES)) run_kernel(model, view);
    break;
  case 11: begin_or_end_region(model); break;
  default: acquire(model, view);
  }
}

/* ---- A whole run ---- */

static void make_base(Model *model, Origin origin) {
  MirroredContext *context = test_context();
  const size_t shape[] = {ROWS, model->row_bytes};
  size_t bytes = ROWS * model->row_bytes;
  unsigned where = origin == CREATED ? ZERO : origin == PAIRED ? MIRRORED_DEVICE : MIRRORED_HOST;
  model->one_buffer = test_one_buffer() && origin != PAIRED;
  model->is_evictable = !model->one_buffer && origin != PAIRED;
  if (origin != CREATED) invent_values(model, 0, ROWS);
  if (origin >= BORROWED) model->borrowed = test_allocate(bytes, 1);

  if (origin == CREATED) {
    ASSERT_OK(mirrored_array_create(context, MIRRORED_UINT8, 2, shape, &model->base));
  } else if (origin == COPIED) {
    ASSERT_OK(
        mirrored_array_create_from(context, MIRRORED_UINT8, 2, shape, model->values, &model->base));
  } else if (origin == BORROWED) {
    memcpy(model->borrowed, model->values, bytes);
    ASSERT_OK(
        mirrored_array_wrap_host(context, MIRRORED_UINT8, 2, shape, model->borrowed, &model->base));
  } else {
    enum { OFFSET = 5 };
    memcpy(model->scratch + OFFSET, model->values, bytes);
    void *buffer = test_device_buffer(OFFSET + bytes, model->scratch);
    ASSERT_OK(mirrored_array_wrap_device(context, MIRRORED_UINT8, 2, shape, buffer, OFFSET,
                                         model->borrowed, MIRRORED_ON_DEVICE, &model->base));
  }
  model->views[0] = (View){NULL, 0, ROWS};
  ASSERT_OK(mirrored_array_view(model->base, 0, ROWS, &model->views[0].array));
  predict_only(model, &model->views[0], where);
}

/* The base goes first, so that the views must carry on without what it borrowed. */
static void finish(Model *model) {
  while (model->held_count) release(model, 0);
  model->action = "the end";
  for (; model->bans; model->bans--) ASSERT_OK(mirrored_context_forbid_copies_end(test_context()));
  ASSERT_OK(mirrored_array_destroy(model->base));
  if (model->borrowed) {
    check_values(model, 0, ROWS, model->borrowed);
    memset(model->borrowed, 0xee, ROWS * model->row_bytes);
  }
  for (MirroredSide side = MIRRORED_HOST; side <= MIRRORED_DEVICE; side++) {
    test_load(model->views[0].array, side, model->scratch);
    check_values(model, 0, ROWS, model->scratch);
  }
  for (size_t i = 0; i < VIEWS; i++) ASSERT_OK(mirrored_array_destroy(model->views[i].array));
}

void model_run(unsigned seed, size_t steps) {
  /* The widest rows make views that cover whole pages and end within others. */
  static const size_t widths[] = {1, 24, 700};
  Model model = {.seed = seed,
                 .action = "the start",
                 .random = seed,
                 .row_bytes = widths[seed % LENGTH(widths)],
                 .to_device = test_counter(MIRRORED_BYTES_TO_DEVICE),
                 .to_host = test_counter(MIRRORED_BYTES_TO_HOST),
                 .copies = test_counter(MIRRORED_COPIES)};
  model.values = test_allocate(ROWS, model.row_bytes);
  model.scratch = test_allocate(ROWS + 8, model.row_bytes);
  make_base(&model, (Origin)(seed % ORIGINS));
  size_t budget = mirrored_context_property(test_context(), MIRRORED_PROPERTY_BUDGET_BYTES);
  if (budget == MODEL_BUDGET && !test_one_buffer())
    ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_UINT8, 1, &budget, &model.rival));
  for (size_t i = 1; i < VIEWS; i++) replace_view(&model, i);
  for (; model.step < steps; model.step++) {
    check_state(&model);
    take_step(&model);
  }
  check_state(&model);
  finish(&model);
  ASSERT_OK(mirrored_array_destroy(model.rival));
}
