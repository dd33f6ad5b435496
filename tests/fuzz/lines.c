#include "lines.h"

#include <stdlib.h>

#include "launch/directives.h"

/* A mark is this, and then six digits for its line and six for its own number. */
static const char mark_start[] = "8642";
enum { MARK_LENGTH = 16, MILLION = 1000000 };

enum { IS_WRITTEN = 1, IS_IN_PLACE = 2 };

/* The next token of either list. */
static const Token *take_token(const Token **code, const Token **directive) {
  return (*code)->text < (*directive)->text ? (*code)++ : (*directive)++;
}

static size_t count_lines(const char *from, const char *end) {
  size_t count = 0;
  for (; from < end; from++) count += *from == '\n';
  return count;
}

static bool can_be_marked(const Tokens *tokens) {
  for (const Token *token = tokens->code; token->kind != TOKEN_END; token++)
    if (token_is(token, "#") || token_is(token, "\\")) return false;
  for (const Token *hash = tokens->directives; hash->kind != TOKEN_END; hash = directive_next(hash))
    if (token_is(hash + 1, "line")) return false;
  return !strstr(tokens->text, mark_start);
}

bool lines_mark(const char *source, Text *marked) {
  Tokens tokens;
  CHECK_OK(tokens_split(source, &tokens));
  const bool can = can_be_marked(&tokens);
  const char *copied = source;
  size_t line = 1, number = 0;
  for (const Token *token = tokens.code; can && token->kind != TOKEN_END; token++) {
    if (!token_is(token, "1") && !token_is(token, "2")) continue;
    line += count_lines(copied, token->text);
    text_append(marked, copied, (size_t)(token->text - copied));
    text_printf(marked, "%s%06zu%06zu", mark_start, line, number++);
    copied = token->text + 1;
  }
  if (can) text_add(marked, copied);
  tokens_free(&tokens);
  return can;
}

static bool read_mark(const Token *token, size_t *line, size_t *number) {
  if (token->kind != TOKEN_NUMBER || token->length != MARK_LENGTH ||
      !token_starts(token, mark_start))
    return false;
  const uint64_t digits = strtoull(token->text + strlen(mark_start), NULL, 10);
  *line = digits / MILLION;
  *number = digits % MILLION;
  return true;
}

/* Numbers the lines as a compiler does. It obeys no #line in a group that it skips. */
static void find_marks(const Tokens *tokens, bool skips, uint8_t *marks, size_t count) {
  const Token *code = tokens->code, *directive = tokens->directives;
  const char *counted = tokens->text;
  size_t line = 1, depth = 0, marked_line = 0, number = 0;
  bool is_users = false;
  for (const Token *token; (token = take_token(&code, &directive))->kind != TOKEN_END;) {
    line += count_lines(counted, token->text);
    counted = token->text;
    const bool is_skipped = skips && depth > 0;
    if (token->kind == TOKEN_DIRECTIVE && token_is(token + 1, "line")) {
      if (token_starts(token + 3, "\"the source of ")) is_users = true, depth = 0;
      if (token_starts(token + 3, "\"the call of ")) return;
      if (!skips || depth == 0) line = strtoul(token[2].text, NULL, 10) - 1;
    } else if (token->kind == TOKEN_DIRECTIVE) {
      depth += token_is_among(token + 1, " if ifdef ifndef ");
      depth -= depth > 0 && token_is(token + 1, "endif");
    } else if (is_users && !is_skipped && token < tokens->directives &&
               read_mark(token, &marked_line, &number) && number < count) {
      marks[number] |= IS_WRITTEN | (line == marked_line ? IS_IN_PLACE : 0);
    }
  }
}

void lines_check(const char *marked, const char *program, bool keeps_all) {
  Tokens source, written;
  CHECK_OK(tokens_split(marked, &source));
  CHECK_OK(tokens_split(program, &written));
  const size_t count = strlen(marked) / MARK_LENGTH + 1;
  uint8_t *marks = malloc(count);
  CHECK(marks, "no memory");
  for (int skips = 0; skips <= 1; skips++) {
    memset(marks, 0, count);
    find_marks(&written, skips, marks, count);
    size_t line = 0, number = 0;
    for (const Token *token = source.code; token->kind != TOKEN_END; token++) {
      if (!read_mark(token, &line, &number)) continue;
      CHECK(marks[number] & IS_IN_PLACE || !(marks[number] || (keeps_all && !skips)),
            "%.*s has left line %zu%s in:\n%s\nof:\n%s", MARK_LENGTH, token->text, line,
            skips ? ", where groups are skipped," : "", program, marked);
    }
  }
  free(marks);
  tokens_free(&written);
  tokens_free(&source);
}
