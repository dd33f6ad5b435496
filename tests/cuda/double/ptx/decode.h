/* From one statement to an instruction. Each family of opcodes has a file with its handlers and a
 * decoder, which takes the modifiers that it understands; one left over stops the process. */
#ifndef PTX_DECODE_H
#define PTX_DECODE_H

#include "parser.h"

typedef struct {
  uint32_t slot;
  uint64_t constant;
  const Symbol *symbol;
  bool is_address; /* in square brackets */
  bool is_paired;  /* after "|" */
  bool in_vector;
} Operand;

enum { MAX_MODIFIERS = 12 };

typedef struct {
  Parser *parser;
  const Token *opcode;
  const char *modifiers[MAX_MODIFIERS]; /* without their dots; NULL once taken */
  size_t modifier_count;
  Type type, result_type;
  Operand operands[MAX_OPERANDS];
  size_t operand_count;
  Instruction in; /* decoders set its modes */
} Statement;

bool ptx_is(const Statement *statement, const char *opcode);
bool ptx_take(Statement *statement, const char *modifier);

/* Takes one of the modifiers, which spaces separate, and gives its place among them, or -1. */
int ptx_choose(Statement *statement, const char *modifiers);

/* .ftz and .sat; and a state space, which is GENERIC if there is none. */
void ptx_take_float_flags(Statement *statement);
Space ptx_take_space(Statement *statement);

/* Reads the operands, unless that has been done. */
void ptx_parse_operands(Statement *statement);

/* Appends the instruction and gives true, unless run is NULL. The form has a letter for each
 * operand: d for a destination, p for an optional "|p", s for a source and a for an address. */
bool ptx_emit(Statement *statement, Handler *run, const char *form);

/* An opcode that needs no modifiers but its type. */
typedef struct {
  const char *name;
  Handler *run;
  const char *form;
} Opcode;

bool ptx_emit_from(Statement *statement, const Opcode *opcodes, size_t count);

/* Each gives false, with nothing emitted, for a statement that it does not know. */
bool ptx_decode_atomic(Statement *statement);
bool ptx_decode_bits(Statement *statement);
bool ptx_decode_compare(Statement *statement);
bool ptx_decode_control(Statement *statement);
bool ptx_decode_convert(Statement *statement);
bool ptx_decode_float(Statement *statement);
bool ptx_decode_integer(Statement *statement);
bool ptx_decode_move(Statement *statement);
bool ptx_decode_sync(Statement *statement);

/* Reads a special register such as %tid.x, if one comes next, into a new slot. */
bool ptx_parse_special(Parser *parser, uint32_t *slot);

/* The caller gives the branch its target with ptx_jump. */
void ptx_append_branch_if(Parser *parser, Operand predicate);
void ptx_append_return(Parser *parser);

#endif
