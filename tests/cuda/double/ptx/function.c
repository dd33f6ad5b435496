/* Signatures and bodies: scopes, registers and labels. */
#include <stdio.h>
#include <string.h>

#include "decode.h"

enum { MAX_REGISTERS = 1 << 24, MAX_NESTING = 256 };

typedef struct Jump {
  size_t from;
  const Symbol *label;
  const Instruction **table;
  struct Jump *next;
} Jump;

Instruction *ptx_append(Parser *parser, Handler *run) {
  if (parser->code_count == parser->code_capacity) {
    parser->code_capacity = 2 * parser->code_capacity + 256;
    parser->code = ptx_resize(parser->code, parser->code_capacity * sizeof *parser->code);
  }
  Instruction *in = &parser->code[parser->code_count++];
  *in = (Instruction){.run = run, .line = parser->token[-1].line};
  return in;
}

void ptx_jump(Parser *parser, const Symbol *label, const Instruction **table) {
  if (!label || label->kind != LABEL) ptx_reject(parser, "a branch needs a label");
  Jump *jump = ptx_allocate(&parser->scratch, sizeof *jump);
  *jump = (Jump){parser->code_count - 1, label, table, parser->jumps};
  parser->jumps = jump;
}

/* "%r<3>" declares %r0, %r1 and %r2. */
static void parse_registers(Parser *parser) {
  while (parser->token->kind == DIRECTIVE) parser->token++;
  do {
    const char *name = ptx_expect_name(parser);
    if (!ptx_accept(parser, "<")) {
      ptx_declare(parser, name, REGISTER, 0);
      continue;
    }
    uint64_t count = ptx_integer(parser);
    if (count > MAX_REGISTERS) ptx_reject(parser, "there are too many registers \"%s\"", name);
    for (unsigned i = 0; i < count; i++) {
      size_t room = strlen(name) + sizeof "4294967295";
      char *numbered = ptx_allocate(&parser->scratch, room);
      snprintf(numbered, room, "%s%u", name, i);
      ptx_declare(parser, numbered, REGISTER, 0);
    }
    ptx_expect(parser, ">");
  } while (ptx_accept(parser, ","));
  ptx_expect(parser, ";");
}

static bool is_label(const Token *token) {
  return token->kind == NAME && token[1].text[0] == ':';
}

/* A label is in scope before its definition too. */
static void declare_labels(Parser *parser) {
  int depth = 0;
  for (const Token *token = parser->token; token->kind != END && depth >= 0; token++) {
    depth += (token->text[0] == '{') - (token->text[0] == '}');
    if (depth == 0 && is_label(token))
      ptx_declare(parser, token->text, LABEL, 0)->definition = token + 2;
  }
}

static void parse_statement(Parser *parser) {
  if (is_label(parser->token)) {
    ptx_use(parser)->value = parser->code_count;
    ptx_expect(parser, ":");
  } else if (parser->token->kind != DIRECTIVE) {
    ptx_parse_instruction(parser);
  } else if (ptx_accept(parser, ".reg")) {
    parse_registers(parser);
  } else if (ptx_at(parser, ".local") || ptx_at(parser, ".param")) {
    bool is_parameter = ptx_at(parser, ".param");
    parser->token++;
    ptx_parse_frame_variable(parser, FRAME_VARIABLE, is_parameter);
    ptx_expect(parser, ";");
  } else if (ptx_accept(parser, ".pragma") || ptx_accept(parser, ".callprototype") ||
             ptx_accept(parser, ".calltargets") || ptx_accept(parser, ".branchtargets")) {
    ptx_skip_past(parser, ";");
  } else if (!ptx_parse_variable(parser)) {
    ptx_stop("unknown directive \"%s\" at line %u", parser->token->text,
             (unsigned)parser->token->line);
  }
}

static void parse_scope(Parser *parser, unsigned nesting) {
  if (nesting == MAX_NESTING) ptx_reject(parser, "scopes are nested too deeply");
  const Symbol *outer = parser->latest;
  size_t parameter_top = parser->parameter_top;
  ptx_expect(parser, "{");
  declare_labels(parser);
  while (!ptx_accept(parser, "}")) {
    if (ptx_at(parser, "{"))
      parse_scope(parser, nesting + 1);
    else
      parse_statement(parser);
  }
  parser->parameter_top = parameter_top;
  ptx_leave_scope(parser, outer);
}

static void parse_body(Parser *parser, Function *function) {
  parser->code_count = 0;
  parser->jumps = NULL;
  function->slots = FIXED_SLOTS;
  parse_scope(parser, 0);
  ptx_append_return(parser);
  size_t bytes = parser->code_count * sizeof *parser->code;
  Instruction *code = memcpy(ptx_allocate(&parser->module->arena, bytes), parser->code, bytes);
  for (const Jump *jump = parser->jumps; jump; jump = jump->next) {
    if (jump->table)
      *jump->table = code + jump->label->value;
    else
      code[jump->from].link = code + jump->label->value;
  }
  function->code = code;
}

static Parameters parse_parameters(Parser *parser, SymbolKind kind) {
  Parameters list = {0};
  if (!ptx_accept(parser, "(")) return list;
  size_t most = 1;
  for (const Token *token = parser->token; token->kind != END && token->text[0] != ')'; token++)
    most += token->text[0] == ',';
  list.items = ptx_allocate(&parser->module->arena, most * sizeof *list.items);
  while (!ptx_accept(parser, ")")) {
    if (list.count) ptx_expect(parser, ",");
    ptx_expect(parser, ".param");
    list.items[list.count++] = ptx_parse_frame_variable(parser, kind, true);
  }
  return list;
}

/* Gives the most threads that they allow in a block, or 0. */
static size_t parse_tuning(Parser *parser) {
  size_t max_threads = 0;
  while (parser->token->kind == DIRECTIVE) {
    if (ptx_accept(parser, ".pragma")) {
      ptx_skip_past(parser, ";");
      continue;
    }
    bool limits = ptx_at(parser, ".maxntid") || ptx_at(parser, ".reqntid");
    size_t product = 1;
    for (parser->token++; parser->token->kind == NUMBER; ptx_accept(parser, ","))
      product *= ptx_integer(parser);
    if (limits) max_threads = product;
  }
  return max_threads;
}

/* The name follows the results, but is declared first, to outlive their scope. */
static Object *declare_function(Parser *parser) {
  const Token *start = parser->token;
  if (ptx_at(parser, "(")) ptx_skip_past(parser, ")");
  const char *name = ptx_expect_name(parser);
  Symbol *symbol = ptx_find(parser, name);
  if (!symbol) {
    symbol = ptx_declare_object(parser, name, CODE);
    symbol->value += window(CODE);
  }
  if (symbol->object->region.space != CODE || symbol->object->function.code)
    ptx_reject(parser, "\"%s\" is defined twice", name);
  parser->token = start;
  return symbol->object;
}

void ptx_parse_function(Parser *parser, bool is_entry) {
  Object *object = parser->object = declare_function(parser);
  Function *function = &object->function;
  const Symbol *outer = parser->latest;
  parser->parameter_top = 0;
  function->results = parse_parameters(parser, FRAME_VARIABLE);
  ptx_expect_name(parser);
  function->parameters = parse_parameters(parser, is_entry ? KERNEL_PARAMETER : FRAME_VARIABLE);
  size_t max_threads = parse_tuning(parser);
  if (is_entry) {
    object->kernel = ptx_allocate(&parser->module->arena, sizeof *object->kernel);
    *object->kernel = (PtxKernel){.module = parser->module,
                                  .object = object,
                                  .facts = {.parameter_count = function->parameters.count,
                                            .parameter_bytes = parser->parameter_top,
                                            .parameters = function->parameters.items,
                                            .max_threads = max_threads}};
    parser->parameter_top = 0;
  }
  if (!ptx_accept(parser, ";")) parse_body(parser, function);
  ptx_leave_scope(parser, outer);
}
