#include "launch/outline.h"

#include <stdlib.h>

#include "launch/directives.h"
#include "launch/variables.h"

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

const Token *skip_subscripts(const Token *token) {
  for (token++; token_is(token, "["); token = token->last + 1) continue;
  return token;
}

size_t count_subscripts(const Token *token) {
  size_t count = 0;
  for (token++; token_is(token, "["); token = token->last + 1) count++;
  return count;
}

static bool is_attribute(const Token *token) {
  return token_is_among(token, " __attribute__ alignas _Alignas ") && token_is(token + 1, "(");
}

const Token *skip_attributes(const Token *token) {
  while (is_attribute(token)) token = token[1].last + 1;
  return token;
}

/* ---- Macros ---- */

static bool read_macros(Outline *outline) {
  for (const Token *hash = outline->tokens.directives; hash->kind != TOKEN_END;
       hash = directive_next(hash)) {
    if (!token_is(hash + 1, "define") || hash[2].kind != TOKEN_WORD) continue;
    const Token *body = hash + 3;
    if (token_is(body, "(") && token_is_attached(body)) body = body->last + 1;
    Declaration macro = {.kind = DECLARES_MACRO,
                         .name = hash + 2,
                         .begin = hash,
                         .end = directive_next(hash) - 1,
                         .body = body};
    if (!add(outline, macro)) return false;
  }
  return true;
}

bool outline_macro_has(const Declaration *macro, const char *text) {
  for (const Token *token = macro->body; token <= macro->end; token++)
    if (token_is(token, text)) return true;
  return false;
}

/* The last token of a use of a macro that seems to write whole declarations, or NULL. */
static const Token *declaring_macro_end(const Outline *outline, const Token *token) {
  const Declaration *macro = outline_find(outline, DECLARES_MACRO, token);
  if (!macro) return NULL;
  bool has_arguments = macro->body != macro->name + 1 && token_is(token + 1, "(");
  const Token *end = has_arguments ? token[1].last : token;
  bool is_whole = token_is_sign(macro->end, ";}") ||
                  (has_arguments && token_is(macro->end, ")") && end[1].kind == TOKEN_WORD &&
                   skip_attributes(macro->body) <= macro->end);
  return is_whole ? end : NULL;
}

/* ---- Declarations ---- */

/* The library's own names count too: only a stray brace can part them from their function. */
static bool declares_more(const Outline *outline, const Token *begin, const Token *end) {
  for (const Token *token = begin; token < end; token = token->last + 1) {
    if (token_is_among(token, " enum struct union ") && token_is(token + 2, "{")) return true;
    if (token_is(token, "enum") && token_is(token + 1, "{")) return true;
    const Declaration *macro = outline_find(outline, DECLARES_MACRO, token);
    if (macro && (outline_macro_has(macro, ";") || outline_macro_has(macro, "{"))) return true;
  }
  for (const Token *token = begin; token < end; token++)
    if (token->kind == TOKEN_WORD && token_starts(token, "mirrored_")) return true;
  return false;
}

/* The name of the object or prototype that goes from `from` up to the next comma, or NULL. */
static const Token *find_name(const Outline *outline, const Token *begin, const Token *from) {
  const Token *end = token_skip_to(from, ",;");
  for (const Token *token = from; (token = skip_attributes(token)) < end; token = token->last + 1) {
    if (token_is_sign(token, "{(")) break;
    if (token == begin || !token_is_name(token) || outline_find(outline, DECLARES_MACRO, token))
      continue;
    const Token *next = token_is(token + 1, "(") ? token[1].last + 1 : skip_subscripts(token);
    if (skip_attributes(next) == end) return token;
  }
  return NULL;
}

/* Where nothing has an initialiser, one prototype or a list of objects is understood. */
static bool add_bare_names(Outline *outline, Declaration declaration) {
  const Token *begin = declaration.begin, *end = declaration.end;
  const bool is_list = token_skip_to(begin, ",;") != end;
  for (const Token *from = begin; from <= end; from = token_skip_to(from, ",;") + 1) {
    const Token *name = find_name(outline, begin, from);
    if (!name || (is_list && token_is(name + 1, "("))) return add(outline, declaration);
  }
  for (const Token *from = begin; from <= end; from = token_skip_to(from, ",;") + 1) {
    declaration.name = find_name(outline, begin, from);
    declaration.kind = token_is(declaration.name + 1, "(") ? DECLARES_PROTOTYPE : DECLARES_OBJECT;
    if (!add(outline, declaration)) return false;
  }
  return true;
}

static Declaration unknown(const Outline *outline, const Token *begin, const Token *end) {
  return (Declaration){
      .kind = DECLARES_UNKNOWN, .name = outline->tokens.code - 1, .begin = begin, .end = end};
}

/* Adds each name of a typedef, and each name that has an initialiser. */
static bool add_names(Outline *outline, const Token *begin, const Token *end) {
  Declaration declaration = unknown(outline, begin, end);
  declaration.declares_more = declares_more(outline, begin, end);
  bool is_type = token_is(begin, "typedef");
  size_t first = outline->count;
  size_t items = 1;
  for (const Token *token = begin; token < end; token = token->last + 1) {
    if (token->kind == TOKEN_WORD) {
      const Token *next = skip_attributes(skip_subscripts(token));
      if (!(is_type ? token_is(next, ",") || next == end : token_is(next, "="))) continue;
      declaration.kind = is_type ? DECLARES_TYPE : DECLARES_TABLE;
      declaration.name = token;
      declaration.declares_more |= outline_find(outline, DECLARES_MACRO, token) != NULL;
      if (!add(outline, declaration)) return false;
      while (token->last + 1 < end && !token_is(token, ",")) token = token->last + 1;
    }
    items += token_is(token, ",");
  }
  if (outline->count > first) {
    outline->declarations[first].declares_more |= outline->count - first < items;
    return true;
  }
  return is_type ? add(outline, declaration) : add_bare_names(outline, declaration);
}

/* Passes the `extern "C" {` or the `}` that a text for both C and C++ has under an #ifdef. */
static const Token *skip_linkage(const Token *token) {
  while (token_is(token, "}")) token++;
  if (!token_is(token, "extern") || !token_is(token + 1, "\"C\"")) return token;
  return token + 2 + token_is(token + 2, "{");
}

/* Returns its last token, or NULL if memory ran out. */
static const Token *read_declaration(Outline *outline, const Token *begin) {
  const Token *end = declaring_macro_end(outline, begin);
  bool has_initialiser = false;
  for (const Token *token = begin; !end; token = token->last + 1) {
    const Token *next = token->last + 1;
    has_initialiser |= token_is(token, "=");
    if (token_is(token, ";")) return add_names(outline, begin, token) ? token : NULL;
    if (next->kind == TOKEN_END) end = token->last;
    if (!token_is_sign(token, "([") || !token_is(next, "{") || has_initialiser ||
        is_attribute(token - 1))
      continue;
    Declaration function = {.kind = DECLARES_FUNCTION,
                            .name = token - 1,
                            .begin = begin,
                            .end = next->last,
                            .body = next,
                            .declares_more = declares_more(outline, begin, next->last)};
    if (!token_is(token, "(") || function.name->kind != TOKEN_WORD || function.name < begin ||
        outline_find(outline, DECLARES_MACRO, function.name))
      function = unknown(outline, begin, function.end);
    return add(outline, function) ? function.end : NULL;
  }
  return add(outline, unknown(outline, begin, end)) ? end : NULL;
}

static bool is_balanced(const Token *token) {
  size_t depth = 0;
  for (; token->kind != TOKEN_END; token++) {
    depth += token_is_sign(token, "([{");
    if (token_is_sign(token, ")]}") && depth-- == 0) return false;
  }
  return depth == 0;
}

static void reverse(Declaration *list, size_t count) {
  for (size_t i = 0; i < count / 2; i++) {
    Declaration kept = list[i];
    list[i] = list[count - 1 - i];
    list[count - 1 - i] = kept;
  }
}

static bool index_declarations(Outline *outline) {
  if (!names_reset(&outline->firsts, outline->count)) return false;
  for (size_t i = outline->count; i-- > 0;) {
    Declaration *declaration = &outline->declarations[i];
    if (declaration->name->kind == TOKEN_WORD)
      declaration->namesake = names_set(&outline->firsts, declaration->name, i + 1);
  }
  return true;
}

static bool index_directives(Outline *outline) {
  if (!names_reset(&outline->directive_words, outline->tokens.directive_tokens)) return false;
  for (const Token *token = outline->tokens.directives; token->kind != TOKEN_END; token++)
    if (token->kind == TOKEN_WORD) names_set(&outline->directive_words, token, 1);
  return true;
}

/* The macros are read first, since reading the code needs them. */
static bool read_declarations(Outline *outline) {
  if (!read_macros(outline) || !index_declarations(outline)) return false;
  size_t macro_count = outline->count;
  for (const Token *token = outline->tokens.code; (token = skip_linkage(token))->kind != TOKEN_END;
       token++)
    if (!(token = read_declaration(outline, token))) return false;
  outline->code_count = outline->count - macro_count;
  if (!outline->declarations) return true;
  reverse(outline->declarations, outline->count);
  reverse(outline->declarations, outline->code_count);
  reverse(outline->declarations + outline->code_count, macro_count);
  return index_declarations(outline);
}

MirroredStatus outline_read(const char *text, Outline *outline) {
  *outline = (Outline){0};
  TRY(tokens_split(text, &outline->tokens));
  outline->is_balanced = is_balanced(outline->tokens.code);
  if (index_directives(outline) && read_declarations(outline) && variables_read(outline))
    return MIRRORED_OK;
  outline_free(outline);
  return FAIL_HOST_MEMORY("a kernel's declarations");
}

void outline_free(Outline *outline) {
  tokens_free(&outline->tokens);
  for (size_t i = 0; i < outline->count; i++) free(outline->declarations[i].variables);
  free(outline->declarations);
  free(outline->variables);
  names_free(&outline->firsts);
  names_free(&outline->directive_words);
  *outline = (Outline){0};
}

const Declaration *outline_find(const Outline *outline, DeclarationKind kind, const Token *name) {
  const Declaration *found = outline_named(outline, name);
  while (found && found->kind != kind) found = outline_namesake(outline, found);
  return found;
}

size_t outline_rank(const Outline *outline, const Declaration *declaration) {
  size_t rank = count_subscripts(declaration->name);
  for (const Token *token = declaration->begin; token < declaration->name;) {
    const Declaration *type = outline_find(outline, DECLARES_TYPE, token);
    token = token->last + 1;
    if (!type || type->end >= declaration->begin) continue;
    rank += count_subscripts(type->name);
    declaration = type;
    token = type->begin;
  }
  return rank;
}
