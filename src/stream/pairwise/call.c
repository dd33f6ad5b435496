#include "stream/pairwise/call.h"

#include "launch/job.h"

// clang-format off
#define OPERANDS(X)                                                                              \
  X(own.values, Real) X(own.starts, char) X(own.indices, char)                                   \
  X(other.values, Real) X(other.starts, char) X(other.indices, char)                             \
  X(v.values, Real) X(addend.values, Real) X(out.values, Real) X(carry, Real) X(partials, Real)  \
  X(panel, Real) X(own_norms, Real) X(other_norms, Real) X(centre, Real) X(numbers, Real)

#define SIZES(X)                                                                                 \
  X(own.first) X(own.count) X(own.row_step) X(own.column_step)                                   \
  X(own.start_bytes) X(own.index_bytes)                                                          \
  X(other.first) X(other.count) X(other.row_step) X(other.column_step)                           \
  X(other.start_bytes) X(other.index_bytes)                                                      \
  X(v.first) X(v.row_step) X(v.column_step)                                                      \
  X(addend.first) X(addend.row_step) X(addend.column_step)                                       \
  X(out.first) X(out.row_step) X(out.column_step)                                                \
  X(dimensions) X(columns) X(number_count) X(degree) X(top_bit)                                  \
  X(splits) X(split_length) X(tasks) X(is_special) X(has_panel) X(has_partials) X(continues)     \
  X(has_addend) X(has_carry) X(adds_to_out) X(has_centre) X(erases)

#define REALS(X) X(factor) X(rate) X(reach) X(near) X(offset)
// clang-format on

#define NAME(member) #member,
#define NAME_AND_TYPE(member, type) {#member, #type},

static const struct { const char *name, *type; } operands[] = {OPERANDS(NAME_AND_TYPE)};
static const char *const sizes[] = {SIZES(NAME)};
static const char *const reals[] = {REALS(NAME)};

Frame call_frame(const Executor *executor) {
  return (Frame){executor, COUNT_OF(operands), COUNT_OF(sizes) + COUNT_OF(reals), false};
}

void call_declare(Text *text) {
  text_line(text, "MirroredCall call;");
  for (size_t i = 0; i < COUNT_OF(operands); i++)
    text_line(text, "call.%s = MIRRORED_OPERAND(%s, %zu);", operands[i].name, operands[i].type, i);
  for (size_t i = 0; i < COUNT_OF(sizes); i++)
    text_line(text, "call.%s = MIRRORED_PARAMETER(%zu);", sizes[i], i);
  for (size_t i = 0; i < COUNT_OF(reals); i++)
    text_line(text, "call.%s = mirrored_real(MIRRORED_PARAMETER(%zu));", reals[i],
              COUNT_OF(sizes) + i);
}

static uint64_t word_of(MirroredType type, double value) {
  Number number = {{0}};
  if (type == MIRRORED_FLOAT32) {
    number.floats[0] = (float)value;
  } else {
    number.doubles[0] = value;
  }
  return number.words[0];
}

#define USE(member, type) &call->member,
#define SIZE_WORD(member) call->member,
#define REAL_WORD(member) word_of(type, call->member),

MirroredStatus call_launch(const Call *call, MirroredContext *context, MirroredSide side,
                           MirroredType type, Kernel *kernel, size_t tasks, size_t group_size) {
  const Use *const uses[] = {OPERANDS(USE)};
  const uint64_t words[] = {SIZES(SIZE_WORD) REALS(REAL_WORD)};
  Job job;
  job_init(&job, context, side);
  for (size_t i = 0; i < COUNT_OF(uses); i++)
    job_add(&job, uses[i]->span, uses[i]->span.storage ? uses[i]->access : MIRRORED_READ,
            uses[i]->name);
  size_t groups = size_min(tasks, executor_properties(job.executor)->max_groups);
  TRY(job_begin(&job));
  return job_end(&job, job_launch(&job, kernel, words, COUNT_OF(words), groups, group_size));
}
