#include "trial.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MAX_OWNED = 256,
  MAX_UNITS = 160, /* beyond this, the references would take too long */
};

typedef struct {
  OwnedKind kind;
  void *object;
} Owned;

struct Trial {
  const Session *session;
  MirroredContext *context;
  bool has_two_buffers;
  uint64_t to_device, to_host; /* the counters, as last seen */
  uint64_t random;
  Owned owned[MAX_OWNED];
  size_t owned_count;
  char step[128], failure[4096];
  jmp_buf end;
};

/* ---- Failing ---- */

void trial_step(Trial *trial, const char *format, ...) {
  va_list values;
  va_start(values, format);
  vsnprintf(trial->step, sizeof trial->step, format, values);
  va_end(values);
}

void trial_fail(Trial *trial, const char *format, ...) {
  va_list values;
  va_start(values, format);
  vsnprintf(trial->failure, sizeof trial->failure, format, values);
  va_end(values);
  longjmp(trial->end, 1);
}

void must(Trial *trial, MirroredStatus status) {
  if (status != MIRRORED_OK) trial_fail(trial, "%s", mirrored_last_error());
}

static void read_counters(Trial *trial) {
  trial->to_device = mirrored_context_counter(trial->context, MIRRORED_BYTES_TO_DEVICE);
  trial->to_host = mirrored_context_counter(trial->context, MIRRORED_BYTES_TO_HOST);
}

void expect_copied(Trial *trial, size_t to_device, size_t to_host) {
  if (!trial->has_two_buffers) to_device = to_host = 0;
  uint64_t old_up = trial->to_device, old_down = trial->to_host;
  read_counters(trial);
  uint64_t up = trial->to_device - old_up, down = trial->to_host - old_down;
  if (up != to_device || down != to_host)
    trial_fail(trial,
               "copied %" PRIu64 " bytes to the device and %" PRIu64
               " to the host, expected %zu and %zu",
               up, down, to_device, to_host);
}

void trial_forget_copies(Trial *trial) {
  read_counters(trial);
}

void trial_expect_two_buffers(Trial *trial) {
  trial->has_two_buffers = true;
}

/* ---- Owning ---- */

static MirroredStatus destroy(Owned owned) {
  switch (owned.kind) {
  case OWNED_MEMORY: free(owned.object); break;
  case OWNED_CONTEXT: return mirrored_context_destroy(owned.object);
  case OWNED_ARRAY: return mirrored_array_destroy(owned.object);
  case OWNED_EXPRESSION: return mirrored_expression_destroy(owned.object);
  case OWNED_SET: return mirrored_set_destroy(owned.object);
  case OWNED_MAP: return mirrored_map_destroy(owned.object);
  case OWNED_DAT: return mirrored_dat_destroy(owned.object);
  case OWNED_MATRIX: return mirrored_matrix_destroy(owned.object);
  case OWNED_PAIRWISE: return mirrored_pairwise_destroy(owned.object);
  case OWNED_LOOP: return mirrored_parloop_destroy(owned.object);
  case OWNED_TIMER: return mirrored_timer_destroy(owned.object);
  }
  return MIRRORED_OK;
}

void *trial_own(Trial *trial, OwnedKind kind, void *object) {
  Owned owned = {kind, object};
  if (trial->owned_count == MAX_OWNED) {
    destroy(owned);
    trial_fail(trial, "the check holds over %d objects", MAX_OWNED);
  }
  trial->owned[trial->owned_count++] = owned;
  return object;
}

void *trial_allocate(Trial *trial, size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory) trial_fail(trial, "the host has no room for %zu bytes", count * size);
  return trial_own(trial, OWNED_MEMORY, memory);
}

size_t trial_mark(const Trial *trial) {
  return trial->owned_count;
}

void trial_release(Trial *trial, size_t mark) {
  while (trial->owned_count > mark) must(trial, destroy(trial->owned[--trial->owned_count]));
}

/* ---- The device ---- */

static void use_context(Trial *trial, MirroredContext *context) {
  trial->context = context;
  trial->has_two_buffers = !mirrored_context_property(context, MIRRORED_PROPERTY_ONE_BUFFER);
  read_counters(trial);
}

MirroredContext *trial_context(const Trial *trial) {
  return trial->context;
}

void trial_reopen(Trial *trial, const char *options) {
  size_t size = strlen(trial->session->resource) + strlen(options) + 2;
  char *resource = trial_allocate(trial, size, 1);
  snprintf(resource, size, "%s,%s", trial->session->resource, options);
  MirroredContext *context;
  must(trial, mirrored_context_create(resource, &context));
  use_context(trial, trial_own(trial, OWNED_CONTEXT, context));
}

MirroredType usable_type(const MirroredContext *context, MirroredType type) {
  if (mirrored_context_property(context, MIRRORED_PROPERTY_HAS_FLOAT64)) return type;
  if (type == MIRRORED_FLOAT64) return MIRRORED_FLOAT32;
  return type == MIRRORED_COMPLEX128 ? MIRRORED_COMPLEX64 : type;
}

size_t trial_length(const Trial *trial) {
  size_t units = mirrored_context_property(trial->context, MIRRORED_PROPERTY_COMPUTE_UNITS);
  return 9001 + 4096 * (units < MAX_UNITS ? units : MAX_UNITS);
}

/* SplitMix64. */
uint64_t trial_random(Trial *trial) {
  uint64_t bits = trial->random += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/* ---- Running ---- */

static bool passes(Trial *trial, Check check, const void *data) {
  if (setjmp(trial->end)) return false;
  check(trial, data);
  must(trial, mirrored_context_synchronize(trial->context));
  trial_release(trial, 0);
  return true;
}

void trial_run(Session *session, Check check, const void *data, const char *name_format, ...) {
  /* A seed of its own, so that memory from the pool never holds the right answer already. */
  Trial trial = {.session = session, .random = session->passed + session->failed};
  use_context(&trial, session->context);
  bool has_passed = passes(&trial, check, data);
  while (trial.owned_count) destroy(trial.owned[--trial.owned_count]);

  printf("%-6s ", has_passed ? "ok" : "FAILED");
  va_list values;
  va_start(values, name_format);
  vprintf(name_format, values);
  va_end(values);
  if (!has_passed) printf(": %s%s%s", trial.step, *trial.step ? ": " : "", trial.failure);
  putchar('\n');
  fflush(stdout);
  *(has_passed ? &session->passed : &session->failed) += 1;
}
