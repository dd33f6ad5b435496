#include "loop_model.h"

#include <stdio.h>
#include <string.h>

enum { ROW_NODES = 67, SPARE_NODES = 5, TERMS_AT_A_NODE = 16 };

/* ---- The mesh ---- */

static void connect(int32_t *corners, size_t cells) {
  for (size_t cell = 0; cell < cells; cell++) {
    size_t box = cell / 2;
    int32_t origin = (int32_t)(box + box / (ROW_NODES - 1));
    int32_t *own = corners + cell * CORNERS;
    own[0] = origin;
    own[1] = origin + (cell % 2 ? ROW_NODES + 1 : 1);
    own[2] = origin + (cell % 2 ? ROW_NODES : ROW_NODES + 1);
  }
}

static void shuffle(Trial *trial, int32_t *rows, size_t count, size_t width) {
  for (size_t i = 1; i < count; i++) {
    int32_t *one = rows + i * width, *other = rows + trial_random(trial) % (i + 1) * width;
    for (size_t k = 0; k < width; k++) {
      int32_t value = one[k];
      one[k] = other[k];
      other[k] = value;
    }
  }
}

static void shuffle_mesh(Trial *trial, const Model *model, size_t nodes) {
  int32_t *numbers = trial_allocate(trial, nodes, sizeof *numbers);
  for (size_t i = 0; i < nodes; i++) numbers[i] = (int32_t)i;
  shuffle(trial, numbers, nodes - SPARE_NODES, 1);
  shuffle(trial, model->corners, model->cells, CORNERS);
  for (size_t i = 0; i < model->cells * CORNERS; i++)
    model->corners[i] = numbers[model->corners[i]];
}

/* ---- The library's loop ---- */

static MirroredSet *new_set(Trial *trial, size_t size) {
  MirroredSet *set;
  must(trial, mirrored_set_create(trial_context(trial), size, &set));
  return trial_own(trial, OWNED_SET, set);
}

static MirroredMap *new_map(Trial *trial, const Model *model, MirroredSet *from, MirroredSet *to) {
  const size_t shape[] = {model->cells, CORNERS};
  MirroredArray *values;
  must(trial, mirrored_array_create_from(trial_context(trial), MIRRORED_INT32, 2, shape,
                                         model->corners, &values));
  trial_own(trial, OWNED_ARRAY, values);
  MirroredMap *map;
  must(trial, mirrored_map_create(from, to, values, &map));
  return trial_own(trial, OWNED_MAP, map);
}

static MirroredParloop *new_loop(Trial *trial, const Kernel *kernel, MirroredSet *cells) {
  bool has_float64 = usable_type(trial_context(trial), MIRRORED_FLOAT64) == MIRRORED_FLOAT64;
  size_t size = strlen(kernel->source) + 32;
  char *source = trial_allocate(trial, size, 1);
  snprintf(source, size, "typedef %s Real; %s", has_float64 ? "double" : "float", kernel->source);
  MirroredParloop *loop;
  must(trial, mirrored_parloop_create(cells, kernel->name, source, &loop));
  return trial_own(trial, OWNED_LOOP, loop);
}

/* set is NULL for a Global, and map for all but the nodes. */
static Operand add_argument(Trial *trial, MirroredParloop *loop, const Parameter *parameter,
                            MirroredSet *set, MirroredMap *map) {
  MirroredType type = usable_type(trial_context(trial), parameter->type);
  Operand operand = operand_matrix(trial, parameter->name, type, set ? mirrored_set_size(set) : 1,
                                   parameter->components, 1);
  if (!set) {
    must(trial, mirrored_parloop_add_global(loop, operand.array, parameter->access));
    return operand;
  }
  MirroredDat *dat;
  must(trial, mirrored_dat_wrap(set, operand.array, &dat));
  trial_own(trial, OWNED_DAT, dat);
  must(trial, mirrored_parloop_add_dat(loop, dat, map, parameter->access));
  return operand;
}

Model model_create(Trial *trial, const Kernel *kernel, bool is_shuffled) {
  Model model = {.kernel = kernel, .cells = trial_length(trial) / 4 + 1};
  size_t node_count = (model.cells / 2 / (ROW_NODES - 1) + 2) * ROW_NODES + SPARE_NODES;
  model.corners = trial_allocate(trial, model.cells * CORNERS, sizeof *model.corners);
  connect(model.corners, model.cells);
  if (is_shuffled) shuffle_mesh(trial, &model, node_count);

  MirroredSet *nodes = new_set(trial, node_count), *cells = new_set(trial, model.cells);
  MirroredSet *sets[] = {[ON_NODES] = nodes, [ON_CELLS] = cells, [GLOBAL] = NULL};
  MirroredMap *map = new_map(trial, &model, cells, nodes);
  model.loop = new_loop(trial, kernel, cells);
  for (const Parameter *parameter = kernel->parameters; parameter->name; parameter++)
    model.arguments[model.count++] =
        add_argument(trial, model.loop, parameter, sets[parameter->place],
                     parameter->place == ON_NODES ? map : NULL);
  return model;
}

/* ---- The reference ---- */

static size_t width(const Parameter *parameter) {
  return parameter->components * (parameter->place == ON_NODES ? CORNERS : 1);
}

/* Where the kernel's kth value of an argument belongs. */
static Number *home(const Model *model, size_t argument, size_t cell, size_t k) {
  const Parameter *parameter = &model->kernel->parameters[argument];
  size_t components = parameter->components;
  size_t row = parameter->place == ON_CELLS ? cell : 0;
  if (parameter->place == ON_NODES) row = model->corners[cell * CORNERS + k / components];
  return &model->arguments[argument].values[row * components + k % components];
}

static void run_cell(const Model *model, size_t cell, void **buffers) {
  const Parameter *parameters = model->kernel->parameters;
  for (size_t i = 0; i < model->count; i++) {
    bool is_zero = parameters[i].access == MIRRORED_WRITE || parameters[i].access == MIRRORED_INC;
    for (size_t k = 0; k < width(&parameters[i]); k++)
      number_store(parameters[i].type, buffers[i], k, is_zero ? 0 : *home(model, i, cell, k));
  }
  model->kernel->call(buffers);
  for (size_t i = 0; i < model->count; i++) {
    if (parameters[i].access == MIRRORED_READ) continue;
    for (size_t k = 0; k < width(&parameters[i]); k++) {
      Number *kept = home(model, i, cell, k);
      Number value = number_load(parameters[i].type, buffers[i], k);
      if (parameters[i].access == MIRRORED_INC) value += *kept;
      *kept = type_is_integer(parameters[i].type) ? number_as(parameters[i].type, value) : value;
    }
  }
}

void model_advance(Trial *trial, const Model *model) {
  size_t mark = trial_mark(trial);
  void *buffers[MAX_ARGUMENTS] = {0};
  for (size_t i = 0; i < model->count; i++)
    buffers[i] = trial_allocate(trial, (size_t)CORNERS * MAX_COMPONENTS, sizeof(double));
  for (size_t cell = 0; cell < model->cells; cell++) run_cell(model, cell, buffers);
  trial_release(trial, mark);
}

void expect_model(Trial *trial, const Model *model) {
  for (size_t i = 0; i < model->count; i++) {
    const Parameter *parameter = &model->kernel->parameters[i];
    bool sums_all = parameter->place == GLOBAL && parameter->access == MIRRORED_INC;
    expect_values(trial, &model->arguments[i], sums_all ? (double)model->cells : TERMS_AT_A_NODE);
  }
}
