#include "base/list_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/format.h"
#include "base/trace.h"

static const char ending[] = "\n]\n";

/* Puts the number before the extension, if the file's own name has one. */
static void add_numbered(Text *text, const char *path, size_t number) {
  const char *slash = strrchr(path, '/');
  const char *name = slash ? slash + 1 : path;
  const char *dot = strrchr(name, '.');
  if (!dot || dot == name) dot = name + strlen(name);
  text_append(text, path, (size_t)(dot - path));
  text_printf(text, ".%zu%s", number, dot);
}

static MirroredStatus refuse(const char *path, int error) {
  Text quoted = {0};
  format_quoted(&quoted, path);
  error_set("cannot write %s: %s", text_string(&quoted), strerror(error));
  text_free(&quoted);
  return MIRRORED_ERROR_ARGUMENT;
}

/* A file system without locks counts as free. */
static MirroredStatus claim(ListFile *file, const char *path, bool *is_taken) {
  struct stat facts;
  *file = (ListFile){.descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666)};
  if (file->descriptor < 0) return refuse(path, errno);
  file->is_regular = fstat(file->descriptor, &facts) == 0 && S_ISREG(facts.st_mode);
  if (!file->is_regular) return MIRRORED_OK;
  *is_taken = flock(file->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (!*is_taken && ftruncate(file->descriptor, 0) == 0) return MIRRORED_OK;
  int error = errno;
  close(file->descriptor);
  return *is_taken ? MIRRORED_OK : refuse(path, error);
}

static MirroredStatus claim_own(ListFile *file, const char *path) {
  bool is_taken = false;
  TRY(claim(file, path, &is_taken));
  if (!is_taken) return MIRRORED_OK;
  Text own = {0};
  add_numbered(&own, path, (size_t)getpid());
  MirroredStatus status = text_status(&own);
  is_taken = false;
  if (status == MIRRORED_OK) status = claim(file, own.data, &is_taken);
  if (status == MIRRORED_OK && is_taken) status = refuse(own.data, EBUSY);
  text_free(&own);
  return status;
}

MirroredStatus list_file_open(ListFile *file, const char *path, const size_t *rank) {
  struct stat facts;
  if (!rank || (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))) return claim_own(file, path);
  Text ranked = {0};
  add_numbered(&ranked, path, *rank);
  MirroredStatus status = text_status(&ranked);
  if (status == MIRRORED_OK) status = claim_own(file, ranked.data);
  text_free(&ranked);
  return status;
}

static bool write_ending(const ListFile *file) {
  return file_write_all(file->descriptor, ending, sizeof ending - 1);
}

static bool go_to_ending(const ListFile *file) {
  return !file->is_regular || lseek(file->descriptor, file->length, SEEK_SET) >= 0;
}

/* A write past `ulimit -f` would kill the process. */
static bool may_grow(const ListFile *file, size_t bytes) {
  return !file->is_regular || file_size_is_allowed((size_t)file->length + bytes + sizeof ending);
}

bool list_file_append(ListFile *file, const Text *items) {
  errno = ENOMEM;
  if (!items->failed && may_grow(file, items->length) && go_to_ending(file) &&
      file_write_all(file->descriptor, file->length ? "," : "[", 1) &&
      file_write_all(file->descriptor, items->data + 1, items->length - 1) &&
      (!file->is_regular || write_ending(file))) {
    file->length += (off_t)items->length;
    return true;
  }
  Text line = {0};
  text_printf(&line, "mirrored: MIRRORED_TRACE: the timeline ends here: %s\n", strerror(errno));
  trace_print(&line);
  text_free(&line);
  if (file->is_regular && ftruncate(file->descriptor, file->length) == 0 && file->length &&
      go_to_ending(file))
    (void)write_ending(file);
  return false;
}

void list_file_close(ListFile *file) {
  if (!file->is_regular) (void)write_ending(file);
  list_file_abandon(file);
}

void list_file_abandon(ListFile *file) {
  close(file->descriptor);
  file->descriptor = -1;
}
