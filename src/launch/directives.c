#include "launch/directives.h"

/* The headers that every dialect has, each with a space before and after it, and without ".h". */
static const char standard_headers[] =
    " assert complex float inttypes limits math stdalign stdbool stddef "
    "stdint stdlib string tgmath ";

const Token *directive_next(const Token *hash) {
  for (hash++; hash->kind != TOKEN_END && hash->kind != TOKEN_DIRECTIVE; hash++) continue;
  return hash;
}

const Token *directive_after(const Tokens *tokens, const Token *code) {
  const Token *hash = tokens->directives;
  for (const Token *end = hash + tokens->directive_tokens; hash < end;) {
    const Token *middle = hash + (end - hash) / 2;
    if (middle->text < code->text) {
      hash = middle + 1;
    } else {
      end = middle;
    }
  }
  return hash;
}

const Token *directive_standard_header(const Token *hash) {
  bool is_standard = directive_next(hash) - hash == 7 && token_is(hash + 1, "include") &&
                     token_is_among(hash + 3, standard_headers) && token_is(hash + 2, "<") &&
                     token_is(hash + 4, ".") && token_is(hash + 5, "h");
  return is_standard ? hash + 3 : NULL;
}

bool directive_includes_unknown(const Token *hash) {
  return token_is(hash + 1, "include") && !directive_standard_header(hash);
}

bool directives_include(const Tokens *tokens, const char *names) {
  for (const Token *hash = tokens->directives; hash->kind != TOKEN_END; hash = directive_next(hash))
    if (directive_standard_header(hash) && token_is_among(hash + 3, names)) return true;
  return false;
}

/* Whether a #define of the name lies from `from` up to the name itself. */
static bool is_defined_since(const Token *name, const Token *from) {
  for (; (from = token_find(name, from, name)); from++)
    if (token_is(from - 1, "define")) return true;
  return false;
}

/* Names such as __cplusplus are the compiler's, and such as M_PI the prelude's. */
const Token *directive_find_dependent(const Tokens *tokens, const Token *hash) {
  for (; hash->kind != TOKEN_END; hash = directive_next(hash)) {
    if (!token_is_among(hash + 1, " if ifdef ifndef elif ")) continue;
    for (const Token *name = hash + 2, *end = directive_next(hash); name < end; name++)
      if (name->kind == TOKEN_WORD && !token_is(name, "defined") && !token_starts(name, "_") &&
          !token_starts(name, "M_") && !is_defined_since(name, tokens->directives))
        return name;
  }
  return NULL;
}

bool directives_are_absent(const Tokens *tokens, const Token *begin, const Token *end) {
  for (const Token *hash = directive_after(tokens, begin); hash->text < end->text;
       hash = directive_next(hash))
    if (!token_is(hash + 1, "pragma")) return false;
  return true;
}

bool directives_can_repeat(const Tokens *tokens, const Token *begin, const Token *end) {
  const Token *first = directive_after(tokens, begin);
  size_t depth = 0;
  for (const Token *hash = first; hash->text < end->text; hash = directive_next(hash)) {
    if (depth == 0 && token_is_among(hash + 1, " elif else endif ")) return false;
    if (token_is(hash + 1, "undef") && !is_defined_since(hash + 2, first)) return false;
    depth += token_is_among(hash + 1, " if ifdef ifndef ");
    depth -= token_is(hash + 1, "endif");
  }
  return depth == 0;
}
