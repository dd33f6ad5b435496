#include "sparse/kernel.h"

#include <string.h>

#include "algebra/builtin.h"
#include "launch/source.h"

extern const char algebra_sweep_text[];

/* After the blueprint's words come the sources of the scalars, and then their numbers. */
enum { NUMBER_WORDS = sizeof(Number) / sizeof(uint64_t) };

static size_t count_scalars(const Blueprint *blueprint) {
  size_t count = 0;
  while (!blueprint->operands[count].element) count++;
  return count;
}

static size_t number_word(const Blueprint *blueprint, size_t scalar) {
  return blueprint->word_count + 1 + scalar * NUMBER_WORDS;
}

typedef struct {
  const Blueprint *blueprint;
  const Executor *executor;
  size_t type, is_wide;
} Recipe;

#define CONSTANT(name) \
  { #name, name }

static const struct {
  const char *name;
  int value;
} constants[] = {CONSTANT(BAND_NARROW),       CONSTANT(BAND_WIDE),
                 CONSTANT(BAND_KIND),         CONSTANT(BAND_FIRST_ROW),
                 CONSTANT(BAND_ROWS),         CONSTANT(BAND_LEAST_COLUMN),
                 CONSTANT(BAND_FIRST_OFFSET), CONSTANT(BAND_FIRST_ENTRY),
                 CONSTANT(BAND_FIELDS),       CONSTANT(BAND_ENTRIES)};

static MirroredStatus generate(const void *bytes, ProgramSource *source) {
  const Recipe *recipe = bytes;
  const Blueprint *blueprint = recipe->blueprint;
  MirroredType type = (MirroredType)recipe->type;
  size_t group_size = recipe->executor->group_size;
  TRY(source_check_type(recipe->executor, type));
  Frame frame = {recipe->executor, blueprint->operand_count,
                 number_word(blueprint, count_scalars(blueprint)), type_is_complex(type)};
  Text *text = &source->text;
  source_begin(source, &frame);
  text_add(text, algebra_sweep_text);
  builtin_write_arithmetic(text, type);
  text_line(text, "typedef uint%d_t Index;", recipe->is_wide ? 64 : 32);
  text_line(text, "#define GROUP_SIZE %zu", group_size);
  text_line(text, "#define MIRRORED_SOURCES MIRRORED_PARAMETER(%zu)", blueprint->word_count);
  for (size_t i = 0; i < COUNT_OF(constants); i++)
    text_line(text, "#define %s %d", constants[i].name, constants[i].value);
  source_open_run(source, &frame, group_size);
  for (size_t i = 0; i < blueprint->operand_count; i++) {
    Declaration operand = blueprint->operands[i];
    if (operand.element) {
      text_line(text, "MIRRORED_GLOBAL %s *%s = MIRRORED_OPERAND(%s, %zu);", operand.element,
                operand.name, operand.element, i);
    } else {
      text_line(text, "MIRRORED_SCALAR(%s, Value, Part, %zu, %zu)", operand.name, i,
                number_word(blueprint, i));
    }
  }
  for (size_t i = 0; i < blueprint->word_count; i++)
    text_line(text, "const size_t %s = MIRRORED_PARAMETER(%zu);", blueprint->words[i], i);
  text_add(text, blueprint->body);
  text_line(text, "}");
  return MIRRORED_OK;
}

MirroredStatus kernel_find(const Blueprint *blueprint, const MirroredMatrix *matrix,
                           MirroredSide side, Kernel **kernel) {
  Executor *executor = context_executor(matrix_context(matrix), side);
  Recipe recipe = {blueprint, executor, matrix->values->type, matrix->structure.is_wide};
  Kernels kernels;
  TRY(programs_from_recipe(&executor->programs, generate, &recipe, sizeof recipe, &kernels));
  *kernel = kernels.run;
  return MIRRORED_OK;
}

MirroredStatus coefficient_make(const MirroredMatrix *matrix, const MirroredScalar *scalar,
                                const char *parameter, Coefficient *coefficient) {
  TRY_IN(scalar_convert(scalar, matrix_context(matrix), matrix->values->type, &coefficient->number),
         "scalar %s", parameter);
  coefficient->array = scalar_array(scalar);
  return MIRRORED_OK;
}

MirroredStatus kernel_run(const Blueprint *blueprint, const MirroredMatrix *matrix, Kernel *kernel,
                          Job *job, const uint64_t *words, const Coefficient *coefficients,
                          size_t groups) {
  uint64_t all[LAUNCH_MAX_WORDS];
  memcpy(all, words, blueprint->word_count * sizeof *words);
  uint64_t sources = 0;
  size_t scalars = count_scalars(blueprint);
  for (size_t i = 0; i < scalars; i++) {
    const MirroredArray *array = coefficients[i].array;
    memcpy(all + number_word(blueprint, i), coefficients[i].number.words, sizeof(Number));
    if (array) sources |= (1 | (uint64_t)(array->type != matrix->values->type) << 32) << i;
  }
  all[blueprint->word_count] = sources;
  TRY(job_begin(job));
  return job_end(job, job_launch(job, kernel, all, number_word(blueprint, scalars), groups,
                                 job->executor->group_size));
}
