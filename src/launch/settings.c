#include "launch/settings.h"

#include "base/numbers.h"
#include "device/context.h"
#include "launch/tokens.h"

static const char blanks[] = " \t\r\n\f\v";

MirroredLanguage mirrored_context_language(const MirroredContext *context) {
  if (!context) return MIRRORED_LANGUAGE_C;
  return executor_properties(context_executor(context, context_active_side(context)))->language;
}

MirroredStatus language_check(MirroredLanguage language) {
  if ((unsigned)language < LANGUAGE_COUNT) return MIRRORED_OK;
  return FAIL_ARGUMENT("%d is not a MirroredLanguage", (int)language);
}

const char *language_name(MirroredLanguage language) {
  static const char *const names[LANGUAGE_COUNT] = {"C", "OpenCL C", "CUDA C"};
  return names[language];
}

/* Takes the new text over. */
static MirroredStatus replace(Text *old, Text *text) {
  MirroredStatus status = text_status(text);
  text_free(status == MIRRORED_OK ? old : text);
  if (status == MIRRORED_OK) *old = *text;
  return status;
}

/* ---- Definitions ---- */

/* Compilers join the next line even if blanks follow the backslash, and ??/ is one too. */
static MirroredStatus check_value(const char *value) {
  if (strpbrk(value, "\r\n")) return FAIL_ARGUMENT("its value has more than one line");
  if (strstr(value, "/*") || strstr(value, "//")) return FAIL_ARGUMENT("its value has a comment");
  size_t length = strlen(value);
  while (length && strchr(blanks, value[length - 1])) length--;
  if ((length >= 1 && value[length - 1] == '\\') ||
      (length >= 3 && strncmp(value + length - 3, "?\?/", 3) == 0))
    return FAIL_ARGUMENT("its value ends in a backslash");
  return MIRRORED_OK;
}

static MirroredStatus check_definition(const char *name, const char *value) {
  if (!is_identifier(name)) return FAIL_ARGUMENT("its name must be a C identifier");
  if (is_library_name(name))
    return FAIL_ARGUMENT("names that start with mirrored_ or MIRRORED_ are the library's");
  return value ? check_value(value) : MIRRORED_OK;
}

/* The start of the line that defines the name, else the end of the lines. */
static const char *find_line(const char *line, const char *name) {
  for (size_t length = strlen(name); *line; line = strchr(line, '\n') + 1) {
    const char *defined = line + strlen("#define ");
    if (strncmp(defined, name, length) == 0 && defined[length] == ' ') break;
  }
  return line;
}

MirroredStatus settings_define(Settings *settings, const char *name, const char *value) {
  TRY_IN(check_definition(name, value), "definition \"%.200s\"", name);
  const char *lines = text_string(&settings->definitions);
  const char *old = find_line(lines, name);
  Text text = {0};
  text_append(&text, lines, (size_t)(old - lines));
  if (value) text_printf(&text, "#define %s %s\n", name, value);
  if (*old) text_add(&text, strchr(old, '\n') + 1);
  return replace(&settings->definitions, &text);
}

MirroredStatus settings_prefix(const Settings *settings, const char *source, Text *text) {
  if (settings->definitions.length) text_printf(text, "%s#line 1\n", settings->definitions.data);
  text_add(text, source);
  return text_status(text);
}

/* ---- Flags ---- */

MirroredStatus settings_set_flags(Settings *settings, MirroredLanguage language,
                                  const char *flags) {
  TRY(language_check(language));
  Text text = {0};
  while (flags && *(flags += strspn(flags, blanks))) {
    size_t length = strcspn(flags, blanks);
    text_append(&text, flags, length);
    text_add(&text, " ");
    flags += length;
  }
  return replace(&settings->flags[language], &text);
}

static bool names_files(const char *flags) {
  static const char *const starts[] = {"-I", "-i", "-L", "--include", "--pre-include", "@"};
  for (; *flags; flags = strchr(flags, ' ') + 1)
    for (size_t i = 0; i < COUNT_OF(starts); i++)
      if (strncmp(flags, starts[i], strlen(starts[i])) == 0) return true;
  return false;
}

void settings_apply(const Settings *settings, MirroredLanguage language, ProgramSource *source) {
  source->flags = text_string(&settings->flags[language]);
  source->reads_files |= names_files(source->flags);
}

const char *settings_show(Settings *settings, Text *text) {
  text_free(&settings->shown);
  settings->shown = *text;
  *text = (Text){0};
  return text_string(&settings->shown);
}

void settings_free(Settings *settings) {
  text_free(&settings->definitions);
  for (size_t i = 0; i < LANGUAGE_COUNT; i++) text_free(&settings->flags[i]);
  text_free(&settings->shown);
}
