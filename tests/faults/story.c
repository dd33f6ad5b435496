/* Telling a story. Reading an array moves it, which would hide what a fault does to values that
 * only one side has. So a rehearsal notes the values before each call, and later tellings read
 * nothing until a call has failed. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "array/storage.h"
#include "kept.h"

enum { MAX_CALLS = 512 };

static int alone(int value) {
  return value;
}

MirroredContext *story_context;
StoryRanks story_ranks = {.most = alone};

static const char *const kind_names[FAULT_KINDS] = {
    "host allocation", "device allocation",       "copy", "launch", "step of a build",
    "driver's call",   "request to the allocator"};

static FaultPlan plan;
static unsigned story_faults;
static bool is_rehearsing;
static size_t call, refusals;
static void *values_before[MAX_CALLS][MAX_KEPT]; /* NULL where a pointer was in the way */
static uint64_t versions[MAX_KEPT];

void story_fail(const char *file, int line, const char *format, ...) {
  char message[2048];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  const char *struck = faults_record().struck;
  test_fail(file, line, "with %s %zu%s failing%s%s: %s", kind_names[plan.kind], plan.nth,
            plan.lasting ? " and those after it" : "", struck ? " in " : "", struck ? struck : "",
            message);
}

/* ---- Values ---- */

static size_t bytes_of(const MirroredArray *array) {
  return mirrored_array_count(array) * mirrored_type_size(mirrored_array_type(array));
}

static MirroredStatus load(MirroredArray *array, MirroredSide side, void **values) {
  MirroredPointer pointer;
  *values = NULL;
  TRY(mirrored_array_acquire(array, side, MIRRORED_READ, &pointer));
  *values = malloc(bytes_of(array) + 1);
  EXPECT(*values);
  test_pointer_load(mirrored_array_context(array), &pointer, bytes_of(array), *values);
  return mirrored_pointer_release(&pointer);
}

void story_check_values(const char *file, int line, MirroredArray *array, size_t count,
                        const double *expected) {
  double *found = NULL;
  EXPECT(bytes_of(array) == count * sizeof *found);
  if (load(array, MIRRORED_HOST, (void **)&found) != MIRRORED_OK)
    story_fail(file, line, "%s", mirrored_last_error());
  for (size_t i = 0; i < count; i++)
    if (found[i] != expected[i])
      story_fail(file, line, "element %zu is %g, not %g", i, found[i], expected[i]);
  free(found);
}

typedef enum { INTACT, LOST, CHANGED } Fate;

/* An array that is too large for the device has only a host side to read. */
static Fate fate_of(MirroredArray *array, const void *expected) {
  Fate fate = INTACT;
  for (MirroredSide side = MIRRORED_HOST; side <= MIRRORED_DEVICE && fate == INTACT; side++) {
    void *found = NULL;
    MirroredStatus status = load(array, side, &found);
    if (status == MIRRORED_ERROR_MEMORY && side == MIRRORED_DEVICE) break;
    if (status == MIRRORED_ERROR_DEVICE) {
      fate = LOST;
    } else if (!found || memcmp(found, expected, bytes_of(array)) != 0) {
      fate = CHANGED;
    }
    free(found);
  }
  return fate;
}

/* What the message announces is put back, as a user would, so that the call can be repeated. */
static void check_kept(const char *message, const char *file, int line) {
  bool may_stop = plan.kind == FAULT_LAUNCH || plan.kind == FAULT_DRIVER ||
                  (story_faults & WITH_MESSAGES) || strstr(message, "unspecified");
  Fate announced = !may_stop                        ? INTACT
                   : strstr(message, "unspecified") ? CHANGED
                   : strstr(message, "half-way")    ? LOST
                                                    : INTACT;
  for (size_t i = 0; i < MAX_KEPT; i++)
    if (!may_stop && mirrored_array_version(kept_values(i)) != versions[i])
      story_fail(file, line, "the version of object %zu has risen: %s", i, message);
  for (size_t i = 0; i < MAX_KEPT; i++) {
    MirroredArray *array = kept_values(i);
    const void *before = values_before[call][i], *after = values_before[call + 1][i];
    Fate fate = array && before ? fate_of(array, before) : INTACT;
    if (fate == INTACT) continue;
    bool is_output = after && memcmp(before, after, bytes_of(array)) != 0;
    if (fate > announced || !is_output)
      story_fail(file, line, "object %zu is %s: %s", i, fate == LOST ? "lost" : "changed", message);
    EXPECT(mirrored_array_write(array, bytes_of(array), before) == MIRRORED_OK);
  }
}

/* ---- Calls ---- */

void story_begin_call(void) {
  EXPECT(call + 1 < MAX_CALLS);
  for (size_t i = 0; i < MAX_KEPT; i++) {
    if (is_rehearsing && kept_values(i))
      load(kept_values(i), MIRRORED_HOST, &values_before[call][i]);
    versions[i] = mirrored_array_version(kept_values(i));
  }
  error_set("%s", "");
  faults_enter();
}

bool story_end_call(MirroredStatus status, bool is_collective, const char *file, int line) {
  faults_leave();
  FaultRecord record = faults_record();
  if (is_collective) {
    int most = story_ranks.most((int)status), least = -story_ranks.most(-(int)status);
    if (least != most)
      story_fail(file, line, "the ranks have statuses from %d to %d: %s", least, most,
                 mirrored_last_error());
    record.status = (MirroredStatus)story_ranks.most((int)record.status);
  }
  if (status == MIRRORED_OK) {
    call++;
    return false;
  }
  char message[1024];
  snprintf(message, sizeof message, "%s", mirrored_last_error());
  if (refusals++ || status != record.status || !*message)
    story_fail(file, line, "attempt %zu gave status %d: %s", refusals, status, message);
  check_kept(message, file, line);
  return true;
}

/* ---- Tellings ---- */

static FaultRecord tell_once(void (*story)(void), MirroredContext *context, FaultPlan next) {
  plan = next;
  call = refusals = 0;
  story_context = context;
  if (plan.kind == FAULT_BUILD) faults_forget_programs(context);
  if (story_ranks.is_spared) next.nth = 0;
  faults_plan(next);
  story();
  kept_destroy_all();
  if (story_ranks.after_telling) story_ranks.after_telling();
  storage_free_spares();
  EXPECT(context->references == 1);
  EXPECT(mirrored_context_counter(context, MIRRORED_DEVICE_BYTES_USED) == 0);
  EXPECT(mirrored_context_counter(context, MIRRORED_HOST_BYTES_USED) == 0);
  return faults_record();
}

/* A lasting fault differs from a single one only if the call went on to try again. Returns how many
 * calls were refused. */
static size_t tell_with_each(void (*story)(void), MirroredContext *context, Fault kind) {
  bool only_lasting = kind == FAULT_BUILD && !(story_faults & WITH_COMPILING);
  size_t refused = 0;
  for (size_t nth = 1;; nth++) {
    FaultRecord record = tell_once(story, context, (FaultPlan){kind, nth, only_lasting});
    refused += refusals;
    if (!story_ranks.most(record.struck != NULL)) return refused;
    if (only_lasting || !story_ranks.most(record.was_tried_again)) continue;
    tell_once(story, context, (FaultPlan){kind, nth, true});
    refused += refusals;
  }
}

void story_tell(void (*story)(void), unsigned faults, const char *options) {
  char all_options[128];
  snprintf(all_options, sizeof all_options, "threads=2,pool=off%s%s", options ? "," : "",
           options ? options : "");
  if (!(faults & WITH_COMPILING) && !test_runs_on(DEBUG_ONLY)) faults &= ~ONLY(BUILD);
  story_faults = faults;
  if (test_runs_on(ANY_CUDA)) faults_wrap_cuda();
  MirroredContext *context = test_open(all_options);
  faults_wrap_backends(context);

  is_rehearsing = true;
  tell_once(story, context, (FaultPlan){0});
  is_rehearsing = false;
  faults_take_leak(&plan); /* what a process makes once, and keeps */

  for (Fault kind = 0; kind < FAULT_KINDS; kind++) {
    if (!(faults >> kind & 1)) continue;
    size_t refused = tell_with_each(story, context, kind);
    size_t chances = faults_record().chances[kind];
    if (getenv("TEST_VERBOSE") && !story_ranks.is_spared)
      fprintf(stderr, "%s: %zu chances, %zu refusals\n", kind_names[kind], chances, refused);
    bool may_cope = kind == FAULT_DEVICE_MEMORY || kind == FAULT_COPY;
    EXPECT(story_ranks.most(refused > 0) || may_cope || (kind != FAULT_HOST_MEMORY && !chances));
  }
  ASSERT_OK(mirrored_context_destroy(context));
  if (faults_take_leak(&plan)) story_fail(__FILE__, __LINE__, "memory has leaked");
  for (size_t i = 0; i < MAX_CALLS; i++)
    for (size_t k = 0; k < MAX_KEPT; k++) free(values_before[i][k]);
  memset(values_before, 0, sizeof values_before);
}
