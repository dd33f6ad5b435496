/* Guards, modifiers and operands. */
#include "decode.h"

#include <stdio.h>
#include <string.h>

#include "real.h"

bool ptx_is(const Statement *statement, const char *opcode) {
  const char *text = statement->opcode->text;
  return text[0] == opcode[0] && strcmp(text, opcode) == 0;
}

int ptx_choose(Statement *statement, const char *modifiers) {
  for (int place = 0; statement->modifier_count && *modifiers; place++) {
    size_t length = strcspn(modifiers, " ");
    for (size_t i = 0; i < statement->modifier_count; i++) {
      const char *modifier = statement->modifiers[i];
      if (modifier && strncmp(modifier, modifiers, length) == 0 && !modifier[length]) {
        statement->modifiers[i] = NULL;
        return place;
      }
    }
    modifiers += length + (modifiers[length] == ' ');
  }
  return -1;
}

bool ptx_take(Statement *statement, const char *modifier) {
  return ptx_choose(statement, modifier) >= 0;
}

void ptx_take_float_flags(Statement *statement) {
  if (ptx_take(statement, "ftz")) statement->in.flags |= FLUSH;
  if (ptx_take(statement, "sat")) statement->in.flags |= SATURATE;
}

Space ptx_take_space(Statement *statement) {
  static const Space spaces[] = {GENERIC, GLOBAL,    SHARED,    SHARED,   CONSTANT,
                                 LOCAL,   PARAMETER, PARAMETER, PARAMETER};
  return spaces[1 + ptx_choose(statement, "global shared shared::cta const local param "
                                          "param::entry param::func")];
}

static _Noreturn void stop_unknown(const Statement *statement) {
  char name[128] = "";
  const Token *token = statement->opcode;
  do {
    size_t used = strlen(name);
    snprintf(name + used, sizeof name - used, "%s", token->text);
  } while ((++token)->kind == DIRECTIVE);
  ptx_stop("unknown opcode \"%s\" at line %u", name, (unsigned)statement->opcode->line);
}

static Operand parse_value(Parser *parser, Type type) {
  Operand operand = {.constant = ptx_accept(parser, "!")};
  if (parser->token->kind != NAME) {
    operand.constant += ptx_literal(parser, type);
    return operand;
  }
  if (ptx_accept(parser, "_")) return (Operand){.slot = SINK_SLOT};
  if (ptx_accept(parser, "WARP_SZ")) return (Operand){.constant = 32};
  if (ptx_parse_special(parser, &operand.slot)) return operand;
  Symbol *symbol = ptx_use(parser);
  operand.symbol = symbol;
  if (symbol->kind == REGISTER) {
    if (!symbol->value) symbol->value = parser->object->function.slots++;
    operand.slot = (uint32_t)symbol->value;
  } else {
    operand.slot = symbol->kind == FRAME_VARIABLE ? FRAME_SLOT : ZERO_SLOT;
    operand.constant = symbol->value;
  }
  if (ptx_accept(parser, "+") || ptx_at(parser, "-")) operand.constant += ptx_integer(parser);
  return operand;
}

static Operand *add_operand(Statement *statement, Type type) {
  if (statement->operand_count == MAX_OPERANDS) stop_unknown(statement);
  Operand *operand = &statement->operands[statement->operand_count++];
  *operand = parse_value(statement->parser, type);
  return operand;
}

void ptx_parse_operands(Statement *statement) {
  Parser *parser = statement->parser;
  if (statement->operand_count || ptx_at(parser, ";")) return;
  do {
    if (ptx_accept(parser, "[")) {
      add_operand(statement, (Type){BITS, 64})->is_address = true;
      ptx_expect(parser, "]");
    } else if (ptx_accept(parser, "{")) {
      do add_operand(statement, statement->type)->in_vector = true;
      while (ptx_accept(parser, ","));
      ptx_expect(parser, "}");
    } else {
      add_operand(statement, statement->type);
      if (ptx_accept(parser, "|")) add_operand(statement, statement->type)->is_paired = true;
    }
  } while (ptx_accept(parser, ","));
}

static bool fits(const Operand *operand, char letter) {
  if (operand->is_address != (letter == 'a') || operand->is_paired != (letter == 'p')) return false;
  if (letter != 'd' && letter != 'p') return true;
  return operand->slot == SINK_SLOT || (operand->slot >= FIXED_SLOTS && !operand->constant);
}

bool ptx_emit(Statement *statement, Handler *run, const char *form) {
  if (!run) return false;
  for (size_t i = 0; i < statement->modifier_count; i++)
    if (statement->modifiers[i]) stop_unknown(statement);
  if (*form) ptx_parse_operands(statement);
  Instruction *in = &statement->in;
  const Operand *operand = statement->operands, *end = operand + statement->operand_count;
  for (size_t i = 0; form[i]; i++) {
    if (form[i] == 'p' && (operand == end || !operand->is_paired)) {
      in->slot[i] = SINK_SLOT;
      continue;
    }
    if (operand == end || !fits(operand, form[i]))
      ptx_reject(statement->parser, "\"%s\" has the wrong operands", statement->opcode->text);
    in->slot[i] = operand->slot;
    in->constant[i] = operand++->constant;
  }
  if (operand != end) stop_unknown(statement);
  in->run = run;
  *ptx_append(statement->parser, run) = *in;
  return true;
}

bool ptx_emit_from(Statement *statement, const Opcode *opcodes, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (ptx_is(statement, opcodes[i].name))
      return ptx_emit(statement, opcodes[i].run, opcodes[i].form);
  return false;
}

static void parse_opcode(Statement *statement) {
  Parser *parser = statement->parser;
  statement->opcode = parser->token;
  ptx_expect_name(parser);
  for (; parser->token->kind == DIRECTIVE; parser->token++) {
    Type type = ptx_type(parser->token->text);
    if (type.class == NO_TYPE) {
      if (statement->modifier_count == MAX_MODIFIERS) stop_unknown(statement);
      statement->modifiers[statement->modifier_count++] = parser->token->text + 1;
      continue;
    }
    if (statement->type.class == NO_TYPE) statement->result_type = type;
    statement->type = type;
  }
  uint64_t mask = low_bits(statement->type.bits);
  statement->in = (Instruction){.line = statement->opcode->line,
                                .type = statement->type,
                                .result_type = statement->result_type,
                                .mask = mask,
                                .sign = statement->type.class == SIGNED ? mask / 2 + 1 : 0};
}

static void decode(Statement *statement) {
  static bool (*const decoders[])(Statement *) = {
      ptx_decode_move,    ptx_decode_control, ptx_decode_compare,
      ptx_decode_convert, ptx_decode_atomic,  ptx_decode_sync,
  };
  for (size_t i = 0; i < COUNT(decoders); i++)
    if (decoders[i](statement)) return;
  TypeClass class = statement->type.class;
  if (class == FLOAT && ptx_decode_float(statement)) return;
  if (class != FLOAT && class != NO_TYPE &&
      (ptx_decode_integer(statement) || ptx_decode_bits(statement)))
    return;
  stop_unknown(statement);
}

/* A guard becomes a branch around the instruction, unless that is itself a branch. */
void ptx_parse_instruction(Parser *parser) {
  Statement statement = {.parser = parser};
  bool guarded = ptx_accept(parser, "@");
  Operand guard = guarded ? parse_value(parser, (Type){PREDICATE, 1}) : (Operand){0};
  parse_opcode(&statement);
  if (!guarded) {
    decode(&statement);
  } else if (ptx_is(&statement, "bra")) {
    ptx_append_branch_if(parser, guard);
    ptx_jump(parser, ptx_use(parser), NULL);
  } else {
    Symbol *after = ptx_allocate(&parser->scratch, sizeof *after);
    after->kind = LABEL;
    guard.constant++;
    ptx_append_branch_if(parser, guard);
    ptx_jump(parser, after, NULL);
    decode(&statement);
    after->value = parser->code_count;
  }
  ptx_expect(parser, ";");
}
