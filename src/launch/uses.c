#include "launch/uses.h"

#include "launch/variables.h"

/* An expression that grows outwards from a name. Rank 0 is a number that still has an address. */
typedef struct {
  const Token *first, *last;
  size_t rank;
} Expression;

static bool ends_operand(const Token *token) {
  return token->kind == TOKEN_NUMBER || token_is_sign(token, ")]") ||
         (token->kind == TOKEN_WORD && !token_is_among(token, " return else do sizeof "));
}

static bool is_step(const Token *token) {
  return token_starts(token, "++") || token_starts(token, "--");
}

/* The ( of a cast that ends just before the token, or NULL. */
static const Token *find_cast(const Outline *outline, const Token *token, Variable *type) {
  const Token *open = token_is(token - 1, ")") ? token_enclosure(token - 1, NULL) : NULL;
  return open && variable_read_cast(outline, open, type) ? open : NULL;
}

static bool is_address_sign(const Token *sign) {
  if (!token_is(sign, "&") || token_starts(sign - 1, "&&")) return false;
  return token_is(sign - 1, ")") || !ends_operand(sign - 1);
}

static bool is_in_brackets(const Expression *expression) {
  const Token *open = expression->first - 1;
  return token_is(open, "(") && open->last == expression->last + 1 &&
         (open[-1].kind != TOKEN_WORD || !ends_operand(open - 1));
}

/* Each of these takes in one operator, or returns false. */

static bool grow_after(Expression *expression) {
  const Token *next = expression->last + 1;
  if (token_is(next, "[") && expression->rank > 0) {
    expression->last = next->last;
    expression->rank--;
    return true;
  }
  if (!is_step(next)) return false;
  expression->last += 2;
  return true;
}

static bool grow_before(const Outline *outline, Expression *expression) {
  const Token *before = expression->first - 1;
  Variable type;
  const Token *cast = expression->rank ? find_cast(outline, expression->first, &type) : NULL;
  if (cast && type.is_pointer) {
    expression->rank = type.rank;
    before = cast;
  } else if (token_is(before, "*") && expression->rank > 0) {
    expression->rank--;
  } else if (is_address_sign(before) && expression->first != expression->last) {
    expression->rank++;
  } else if (is_step(before - 1)) {
    before--;
  } else {
    return false;
  }
  expression->first = before;
  return true;
}

static bool grow_by_offset(Expression *expression) {
  const Token *next = expression->last + 1;
  if (expression->rank == 0 || !token_is_sign(next, "+-") || token_is_sign(next + 1, "=>"))
    return false;
  const Token *end = token_skip_to(next, ",;?:<>=!&|^");
  while (token_starts(end - 1, "->")) end = token_skip_to(end + 1, ",;?:<>=!&|^");
  expression->last = end - 1;
  return true;
}

static Expression grow(const Outline *outline, const Token *name, size_t rank) {
  Expression expression = {name, name, rank};
  for (;;) {
    if (grow_after(&expression)) continue;
    if (token_is(expression.last + 1, ".") || token_starts(expression.last + 1, "->")) break;
    if (grow_before(outline, &expression) || grow_by_offset(&expression)) continue;
    if (!is_in_brackets(&expression)) break;
    expression.first--;
    expression.last++;
  }
  return expression;
}

static bool takes_addresses(const Declaration *macro) {
  for (const Token *token = macro->body; token <= macro->end; token++)
    if (is_address_sign(token) && !token_starts(token, "&&")) return true;
  return false;
}

/* The number of characters of a comparison that starts here, or 0. */
static size_t comparison_length(const Token *token) {
  if (token_is_sign(token, "<>=!") && token->text[1] == '=') return 2;
  return token_is_sign(token, "<>");
}

static Use as_argument(const Outline *outline, const Expression *expression, Use use) {
  const Token *open = token_enclosure(expression->first, &use.index);
  if (!open || !token_is(open, "(")) return use;
  const Declaration *macro = outline_find(outline, DECLARES_MACRO, open - 1);
  if (expression->rank == 0) {
    if (macro && takes_addresses(macro)) use.kind = USE_ESCAPES;
  } else if (token_is_among(open - 1, " sizeof if while assert memcpy memset ")) {
    use.kind = USE_ENDS;
  } else if (!macro && outline_is_free(outline, open - 1)) {
    use.kind = USE_PASSED;
    use.other = open - 1;
  }
  return use;
}

/* The name that is declared or assigned by an = just before the token, or NULL. */
static const Token *find_target(const Token *token) {
  if (!token_is(token - 1, "=")) return NULL;
  token -= 2;
  if (token->kind == TOKEN_WORD) return token;
  while (token && token_is(token, "]"))
    token = (token = token_enclosure(token, NULL)) ? token - 1 : NULL;
  return token && token_is(token, ")") && token[-1].kind == TOKEN_WORD ? token - 1 : NULL;
}

/* Whether a statement, or a clause of a `for`, starts at the token. */
static bool starts_statement(const Token *token) {
  if (token_is(token - 1, ",")) {
    const Token *open = token_enclosure(token, NULL);
    return !open || token_is(open - 1, "for");
  }
  if (token_is(token - 1, ")")) {
    const Token *open =
        token_enclosure(token - 1, NULL); /* none for a `for`, which has semicolons */
    return !open || token_is_among(open - 1, " if while ");
  }
  return token_is_sign(token - 1, ";}") || token_is_among(token - 1, " else do ") ||
         (token_is(token - 1, "{") && token_is_sign(token[-1].last - 1, ";}") &&
          !token_is_sign(token - 2, "={,")) ||
         (token_is(token - 1, "(") && token_is(token - 2, "for"));
}

static Use as_pointer(const Outline *outline, const Expression *expression, Use use) {
  const Token *before = expression->first - 1;
  const Token *next = expression->last + 1;
  const Token *target = find_target(expression->first);
  const Variable *variable = target ? outline_variable(outline, target) : NULL;
  Variable type;
  if (token_is(before, "sizeof") || token_is(before, "!") || token_starts(next, "&&") ||
      token_starts(next, "||") || (token_is(before, ")") && token_is(before - 1, "void"))) {
    use.kind = USE_ENDS;
  } else if (find_cast(outline, expression->first, &type)) {
    use.kind = USE_ESCAPES;
  } else if (comparison_length(next)) {
    use.kind = USE_COMPARED;
    use.other = next + comparison_length(next);
  } else if (comparison_length(before - 1) == 2 || comparison_length(before) == 1) {
    use.other = before - comparison_length(before - 1) / 2 - 1;
    if (use.other->kind == TOKEN_WORD && token_is_sign(use.other - 1, "(;&|"))
      use.kind = USE_COMPARED;
  } else if (variable && token_is_sign(next, ",;") &&
             (variable->name == target || starts_statement(target))) {
    use.kind = USE_ASSIGNED;
    use.other = target;
  } else if (starts_statement(expression->first)) {
    use.other = next + 1;
    if (token_is(next, "=")) use.kind = USE_REPLACED;
    if (token_is_sign(next, ",;)") || token_starts(next, "+=") || token_starts(next, "-="))
      use.kind = USE_ENDS;
  }
  return use;
}

Use use_find(const Outline *outline, const Token *name, size_t rank) {
  Expression expression = grow(outline, name, rank);
  const Token *before = expression.first - 1;
  const Token *next = expression.last + 1;
  Use use = {USE_ESCAPES, expression.first, NULL, 0};
  /* A member may be an array, and so may a number that still takes a subscript. */
  if (token_is_sign(next, ".[") || token_starts(next, "->") || is_address_sign(before)) return use;
  if (expression.rank == 0) use.kind = USE_ENDS;
  if (token_is_sign(before, "(,") && token_is_sign(next, ",)"))
    use = as_argument(outline, &expression, use);
  return use.kind == USE_ESCAPES && expression.rank > 0 ? as_pointer(outline, &expression, use)
                                                        : use;
}

const Token *use_find_root(const Outline *outline, const Token *expression) {
  Variable type;
  while (token_is_sign(expression, "(&*+-"))
    expression =
        variable_read_cast(outline, expression, &type) ? expression->last + 1 : expression + 1;
  return expression->kind == TOKEN_WORD ? expression : NULL;
}

bool use_may_be_in_macro(const Outline *outline, const Token *name, size_t rank) {
  if (!outline_directives_have(outline, name)) return false;
  for (size_t i = outline->code_count; i < outline->count; i++) {
    const Declaration *macro = &outline->declarations[i];
    if (token_find(name, macro->name + 1, macro->body)) continue;
    for (const Token *use = macro->body; use <= macro->end; use++) {
      if (!tokens_match(use, name)) continue;
      const Token *before = use - 1;
      while (token_is(before, "(")) before--;
      if (token_is(before, "&") || count_subscripts(use) < rank ||
          token_is(skip_subscripts(use), "."))
        return true;
    }
  }
  return false;
}
