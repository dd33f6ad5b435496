#include "algebra/statements.h"

#include <string.h>

#include "algebra/generate.h"
#include "launch/element.h"
#include "launch/locals.h"
#include "launch/source_text.h"

static const char function_name[] = "mirrored_statements";

MirroredStatus statements_check_name(const char *name) {
  static const char keywords[] =
      " auto bool break case char const continue default do double else enum extern false float "
      "for goto if inline int long register restrict return short signed sizeof static struct "
      "switch true typedef union unsigned void volatile while ";
  if (!is_identifier(name)) return FAIL_ARGUMENT("its name is not a C identifier");
  const Token word = token_word(name);
  if (token_is_among(&word, keywords)) return FAIL_ARGUMENT("its name is a keyword of C");
  if (is_library_name(name))
    return FAIL_ARGUMENT("names that start with \"mirrored_\" are the library's");
  return MIRRORED_OK;
}

static const char *qualifier(Slot slot) {
  return role_writes(slot.role) ? "" : "const ";
}

/* The operands are variables of the statements' own block, so that declaring one again is an error.
 * A `return` still stores them. */
static void write_function(const char *statements, const Sweep *sweep, Text *text) {
  const Signature *signature = &sweep->signature;
  text_printf(text, "#include <stdlib.h>\nvoid %s(", function_name);
  for (size_t i = 0; i < signature->count; i++)
    text_printf(text, "%s%s%s *mirrored_operand%zu", i ? ", " : "", qualifier(signature->slots[i]),
                type_info(signature->slots[i].type)->c_name, i);
  text_add(text, ") {\n");
  for (size_t i = 0; i < signature->count; i++)
    text_printf(text, "  %s%s %s = *mirrored_operand%zu;\n", qualifier(signature->slots[i]),
                type_info(signature->slots[i].type)->c_name, sweep->bindings[i].name, i);
  text_add(text, "#define return goto mirrored_store\n#line 1\n");
  text_add(text, statements);

  /* Two ends of line, in case the statements end in a backslash. */
  text_add(text, "\n\n  ;\nmirrored_store:;\n");
  for (size_t i = 0; i < signature->count; i++)
    if (role_writes(signature->slots[i].role))
      text_printf(text, "  *mirrored_operand%zu = %s;\n", i, sweep->bindings[i].name);
  text_add(text, "}\n");
}

static MirroredStatus write_program(Element *element, bool takes_addresses,
                                    const Signature *signature, const Executor *executor,
                                    ProgramSource *source) {
  for (size_t i = 0; i < signature->count; i++)
    element->arguments[element->count++] =
        (ElementArgument){.type = signature->slots[i].type, .components = 1};
  element->unrolls = sweep_is_chunked(executor);
  size_t roomy_group_size = executor->group_size;
  TRY(locals_estimate_element(executor, element, source, &roomy_group_size));
  TRY(locals_check_group(executor_properties(executor), executor->group_size, roomy_group_size));
  TRY(generate_head(source, executor, signature, element_uses_complex(element), takes_addresses));
  element_declare(element, &source->text);
  generate_kernels(source, executor, signature, "mirrored_element");
  element_define(element, &source->text);
  return MIRRORED_OK;
}

static MirroredStatus compile_function(const Text *function, const char *label,
                                       const Signature *signature, Executor *executor,
                                       Kernels *kernels) {
  TRY(text_status(function));
  Element element;
  TRY(element_open(&element, function->data, function_name, label,
                   executor_properties(executor)->dialect));
  ProgramSource source = {0};
  const bool takes_addresses = strpbrk(function->data, "[&") != NULL;
  MirroredStatus status = write_program(&element, takes_addresses, signature, executor, &source);
  Kernels built;
  KernelFacts facts;
  if (status == MIRRORED_OK) status = programs_from_source(&executor->programs, &source, &built);
  if (status == MIRRORED_OK) status = locals_inspect(executor, built.run, &facts);
  if (status == MIRRORED_OK) *kernels = built;
  text_free(&source.text);
  element_close(&element);
  return status;
}

/* It ends the function early, so the compiler finds fault only with the lines that follow it. */
static void point_out_stray_brace(const char *statements, const char *label) {
  Tokens tokens;
  if (tokens_split(statements, &tokens) != MIRRORED_OK) return;
  const Token *token = tokens.code;
  while (token->kind != TOKEN_END && !token_is(token, "}")) token = token->last + 1;
  if (token->kind != TOKEN_END) error_prefix("%s:%u: a } closes nothing", label, token->line);
  tokens_free(&tokens);
}

MirroredStatus statements_compile(const char *statements, const char *label, const Sweep *sweep,
                                  Executor *executor, Kernels *kernels) {
  Text function = {0};
  write_function(statements, sweep, &function);
  MirroredStatus status = compile_function(&function, label, &sweep->signature, executor, kernels);
  text_free(&function);
  if (status == MIRRORED_ERROR_COMPILE) point_out_stray_brace(statements, label);
  return source_text_explain(statements, status);
}
