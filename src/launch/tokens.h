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
  /* The bracket that closes this one, else the token itself. So last + 1 skips a whole group. */
  const Token *last;
};

/* Each list has a TOKEN_END before its first token and after its last. */
typedef struct {
  const char *text;
  const Token *code, *directives;
  Token *memory;
} Tokens;

/* The tokens point into text. A byte-order mark is left out. */
MirroredStatus tokens_split(const char *text, Tokens *tokens);
void tokens_free(Tokens *tokens);

static inline bool token_is(const Token *token, const char *text) {
  return token->kind != TOKEN_END && strncmp(token->text, text, token->length) == 0 &&
         text[token->length] == '\0';
}

static inline bool tokens_match(const Token *a, const Token *b) {
  return a->length == b->length && a->kind == b->kind && memcmp(a->text, b->text, a->length) == 0;
}

/* list has a space before and after each word. */
bool token_is_among(const Token *token, const char *list);

/* The first like `token` from `from` on, before `end` or the end of the list; else NULL. */
const Token *token_find(const Token *token, const Token *from, const Token *end);

bool is_identifier(const char *text);

#endif
