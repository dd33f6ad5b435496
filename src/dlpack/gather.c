#include "dlpack/gather.h"

#include <string.h>

#include "launch/job.h"
#include "launch/source.h"

extern const char dlpack_gather_text[];

/* The tensor as words, with the innermost axis first. Axes that continue each other are one, and an
 * element of several words is an axis too. */
typedef struct {
  size_t word; /* bytes */
  size_t count;
  struct {
    int64_t extent, step;
  } axes[ARRAY_MAX_NDIM + 1];
} Walk;

static void plan_walk(const TensorLayout *layout, size_t word, Walk *walk) {
  *walk = (Walk){word, 1, {{(int64_t)(type_info(layout->type)->size / word), 1}}};
  for (int axis = layout->ndim; axis-- > 0;) {
    int64_t extent = (int64_t)layout->shape[axis];
    int64_t step = layout->steps[axis] / (int64_t)word;
    size_t last = walk->count - 1;
    int64_t next = 0;
    if (extent == 1) continue;
    if (!__builtin_mul_overflow(walk->axes[last].extent, walk->axes[last].step, &next) &&
        step == next) {
      walk->axes[last].extent *= extent;
    } else {
      walk->axes[walk->count].extent = extent;
      walk->axes[walk->count++].step = step;
    }
  }
}

/* ---- On the host, where the words are bytes and the first axis is a run of them ---- */

static inline char *copy_runs(char *to, const char *from, size_t run, int64_t count, int64_t step) {
  for (int64_t i = 0; i < count; i++, to += run) memcpy(to, from + i * step, run);
  return to;
}

// NOLINTNEXTLINE(misc-no-recursion): once for each axis
static char *copy_axis(const Walk *walk, size_t axis, char *to, const char *from) {
  const size_t run = (size_t)walk->axes[0].extent;
  const int64_t extent = walk->axes[axis].extent, step = walk->axes[axis].step;
  if (axis == 0) return copy_runs(to, from, run, 1, 0);
  if (axis == 1) /* a constant size saves a call for each element */
    return run == 4   ? copy_runs(to, from, 4, extent, step)
           : run == 8 ? copy_runs(to, from, 8, extent, step)
                      : copy_runs(to, from, run, extent, step);
  for (int64_t i = 0; i < extent; i++) to = copy_axis(walk, axis - 1, to, from + i * step);
  return to;
}

static MirroredStatus gather_on_host(const TensorLayout *layout, MirroredArray *array) {
  Walk walk;
  plan_walk(layout, 1, &walk);
  HostAccess access;
  TRY(host_access_begin(&access, array->span, MIRRORED_WRITE));
  copy_axis(&walk, walk.count - 1, access.data, (const char *)layout->buffer + layout->lead);
  host_access_end(&access);
  return MIRRORED_OK;
}

/* ---- On a device ---- */

enum { CPU_CHUNK = 16384 };

static const char *const word_names[] = {"count", "chunk", "groups", "lead", "axis_count"};

typedef struct {
  const Executor *executor;
  size_t word;
} Recipe;

static MirroredStatus generate(const void *bytes, ProgramSource *source) {
  const Recipe *recipe = bytes;
  Frame frame = {recipe->executor, 3, COUNT_OF(word_names), false};
  Text *text = &source->text;
  source_begin(source, &frame);
  source_open_run(source, &frame, recipe->executor->group_size);
  text_line(text, "typedef uint%zu_t Word;", 8 * recipe->word);
  text_line(text, "enum { GROUP_SIZE = %zu };", recipe->executor->group_size);
  for (size_t i = 0; i < COUNT_OF(word_names); i++)
    text_line(text, "const size_t %s = MIRRORED_PARAMETER(%zu);", word_names[i], i);
  text_add(text, dlpack_gather_text);
  text_line(text, "}");
  return MIRRORED_OK;
}

static MirroredStatus launch(const Walk *walk, size_t lead, const MirroredArray *from,
                             const MirroredArray *axes, const MirroredArray *to) {
  MirroredContext *context = array_context(to);
  Executor *executor = context_executor(context, MIRRORED_DEVICE);
  Recipe recipe = {executor, walk->word};
  Kernels kernels;
  TRY(programs_from_recipe(&executor->programs, generate, &recipe, sizeof recipe, &kernels));
  size_t count = range_size(to->span.range) / walk->word;
  size_t chunk = executor->group_size == 1 ? CPU_CHUNK : executor->group_size;
  size_t groups = size_min(divide_up(count, chunk), executor_properties(executor)->max_groups);
  const uint64_t words[] = {count, chunk, groups, lead / walk->word, walk->count};
  Job job;
  job_init(&job, context, MIRRORED_DEVICE);
  job_add(&job, to->span, MIRRORED_WRITE, "the copy");
  job_add(&job, from->span, MIRRORED_READ, "the tensor");
  job_add(&job, axes->span, MIRRORED_READ, "the tensor's strides");
  TRY(job_begin(&job));
  return job_end(
      &job, job_launch(&job, kernels.run, words, COUNT_OF(words), groups, executor->group_size));
}

static MirroredStatus gather_on_device(const TensorLayout *layout, MirroredArray *array) {
  MirroredContext *context = array_context(array);
  Walk walk;
  plan_walk(layout, layout->is_aligned ? type_part_size(layout->type) : 1, &walk);
  MirroredArray *from = NULL, *axes = NULL;
  TRY(mirrored_array_wrap_device(context, MIRRORED_UINT8, 1, &layout->bytes, layout->buffer,
                                 layout->offset, NULL, MIRRORED_ON_DEVICE, &from));
  MirroredStatus status =
      array_create_table(context, MIRRORED_INT64, 2, (size_t[]){walk.count, 2}, walk.axes, &axes);
  if (status == MIRRORED_OK) status = launch(&walk, layout->lead, from, axes, array);
  mirrored_array_destroy(axes);
  array_abandon(from);
  return status;
}

MirroredStatus gather(MirroredContext *context, const TensorLayout *layout, MirroredArray **array) {
  TRY(mirrored_array_create(context, layout->type, layout->ndim, layout->shape, array));
  if (!layout->count) return MIRRORED_OK;
  MirroredStatus status = layout->side == MIRRORED_HOST ? gather_on_host(layout, *array)
                                                        : gather_on_device(layout, *array);
  if (status != MIRRORED_OK) {
    mirrored_array_destroy(*array);
    *array = NULL;
  }
  return status;
}
