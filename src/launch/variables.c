#include "launch/variables.h"

#include <stdlib.h>

enum { MAX_DEPTH = 200 };        /* of blocks; the variables of deeper ones are not found */
enum { MAX_MACRO_TOKENS = 256 }; /* a macro that comes to more may be anything */

const char qualifiers[] = " static const volatile restrict __restrict __restrict__ ";

static const char type_words[] =
    " void char short int long float double signed unsigned _Bool bool "
    "_Complex struct union enum extern register typedef ";
static const char statement_words[] =
    " return goto if else for while do switch case default break continue sizeof ";

/* ---- One declarator ---- */

static void add_extent(Variable *variable, const Token *bracket) {
  if (variable->rank < MAX_RANK) variable->extents[variable->rank++] = bracket;
}

static bool has_shape(const Outline *outline, const Token *word, int *budget) {
  const Declaration *macro = outline_find(outline, DECLARES_MACRO, word);
  if (!macro) return false;
  for (const Token *token = macro->body; (token = skip_attributes(token)) <= macro->end; token++)
    if (--*budget < 0 || token_is_sign(token, "*[,") || has_shape(outline, token, budget))
      return true;
  return false;
}

/* Whether it is a macro that may make a pointer, an array or several variables. */
static bool may_give_shape(const Outline *outline, const Token *word) {
  int budget = MAX_MACRO_TOKENS;
  return has_shape(outline, word, &budget);
}

/* Returns the typedef among them, or NULL. */
static const Declaration *read_words(const Outline *outline, const Token *begin, const Token *end,
                                     Variable *variable) {
  const Declaration *type = NULL;
  for (const Token *token = begin; token < end; token = token->last + 1) {
    variable->is_obscure |= may_give_shape(outline, token);
    variable->is_const |= token_is(token, "const");
    variable->is_static |= token_is(token, "static");
    if (!type) type = outline_find(outline, DECLARES_TYPE, token);
  }
  return type && type->end < begin ? type : NULL;
}

/* Adds the extents of the typedefs behind the specifiers. Returns whether one has a star. */
static bool read_specifiers(const Outline *outline, const Token *begin, const Token *end,
                            Variable *variable) {
  bool has_star = false;
  for (const Declaration *type = read_words(outline, begin, end, variable); type;
       type = read_words(outline, type->begin, type->name, variable)) {
    for (const Token *token = type->name + 1; token_is(token, "["); token = token->last + 1)
      add_extent(variable, token);
    const Token *before = type->name - 1;
    while (token_is_among(before, qualifiers)) before--;
    if (token_is(before, "*")) add_extent(variable, NULL);
    has_star |= token_is(before, "*");
  }
  return has_star;
}

static bool is_keyword(const Token *token) {
  return token_is_among(token, type_words) || token_is_among(token, qualifiers);
}

/* Reads from `from` up to the variable's end. specifiers_end is NULL if they are among that. */
static void read_declarator(const Outline *outline, const Token *from, const Token *specifiers_end,
                            Variable *variable) {
  size_t stars = 0;
  bool is_grouped = false; /* as in (*p)[3] */
  const Token *token = from;
  for (; (token = skip_attributes(token)) < variable->end && !token_is(token, "="); token++) {
    bool is_group = token_is(token, "(") && token_is(token + 1, "*");
    if (!variable->declarator && (is_group || token_is(token, "*"))) {
      variable->declarator = token;
      variable->name = NULL;
    }
    if (is_group) {
      is_grouped = true;
      variable->is_function_pointer |= token_is(token->last + 1, "(");
    } else if (token_is(token, "*")) {
      if (stars++ == 0) add_extent(variable, NULL);
    } else if (token_is_name(token) && !is_keyword(token) && token > variable->begin) {
      variable->is_obscure |= may_give_shape(outline, token);
      if (!variable->name || !outline_find(outline, DECLARES_MACRO, token)) variable->name = token;
    } else if (token_is(token, "[")) {
      add_extent(variable, token);
    }
    if (!is_group) token = token->last;
  }
  if (token < variable->end) variable->value = token + 1;
  if (!variable->declarator) variable->declarator = variable->name ? variable->name : token;
  bool is_plain_star = stars == 1 && (variable->rank == 1 || is_grouped);
  bool hides_star = read_specifiers(
      outline, variable->begin, specifiers_end ? specifiers_end : variable->declarator, variable);
  variable->holds_pointers = hides_star || (stars > 0 && !is_plain_star);
  variable->is_pointer = !variable->holds_pointers && !variable->is_function_pointer &&
                         !variable->is_obscure &&
                         (is_plain_star || (variable->is_parameter && variable->rank > 0));
}

bool variable_read_cast(const Outline *outline, const Token *open, Variable *type) {
  if (!token_is(open, "(") || open[1].kind != TOKEN_WORD) return false;
  if (open[-1].kind == TOKEN_WORD && !token_is_among(open - 1, " return else ")) return false;
  if (!is_keyword(open + 1) && !outline_find(outline, DECLARES_TYPE, open + 1) &&
      !(token_is(open + 2, "*") && token_is(open + 3, ")")))
    return false;
  *type = (Variable){.begin = open + 1, .end = open->last};
  read_declarator(outline, open + 1, NULL, type);
  return true;
}

/* ---- A function ---- */

static bool add(Declaration *function, const Variable *variable) {
  size_t count = function->variable_count;
  if ((count & (count - 1)) == 0) {
    Variable *grown = realloc(function->variables, (2 * count + 1) * sizeof *grown);
    if (!grown) return false;
    function->variables = grown;
  }
  function->variables[function->variable_count++] = *variable;
  return true;
}

static bool read_parameters(const Outline *outline, Declaration *function) {
  const Token *open = function->name + 1;
  if (token_is(open + 1, "void") && open + 2 == open->last) return true;
  for (size_t i = 0, count = token_count_items(open); i < count; i++) {
    const Token *begin = token_item(open, i);
    Variable parameter = {.begin = begin,
                          .end = token_skip_to(begin, ","),
                          .scope_end = function->end,
                          .is_parameter = true};
    read_declarator(outline, begin, NULL, &parameter);
    if (!add(function, &parameter)) return false;
    function->parameter_count++;
  }
  return true;
}

/* `a * b;` is taken for a declaration, since it would be useless otherwise. */
static bool starts_declaration(const Outline *outline, const Token *token) {
  token = skip_attributes(token);
  if (is_keyword(token)) return true;
  if (token->kind != TOKEN_WORD || token_is_among(token, statement_words)) return false;
  if (token_is(token + 1, "(")) return outline_find(outline, DECLARES_TYPE, token);
  for (token++; token_is(token, "*"); token++) continue;
  return token->kind == TOKEN_WORD && !token_is_among(token, statement_words);
}

/* Returns the semicolon, or NULL if memory ran out. */
static const Token *read_declaration(const Outline *outline, Declaration *function,
                                     const Token *begin, const Token *scope_end) {
  const Token *specifiers_end = NULL;
  for (const Token *from = begin;;) {
    Variable variable = {.begin = begin,
                         .declarator = specifiers_end ? from : NULL,
                         .end = token_skip_to(from, ",;"),
                         .scope_end = scope_end};
    read_declarator(outline, from, specifiers_end, &variable);
    if (!specifiers_end) specifiers_end = variable.declarator;
    bool is_object = variable.name && !token_is(variable.name + 1, "(");
    if (is_object && !add(function, &variable)) return NULL;
    if (!token_is(variable.end, ",")) return variable.end;
    from = variable.end + 1;
  }
}

static const Token *statement_end(const Token *token) {
  for (size_t open_ifs = 0;; token += 2, open_ifs--) {
    for (; token_is_among(token, " for while if switch ") && token_is(token + 1, "(");
         token = token[1].last + 1)
      open_ifs += token_is(token, "if");
    token = token_is(token, "{") ? token->last : token_skip_to(token, ";");
    if (open_ifs == 0 || !token_is(token + 1, "else")) return token;
  }
}

static bool read_block(const Outline *outline, Declaration *function, const Token *open,
                       int depth) {
  for (const Token *token = open + 1; token < open->last && depth < MAX_DEPTH;
       token = token->last + 1) {
    if (token_is(token, "{")) {
      if (!read_block(outline, function, token, depth + 1)) return false;
    } else if (token_is(token, "for") && token_is(token + 1, "(")) {
      if (starts_declaration(outline, token + 2) &&
          !read_declaration(outline, function, token + 2, statement_end(token)))
        return false;
    } else if (token_is_sign(token - 1, "{};") && starts_declaration(outline, token)) {
      if (!(token = read_declaration(outline, function, token, open->last))) return false;
    }
  }
  return true;
}

static bool resolve_names(Outline *outline, Declaration *function) {
  Names latest = {0};
  if (!names_reset(&latest, function->variable_count)) return false;
  Variable *const variables = function->variables;
  size_t declared = 0;
  for (const Token *token = function->name + 1; token < function->end; token++) {
    if (function->body && token > function->body && !function->local_type &&
        token_is_among(token, " struct union enum typedef "))
      function->local_type = token;
    if (!token_is_name(token)) continue;
    for (; declared < function->variable_count; declared++) {
      const Token *name = variables[declared].name;
      if (name && name > token) break;
      if (name) variables[declared].hidden = names_set(&latest, name, declared + 1);
    }
    size_t found = names_get(&latest, token);
    if (!found) continue;
    while (found && variables[found - 1].scope_end < token) found = variables[found - 1].hidden;
    names_set(&latest, token, found);
    if (found) outline->variables[token - outline->tokens.code] = &variables[found - 1];
  }
  names_free(&latest);
  return true;
}

bool variables_read(Outline *outline) {
  outline->variables =
      calloc((size_t)(outline->tokens.directives - outline->tokens.code), sizeof(Variable *));
  if (!outline->variables) return false;
  for (size_t i = 0; i < outline->code_count; i++) {
    Declaration *function = &outline->declarations[i];
    if (function->kind != DECLARES_FUNCTION && function->kind != DECLARES_PROTOTYPE) continue;
    if (!read_parameters(outline, function)) return false;
    if (function->body && !read_block(outline, function, function->body, 0)) return false;
    if (!resolve_names(outline, function)) return false;
  }
  return true;
}
