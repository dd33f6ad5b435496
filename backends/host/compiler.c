#include "compiler.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backend/words.h"
#include "base/files.h"
#include "base/numbers.h"
#include "scratch.h"

/* No flag here lets the compiler reorder arithmetic or forget NaNs. */
static const char *const flags[] = {
    "-std=c11",
    "-O3",
#if defined(__x86_64__) || defined(__i386__)
    "-march=native",
#elif defined(__aarch64__) || defined(__powerpc64__)
    "-mcpu=native",
#endif
    "-fno-math-errno",
    "-fno-trapping-math",
    "-ffp-contract=fast",
    "-fvisibility=hidden",
    "-fPIC",
    "-pipe",
};

static const char link_flags[] = "-shared "
#ifdef __linux__
                                 "-Wl,--no-undefined "
#endif
                                 "-lm ";

/* ---- Finding the compiler ---- */

static const char blanks[] = " \t\r\n";

static bool is_program(const char *path) {
  struct stat file;
  return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

static bool find_program(const char *name, size_t length, char path[PATH_MAX]) {
  if (memchr(name, '/', length))
    return snprintf(path, PATH_MAX, "%.*s", (int)length, name) < PATH_MAX && is_program(path);
  const char *folders = getenv("PATH");
  for (folders = folders ? folders : "/usr/bin:/bin"; *folders; folders += *folders == ':') {
    int size = (int)strcspn(folders, ":");
    if (size &&
        snprintf(path, PATH_MAX, "%.*s/%.*s", size, folders, (int)length, name) < PATH_MAX &&
        is_program(path))
      return true;
    folders += size;
  }
  return false;
}

/* setting is one program, whose path may have spaces, or else words such as "ccache gcc -m64". */
static bool parse_command(const char *setting, Text *command) {
  char path[PATH_MAX];
  setting += strspn(setting, blanks);
  size_t length = strlen(setting);
  while (length && strchr(blanks, setting[length - 1])) length--;
  if (!find_program(setting, length, path)) {
    length = strcspn(setting, blanks);
    if (!find_program(setting, length, path)) return false;
  }
  text_append(command, path, strlen(path) + 1);
  for (setting += length; *(setting += strspn(setting, blanks)); setting += length) {
    length = strcspn(setting, blanks);
    text_append(command, setting, length);
    text_append(command, "", 1);
  }
  return true;
}

static MirroredStatus find_command(Text *command) {
  static const char *const variables[] = {"MIRRORED_CC", "CC"};
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *setting = getenv(variables[i]);
    if (!setting || !*setting) continue;
    if (parse_command(setting, command)) return text_status(command);
    return FAIL(MIRRORED_ERROR_UNAVAILABLE,
                "no C compiler for the host's kernels: %s is \"%s\", which is not a program",
                variables[i], setting);
  }
  if (parse_command("cc", command) || parse_command("gcc", command) ||
      parse_command("clang", command))
    return text_status(command);
  return FAIL(
      MIRRORED_ERROR_UNAVAILABLE,
      "no C compiler for the host's kernels: cc, gcc and clang are not on the PATH; install "
      "one, or name it in MIRRORED_CC");
}

/* What "native" means here, since machines may share a cache folder. */
static void describe_processor(Text *description) {
  static const char *const keys[] = {"vendor_id", "cpu family", "model", "flags",
                                     "Features",  "CPU ",       "cpu\t", "isa"};
  char line[8192] = {0};
  FILE *file = fopen("/proc/cpuinfo", "re");
  if (!file) {
    if (gethostname(line, sizeof line - 1) == 0) text_add(description, line);
    return;
  }
  while (fgets(line, sizeof line, file) && line[0] != '\n')
    for (size_t i = 0; i < COUNT_OF(keys); i++)
      if (strncmp(line, keys[i], strlen(keys[i])) == 0) text_add(description, line);
  (void)fclose(file);
}

/* A program's size and time stand for its version, which would take a process to ask for. */
static void describe(const Text *command, Text *description) {
  for (size_t at = 0; at < command->length; at += strlen(command->data + at) + 1) {
    const char *word = command->data + at;
    char path[PATH_MAX];
    struct stat file;
    text_printf(description, "%s\n", word);
    if (find_program(word, strlen(word), path) && stat(path, &file) == 0)
      text_printf(description, "%jd %jd\n", (intmax_t)file.st_size, (intmax_t)file.st_mtime);
  }
  for (size_t i = 0; i < COUNT_OF(flags); i++) text_printf(description, "%s ", flags[i]);
  text_add(description, link_flags);
  static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH"};
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *setting = getenv(variables[i]);
    text_printf(description, "\n%s=%s\n", variables[i], setting ? setting : "");
  }
  describe_processor(description);
}

MirroredStatus compiler_find(Compiler *compiler) {
  if (compiler->command.length) return MIRRORED_OK;
  MirroredStatus status = find_command(&compiler->command);
  if (status == MIRRORED_OK) {
    describe(&compiler->command, &compiler->description);
    status = text_status(&compiler->description);
  }
  if (status != MIRRORED_OK) compiler_free(compiler);
  return status;
}

void compiler_free(Compiler *compiler) {
  text_free(&compiler->command);
  text_free(&compiler->description);
}

/* ---- Compiling ---- */

/* A compiler waits for children of its own, which it cannot if it inherits an ignored SIGCHLD. */
static int spawn(const char *const *words, const posix_spawn_file_actions_t *actions,
                 pid_t *process) {
  posix_spawnattr_t attributes;
  int error = posix_spawnattr_init(&attributes);
  if (error) return error;
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
  error = posix_spawn(process, words[0], actions, &attributes, (char *const *)words, environ);
  posix_spawnattr_destroy(&attributes);
  return error;
}

static int spawn_with_log(const char *const *words, const char *log, pid_t *process) {
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error) return error;
  error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!error)
    error = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log,
                                             O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (!error) error = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  if (!error) error = spawn(words, &actions, process);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/* Runs the words, and frees them. They must make the file `result`. */
static MirroredStatus run_step(const Scratch *scratch, Words *words, const char *result) {
  const char *const *list = NULL;
  MirroredStatus status = words_list(words, &list);
  pid_t process = 0;
  int error = status == MIRRORED_OK ? spawn_with_log(list, scratch->log, &process) : 0;
  if (error)
    status = FAIL(MIRRORED_ERROR_UNAVAILABLE, "cannot start the C compiler \"%s\": %s", list[0],
                  strerror(error));
  /* Where the application reaps all children, the outcome stays 0 and the result decides. */
  int outcome = 0;
  while (status == MIRRORED_OK && waitpid(process, &outcome, 0) < 0 && errno == EINTR) continue;
  if (status == MIRRORED_OK && (outcome != 0 || access(result, R_OK) != 0)) {
    Text log = {0};
    file_read(scratch->log, &log);
    status = FAIL(MIRRORED_ERROR_COMPILE, "the C compiler \"%s\" failed:\n%s", list[0],
                  text_string(&log));
    text_free(&log);
  }
  words_free(words);
  return status;
}

static Words start_command(const Text *command, const char *input, const char *users_flags) {
  Words words = {0};
  for (size_t at = 0; at < command->length; at += strlen(command->data + at) + 1)
    words_add(&words, command->data + at);
  for (size_t i = 0; i < COUNT_OF(flags); i++) words_add(&words, flags[i]);
  words_add(&words, input);
  words_split(&words, users_flags);
  return words;
}

/* In two steps, since only with -c does every compiler put its stack usage beside the output. */
static MirroredStatus compile_in(const Scratch *scratch, const Text *command, const Source *source,
                                 Text *binary, Frames *frames) {
  Words words = start_command(command, scratch->source, source->flags);
  words_split(&words, "-fno-lto -fstack-usage -c -o ");
  words_add(&words, scratch->object);
  TRY(run_step(scratch, &words, scratch->object));

  words = start_command(command, scratch->object, source->flags);
  words_split(&words, link_flags);
  words_add(&words, "-o");
  words_add(&words, scratch->library);
  TRY(run_step(scratch, &words, scratch->library));

  Text usage = {0};
  *frames = frames_parse(file_read(scratch->usage, &usage) ? text_string(&usage) : NULL);
  MirroredStatus status = text_status(&usage);
  text_free(&usage);
  TRY(status);
  if (file_read(scratch->library, binary)) return MIRRORED_OK;
  TRY(text_status(binary));
  return scratch_failure(scratch->library);
}

MirroredStatus compiler_run(Compiler *compiler, const Source *source, Text *binary,
                            Frames *frames) {
  TRY(compiler_find(compiler));
  Scratch scratch;
  TRY(scratch_create(&scratch));
  MirroredStatus status = file_create(scratch.source, source->text, strlen(source->text))
                              ? compile_in(&scratch, &compiler->command, source, binary, frames)
                              : scratch_failure(scratch.source);
  scratch_remove(&scratch);
  return status;
}
