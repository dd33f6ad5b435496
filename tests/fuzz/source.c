/* What rewrites users' text: a loop's kernel, an expression's statements and an own kernel, in each
 * dialect. The device's compiler only keeps the program and refuses it, so nothing is run.
 *
 * Lines keep their numbers, no other file is included, and the work grows little faster than the
 * text. The input is the text, a zero, and then choices. To reach large texts from small inputs,
 * what stands between two backticks is repeated, with $ for the count so far and @ for the next. */
#include <stdlib.h>
#include <time.h>

#include "algebra/statements.h"
#include "kernel/kernel.h"
#include "launch/directives.h"
#include "launch/element.h"
#include "launch/locals.h"
#include "launch/preview.h"
#include "launch/source_text.h"
#include "lines.h"

enum { MAX_TEXT_BYTES = 32 << 10, MAX_ARGUMENTS = 8 };

extern const Dialect cuda_dialect, opencl_dialect;

typedef struct {
  Device device;
  Backend backend;
  Dialect dialect;
  Counters counters;
  Executor executor;
  Text program;
} Rig;

/* ---- A device with no compiler ---- */

static MirroredStatus describe_compiler(Device *device, Text *description) {
  (void)device;
  text_add(description, "none");
  return MIRRORED_OK;
}

static MirroredStatus refuse(Device *device, const Source *source, Text *binary,
                             Program **program) {
  (void)binary, (void)program;
  text_add(&((Rig *)device)->program, source->text);
  return FAIL(MIRRORED_ERROR_COMPILE, "refused");
}

static Dialect host_dialect(void) {
  Options options;
  Device *device = NULL;
  CHECK_OK(options_parse("host,threads=1", &options));
  CHECK_OK(host_backend.open(&options, NULL, &device));
  const Dialect dialect = *device->properties.dialect;
  host_backend.close(device);
  return dialect;
}

static void open_rig(Input *input, Rig *rig) {
  static const MirroredLanguage languages[] = {
#ifdef MIRRORED_WITH_OPENCL
      MIRRORED_LANGUAGE_OPENCL, MIRRORED_LANGUAGE_OPENCL,
#endif
      MIRRORED_LANGUAGE_CUDA, MIRRORED_LANGUAGE_C};
  const MirroredLanguage language = INPUT_CHOICE(input, languages);
  const bool is_opencl = language == MIRRORED_LANGUAGE_OPENCL;
  rig->dialect = language == MIRRORED_LANGUAGE_C ? host_dialect() : cuda_dialect;
#ifdef MIRRORED_WITH_OPENCL
  if (is_opencl) rig->dialect = opencl_dialect;
#endif
  rig->dialect.prelude = rig->dialect.complex_prelude = "";
  rig->backend = (Backend){.describe_compiler = describe_compiler, .compile = refuse};
  rig->device = (Device){&rig->backend,
                         {.has_float64 = true,
                          .buffers_are_addresses = !is_opencl,
                          .locals = {GPU_LOCAL_BYTES, is_opencl, !is_opencl},
                          .dialect = &rig->dialect,
                          .language = language,
                          .own_prelude = ""}};
  rig->executor.device = &rig->device;
  rig->executor.group_size = input_chance(input, 2) ? 256 : 1;
  programs_init(&rig->executor.programs, &rig->device, &rig->counters);
}

/* ---- The three kinds of text ---- */

typedef struct {
  char name[64];
  size_t parameters;
} Function;

/* The last function of the text, or as many before it as the input says; "f" if there is none. */
static Function choose_function(Input *input, const char *source) {
  Function function = {"f", 0};
  Outline outline;
  CHECK_OK(outline_read(source, &outline));
  size_t passed = input_below(input, 8);
  for (size_t i = outline.code_count; i-- > 0;) {
    const Declaration *found = &outline.declarations[i];
    if (found->kind != DECLARES_FUNCTION || found->name->length >= sizeof function.name) continue;
    function = (Function){.parameters = found->parameter_count};
    memcpy(function.name, found->name->text, found->name->length);
    if (passed-- == 0) break;
  }
  outline_free(&outline);
  if (!is_identifier(function.name)) function = (Function){"f", 0};
  if (input_chance(input, 8) || function.parameters > MAX_ARGUMENTS)
    function.parameters = input_below(input, MAX_ARGUMENTS);
  return function;
}

static MirroredType choose_type(Input *input) {
  static const MirroredType types[] = {MIRRORED_FLOAT64, MIRRORED_INT32, MIRRORED_COMPLEX128};
  return INPUT_CHOICE(input, types);
}

static void check_refusal(MirroredStatus status) {
  CHECK(status == MIRRORED_OK || (status == MIRRORED_ERROR_ARGUMENT && *mirrored_last_error()),
        "status %d: %s", (int)status, mirrored_last_error());
}

static void add_arguments(Input *input, size_t parameters, Element *element) {
  static const char *const names[] = {"c", "w", "dot"};
  static const size_t shape[] = {3, 2};
  element->count = parameters + input_below(input, 4);
  for (size_t i = 0; i < element->count; i++) {
    const size_t bits = input_byte(input);
    element->arguments[i] = (ElementArgument){.type = choose_type(input),
                                              .rows = bits & 3,
                                              .components = bits & 4 ? 3 : 1,
                                              .is_stored = i < parameters && bits & 8,
                                              .is_unused = i < parameters && bits == 255,
                                              .name = i < parameters ? NULL : names[i - parameters],
                                              .ndim = (int)(bits % 3),
                                              .shape = shape};
  }
  for (size_t i = 0; i < element->count; i++)
    element->arguments[i].is_in_buffer =
        !input_chance(input, 4) &&
        (element->arguments[i].is_stored ? element_writes_in_buffer(element, i)
                                         : element_reads_in_buffer(element, i));
}

static void rewrite_loop(Input *input, const char *source, Rig *rig) {
  const Function function = choose_function(input, source);
  Element element;
  CHECK_OK(element_open(&element, source, function.name, "it", &rig->dialect));
  const char *flags = input_chance(input, 4) ? "-DN=3 -D helper " : NULL;
  CHECK_OK(element_keep_named(&element, flags));
  add_arguments(input, function.parameters, &element);
  element.unrolls = rig->executor.group_size == 1;
  ProgramSource program = {.flags = flags};
  size_t group_size = rig->executor.group_size;
  check_refusal(locals_estimate_element(&rig->executor, &element, &program, &group_size));
  CHECK(group_size > 0, "no work-item fits");
  if (element_uses_complex(&element)) text_add(&rig->program, rig->dialect.complex_prelude);
  element_declare(&element, &rig->program);
  element_define(&element, &rig->program);
  CHECK(element_explain(source, MIRRORED_ERROR_COMPILE) == MIRRORED_ERROR_COMPILE, "status lost");
  text_free(&program.text);
  element_close(&element);
}

static void rewrite_statements(Input *input, const char *source, Rig *rig) {
  static const char *const names[] = {"x", "y", "a", "dot"};
  Sweep sweep = {.signature.count = (uint8_t)(1 + input_below(input, 4))};
  for (size_t i = 0; i < sweep.signature.count; i++) {
    static const Role roles[] = {ROLE_READ_WRITE, ROLE_READ, ROLE_SCALAR, ROLE_SUM};
    sweep.signature.slots[i] = (Slot){roles[i], choose_type(input)};
    sweep.bindings[i].name = names[i];
  }
  Kernels kernels;
  const MirroredStatus status = statements_compile(source, "it", &sweep, &rig->executor, &kernels);
  CHECK(status != MIRRORED_OK, "statements were compiled");
  if (status != MIRRORED_ERROR_COMPILE) check_refusal(status);
}

static void rewrite_own(Input *input, const char *source, Rig *rig) {
  static Storage storage;
  Function function = choose_function(input, source);
  MirroredKernel kernel = {.name = function.name, .count = function.parameters};
  for (size_t i = 0; i < kernel.count; i++)
    kernel.arguments[i] = (KernelArgument){.type = choose_type(input),
                                           .span.storage = input_chance(input, 4) ? NULL : &storage,
                                           .access = (MirroredAccess)input_below(input, 3)};
  ProgramSource program = {0};
  size_t group_size = 256;
  CHECK_OK(kernel_rewrite(&kernel, &rig->device.properties, source, &program));
  check_refusal(locals_estimate(&rig->executor, source, kernel.name, &program, &group_size));
  rig->program = program.text;
}

/* ---- The text and its checks ---- */

static void repeat_parts(const char *pattern, size_t times, Text *text) {
  for (bool repeats = false; *pattern; repeats = !repeats) {
    const char *end = pattern + strcspn(pattern, "`");
    for (size_t i = 0; i < (repeats ? times : 1) && text->length < MAX_TEXT_BYTES; i++) {
      for (const char *at = pattern; at < end; at++) {
        if (*at == '$' || *at == '@') {
          text_printf(text, "%zu", repeats ? i + (*at == '@') : *at == '@' ? times : 0);
        } else {
          text_append(text, at, 1);
        }
      }
    }
    pattern = end + (*end != '\0');
  }
}

static void check_includes(const char *program) {
  Tokens tokens;
  CHECK_OK(tokens_split(program, &tokens));
  for (const Token *hash = tokens.directives; hash->kind != TOKEN_END; hash = directive_next(hash))
    CHECK(!directive_includes_unknown(hash), "another file is included in:\n%s", program);
  tokens_free(&tokens);
}

/* The allowance is for a build with sanitizers and coverage, on a slow machine. It grows with what
 * the macros come to, since a compiler must read that too. */
static void check_time(clock_t start, const char *source) {
  const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
  if (!fuzz_is_thorough || seconds < 1) return;
  Text expanded = {0};
  const bool is_endless = preview_write(source, &expanded) != MIRRORED_OK;
  const size_t bytes = strlen(source) + expanded.length;
  CHECK(is_endless || seconds < 1 + 1e-4 * (double)bytes, "%zu bytes took %.1f s:\n%.2000s", bytes,
        seconds, source);
  text_free(&expanded);
}

void fuzz_source(Input input) {
  static const size_t repeats[] = {2, 2, 2, 2, 3, 3, 3, 3, 1, 1, 5, 5, 9, 9, 40, 300};
  setenv("MIRRORED_CACHE_DIR", "/dev/null", 1); /* which is no folder, so there is no cache */
  Text pattern = {0}, plain = {0}, marked = {0};
  input_text(&input, &pattern);
  repeat_parts(text_string(&pattern), INPUT_CHOICE(&input, repeats), &plain);
  char *kept = NULL;
  check_refusal(source_text_assign(&kept, text_string(&plain)));
  if (!kept) CHECK_OK(source_text_assign(&kept, ""));
  const bool is_marked = !input_chance(&input, 2) && lines_mark(kept, &marked);
  const char *source = is_marked ? text_string(&marked) : kept;

  Rig rig = {0};
  open_rig(&input, &rig);
  void (*const kinds[])(Input *, const char *, Rig *) = {rewrite_loop, rewrite_loop,
                                                         rewrite_statements, rewrite_own};
  void (*const rewrite)(Input *, const char *, Rig *) = INPUT_CHOICE(&input, kinds);
  const clock_t start = clock();
  rewrite(&input, source, &rig);
  check_time(start, source);
  if (is_marked) lines_check(source, text_string(&rig.program), rewrite == rewrite_own);
  if (is_marked && rewrite != rewrite_own) check_includes(text_string(&rig.program));

  programs_free(&rig.executor.programs);
  text_free(&rig.program);
  free(kept);
  text_free(&marked);
  text_free(&plain);
  text_free(&pattern);
}
