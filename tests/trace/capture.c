#include "capture.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/folders.h"

static const char *log_path;
static size_t bytes_taken;
static int real_errors;

static MirroredStatus restore_errors(void *unused) {
  (void)unused;
  unsetenv("MIRRORED_LOG");
  dup2(real_errors, STDERR_FILENO);
  close(real_errors);
  return MIRRORED_OK;
}

void capture_log(const char *setting) {
  setenv("MIRRORED_LOG", setting, 1);
  log_path = test_path(test_folder(), "errors");
  int file = open(log_path, O_WRONLY | O_CREAT | O_APPEND, 0600);
  ck_assert_int_ge(file, 0);
  real_errors = dup(STDERR_FILENO);
  dup2(file, STDERR_FILENO);
  close(file);
  test_defer(&real_errors, restore_errors);
}

static const char *contents_from(const char *path, size_t first) {
  struct stat facts;
  int file = open(path, O_RDONLY);
  ASSERT_THAT(file >= 0 && fstat(file, &facts) == 0, "cannot read %s", path);
  size_t bytes = (size_t)facts.st_size - first;
  char *text = test_allocate(bytes + 1, 1);
  ASSERT_THAT(pread(file, text, bytes, (off_t)first) == (ssize_t)bytes, "cannot read %s", path);
  close(file);
  return text;
}

const char *contents_of(const char *path) {
  return contents_from(path, 0);
}

const char *captured(void) {
  const char *text = contents_from(log_path, bytes_taken);
  bytes_taken += strlen(text);
  return text;
}

size_t count_in(const char *text, const char *fragment) {
  size_t count = 0;
  for (; (text = strstr(text, fragment)); text++) count++;
  return count;
}

void check_logged(const char *file, int line, const char *const *lines) {
  char expected[4096] = "";
  for (size_t length = 0; *lines; lines++)
    length += (size_t)snprintf(expected + length, sizeof expected - length, "mirrored (%s): %s\n",
                               mirrored_context_resource(test_context()), *lines);
  const char *text = captured();
  if (strcmp(text, expected) != 0)
    test_fail(file, line, "it logged\n%.2000sand not\n%s", text, expected);
}

MirroredArray *named_ones(MirroredContext *context, const char *name, size_t count) {
  double *ones = test_allocate(count, sizeof *ones);
  for (size_t i = 0; i < count; i++) ones[i] = 1;
  MirroredArray *array = NULL;
  ASSERT_OK(mirrored_array_create_from(context, MIRRORED_FLOAT64, 1, &count, ones, &array));
  ASSERT_OK(mirrored_array_set_name(array, name));
  return array;
}

void touch(MirroredArray *array, MirroredSide side, MirroredAccess access) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(array, side, access, &pointer));
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

void touch_rows(MirroredArray *array, size_t first, size_t rows, MirroredSide side,
                MirroredAccess access) {
  MirroredArray *view = NULL;
  ASSERT_OK(mirrored_array_view(array, first, rows, &view));
  touch(view, side, access);
  ASSERT_OK(mirrored_array_destroy(view));
}

void add_to(MirroredArray *y, MirroredArray *x) {
  ASSERT_OK(mirrored_array_axpy(mirrored_scalar_real(1), x, y));
}
