#include "launch/tokens.h"

#include <stdlib.h>

static bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

static bool is_word_part(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
}

bool is_identifier(const char *text) {
  if (!text[0] || is_digit(text[0])) return false;
  while (is_word_part(*text)) text++;
  return !*text;
}

/* Not by strncasecmp, for which a Turkish I is not the capital of i. */
bool is_library_name(const char *text) {
  static const char lower[] = "mirrored_";
  static const char upper[] = "MIRRORED_";
  for (size_t i = 0; lower[i]; i++)
    if (text[i] != lower[i] && text[i] != upper[i]) return false;
  return true;
}

/* The length of a backslash and the end of line after it, or 0. */
static size_t splice_length(const char *at) {
  if (at[0] != '\\') return 0;
  return at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

/* Passes spaces and comments, and notes whether a line ended among them. */
static const char *skip_blanks(const char *at, bool *line_ended) {
  for (;;) {
    if (splice_length(at)) {
      at += splice_length(at);
    } else if (at[0] == '/' && at[1] == '*') {
      const char *end = strstr(at + 2, "*/");
      at = end ? end + 2 : at + strlen(at);
    } else if (at[0] == '/' && at[1] == '/') {
      while (*at && *at != '\n') at += splice_length(at) ? splice_length(at) : 1;
    } else if (*at && strchr(" \t\r\n\f\v", *at)) {
      *line_ended |= *at++ == '\n';
    } else {
      return at;
    }
  }
}

static Token read_token(const char *at) {
  const char *end = at + 1;
  TokenKind kind = TOKEN_OTHER;
  if (is_digit(*at) || (*at == '.' && is_digit(*end))) {
    kind = TOKEN_NUMBER;
    while (is_word_part(*end) || *end == '.' ||
           ((*end == '+' || *end == '-') && strchr("eEpP", end[-1])))
      end++;
  } else if (is_word_part(*at)) {
    kind = TOKEN_WORD;
    while (is_word_part(*end) || (unsigned char)*end > 127) end++;
  } else if (*at == '"' || *at == '\'') {
    while (*end && *end != *at && *end != '\n') end += *end == '\\' && end[1] ? 2 : 1;
    end += *end == *at;
  }
  return (Token){.text = at, .length = (size_t)(end - at), .kind = kind};
}

/* Stores the tokens of the code in lists[0] and those of directives in lists[1], unless it is only
 * to count them. */
static void scan(const char *at, Token *const lists[2], size_t counts[2]) {
  bool in_directive = false;
  counts[0] = counts[1] = 0;
  for (bool starts_line = true; *(at = skip_blanks(at, &starts_line)); starts_line = false) {
    Token token = read_token(at);
    if (starts_line) in_directive = *at == '#';
    if (starts_line && in_directive) token.kind = TOKEN_DIRECTIVE;
    if (lists) lists[in_directive][counts[in_directive]] = token;
    counts[in_directive]++;
    at += token.length;
  }
}

/* While a bracket is open, its `last` links to the open one around it. */
static void pair_brackets(Token *list) {
  Token *open = NULL;
  for (Token *token = list; token->kind != TOKEN_END; token++) {
    token->last = token;
    if (token->kind != TOKEN_OTHER) continue;
    if (strchr("([{", *token->text)) {
      token->last = open;
      open = token;
    } else if (open && strchr(")]}", *token->text)) {
      Token *closed = open;
      open = (Token *)closed->last;
      closed->last = token;
    }
  }
  while (open) {
    Token *unclosed = open;
    open = (Token *)unclosed->last;
    unclosed->last = unclosed;
  }
}

static void number_lines(const char *counted, Token *code, Token *directive) {
  for (unsigned line = 1; code->kind != TOKEN_END || directive->kind != TOKEN_END;) {
    Token *token = code->text < directive->text ? code++ : directive++;
    for (; counted < token->text; counted++) line += *counted == '\n';
    token->line = line;
    if (token->kind == TOKEN_NUMBER && token[-2].kind == TOKEN_DIRECTIVE &&
        token_is(token - 1, "line"))
      line = (unsigned)strtoul(token->text, NULL, 10) - 1;
  }
}

MirroredStatus tokens_split(const char *text, Tokens *tokens) {
  const size_t margin = 4;
  size_t counts[2];
  scan(text, NULL, counts);
  Token *memory = calloc(counts[0] + counts[1] + 3 * margin, sizeof *memory);
  if (!memory) return FAIL_HOST_MEMORY("a kernel's tokens");
  Token *const lists[2] = {memory + margin, memory + counts[0] + 2 * margin};
  scan(text, lists, counts);
  Token *const ends[] = {memory, lists[1] - margin, lists[1] + counts[1]};
  const char *text_end = text + strlen(text);
  for (size_t i = 0; i < 3; i++)
    for (Token *end = ends[i]; end < ends[i] + margin; end++)
      *end = (Token){.text = text_end, .kind = TOKEN_END, .last = end};
  pair_brackets(lists[0]);
  pair_brackets(lists[1]);
  number_lines(text, lists[0], lists[1]);
  *tokens = (Tokens){text, lists[0], lists[1], counts[1], memory};
  return MIRRORED_OK;
}

void tokens_free(Tokens *tokens) {
  free(tokens->memory);
  *tokens = (Tokens){0};
}

bool token_is_among(const Token *token, const char *list) {
  if (token->kind != TOKEN_WORD) return false;
  for (list = strchr(list, ' '); list; list = strchr(list, ' '))
    if (strncmp(++list, token->text, token->length) == 0 && list[token->length] == ' ') return true;
  return false;
}

const Token *token_find(const Token *token, const Token *from, const Token *end) {
  for (; from != end && from->kind != TOKEN_END; from++)
    if (tokens_match(from, token)) return from;
  return NULL;
}

bool token_is_name(const Token *token) {
  return token->kind == TOKEN_WORD && !token_is(token - 1, ".") &&
         !(token_starts(token - 2, "->") && !token_starts(token - 3, "-->")) &&
         !token_is_among(token - 1, " struct union enum goto ");
}

const Token *token_skip_to(const Token *from, const char *signs) {
  while (from->kind != TOKEN_END && from->kind != TOKEN_DIRECTIVE && !token_is_sign(from, signs) &&
         !token_is_sign(from, ")]}"))
    from = from->last + 1;
  return from;
}

size_t token_count_items(const Token *open) {
  size_t count = open + 1 < open->last;
  for (const Token *token = open + 1; token < open->last; token = token->last + 1)
    count += token_is(token, ",");
  return count;
}

const Token *token_item(const Token *open, size_t index) {
  const Token *token = open + 1;
  for (; index > 0 && token < open->last; index--) token = token_skip_to(token, ",") + 1;
  return token;
}

const Token *token_enclosure(const Token *token, size_t *index) {
  size_t commas = 0;
  size_t depth = 0;
  for (token--; token->kind != TOKEN_END && !token_is(token, ";"); token--) {
    if (token_is_sign(token, "([{") && depth == 0) {
      if (index) *index = commas;
      return token;
    }
    depth += token_is_sign(token, ")]}");
    depth -= token_is_sign(token, "([{");
    commas += depth == 0 && token_is(token, ",");
  }
  return NULL;
}
