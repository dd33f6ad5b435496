#include "child.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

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

void child_finish(const Child *child) {
  int outcome;
  fclose(child->input);
  if (waitpid(child->process, &outcome, 0) < 0 || outcome != 0) fail("%s failed", child->program);
  fclose(child->output);
}
