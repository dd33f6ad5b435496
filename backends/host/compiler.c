#include "compiler.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/numbers.h"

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
    "-shared",
    "-pipe",
#ifdef __linux__
    "-Wl,--no-undefined",
#endif
};

enum { MAX_COMMAND_WORDS = 32 };

/* ---- Finding the compiler ---- */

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
  setting += strspn(setting, " \t");
  size_t length = strlen(setting);
  if (!find_program(setting, length, path)) {
    length = strcspn(setting, " \t");
    if (!find_program(setting, length, path)) return false;
  }
  text_append(command, path, strlen(path) + 1);
  for (setting += length; *(setting += strspn(setting, " \t")); setting += length) {
    length = strcspn(setting, " \t");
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

/* ---- A private folder for one compilation or load ---- */

typedef struct {
  char folder[PATH_MAX - 64];
  char source[PATH_MAX], object[PATH_MAX], log[PATH_MAX];
} Scratch;

static MirroredStatus scratch_failure(const char *path) {
  return FAIL(MIRRORED_ERROR_UNAVAILABLE,
              "cannot write \"%s\" (%s); set TMPDIR to a folder for the host's kernels", path,
              strerror(errno));
}

static MirroredStatus scratch_create(Scratch *scratch) {
  static atomic_uint serial; /* dlopen takes a path that it has seen for the same library */
  const char *parent = getenv("TMPDIR");
  if (!parent || parent[0] != '/' || access(parent, W_OK) != 0) parent = "/tmp";
  (void)snprintf(scratch->folder, sizeof scratch->folder, "%s/mirrored-XXXXXX", parent);
  if (!mkdtemp(scratch->folder)) return scratch_failure(parent);
  (void)snprintf(scratch->source, PATH_MAX, "%s/kernel.c", scratch->folder);
  (void)snprintf(scratch->object, PATH_MAX, "%s/kernel-%u.so", scratch->folder, serial++);
  (void)snprintf(scratch->log, PATH_MAX, "%s/log", scratch->folder);
  return MIRRORED_OK;
}

static void scratch_remove(const Scratch *scratch) {
  unlink(scratch->source);
  unlink(scratch->object);
  unlink(scratch->log);
  rmdir(scratch->folder);
}

/* ---- Compiling and loading ---- */

static int spawn_with_log(const char *const *words, const char *log, pid_t *process) {
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error) return error;
  error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!error)
    error =
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT, 0600);
  if (!error) error = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  if (!error) error = posix_spawn(process, words[0], &actions, NULL, (char *const *)words, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

static MirroredStatus compile_in(const Scratch *scratch, const Text *command, Text *binary) {
  const char *words[MAX_COMMAND_WORDS + COUNT_OF(flags) + 5] = {0};
  size_t count = 0;
  for (size_t at = 0; at < command->length; at += strlen(command->data + at) + 1) {
    if (count == MAX_COMMAND_WORDS)
      return FAIL(MIRRORED_ERROR_UNAVAILABLE, "the C compiler's command has over %zu words", count);
    words[count++] = command->data + at;
  }
  for (size_t i = 0; i < COUNT_OF(flags); i++) words[count++] = flags[i];
  words[count++] = scratch->source;
  words[count++] = "-o";
  words[count++] = scratch->object;
  words[count] = "-lm";

  pid_t process = 0;
  int error = spawn_with_log(words, scratch->log, &process);
  if (error)
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "cannot start the C compiler \"%s\": %s", words[0],
                strerror(error));
  /* Where the application reaps all children, the outcome stays 0 and the object file decides. */
  int outcome = 0;
  while (waitpid(process, &outcome, 0) < 0 && errno == EINTR) continue;
  if (outcome == 0 && file_read(scratch->object, binary)) return MIRRORED_OK;
  TRY(text_status(binary));

  Text log = {0};
  file_read(scratch->log, &log);
  error_set("the C compiler \"%s\" failed:\n%s", words[0], text_string(&log));
  text_free(&log);
  return MIRRORED_ERROR_COMPILE;
}

MirroredStatus compiler_run(Compiler *compiler, const char *source, Text *binary) {
  TRY(compiler_find(compiler));
  Scratch scratch;
  TRY(scratch_create(&scratch));
  MirroredStatus status = file_create(scratch.source, source, strlen(source))
                              ? compile_in(&scratch, &compiler->command, binary)
                              : scratch_failure(scratch.source);
  scratch_remove(&scratch);
  return status;
}

MirroredStatus shared_object_load(const char *binary, size_t bytes, void **library) {
  Scratch scratch;
  TRY(scratch_create(&scratch));
  MirroredStatus status = MIRRORED_OK;
  if (file_create(scratch.object, binary, bytes)) {
    *library = dlopen(scratch.object, RTLD_NOW | RTLD_LOCAL);
    if (!*library)
      status =
          FAIL(MIRRORED_ERROR_UNAVAILABLE,
               "cannot load a compiled kernel (%s); TMPDIR must allow programs to run", dlerror());
  } else {
    status = scratch_failure(scratch.object);
  }
  scratch_remove(&scratch);
  return status;
}
