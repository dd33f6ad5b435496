#include "launch/outline.h"

#include <stdlib.h>

static bool add(Outline *outline, Declaration declaration) {
  size_t count = outline->count;
  if ((count & (count - 1)) == 0) {
    Declaration *grown = realloc(outline->declarations, (2 * count + 1) * sizeof *grown);
    if (!grown) return false;
    outline->declarations = grown;
  }
  outline->declarations[outline->count++] = declaration;
  return true;
}

static const Token *after_subscripts(const Token *token) {
  for (token++; token_is(token, "["); token = token->last + 1) continue;
  return token;
}

static size_t count_subscripts(const Token *token) {
  size_t count = 0;
  for (token++; token_is(token, "["); token = token->last + 1) count++;
  return count;
}

static const Token *after_attributes(const Token *token) {
  while (token_is(token, "__attribute__") && token_is(token + 1, "(")) token = token[1].last + 1;
  return token;
}

/* Adds each name of a typedef, and each name that has an initialiser. */
static bool add_names(Outline *outline, const Token *begin, const Token *end) {
  bool is_type = token_is(begin, "typedef");
  for (const Token *token = begin; token < end; token = token->last + 1) {
    if (token->kind != TOKEN_WORD) continue;
    const Token *next = after_attributes(after_subscripts(token));
    if (!(is_type ? token_is(next, ",") || next == end : token_is(next, "="))) continue;
    DeclarationKind kind = is_type ? DECLARES_TYPE : DECLARES_TABLE;
    if (!add(outline, (Declaration){kind, token, begin, end, NULL})) return false;
    while (token->last + 1 < end && !token_is(token, ",")) token = token->last + 1;
  }
  return true;
}

/* Passes the `extern "C" {` or the `}` that a text for both C and C++ has under an #ifdef. */
static const Token *after_linkage(const Token *token) {
  while (token_is(token, "}")) token++;
  if (!token_is(token, "extern") || !token_is(token + 1, "\"C\"")) return token;
  return token + 2 + token_is(token + 2, "{");
}

static bool read_declarations(Outline *outline) {
  const Token *begin = after_linkage(outline->tokens.code);
  const Token *previous = begin - 1;
  bool has_initialiser = false;
  for (const Token *token = begin; token->kind != TOKEN_END;) {
    /* A macro before it may have written whole functions, and so needs no semicolon. */
    if (token_is(previous, "(") && token_is_among(token, " static typedef ")) begin = token;
    has_initialiser |= token_is(token, "=");
    bool is_body = token_is(token, "{") && token_is(previous, "(") && !has_initialiser &&
                   previous[-1].kind == TOKEN_WORD && !token_is(previous - 1, "__attribute__");
    if (is_body &&
        !add(outline, (Declaration){DECLARES_FUNCTION, previous - 1, begin, token->last, token}))
      return false;
    if (token_is(token, ";") && !add_names(outline, begin, token)) return false;
    previous = token;
    token = token->last + 1;
    if (is_body || token_is(previous, ";")) {
      token = begin = after_linkage(token);
      has_initialiser = false;
    }
  }
  return true;
}

MirroredStatus outline_read(const char *text, Outline *outline) {
  *outline = (Outline){0};
  TRY(tokens_split(text, &outline->tokens));
  if (read_declarations(outline)) return MIRRORED_OK;
  outline_free(outline);
  return FAIL_HOST_MEMORY("a kernel's declarations");
}

void outline_free(Outline *outline) {
  tokens_free(&outline->tokens);
  free(outline->declarations);
  *outline = (Outline){0};
}

const Declaration *outline_find(const Outline *outline, DeclarationKind kind, const Token *name) {
  for (size_t i = 0; i < outline->count; i++) {
    const Declaration *declaration = &outline->declarations[i];
    if (declaration->kind == kind && tokens_match(declaration->name, name)) return declaration;
  }
  return NULL;
}

size_t outline_rank(const Outline *outline, const Declaration *declaration) {
  size_t rank = count_subscripts(declaration->name);
  for (const Token *token = declaration->begin; token < declaration->name;
       token = token->last + 1) {
    const Declaration *type = outline_find(outline, DECLARES_TYPE, token);
    if (type && type->end < declaration->begin) return rank + outline_rank(outline, type);
  }
  return rank;
}

static bool escapes_among(const Token *name, size_t rank, const Token *from, const Token *end) {
  for (const Token *use = from; (use = token_find(name, use, end)); use++) {
    const Token *before = use - 1;
    while (token_is(before, "(")) before--;
    if (token_is(before, "&") || count_subscripts(use) < rank ||
        token_is(after_subscripts(use), "."))
      return true;
  }
  return false;
}

bool outline_may_escape(const Outline *outline, const Token *name, size_t rank, const Token *from,
                        const Token *end) {
  return escapes_among(name, rank, from, end) ||
         escapes_among(name, rank, outline->tokens.directives, NULL);
}

static void add_extent(Parameter *parameter, const Token *bracket) {
  if (parameter->rank < MAX_RANK) parameter->extents[parameter->rank++] = bracket;
}

static void read_parameter(const Outline *outline, const Token *begin, const Token *end,
                           Parameter *parameter) {
  *parameter = (Parameter){.begin = begin};
  const Declaration *type = NULL;
  for (const Token *token = begin; (token = after_attributes(token)) < end; token++) {
    if (token_is(token, "[")) {
      add_extent(parameter, token);
      token = token->last;
    } else if (token_is(token, "*") && !parameter->rank) {
      add_extent(parameter, NULL);
    } else if (token_is(token, "const")) {
      parameter->is_const |= !parameter->rank;
    } else if (token->kind == TOKEN_WORD) {
      if (!type) type = outline_find(outline, DECLARES_TYPE, token);
      parameter->name = token;
    }
  }
  if (!type) return;
  for (const Token *token = type->name + 1; token_is(token, "["); token = token->last + 1)
    add_extent(parameter, token);
}

bool outline_parameter(const Outline *outline, const Declaration *function, size_t index,
                       Parameter *parameter) {
  const Token *close = function->name[1].last;
  const Token *begin = function->name + 2;
  for (const Token *token = begin; token <= close && begin < close; token = token->last + 1) {
    if (token != close && !token_is(token, ",")) continue;
    if (index-- == 0) {
      read_parameter(outline, begin, token, parameter);
      return true;
    }
    begin = token + 1;
  }
  return false;
}
