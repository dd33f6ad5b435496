/* The variables that turn on the log, the timeline and NVTX. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/format.h"
#include "base/nvtx.h"
#include "base/timeline.h"
#include "base/trace.h"

/* In any case, by ASCII's rules and not the locale's. */
static bool is_word(const char *text, size_t length, const char *word) {
  for (size_t i = 0; i < length; i++)
    if (!word[i] || (text[i] != word[i] && text[i] != word[i] - 'a' + 'A')) return false;
  return !word[length];
}

static MirroredStatus refuse_log(const char *value, const char *word, size_t length) {
  Text wrong = {0};
  Text message = {0};
  text_append(&wrong, word, length);
  format_quoted(&message, value);
  text_add(&message, ": ");
  format_quoted(&message, text_string(&wrong));
  error_set("MIRRORED_LOG %s is not a log; use copies, summary, copies,summary or off",
            text_string(&message));
  text_free(&wrong);
  text_free(&message);
  return MIRRORED_ERROR_ARGUMENT;
}

static MirroredStatus parse_log(const char *value, TraceSettings *settings) {
  static const char separators[] = ", \t\r\n";
  for (const char *word = value; *(word += strspn(word, separators));) {
    size_t length = strcspn(word, separators);
    if (is_word(word, length, "copies")) {
      settings->logs_copies = true;
    } else if (is_word(word, length, "summary")) {
      settings->logs_summary = true;
    } else if (!is_word(word, length, "off")) {
      return refuse_log(value, word, length);
    }
    word += length;
  }
  return MIRRORED_OK;
}

/* A program with raised privileges takes no path from its caller. */
static const char *path_in(const char *variable) {
  const char *path = secure_getenv(variable);
  return path && *path ? path : NULL;
}

static atomic_bool has_tried;

static MirroredStatus start_tools(void) {
  has_tried = true;
  const char *tool =
      path_in(sizeof(void *) == 8 ? "NVTX_INJECTION64_PATH" : "NVTX_INJECTION32_PATH");
  if (tool) nvtx_attach(tool);
  const char *file = path_in("MIRRORED_TRACE");
  if (file) TRY_IN(timeline_open(file), "MIRRORED_TRACE");
  return MIRRORED_OK;
}

MirroredStatus trace_configure(TraceSettings *settings) {
  *settings = (TraceSettings){0};
  const char *log = getenv("MIRRORED_LOG");
  if (log) TRY(parse_log(log, settings));
  TRY(start_tools());
  settings->has_timeline = timeline_is_open();
  return MIRRORED_OK;
}

void trace_configure_once(void) {
  if (!has_tried) (void)start_tools();
}

void trace_print(const Text *lines) {
  if (!lines->failed) (void)file_write_all(STDERR_FILENO, lines->data, lines->length);
}
