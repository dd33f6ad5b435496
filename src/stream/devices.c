#include "stream/devices.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/trace.h"
#include "launch/runner.h"

/* ---- The list ---- */

static MirroredStatus check_list(size_t count, MirroredContext *const *contexts) {
  if (!count) return FAIL_ARGUMENT("the list of devices is empty");
  if (!contexts) return FAIL_ARGUMENT("devices is NULL");
  for (size_t i = 0; i < count; i++) {
    if (!contexts[i]) return FAIL_ARGUMENT("device %zu is NULL", i);
    for (size_t earlier = 0; earlier < i; earlier++)
      if (contexts[earlier] == contexts[i])
        return FAIL_ARGUMENT("devices %zu and %zu are the same context, \"%s\"", earlier, i,
                             contexts[i]->resource);
  }
  return MIRRORED_OK;
}

MirroredStatus devices_assign(Devices *devices, size_t count, MirroredContext *const *contexts) {
  TRY(check_list(count, contexts));
  Devices made = {count, calloc(count, sizeof(Lane)), calloc(count, sizeof(Replica *))};
  if (!made.lanes || !made.replicas) {
    free(made.lanes);
    free(made.replicas);
    return FAIL_HOST_MEMORY("a list of devices");
  }
  for (size_t i = 0; i < count; i++) {
    references_add(&contexts[i]->references);
    made.lanes[i] = (Lane){.context = contexts[i], .replicas = &made.replicas[i]};
    for (size_t old = 0; old < devices->count; old++) {
      if (devices->lanes[old].context != contexts[i]) continue;
      made.replicas[i] = devices->replicas[old];
      devices->replicas[old] = NULL;
    }
  }
  devices_free(devices);
  *devices = made;
  return MIRRORED_OK;
}

void devices_free(Devices *devices) {
  for (size_t i = 0; i < devices->count; i++) {
    replicas_free(&devices->replicas[i]);
    mirrored_context_destroy(devices->lanes[i].context);
  }
  free(devices->lanes);
  free(devices->replicas);
  *devices = (Devices){0};
}

/* ---- A thread for each lane ---- */

typedef struct {
  Course course;
  const Scope *scope;    /* the caller's, which each thread repeats; may be NULL */
  pthread_mutex_t mutex; /* guards the rest */
  pthread_cond_t changed;
  size_t running;
  MirroredStatus status; /* the first failure */
  char message[ERROR_BYTES];
} Team;

typedef struct {
  Runner runner;
  pthread_t thread;
} Member;

static MirroredStatus lane_status(const Runner *runner, MirroredStatus status) {
  if (status != MIRRORED_OK)
    error_prefix("device %zu, \"%s\"", runner->index, runner->lane->context->resource);
  return status;
}

/* Under the mutex, while there are threads. */
static void note(Team *team, MirroredStatus status) {
  if (status == MIRRORED_OK || team->status != MIRRORED_OK) return;
  team->course.is_stopped = true;
  team->status = status;
  (void)snprintf(team->message, sizeof team->message, "%s", mirrored_last_error());
}

static MirroredStatus wake_caller(Runner *runner) {
  Team *team = runner->user;
  if (!team->course.pass->progress) return MIRRORED_OK;
  pthread_mutex_lock(&team->mutex);
  pthread_cond_signal(&team->changed);
  pthread_mutex_unlock(&team->mutex);
  return MIRRORED_OK;
}

static void *run_lane(void *data) {
  Runner *runner = data;
  Team *team = runner->user;
  enclosure_set(&team->course.enclosure);
  const Scope *scope = team->scope;
  MirroredStatus status =
      lane_status(runner, scope ? TRACED(OPERATION, scope->kind, scope->name, runner_run(runner))
                                : runner_run(runner));
  pthread_mutex_lock(&team->mutex);
  note(team, status);
  team->running--;
  pthread_cond_signal(&team->changed);
  pthread_mutex_unlock(&team->mutex);
  return NULL;
}

/* Called with the mutex, which it lets go while the progress function runs. */
static void report_until_done(Team *team) {
  for (size_t reported = 0;;) {
    size_t done = team->course.rows_done;
    if (done > reported && !team->course.is_stopped) {
      pthread_mutex_unlock(&team->mutex);
      MirroredStatus status = course_report(&team->course, reported = done);
      pthread_mutex_lock(&team->mutex);
      note(team, status);
    } else if (team->running) {
      pthread_cond_wait(&team->changed, &team->mutex);
    } else {
      return;
    }
  }
}

static void run_lanes(Team *team, Member *members) {
  size_t started = 0;
  pthread_mutex_lock(&team->mutex);
  for (; started < team->course.lanes; started++, team->running++) {
    if (!pthread_create(&members[started].thread, NULL, run_lane, &members[started].runner))
      continue;
    note(team, FAIL_HOST_MEMORY("another thread"));
    break;
  }
  report_until_done(team);
  pthread_mutex_unlock(&team->mutex);
  for (size_t i = 0; i < started; i++) pthread_join(members[i].thread, NULL);
}

static void share_equally(Course *course, Member *members) {
  const size_t rows = course->pass->rows, lanes = course->lanes;
  for (size_t i = 0, first = 0; i < lanes; i++) {
    size_t end = first + rows / lanes + (i < rows % lanes);
    members[i].runner.share = (Range){first, end};
    first = end;
  }
  course->next_row = rows;
}

static MirroredStatus run_team(Team *team, const Devices *devices, Member *members) {
  size_t begun = 0;
  bool is_deterministic = false;
  for (; begun < devices->count && team->status == MIRRORED_OK; begun++) {
    Runner *runner = &members[begun].runner;
    const Lane *lane = &devices->lanes[begun];
    note(team, lane_status(runner, runner_begin(runner, &team->course, lane, begun)));
    runner->on_block = wake_caller;
    runner->user = team;
    is_deterministic |= lane->context->options.deterministic;
  }
  if (team->status == MIRRORED_OK && is_deterministic) share_equally(&team->course, members);
  if (team->status == MIRRORED_OK) run_lanes(team, members);
  for (size_t i = 0; i < begun; i++)
    note(team, lane_status(&members[i].runner, runner_end(&members[i].runner, MIRRORED_OK)));
  return team->status == MIRRORED_OK ? MIRRORED_OK : FAIL(team->status, "%s", team->message);
}

MirroredStatus devices_run(const Devices *devices, const Pass *pass) {
  if (devices->count == 1 || !pass->rows) return pass_run(pass, devices->lanes);
  Member *members = malloc(devices->count * sizeof *members);
  if (!members) return FAIL_HOST_MEMORY("a run on several devices");
  Team team = {.scope = trace_scope(),
               .mutex = PTHREAD_MUTEX_INITIALIZER,
               .changed = PTHREAD_COND_INITIALIZER};
  MirroredStatus status = course_begin(&team.course, pass, devices->lanes, devices->count);
  if (status == MIRRORED_OK) status = course_end(&team.course, run_team(&team, devices, members));
  pthread_cond_destroy(&team.changed);
  pthread_mutex_destroy(&team.mutex);
  free(members);
  return status;
}
