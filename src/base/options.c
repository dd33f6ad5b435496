#include "base/options.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"

enum { MAX_THREADS = 4096 };

typedef struct {
  const char *begin, *end;
} Word;

#define WORD_FORMAT(word) (int)size_min((size_t)((word).end - (word).begin), 200), (word).begin

static char lower(char c) {
  return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

static Word trim(Word word) {
  while (word.begin < word.end && strchr(" \t\r\n", word.begin[0])) word.begin++;
  while (word.begin < word.end && strchr(" \t\r\n", word.end[-1])) word.end--;
  return word;
}

/* The whole of a setting. A byte-order mark comes with one that was read from a file. */
static Word whole_word(const char *text) {
  if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) text += 3;
  return trim((Word){text, text + strlen(text)});
}

/* What is pasted from a document may look right, even when a message quotes it. */
static MirroredStatus check_ascii(Word word) {
  for (const char *at = word.begin; at < word.end; at++)
    if ((unsigned char)*at > 127)
      return FAIL_ARGUMENT(
          "the character after \"%.*s\" is not ASCII; it may be a no-break space or "
          "a typographic sign",
          WORD_FORMAT(((Word){word.begin, at})));
  return MIRRORED_OK;
}

/* Takes from *rest what comes before the separator. Without one, rest->begin becomes NULL. */
static Word split(Word *rest, char separator) {
  const char *found = memchr(rest->begin, separator, (size_t)(rest->end - rest->begin));
  Word word = {rest->begin, found ? found : rest->end};
  rest->begin = found ? found + 1 : NULL;
  return trim(word);
}

static bool word_is(Word word, const char *text) {
  for (; word.begin < word.end; word.begin++, text++)
    if (lower(*word.begin) != *text) return false;
  return *text == '\0';
}

/* Takes the leading digits, of which there must be some. */
static bool take_integer(Word *word, size_t *value) {
  const char *first = word->begin;
  for (*value = 0; word->begin < word->end && is_digit(*word->begin); word->begin++) {
    if (*value > SIZE_MAX / 10 - 1) return false;
    *value = *value * 10 + (size_t)(*word->begin - '0');
  }
  return word->begin > first;
}

static bool parse_integer(Word word, size_t *value) {
  return take_integer(&word, value) && word.begin == word.end;
}

static MirroredStatus parse_count(Word word, size_t least, size_t most, size_t *count) {
  if (parse_integer(word, count) && *count >= least && *count <= most) return MIRRORED_OK;
  return FAIL_ARGUMENT("\"%.*s\" is not a number from %zu to %zu", WORD_FORMAT(word), least, most);
}

static MirroredStatus parse_size(Word word, size_t *bytes) {
  static const char *const units[][3] = {{"", "b", "b"},
                                         {"k", "kb", "kib"},
                                         {"m", "mb", "mib"},
                                         {"g", "gb", "gib"},
                                         {"t", "tb", "tib"}};
  const size_t length = (size_t)(word.end - word.begin);
  if (memchr(word.begin, ',', length))
    return FAIL_ARGUMENT("\"%.*s\" has a comma; write a decimal point, as in 0.5G, and nothing "
                         "between thousands",
                         WORD_FORMAT(word));
  size_t whole = 0;
  double fraction = 0;
  Word rest = word;
  bool valid = take_integer(&rest, &whole) ||
               (length > 1 && word.begin[0] == '.' && is_digit(word.begin[1]));
  if (valid && rest.begin < rest.end && *rest.begin == '.') {
    double place = 1;
    for (rest.begin++; rest.begin < rest.end && is_digit(*rest.begin); rest.begin++) {
      place *= 10;
      fraction += (*rest.begin - '0') / place;
    }
  }
  rest = trim(rest);
  for (size_t i = 0; valid && i < COUNT_OF(units); i++) {
    if (!word_is(rest, units[i][0]) && !word_is(rest, units[i][1]) && !word_is(rest, units[i][2]))
      continue;
    size_t unit = (size_t)1 << (10 * i);
    if (whole >= PTRDIFF_MAX / unit || (unit == 1 && memchr(word.begin, '.', length))) break;
    *bytes = whole * unit + (size_t)(fraction * (double)unit);
    return MIRRORED_OK;
  }
  return FAIL_ARGUMENT("\"%.*s\" is not a size such as 4096, 512K, 64M or 0.5G", WORD_FORMAT(word));
}

/* choices is words with '|' between them. */
static MirroredStatus parse_choice(Word word, const char *choices, int *choice) {
  Word rest = {choices, choices + strlen(choices)};
  for (*choice = 0; rest.begin; ++*choice) {
    Word candidate = split(&rest, '|');
    char text[32] = {0};
    memcpy(text, candidate.begin, (size_t)(candidate.end - candidate.begin));
    if (word_is(word, text)) return MIRRORED_OK;
  }
  return FAIL_ARGUMENT("\"%.*s\" is not one of %s", WORD_FORMAT(word), choices);
}

static MirroredStatus parse_switch(Word word, bool *on) {
  int choice = 0;
  TRY(parse_choice(word, "on|off", &choice));
  *on = choice == 0;
  return MIRRORED_OK;
}

static MirroredStatus parse_option(Word key, Word value, Options *options) {
  int choice = 0;
  if (word_is(key, "memory")) return parse_size(value, &options->memory);
  if (word_is(key, "pinned")) return parse_size(value, &options->pinned);
  if (word_is(key, "pool")) return parse_switch(value, &options->pool);
  if (word_is(key, "deterministic")) return parse_switch(value, &options->deterministic);
  if (word_is(key, "halo_check")) return parse_switch(value, &options->halo_check);
  if (word_is(key, "mpi_device")) return parse_switch(value, &options->mpi_device);
  if (word_is(key, "zero_copy")) {
    TRY(parse_choice(value, "auto|on|off|svm", &choice));
    options->zero_copy = (ZeroCopy)choice;
  } else if (word_is(key, "strategy")) {
    TRY(parse_choice(value, "auto|blocks|atomics|colours", &choice));
    options->strategy = (Strategy)choice;
  } else if (word_is(key, "threads")) {
    return parse_count(value, 1, MAX_THREADS, &options->threads);
  } else {
    return FAIL_ARGUMENT("unknown; the options are memory, pinned, pool, zero_copy, deterministic, "
                         "halo_check, mpi_device, strategy and threads");
  }
  return MIRRORED_OK;
}

static MirroredStatus parse_device(Word word, Options *options) {
  Word name = split(&word, ':');
  size_t length = size_min((size_t)(name.end - name.begin), sizeof options->backend - 1);
  for (size_t i = 0; i < length; i++) options->backend[i] = lower(name.begin[i]);
  if (word.begin && !parse_integer(trim(word), &options->device))
    return FAIL_ARGUMENT("\"%.*s\" is not a device number", WORD_FORMAT(word));
  return MIRRORED_OK;
}

/* No option starts with a digit, so a comma between digits belongs to a number. */
static Word take_option(Word *rest) {
  Word option = split(rest, ',');
  while (rest->begin && rest->begin < rest->end && is_digit(*rest->begin) &&
         option.begin < option.end && is_digit(option.end[-1]))
    option.end = split(rest, ',').end;
  return option;
}

MirroredStatus options_parse(const char *resource, Options *options) {
  *options = (Options){.device = OPTION_UNSET,
                       .memory = OPTION_UNSET,
                       .pinned = OPTION_UNSET,
                       .threads = OPTION_UNSET,
                       .pool = true};
  Word rest = whole_word(resource);
  TRY(check_ascii(rest));
  TRY(parse_device(split(&rest, ','), options));
  while (rest.begin) {
    Word value = take_option(&rest);
    if (value.begin == value.end) continue;
    Word key = split(&value, '=');
    if (!value.begin) value.begin = value.end;
    TRY_IN(parse_option(key, trim(value), options), "option \"%.*s\"", WORD_FORMAT(key));
  }
  if (options->deterministic && options->strategy == STRATEGY_ATOMICS)
    return FAIL_ARGUMENT("strategy=atomics cannot be deterministic; use strategy=colours");
  return MIRRORED_OK;
}

/* ---- The environment ---- */

static MirroredStatus read_variable(const char *variable, Word *word) {
  const char *text = getenv(variable);
  *word = whole_word(text ? text : "");
  return check_ascii(*word);
}

MirroredStatus environment_size(const char *variable, size_t *bytes) {
  Word word;
  TRY_IN(read_variable(variable, &word), "%s", variable);
  if (word.begin < word.end) TRY_IN(parse_size(word, bytes), "%s", variable);
  return MIRRORED_OK;
}

MirroredStatus environment_count(const char *variable, size_t most, size_t *count) {
  Word word;
  TRY_IN(read_variable(variable, &word), "%s", variable);
  if (word.begin < word.end) TRY_IN(parse_count(word, 0, most, count), "%s", variable);
  return MIRRORED_OK;
}
