#include "launch/evaluate.h"

#include <stdlib.h>

#include "base/numbers.h"

typedef struct {
  char text[3];
  int precedence;
} Operator;

/* Each comes before any other that it starts with. */
static const Operator operators[] = {
    {"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<<", 8}, {">>", 8},
    {"<=", 7}, {">=", 7}, {"|", 3},  {"^", 4},  {"&", 5},  {"<", 7},
    {">", 7},  {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10},
};

enum { MAX_DEPTH = 256 }; /* of operators and brackets within each other */

static const Value unknown = {0};

static Value known(uint64_t bits) {
  return (Value){true, (int64_t)bits};
}

static const Operator *find_operator(const Token *token) {
  for (size_t i = 0; i < COUNT_OF(operators) && token->kind == TOKEN_OTHER; i++)
    if (strncmp(token->text, operators[i].text, strlen(operators[i].text)) == 0)
      return &operators[i];
  return NULL;
}

static Value apply_logic(bool decisive, Value a, Value b) {
  if ((a.is_known && !!a.number == decisive) || (b.is_known && !!b.number == decisive))
    return known(decisive);
  return a.is_known && b.is_known ? known(!decisive) : unknown;
}

static Value apply(const char *op, Value left, Value right) {
  bool is_doubled = op[1] == op[0];
  if (is_doubled && strchr("|&", op[0])) return apply_logic(op[0] == '|', left, right);
  if (!left.is_known || !right.is_known) return unknown;
  int64_t a = left.number;
  int64_t b = right.number;
  switch (op[0]) {
  case '=': return known(a == b);
  case '!': return known(a != b);
  case '<': return known(is_doubled ? (uint64_t)a << (b & 63) : a < b || (op[1] && a == b));
  case '>': return known(is_doubled ? (uint64_t)a >> (b & 63) : a > b || (op[1] && a == b));
  case '|': return known((uint64_t)a | (uint64_t)b);
  case '^': return known((uint64_t)a ^ (uint64_t)b);
  case '&': return known((uint64_t)a & (uint64_t)b);
  case '+': return known((uint64_t)a + (uint64_t)b);
  case '-': return known((uint64_t)a - (uint64_t)b);
  case '*': return known((uint64_t)a * (uint64_t)b);
  case '/': return b > 0 ? known((uint64_t)(a / b)) : unknown;
  default: return b > 0 ? known((uint64_t)(a % b)) : unknown;
  }
}

static Value read_choice(const Meanings *meanings, const Token **token, int depth);

static Value read_operand(const Meanings *meanings, const Token **at, int depth) {
  const Token *token = *at;
  if (token->kind == TOKEN_END || depth++ >= MAX_DEPTH) return unknown;
  *at = token->last + 1;
  if (token->kind == TOKEN_NUMBER) return known(strtoull(token->text, NULL, 0));
  if (token_is(token, "sizeof") && meanings->size_of_value) {
    size_t bytes = meanings->size_of_value(meanings, at);
    if (bytes) return known(bytes);
  }
  if (token_is(token, "sizeof") && token_is(token + 1, "(")) {
    *at = token[1].last + 1;
    size_t bytes = meanings->size_of(meanings, token + 1);
    return bytes ? known(bytes) : unknown;
  }
  if (token->kind == TOKEN_WORD) return meanings->value_of(meanings, token);
  if (token_is(token, "(")) {
    if (token->last == token) return unknown; /* never closed: the caller reads what follows */
    if (meanings->size_of(meanings, token)) return read_operand(meanings, at, depth); /* a cast */
    const Token *inner = token + 1;
    Value value = read_choice(meanings, &inner, depth);
    return inner == token->last ? value : unknown;
  }
  if (token_is(token, "!")) return apply("==", known(0), read_operand(meanings, at, depth));
  if (token_is(token, "~")) return apply("^", known(UINT64_MAX), read_operand(meanings, at, depth));
  if (token_is(token, "-")) return apply("-", known(0), read_operand(meanings, at, depth));
  if (token_is(token, "+")) return read_operand(meanings, at, depth);
  *at = token;
  return unknown;
}

static Value read_terms(const Meanings *meanings, const Token **at, int above, int depth) {
  Value value = read_operand(meanings, at, depth);
  for (const Operator *op = NULL; (op = find_operator(*at)) && op->precedence > above;) {
    *at += strlen(op->text);
    value = apply(op->text, value, read_terms(meanings, at, op->precedence, depth + 1));
  }
  return value;
}

static Value read_choice(const Meanings *meanings, const Token **token, int depth) {
  Value condition = read_terms(meanings, token, 0, depth);
  if (depth >= MAX_DEPTH || !token_is(*token, "?")) return condition;
  ++*token;
  Value if_true = read_choice(meanings, token, depth + 1);
  if (!token_is(*token, ":")) return unknown;
  ++*token;
  Value if_false = read_choice(meanings, token, depth + 1);
  return !condition.is_known ? unknown : condition.number ? if_true : if_false;
}

Value evaluate(const Meanings *meanings, const Token **token) {
  return read_choice(meanings, token, 0);
}
