#include "stream/pairwise/program.h"

#include "launch/locals.h"
#include "launch/settings.h"
#include "stream/pairwise/call.h"

extern const char pairwise_batches_text[], pairwise_call_text[], pairwise_dense_text[],
    pairwise_pack_text[], pairwise_sparse_text[], pairwise_staged_text[], pairwise_sums_text[],
    pairwise_whole_text[];

/* Macros that the device code is written in. They end before a user's text, whose names they are
 * not to take. */
typedef struct {
  Text *text;
  Text endings;
} Macros;

static void define_word(Macros *macros, const char *name, const char *value) {
  text_line(macros->text, "#define %s %s", name, value);
  text_line(&macros->endings, "#undef %s", name);
}

static void define(Macros *macros, const char *name, size_t value) {
  text_line(macros->text, "#define %s %zu", name, value);
  text_line(&macros->endings, "#undef %s", name);
}

static void end_macros(Macros *macros) {
  text_add(macros->text, text_string(&macros->endings));
  macros->text->failed |= macros->endings.failed;
  text_free(&macros->endings);
}

static Macros begin(ProgramSource *source, const Frame *frame, size_t type, size_t group_size) {
  Macros macros = {&source->text, {0}};
  source_begin(source, frame);
  define_word(&macros, "Real", type_info((MirroredType)type)->c_name);
  define(&macros, "GROUP_SIZE", group_size);
  define(&macros, "STRIP", STRIP);
  return macros;
}

/* A second kernel that gives a function the call, its work-item's number, and their count. */
static void write_finish(ProgramSource *source, const Frame *frame, size_t group_size,
                         const char *function) {
  source_open_finish(source, frame, group_size);
  call_declare(&source->text);
  text_line(&source->text,
            "%s(&call, MIRRORED_GROUP * GROUP_SIZE + MIRRORED_ITEM, MIRRORED_GROUPS * GROUP_SIZE);",
            function);
  text_line(&source->text, "}");
}

/* ---- Packing ---- */

typedef struct {
  const Executor *executor;
  size_t type;
} PackingRecipe;

static MirroredStatus generate_packing(const void *bytes, ProgramSource *source) {
  const PackingRecipe *recipe = bytes;
  const Frame frame = call_frame(recipe->executor);
  const size_t group_size = packing_group_size(recipe->executor);
  Macros macros = begin(source, &frame, recipe->type, group_size);
  text_add(&source->text, pairwise_call_text);
  text_add(&source->text, pairwise_pack_text);
  source_open_run(source, &frame, group_size);
  call_declare(&source->text);
  text_line(&source->text, "MIRRORED_PACK_POINTS(&call)");
  text_line(&source->text, "}");
  write_finish(source, &frame, group_size, "mirrored_find_centre");
  end_macros(&macros);
  return MIRRORED_OK;
}

MirroredStatus program_for_packing(Executor *executor, MirroredType type, Kernels *kernels) {
  PackingRecipe recipe = {executor, type};
  return programs_from_recipe(&executor->programs, generate_packing, &recipe, sizeof recipe,
                              kernels);
}

/* ---- Sums ---- */

enum { ARGUMENT_K, ARGUMENT_X, ARGUMENT_Y, ARGUMENT_P, ARGUMENT_COUNT };
enum { PRIVATE_NUMBERS = 16 };

static size_t private_numbers(const Design *design, const Element *element) {
  if (!element) return design->depth;
  const ElementArgument *p = &element->arguments[ARGUMENT_P];
  return p->is_in_buffer ? 1 : round_up(p->components, PRIVATE_NUMBERS);
}

static void define_design(Macros *macros, const Design *design, const Element *element) {
  const size_t kind = design->kind;
  define(macros, "IS_DOUBLE", design->type == MIRRORED_FLOAT64);
  define(macros, "HAS_DOUBLE", executor_properties(design->executor)->has_float64);
  define_word(macros, "Wide", design->summation == MIRRORED_SUMMATION_WIDE ? "double" : "Real");
  define(macros, "IS_COMPENSATED", design->summation == MIRRORED_SUMMATION_COMPENSATED);
  define(macros, "IS_GAUSSIAN", kind == FORMULA_GAUSSIAN);
  define(macros, "IS_POLYNOMIAL", kind == FORMULA_POLYNOMIAL);
  define(macros, "IS_USERS", kind == FORMULA_USER);
  define(macros, "SMOOTHNESS", kind == FORMULA_MATERN_5_2 ? 2 : kind == FORMULA_MATERN_3_2);
  define(macros, "IS_FEW", design->path == PATH_FEW);
  define(macros, "LANES", design->lanes);
  define(macros, "DEPTH", design->depth);
  define(macros, "COLUMNS", design->columns);
  define(macros, "BATCH", design->batch);
  if (design->length == SIZE_MAX) {
    define_word(macros, "LENGTH", "call->dimensions");
  } else {
    define(macros, "LENGTH", design->length);
  }
  define(macros, "NUMBERS", private_numbers(design, element));
  define(macros, "NUMBERS_ARE_IN_BUFFER", element && element->arguments[ARGUMENT_P].is_in_buffer);
  define(macros, "POINTS_ARE_IN_BUFFER", element && element->arguments[ARGUMENT_X].is_in_buffer);
  bool is_light = !element && design->type == MIRRORED_FLOAT32 && design->depth <= 4;
  define_word(macros, "STAGE_HINT", is_light ? "_Pragma(\"unroll 4\")" : "MIRRORED_ROLLED");
}

/* element is NULL for a built-in formula. */
static void write_sums(const Design *design, const Element *element, ProgramSource *source) {
  static const char *const measures[] = {[PATH_FEW] = pairwise_dense_text,
                                         [PATH_MANY] = pairwise_dense_text,
                                         [PATH_SPARSE] = pairwise_sparse_text,
                                         [PATH_WHOLE] = pairwise_whole_text};
  Frame frame = call_frame(design->executor);
  frame.uses_complex = element && element_uses_complex(element);
  Text *text = &source->text;
  Macros macros = begin(source, &frame, design->type, design->group_size);
  define_design(&macros, design, element);
  if (element) element_declare(element, text);
  text_add(text, pairwise_call_text);
  text_add(text, pairwise_sums_text);
  if (!design_is_staged(design)) text_add(text, measures[design->path]);
  source_open_run(source, &frame, design->group_size);
  call_declare(text);
  text_add(text, design_is_staged(design) ? pairwise_staged_text : pairwise_batches_text);
  text_line(text, "}");
  write_finish(source, &frame, design->group_size, "mirrored_gather");
  end_macros(&macros);
}

static MirroredStatus generate_sums(const void *design, ProgramSource *source) {
  write_sums(design, NULL, source);
  return MIRRORED_OK;
}

/* ---- A user's formula ---- */

static void describe_arguments(Element *element, const PairProblem *problem, const Design *design) {
  ElementArgument *arguments = element->arguments;
  element->count = ARGUMENT_COUNT;
  element->unrolls = design->path == PATH_FEW && design->group_size == 1;
  arguments[ARGUMENT_K] =
      (ElementArgument){.type = problem->type, .components = 1, .is_stored = true};
  arguments[ARGUMENT_X] =
      (ElementArgument){.type = problem->type, .components = size_max(problem->dimensions, 1)};
  arguments[ARGUMENT_Y] = arguments[ARGUMENT_X];
  arguments[ARGUMENT_P] =
      (ElementArgument){.type = problem->type, .components = size_max(problem->formula.count, 1)};
  arguments[ARGUMENT_X].is_in_buffer = arguments[ARGUMENT_Y].is_in_buffer =
      design->path == PATH_WHOLE && element_reads_in_buffer(element, ARGUMENT_X) &&
      element_reads_in_buffer(element, ARGUMENT_Y);
  arguments[ARGUMENT_P].is_in_buffer =
      problem->formula.count > PRIVATE_NUMBERS && element_reads_in_buffer(element, ARGUMENT_P);
}

/* What cannot stay in a buffer is copied for each work-item. */
static MirroredStatus make_room_for_copies(const Element *element, Design *design) {
  const DeviceProperties *device = executor_properties(design->executor);
  size_t bytes = 0;
  for (size_t i = ARGUMENT_X; i < ARGUMENT_COUNT; i++)
    if (!element->arguments[i].is_in_buffer)
      bytes += element->arguments[i].components * type_info((MirroredType)design->type)->size;
  const size_t limit = device->locals.bytes / 2;
  if (bytes > limit)
    return FAIL_ARGUMENT("its function needs copies of x, y and p, which take %zu bytes, but the "
                         "limit on \"%s\" is %zu; declare them const, and only index them",
                         bytes, device->name, limit);
  while (device->locals.is_per_group && bytes * design->group_size > limit) design->group_size /= 2;
  return MIRRORED_OK;
}

/* A call to the C library would keep the formula out of vector lanes. */
static void replace_exp(const Design *design, Text *text) {
  if (design->group_size > 1) return;
  text_add(text, "#undef expf\n#define expf mirrored_exp_float\n");
  if (executor_properties(design->executor)->has_float64)
    text_add(text, "#undef exp\n#define exp mirrored_exp_double\n");
}

static MirroredStatus write_users(const PairProblem *problem, const char *source, Design *design,
                                  ProgramSource *program) {
  Element element;
  const Formula *formula = &problem->formula;
  TRY(element_open(&element, source, formula->function,
                   formula->label ? formula->label : formula->function,
                   executor_properties(design->executor)->dialect));
  describe_arguments(&element, problem, design);
  MirroredStatus status = make_room_for_copies(&element, design);
  if (status == MIRRORED_OK)
    status = locals_estimate_element(design->executor, &element, program, &design->group_size);
  if (status == MIRRORED_OK) {
    write_sums(design, &element, program);
    replace_exp(design, &program->text);
    element_define(&element, &program->text);
  }
  element_close(&element);
  return status;
}

static MirroredStatus compile_users(Executor *executor, const PairProblem *problem, Design *design,
                                    Kernels *kernels) {
  Settings settings = {0};
  Text source = {0};
  ProgramSource program = {0};
  text_printf(&settings.definitions, "#define DIMENSIONS %zu\n", problem->dimensions);
  MirroredStatus status = text_status(&settings.definitions);
  if (status == MIRRORED_OK) status = settings_prefix(&settings, problem->formula.source, &source);
  if (status == MIRRORED_OK) status = write_users(problem, text_string(&source), design, &program);
  if (status == MIRRORED_OK)
    status = element_explain(problem->formula.source,
                             programs_from_source(&executor->programs, &program, kernels));
  text_free(&program.text);
  text_free(&source);
  text_free(&settings.definitions);
  TRY(status);
  KernelFacts facts;
  return locals_inspect(executor, kernels->run, &facts);
}

MirroredStatus program_for_sums(Executor *executor, const PairProblem *problem, Design *design,
                                Kernels *kernels) {
  TRY(source_check_type(executor, problem->type));
  if (design->kind == FORMULA_USER) return compile_users(executor, problem, design, kernels);
  return programs_from_recipe(&executor->programs, generate_sums, design, sizeof *design, kernels);
}
