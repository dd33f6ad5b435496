/* Fits a user's own kernel to its arguments. The function is changed in place, on its own lines,
 * and not called from another: OpenCL leaves that undefined for a kernel with __local variables.
 * Its body starts with assertions about the parameters, and then moves each pointer to its view.
 *
 * Every definition of the name is treated alike, since an #if may choose among several. */
#include "base/numbers.h"
#include "kernel/kernel.h"
#include "launch/tokens.h"

typedef struct {
  const MirroredKernel *kernel;
  const DeviceProperties *device;
  Text *text;
  const char *written; /* the source is done up to here */
  bool is_defined, takes_share;
} Rewriter;

typedef struct {
  const Token *begin, *end;
  const Token *name;       /* NULL if it has none */
  const Token *star;       /* its last * or its first [, else NULL */
  const Token *self_const; /* a const after that *, which is the pointer's own */
  size_t rank;             /* the subscripts that reach a number: 2 for x[4][2] and (*x)[2] */
} Parameter;

static void copy_up_to(Rewriter *rewriter, const char *place) {
  text_append(rewriter->text, rewriter->written, (size_t)(place - rewriter->written));
  rewriter->written = place;
}

static const Token *after_attributes(const Token *token) {
  while (token_is(token, "__attribute__") && token_is(token + 1, "(")) token = token[1].last + 1;
  return token;
}

/* ---- Parameters ---- */

static Parameter read_parameter(const Token *begin, const Token *close) {
  Parameter parameter = {.begin = begin, .end = begin};
  while (parameter.end < close && !token_is(parameter.end, ","))
    parameter.end = parameter.end->last + 1;
  for (const Token *token = begin; (token = after_attributes(token)) < parameter.end; token++) {
    if (token_is(token, "[")) {
      if (!parameter.star) parameter.star = token;
      for (; token_is(token, "["); token = token->last + 1) parameter.rank++;
      break;
    }
    if (token_is(token, "*")) parameter = (Parameter){begin, parameter.end, NULL, token, NULL, 1};
    if (token_is(token, "const") && parameter.star) parameter.self_const = token;
    if (token->kind == TOKEN_WORD && token > begin &&
        !token_is_among(token, " const volatile restrict __restrict __restrict__ char short int "
                               "long unsigned float double "))
      parameter.name = token;
  }
  return parameter;
}

/* Among the words that say what it points at. */
static bool has_word(const Parameter *parameter, const char *list) {
  const Token *end = parameter->star ? parameter->star : parameter->end;
  for (const Token *token = parameter->begin; token < end; token++)
    if (token != parameter->name && token_is_among(token, list)) return true;
  return false;
}

/* Keeps as many as there may be arguments, but counts them all. */
static size_t read_parameters(Rewriter *rewriter, const Token *open, Parameter *parameters) {
  if (token_is(open + 1, "void") && open + 2 == open->last) return 0;
  size_t count = 0;
  for (const Token *begin = open + 1; begin < open->last;) {
    Parameter parameter = read_parameter(begin, open->last);
    if (begin == open + 1 && has_word(&parameter, " MirroredShare ")) {
      rewriter->takes_share = true;
    } else if (count++ < KERNEL_MAX_ARGUMENTS) {
      parameters[count - 1] = parameter;
    }
    begin = parameter.end + 1;
  }
  return count;
}

/* ---- Assertions ---- */

static bool needs_offset(const Rewriter *rewriter, size_t index) {
  return !rewriter->device->buffers_are_addresses &&
         argument_is_array(&rewriter->kernel->arguments[index]);
}

/* What is wrong with a parameter, where its words show it; else NULL. */
static const char *find_fault(const Rewriter *rewriter, const Parameter *parameter, size_t index) {
  const KernelArgument *argument = &rewriter->kernel->arguments[index];
  if (!parameter->name && needs_offset(rewriter, index)) return "has no name that is written out";
  if (!parameter->star) return NULL;
  if (!argument_is_array(argument)) return "is a pointer";
  if (has_word(parameter, " local __local ")) return "points into __local memory";
  if (argument->access != MIRRORED_READ && has_word(parameter, " const constant __constant "))
    return "is const, and cannot be written";
  return NULL;
}

/* An array may be seen as vectors, structs or void, and a complex scalar as a vector or a struct.
 */
static void write_condition(const Parameter *parameter, const KernelArgument *argument,
                            Text *text) {
  const TypeInfo *type = type_info(argument->type);
  int length = (int)parameter->name->length;
  const char *name = parameter->name->text;
  static const char stars[] = "********";
  int rank = argument_is_array(argument) ? (int)size_max(parameter->rank, 1) : 0;
  text_printf(text, "(MIRRORED_TYPE_OF(%.*s%.*s) == %d", rank, stars, length, name,
              (int)type->part);
  if (argument_is_array(argument) || type->kind == KIND_COMPLEX)
    text_printf(text, " || MIRRORED_TYPE_OF(%.*s%.*s) == -1", rank, stars, length, name);
  text_add(text, ")");
  if (!argument_is_array(argument))
    text_printf(text, " && sizeof %.*s == %zu", length, name, type->size);
}

static void write_assertion(const Rewriter *rewriter, const Parameter *parameter, size_t index) {
  const KernelArgument *argument = &rewriter->kernel->arguments[index];
  Text *text = rewriter->text;
  const char *fault = find_fault(rewriter, parameter, index);
  if (!fault && (!parameter->name || has_word(parameter, " void "))) return;
  text_add(text, " MIRRORED_REQUIRE(");
  if (fault) {
    text_add(text, "0");
  } else {
    write_condition(parameter, argument, text);
  }
  text_printf(text, ", \"argument %zu is %s of %s, but its parameter %s\");", index,
              argument_is_array(argument) ? "an array" : "a scalar",
              type_info(argument->type)->name, fault ? fault : "has another type");
}

/* ---- The function ---- */

static void rewrite_head(Rewriter *rewriter, const Parameter *parameters, const Token *close) {
  for (size_t i = 0; i < rewriter->kernel->count; i++) {
    const Token *self_const = parameters[i].self_const;
    if (!needs_offset(rewriter, i) || !self_const) continue;
    copy_up_to(rewriter, self_const->text);
    rewriter->written += self_const->length;
  }
  copy_up_to(rewriter, close->text);
  for (size_t i = 0; i < rewriter->kernel->count; i++)
    if (needs_offset(rewriter, i)) text_printf(rewriter->text, ", ulong mirrored_offset%zu", i);
}

static void start_body(const Rewriter *rewriter, const Parameter *parameters) {
  const MirroredKernel *kernel = rewriter->kernel;
  for (size_t i = 0; i < kernel->count; i++) write_assertion(rewriter, &parameters[i], i);
  for (size_t i = 0; i < kernel->count; i++) {
    const Parameter *parameter = &parameters[i];
    if (!needs_offset(rewriter, i) || !parameter->name) continue;
    text_printf(rewriter->text, " MIRRORED_ADVANCE(%s, %.*s, mirrored_offset%zu);",
                has_word(parameter, " constant __constant ") ? "__constant" : "__global",
                (int)parameter->name->length, parameter->name->text, i);
  }
}

/* body is NULL for a prototype. */
static void rewrite_function(Rewriter *rewriter, const Token *open, const Token *body) {
  Parameter parameters[KERNEL_MAX_ARGUMENTS] = {0};
  size_t count = read_parameters(rewriter, open, parameters);
  size_t arguments = rewriter->kernel->count;
  if (count == arguments) rewrite_head(rewriter, parameters, open->last);
  if (!body) return;
  rewriter->is_defined = true;
  copy_up_to(rewriter, body->text + 1);
  if (count == arguments) {
    start_body(rewriter, parameters);
  } else {
    text_printf(rewriter->text,
                " MIRRORED_REQUIRE(0, \"there are %zu arguments, but %zu parameters\");", arguments,
                count);
  }
}

static void rewrite_all(Rewriter *rewriter, const Token *token) {
  for (; token->kind != TOKEN_END; token = token->last + 1) {
    if (token_is(token, "\"C\"") && token_is(token + 1, "{")) token += 2;
    if (token->kind == TOKEN_END) break;
    if (!token_is(token, rewriter->kernel->name) || !token_is(token + 1, "(")) continue;
    const Token *next = after_attributes(token[1].last + 1);
    if (token_is(next, "{") || token_is(next, ";"))
      rewrite_function(rewriter, token + 1, token_is(next, "{") ? next : NULL);
  }
  copy_up_to(rewriter, token->text);
  text_add(rewriter->text, "\n\n"); /* two, in case the text ends in a backslash */
}

/* A MirroredKernelFunction that calls the user's. */
static void write_entry(const Rewriter *rewriter) {
  const MirroredKernel *kernel = rewriter->kernel;
  Text *text = rewriter->text;
  text_line(text, "#line 1 \"the call of %s\"", kernel->name);
  text_line(text, "__attribute__((visibility(\"default\"), flatten)) void mirrored_run(");
  text_line(text, "    const MirroredShare *mirrored_share, void *const *mirrored_arguments, "
                  "void *mirrored_user) {");
  text_line(text, "(void)mirrored_arguments, (void)mirrored_user;");
  if (!rewriter->takes_share)
    text_line(text, "if (mirrored_share->first[0] || mirrored_share->first[1] || "
                    "mirrored_share->first[2]) return;");
  text_printf(text, "  %s(%s", kernel->name, rewriter->takes_share ? "mirrored_share" : "");
  for (size_t i = 0; i < kernel->count; i++) {
    const TypeInfo *type = type_info(kernel->arguments[i].type);
    text_add(text, i || rewriter->takes_share ? ",\n    " : "\n    ");
    if (!argument_is_array(&kernel->arguments[i]))
      text_printf(text, "*(const %s%s *)", type_info(type->part)->c_name,
                  type->kind == KIND_COMPLEX ? " _Complex" : "");
    text_printf(text, "mirrored_arguments[%zu]", i);
  }
  text_add(text, ");\n");
  text_line(text, "}");
}

static bool includes_own_file(const Token *token) {
  for (; token->kind != TOKEN_END; token++)
    if (token_is(token, "include") && (!token_is(token + 1, "<") || token_is(token + 2, "/")))
      return true;
  return false;
}

MirroredStatus kernel_rewrite(const MirroredKernel *kernel, const DeviceProperties *device,
                              const char *source, ProgramSource *program) {
  Tokens tokens;
  TRY(tokens_split(source, &tokens));
  Rewriter rewriter = {kernel, device, &program->text, tokens.text, false, false};
  /* PoCL renames each built-in function, such as step, by a macro. */
  text_printf(&program->text, "%s\n#undef %s\n#line 1 \"the source of %s\"\n", device->own_prelude,
              kernel->name, kernel->name);
  rewrite_all(&rewriter, tokens.code);
  bool is_c = device->language == MIRRORED_LANGUAGE_C;
  if (!rewriter.is_defined) {
    text_line(&program->text,
              "#error \"the source has no definition of %s whose head is written out\"",
              kernel->name);
  } else if (is_c) {
    write_entry(&rewriter);
  }
  program->entry = is_c ? "mirrored_run" : kernel->name;
  program->reads_files = includes_own_file(tokens.directives);
  tokens_free(&tokens);
  return text_status(&program->text);
}
