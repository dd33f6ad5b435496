/* Branches, calls and the stack. */
#include <string.h>

#include "decode.h"
#include "machine.h"

enum { MAX_DEPTH = 1024 };

/* The caller's .param variables. */
typedef struct {
  Parameters arguments, results;
} Call;

const Instruction *ptx_push_frame(Thread *thread, const Function *function,
                                  const Instruction *call) {
  Stack *stack = thread->stack;
  Frame frame = {function, call, thread->depth ? stack->frames[thread->depth - 1].end : 0, 0, 0, 0};
  frame.local = frame.start + function->slots * sizeof(uint64_t);
  frame.parameters = frame.local + function->local_bytes;
  frame.end = round_up(frame.parameters + function->parameter_bytes, sizeof(uint64_t));
  if (frame.end > stack->capacity) {
    stack->capacity = frame.end + frame.start;
    stack->bytes = ptx_resize(stack->bytes, stack->capacity);
  }
  if (thread->depth == stack->frame_capacity) {
    stack->frame_capacity = 2 * stack->frame_capacity + 2;
    stack->frames = ptx_resize(stack->frames, stack->frame_capacity * sizeof frame);
  }
  stack->frames[thread->depth++] = frame;
  thread->registers =
      memset(stack->bytes + frame.start, garbage_byte(thread->index), frame.end - frame.start);
  thread->registers[ZERO_SLOT] = 0;
  thread->registers[FRAME_SLOT] = thread->depth << OBJECT_SHIFT;
  return function->code;
}

static void pass(Thread *thread, const Frame *from, Parameters sources, const Frame *to,
                 Parameters targets) {
  unsigned char *bytes = thread->stack->bytes;
  for (size_t i = 0; i < targets.count; i++)
    memcpy(bytes + to->parameters + targets.items[i].offset,
           bytes + from->parameters + sources.items[i].offset, targets.items[i].bytes);
}

static bool same_sizes(Parameters a, Parameters b) {
  if (a.count != b.count) return false;
  for (size_t i = 0; i < a.count; i++)
    if (a.items[i].bytes != b.items[i].bytes) return false;
  return true;
}

HANDLER(call) {
  const PtxModule *module = thread->machine->kernel->module;
  const Call *site = in->link;
  uint64_t number = OPERAND(0) - window(CODE);
  if (number >= module->object_count || !module->objects[number]->function.code)
    ptx_fault(thread, in, PTX_ILLEGAL_ADDRESS, "a call to an address that is no function's");
  const Object *callee = module->objects[number];
  const Function *function = &callee->function;
  if (!same_sizes(site->arguments, function->parameters) ||
      (site->results.count && !same_sizes(site->results, function->results)))
    ptx_fault(thread, in, PTX_ILLEGAL_ADDRESS, "a call to \"%s\" has the wrong parameters",
              callee->region.name);
  if (thread->depth == MAX_DEPTH)
    ptx_fault(thread, in, PTX_ILLEGAL_ADDRESS, "the stack overflows, %d calls deep", MAX_DEPTH);
  const Instruction *first = ptx_push_frame(thread, function, in);
  const Frame *frame = &thread->stack->frames[thread->depth - 1];
  pass(thread, frame - 1, site->arguments, frame, function->parameters);
  return first;
}

HANDLER(exit_thread) {
  thread->state = EXITED;
  return NULL;
}

const Instruction *ptx_return(Thread *thread, const Instruction *in, uint64_t *r) {
  const Frame *frame = &thread->stack->frames[--thread->depth];
  if (!frame->call) return exit_thread(thread, in, r);
  const Call *site = frame->call->link;
  pass(thread, frame, frame->function->results, frame - 1, site->results);
  thread->registers = (void *)(thread->stack->bytes + frame[-1].start);
  return frame->call + 1;
}

HANDLER(branch) {
  return in->link;
}

HANDLER(branch_if) {
  return OPERAND(0) & 1 ? in->link : in + 1;
}

/* Constant 1 is the length of the table. */
HANDLER(branch_indexed) {
  const Instruction *const *table = in->link;
  uint32_t index = (uint32_t)OPERAND(0);
  if (index >= in->constant[1])
    ptx_fault(thread, in, PTX_ILLEGAL_ADDRESS, "brx.idx has no target %u", (unsigned)index);
  return table[index];
}

HANDLER(trap) {
  ptx_fault(thread, in, PTX_TRAP, "trap");
}

void ptx_append_branch_if(Parser *parser, Operand predicate) {
  Instruction *in = ptx_append(parser, branch_if);
  in->slot[0] = predicate.slot;
  in->constant[0] = predicate.constant;
}

void ptx_append_return(Parser *parser) {
  ptx_append(parser, ptx_return);
}

/* The number of names in the list that comes next. */
static size_t count_names(const Parser *parser) {
  size_t count = 0;
  for (const Token *token = parser->token; token->kind == NAME; token += 2) {
    count++;
    if (token[1].text[0] != ',') break;
  }
  return count;
}

static Parameters parse_arguments(Parser *parser) {
  Parameters list = {0};
  if (!ptx_accept(parser, "(")) return list;
  list.count = count_names(parser);
  list.items = ptx_allocate(&parser->module->arena, list.count * sizeof *list.items);
  for (size_t i = 0; i < list.count; i++) {
    const Symbol *symbol = ptx_use(parser);
    if (symbol->kind != FRAME_VARIABLE || symbol->value < FRAME_PARAMETERS)
      ptx_reject(parser, "argument \"%s\" is not a .param variable", symbol->name);
    list.items[i] = (PtxParameter){symbol->value - FRAME_PARAMETERS, symbol->bytes};
    ptx_accept(parser, ",");
  }
  ptx_expect(parser, ")");
  ptx_accept(parser, ",");
  return list;
}

static bool decode_call(Statement *statement) {
  Parser *parser = statement->parser;
  Call *site = ptx_allocate(&parser->module->arena, sizeof *site);
  site->results = parse_arguments(parser);
  const Symbol *callee = ptx_use(parser);
  if (callee->kind == REGISTER)
    statement->in.slot[0] = (uint32_t)callee->value;
  else
    statement->in.constant[0] = callee->value;
  ptx_accept(parser, ",");
  site->arguments = parse_arguments(parser);
  if (parser->token->kind == NAME) ptx_use(parser); /* a prototype; the call checks the callee */
  statement->in.link = site;
  return ptx_emit(statement, call, "");
}

static bool decode_branch_indexed(Statement *statement) {
  Parser *parser = statement->parser;
  ptx_emit(statement, branch_indexed, "ss");
  const Symbol *list = statement->operands[1].symbol;
  if (!list || list->kind != LABEL) ptx_reject(parser, "brx.idx needs a list of targets");
  const Token *resume = parser->token;
  parser->token = list->definition;
  ptx_expect(parser, ".branchtargets");
  size_t count = count_names(parser);
  const Instruction **table = ptx_allocate(&parser->module->arena, count * sizeof *table);
  for (size_t i = 0; i < count; i++) {
    ptx_jump(parser, ptx_use(parser), &table[i]);
    ptx_accept(parser, ",");
  }
  parser->code[parser->code_count - 1].link = table;
  parser->code[parser->code_count - 1].constant[1] = count;
  parser->token = resume;
  return true;
}

bool ptx_decode_control(Statement *statement) {
  static const Opcode opcodes[] = {
      {"ret", ptx_return, ""}, {"exit", exit_thread, ""}, {"trap", trap, ""}, {"brkpt", trap, ""}};
  if (ptx_is(statement, "call") || ptx_is(statement, "bra") || ptx_is(statement, "brx") ||
      ptx_is(statement, "ret"))
    ptx_take(statement, "uni");
  if (ptx_is(statement, "call")) return decode_call(statement);
  if (ptx_is(statement, "brx") && ptx_take(statement, "idx"))
    return decode_branch_indexed(statement);
  if (!ptx_is(statement, "bra")) return ptx_emit_from(statement, opcodes, COUNT(opcodes));
  ptx_emit(statement, branch, "");
  ptx_jump(statement->parser, ptx_use(statement->parser), NULL);
  return true;
}
