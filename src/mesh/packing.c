#include "mesh/packing.h"

#include <string.h>

#include "launch/job.h"
#include "launch/source.h"
#include "mesh/values.h"

extern const char mesh_packing_text[];

enum { OPERAND_DATA, OPERAND_BUFFER, OPERAND_ROWS, OPERAND_LINKS, OPERANDS };
enum { CPU_CHUNK = 16384 };

static const char *const word_names[] = {"step",  "access", "count",  "width",
                                         "chunk", "stride", "skipped"};

/* ---- On a device ---- */

typedef struct {
  const Executor *executor;
  size_t type; /* never complex */
} Recipe;

static MirroredStatus generate(const void *bytes, ProgramSource *source) {
  const Recipe *recipe = bytes;
  const TypeInfo *type = type_info((MirroredType)recipe->type);
  TRY(source_check_type(recipe->executor, type->part));
  Frame frame = {recipe->executor, OPERANDS, COUNT_OF(word_names), false};
  Text *text = &source->text;
  source_begin(source, &frame);
  source_open_run(source, &frame, recipe->executor->group_size);
  text_line(text, "typedef %s Value;", type->c_name);
  text_line(text, "const Value LEAST = %s, GREATEST = %s;", type->least, type->greatest);
  text_line(
      text, "enum { GROUP_SIZE = %zu, PACK = %d, PLACE = %d, FILL = %d, MIN = %d, MAX = %d };",
      recipe->executor->group_size, STEP_PACK, STEP_PLACE, STEP_FILL, MIRRORED_MIN, MIRRORED_MAX);
  static const char *const operands[OPERANDS] = {"data", "buffer", "rows", "links"};
  for (int i = 0; i < OPERANDS; i++) {
    const char *element = i < OPERAND_ROWS ? "Value" : "uint64_t";
    text_line(text, "MIRRORED_GLOBAL %s *%s = MIRRORED_OPERAND(%s, %d);", element, operands[i],
              element, i);
  }
  for (size_t i = 0; i < COUNT_OF(word_names); i++)
    text_line(text, "const size_t %s = MIRRORED_PARAMETER(%zu);", word_names[i], i);
  text_add(text, mesh_packing_text);
  text_line(text, "}");
  return MIRRORED_OK;
}

static MirroredStatus find_kernels(MirroredContext *context, MirroredType type, Kernels *kernels) {
  Executor *executor = context_executor(context, MIRRORED_DEVICE);
  Recipe recipe = {executor, type_info(type)->part};
  return programs_from_recipe(&executor->programs, generate, &recipe, sizeof recipe, kernels);
}

MirroredStatus packing_compile(MirroredContext *context, MirroredType type) {
  Kernels kernels;
  return find_kernels(context, type, &kernels);
}

static MirroredStatus launch(const Packing *packing, size_t count, Kernel *kernel, Job *job) {
  size_t group_size = job->executor->group_size;
  size_t parts = type_parts(packing->array->type), width = range_size(packing->moved) * parts;
  size_t chunk = group_size == 1 ? CPU_CHUNK : group_size;
  const uint64_t words[] = {packing->step,
                            packing->access,
                            count,
                            width,
                            chunk,
                            packing->components * parts,
                            packing->moved.begin * parts};
  return job_launch(job, kernel, words, COUNT_OF(words), divide_up(count * width, chunk),
                    group_size);
}

/* ---- On the host ---- */

static inline void copy_rows(bool packs, const RowList *list, size_t bytes, size_t stride,
                             char *data, char *buffer) {
  const size_t *rows = list->rows;
  if (packs) {
#pragma GCC unroll 4
    for (size_t i = 0, n = list->count; i < n; i++)
      memcpy(buffer + i * bytes, data + rows[i] * stride, bytes);
  } else {
#pragma GCC unroll 4
    for (size_t i = 0, n = list->count; i < n; i++)
      memcpy(data + rows[i] * stride, buffer + i * bytes, bytes);
  }
}

void packing_copy(bool packs, const RowList *list, size_t bytes, size_t stride, char *data,
                  char *buffer) {
  if (!list->count) return;
  if (list->is_in_order && bytes == stride) {
    memcpy(packs ? buffer : data, packs ? data : buffer, list->count * bytes);
    return;
  }
  switch (bytes == stride ? bytes : 0) { /* a constant size saves a call for each row */
  case 4: copy_rows(packs, list, 4, 4, data, buffer); break;
  case 8: copy_rows(packs, list, 8, 8, data, buffer); break;
  case 16: copy_rows(packs, list, 16, 16, data, buffer); break;
  case 24: copy_rows(packs, list, 24, 24, data, buffer); break;
  default:
    if (bytes == 8) {
      copy_rows(packs, list, 8, stride, data, buffer);
    } else {
      copy_rows(packs, list, bytes, stride, data, buffer);
    }
  }
}

static void move_on_host(const Packing *packing, const RowList *list, char *data, char *buffer) {
  MirroredType type = packing->array->type;
  const size_t size = type_info(type)->size, width = range_size(packing->moved);
  const size_t bytes = width * size, stride = packing->components * size;
  if (!data || !buffer) return; /* there are no rows */
  data += packing->moved.begin * size;
  if (packing->step == STEP_COMBINE) {
    for (size_t i = 0; i < list->count; i++)
      values_combine(type, packing->access, data + list->rows[i] * stride, buffer + i * bytes,
                     width);
    return;
  }
  packing_copy(packing->step == STEP_PACK, list, bytes, stride, data, buffer);
}

/* ---- Either ---- */

MirroredStatus packing_run(const Packing *packing, MirroredSide side) {
  const MirroredArray *array = packing->array;
  MirroredContext *context = array_context(array);
  bool packs = packing->step == STEP_PACK;
  const RowList *list = !packing->pattern    ? NULL
                        : packing->is_ghosts ? &packing->pattern->ghosts
                                             : &packing->pattern->shared;
  size_t values = range_size(packing->data.range) / type_info(array->type)->size;
  size_t count = list ? list->count : values / packing->components;
  Kernels kernels = {0};
  if (count && side == MIRRORED_DEVICE) TRY(find_kernels(context, array->type, &kernels));

  /* With no rows nothing is copied, but it is a write all the same, as on the other ranks. */
  Span data = count ? packing->data : (Span){packing->data.storage, {0}};
  Job job;
  job_init(&job, context, side);
  job.is_exchange = packing->is_ghosts;
  job_add(&job, data,
          packs                ? MIRRORED_READ
          : packing->is_ghosts ? MIRRORED_WRITE
                               : MIRRORED_READ_WRITE,
          array_name(array));
  job_add(&job, packing->buffer, packs ? MIRRORED_WRITE : MIRRORED_READ, "a halo's buffer");
  if (kernels.run) {
    bool has_links = list && packing->step == STEP_COMBINE;
    job_add(&job, list ? list->table->span : (Span){0}, MIRRORED_READ, "a halo's rows");
    job_add(&job, has_links ? packing->pattern->links->span : (Span){0}, MIRRORED_READ,
            "a halo's rows");
  }
  TRY(job_begin(&job));
  if (kernels.run) return job_end(&job, launch(packing, count, kernels.run, &job));
  if (count && list) {
    move_on_host(packing, list, job_address(&job, OPERAND_DATA), job_address(&job, OPERAND_BUFFER));
  } else if (count) {
    values_set_identity(array->type, packing->access, job_address(&job, OPERAND_DATA), values);
  }
  return job_end(&job, MIRRORED_OK);
}
