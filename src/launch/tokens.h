/* Splits C text into tokens, without preprocessing it. Any text can be split; judging it is left
 * to the compiler. */
#ifndef LAUNCH_TOKENS_H
#define LAUNCH_TOKENS_H

#include <string.h>

#include "base/error.h"

typedef enum {
  TOKEN_END,
  TOKEN_WORD,
  TOKEN_NUMBER,
  TOKEN_DIRECTIVE, /* the # that starts one */
  TOKEN_OTHER,     /* a literal in quotes, or one character */
} TokenKind;

typedef struct Token Token;
struct Token {
  const char *text;
  size_t length;
  TokenKind kind;
  unsigned line; /* the number that the compiler gives to the line where it starts */
  /* The bracket that closes this one, else the token itself. So last + 1 skips a whole group. */
  const Token *last;
};

/* Each list has four of TOKEN_END before its first token, and four after its last. */
typedef struct {
  const char *text;
  const Token *code, *directives;
  size_t directive_tokens;
  Token *memory;
} Tokens;

/* The tokens point into text. */
MirroredStatus tokens_split(const char *text, Tokens *tokens);
void tokens_free(Tokens *tokens);

static inline bool token_is(const Token *token, const char *text) {
  return token->kind != TOKEN_END && strncmp(token->text, text, token->length) == 0 &&
         text[token->length] == '\0';
}

static inline bool tokens_match(const Token *a, const Token *b) {
  return a->length == b->length && a->kind == b->kind && memcmp(a->text, b->text, a->length) == 0;
}

static inline Token token_word(const char *text) {
  return (Token){.text = text, .length = strlen(text), .kind = TOKEN_WORD};
}

/* Whether the text goes on so from this token. That finds operators of several characters. */
static inline bool token_starts(const Token *token, const char *text) {
  return strncmp(token->text, text, strlen(text)) == 0;
}

/* Whether it is one of these characters. */
static inline bool token_is_sign(const Token *token, const char *signs) {
  return token->kind == TOKEN_OTHER && strchr(signs, *token->text);
}

/* Whether nothing, not even a space, parts it from the one before. */
static inline bool token_is_attached(const Token *token) {
  return token[-1].text + token[-1].length == token->text;
}

/* A word that is not a member or a tag. */
bool token_is_name(const Token *token);

/* The first of these signs from `from` on that is in no further brackets, or else the bracket that
 * closes around `from`, or the end of the list. */
const Token *token_skip_to(const Token *from, const char *signs);

/* The number of items between a pair of brackets, and the first token of one. */
size_t token_count_items(const Token *open);
const Token *token_item(const Token *open, size_t index);

/* The bracket that is open around a token, or NULL. index, unless it is NULL, gets the number of
 * the token's item. The search stops at a semicolon. */
const Token *token_enclosure(const Token *token, size_t *index);

/* list has a space before and after each word. */
bool token_is_among(const Token *token, const char *list);

/* The first like `token` from `from` on, before `end` or the end of the list; else NULL. */
const Token *token_find(const Token *token, const Token *from, const Token *end);

bool is_identifier(const char *text);

/* Whether it starts with mirrored_, in any case. */
bool is_library_name(const char *text);

#endif
