/* Loading a module, and what can be asked of it. */
#include <stdlib.h>
#include <string.h>

#include "machine.h"
#include "parser.h"

static void parse_header(Parser *parser) {
  ptx_expect(parser, ".version");
  ptx_integer(parser);
  ptx_expect(parser, ".target");
  do ptx_expect_name(parser);
  while (ptx_accept(parser, ","));
  ptx_expect(parser, ".address_size");
  ptx_expect(parser, "64");
}

static void parse_item(Parser *parser) {
  if (ptx_accept(parser, ".visible") || ptx_accept(parser, ".extern") ||
      ptx_accept(parser, ".weak") || ptx_accept(parser, ".common"))
    return;
  if (ptx_accept(parser, ".entry"))
    ptx_parse_function(parser, true);
  else if (ptx_accept(parser, ".func"))
    ptx_parse_function(parser, false);
  else if (ptx_accept(parser, ".section"))
    ptx_skip_past(parser, "}");
  else if (ptx_accept(parser, ".pragma"))
    ptx_skip_past(parser, ";");
  else if (!ptx_parse_variable(parser))
    ptx_reject(parser, "expected a function or a variable, not \"%s\"", parser->token->text);
}

/* Adds up the memory of all that the kernel can reach, and checks that all of it is defined. */
static void reach(Parser *parser, PtxKernel *kernel, Object *object) {
  if (object->reached_by == kernel) return;
  object->reached_by = kernel;
  const Region *region = &object->region;
  if (region->space == CODE && !object->function.code && !ptx_link_builtin(object))
    ptx_reject(parser, "function \"%s\" is not defined", region->name);
  kernel->facts.local_bytes += object->function.local_bytes;
  if (region->space == SHARED && region->bytes) {
    size_t alignment = region->address & low_bits(OBJECT_SHIFT);
    kernel->facts.shared_bytes = round_up(kernel->facts.shared_bytes, alignment) + region->bytes;
    Use *use = ptx_allocate(&parser->module->arena, sizeof *use);
    *use = (Use){object, kernel->shared};
    kernel->shared = use;
  }
  for (const Use *use = object->uses; use; use = use->next) reach(parser, kernel, use->object);
}

static void parse_module(Parser *parser) {
  PtxModule *module = parser->module;
  ptx_declare_object(parser, "(null)", GENERIC);
  ptx_declare_object(parser, "(dynamic)", SHARED)->object->region.address = DYNAMIC_SHARED
                                                                            << OBJECT_SHIFT;
  parse_header(parser);
  while (parser->token->kind != END) parse_item(parser);
  for (size_t i = 0; i < module->object_count; i++)
    if (module->objects[i]->kernel) reach(parser, module->objects[i]->kernel, module->objects[i]);
}

static bool try_parse(Parser *parser) {
  if (setjmp(parser->escape)) return false;
  parse_module(parser);
  return true;
}

PtxModule *ptx_load(const char *text, PtxMessage *message) {
  PtxModule *module = ptx_resize(NULL, sizeof *module);
  *module = (PtxModule){0};
  Parser parser = {.module = module, .message = message};
  ptx_lex(&parser, text);
  bool parsed = try_parse(&parser);
  free(parser.tokens);
  free(parser.code);
  ptx_free_arena(&parser.scratch);
  if (parsed) return module;
  ptx_unload(module);
  return NULL;
}

void ptx_unload(PtxModule *module) {
  if (!module) return;
  ptx_free_arena(&module->arena);
  free(module->objects);
  free(module);
}

const PtxKernel *ptx_find_kernel(const PtxModule *module, const char *name) {
  for (size_t i = 0; i < module->object_count; i++)
    if (strcmp(module->objects[i]->region.name, name) == 0) return module->objects[i]->kernel;
  return NULL;
}

const PtxKernelFacts *ptx_kernel_facts(const PtxKernel *kernel) {
  return &kernel->facts;
}
