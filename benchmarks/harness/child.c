#include "child.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "check.h"
#include "label.h"

static pid_t latest;

Child child_start(const char *const *words) {
  int input[2], output[2];
  CHECK_PEER(pipe2(input, O_CLOEXEC));
  CHECK_PEER(pipe2(output, O_CLOEXEC));
  posix_spawn_file_actions_t actions;
  CHECK_PEER(posix_spawn_file_actions_init(&actions));
  CHECK_PEER(posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO));
  CHECK_PEER(posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO));
  Child child = {
      .program = words[0], .input = fdopen(input[1], "w"), .output = fdopen(output[0], "r")};
  if (!child.input || !child.output ||
      posix_spawn(&child.process, words[0], &actions, NULL, (char *const *)words, environ) != 0)
    fail("cannot start %s", words[0]);
  posix_spawn_file_actions_destroy(&actions);
  close(input[0]);
  close(output[1]);
  latest = child.process;
  return child;
}

Child child_start_threads(const char *const *words) {
  setenv("OMP_PROC_BIND", "true", 1);
  const Child child = child_start(words);
  unsetenv("OMP_PROC_BIND");
  return child;
}

Child child_start_ranks(const char *mpiexec, const char *program, int ranks) {
  setenv("OPENBLAS_NUM_THREADS", "1", 1);                /* each rank has one core */
  setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", 0); /* huge pages, as our arrays have */
  Label number = label("%d", ranks);
  Child child = child_start((const char *[]){mpiexec, "-n", number.text, program, NULL});
  if (child_read_number(&child) != ranks) fail("%s did not start on %d ranks", program, ranks);
  return child;
}

double child_read_number(const Child *child) {
  char line[256];
  if (!fgets(line, sizeof line, child->output)) fail("%s gave no answer", child->program);
  char *end;
  double number = strtod(line, &end);
  if (end == line) fail("%s answered: %s", child->program, line);
  return number;
}

double child_busy_seconds(void) {
  clockid_t clock;
  struct timespec time;
  if (!latest || clock_getcpuclockid(latest, &clock) != 0 || clock_gettime(clock, &time) != 0)
    return 0;
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void child_finish(const Child *child) {
  if (latest == child->process) latest = 0;
  int outcome;
  fclose(child->input);
  if (waitpid(child->process, &outcome, 0) < 0 || outcome != 0) fail("%s failed", child->program);
  fclose(child->output);
}
