#include "stream/pairwise/tiles.h"

#include <stdlib.h>

#include "stream/pairwise/panels.h"
#include "stream/pairwise/program.h"

/* ---- Preparing ---- */

/* Only a user's formula takes points that are made dense, and it needs many axes side by side. */
static bool needs_packing(const Tiles *tiles, bool is_sparse, bool is_contiguous) {
  if (tiles->design.kind != FORMULA_USER || !tiles->formula.dimensions) return false;
  return is_sparse || (tiles->design.path == PATH_WHOLE && !is_contiguous);
}

static Workload workload_of(const Tiles *tiles, size_t rows, size_t others) {
  return (Workload){.rows = rows,
                    .others = others,
                    .dimensions = tiles->formula.dimensions,
                    .columns = tiles->formula.columns,
                    .is_deterministic = tiles->context->options.deterministic};
}

/* Also notes whether the largest blocks fill a panel. */
static size_t choose_scratch(const Tiles *tiles, const PairProblem *problem, size_t room,
                             bool *packs) {
  size_t values = 0;
  for (size_t own = MIRRORED_POINTS_X1;
       own <= (problem->transposes ? MIRRORED_POINTS_X2 : MIRRORED_POINTS_X1); own++) {
    Workload workload = workload_of(tiles, problem->rows[own], problem->rows[!own]);
    workload.packs_own =
        needs_packing(tiles, problem->is_sparse[own], !problem->is_by_columns[own]);
    workload.packs_others =
        needs_packing(tiles, problem->is_sparse[!own], !problem->is_by_columns[!own]);
    values = size_max(values, workload_scratch(&tiles->design, &workload, room));
    if (workload.rows && workload.columns)
      *packs |= workload.packs_own || workload.packs_others ||
                divide_workload(&tiles->design, &workload, room).has_panel;
  }
  return values;
}

MirroredStatus tiles_prepare(Tiles **tiles, MirroredContext *context, const PairProblem *problem,
                             size_t allowance) {
  if (!*tiles && !(*tiles = calloc(1, sizeof **tiles))) return FAIL_HOST_MEMORY("a product");
  Tiles *made = *tiles;
  tiles_rest(made);
  made->context = context;
  made->side = context_active_side(context);
  made->type = problem->type;
  Executor *executor = context_executor(context, made->side);
  made->design = design_choose(executor, problem);
  TRY(program_for_sums(executor, problem, &made->design, &made->sums));
  made->formula = (Call){.dimensions = problem->dimensions, .columns = problem->columns};
  TRY(parameters_set(&made->parameters, context, problem, &made->formula));

  size_t room = size_min(allowance, TILES_AMPLE_SCRATCH);
  room = (room - size_min(room, made->parameters.bytes)) / type_info(problem->type)->size;
  bool packs = false;
  made->scratch_values = choose_scratch(made, problem, room, &packs);
  Kernels packing;
  return packs ? program_for_packing(executor, problem->type, &packing) : MIRRORED_OK;
}

size_t tiles_scratch_bytes(const Tiles *tiles) {
  return tiles->parameters.bytes + tiles->scratch_values * type_info(tiles->type)->size;
}

void tiles_rest(Tiles *tiles) {
  if (!tiles) return;
  storage_release(tiles->scratch);
  tiles->scratch = NULL;
}

void tiles_free(Tiles *tiles) {
  if (!tiles) return;
  tiles_rest(tiles);
  parameters_free(&tiles->parameters);
  free(tiles);
}

/* ---- Running ---- */

static Cloud cloud_of(const PointRows *points) {
  const char *name = points->values.name;
  Cloud cloud = {.values = {points->values.span, MIRRORED_READ, name},
                 .count = points->rows,
                 .row_step = points->values.row_step,
                 .column_step = points->values.column_step};
  if (!points->starts.storage) return cloud;
  cloud.starts = (Use){points->starts, MIRRORED_READ, name};
  cloud.indices = (Use){points->indices, MIRRORED_READ, name};
  cloud.start_bytes = points->has_wide_starts ? sizeof(uint64_t) : sizeof(uint32_t);
  cloud.index_bytes = points->has_wide_indices ? sizeof(uint64_t) : sizeof(uint32_t);
  cloud.column_step = 1;
  return cloud;
}

static Grid grid_of(const Strided *strided, MirroredAccess access) {
  return (Grid){{strided->span, access, strided->name}, 0, strided->row_step, strided->column_step};
}

/* For the whole block. */
static Call call_of(const Tiles *tiles, const PairBlock *block) {
  Call call = tiles->formula;
  call.own = cloud_of(&block->points[block->is_transposed]);
  call.other = cloud_of(&block->points[!block->is_transposed]);
  if (tiles->design.kind == FORMULA_USER) call.is_special = block->is_transposed;
  call.v = grid_of(&block->v, MIRRORED_READ);
  call.adds_to_out = spans_equal(block->addend.span, block->out.span);
  call.has_addend = block->addend.span.storage && !call.adds_to_out;
  if (call.has_addend) call.addend = grid_of(&block->addend, MIRRORED_READ);
  size_t bytes = call.own.count * call.columns * type_info(tiles->type)->size;
  bool overwrites = !call.adds_to_out && range_size(block->out.span.range) == bytes;
  call.out = grid_of(&block->out, overwrites ? MIRRORED_WRITE : MIRRORED_READ_WRITE);
  call.carry =
      (Use){block->carry, call.adds_to_out ? MIRRORED_READ_WRITE : MIRRORED_WRITE, "carry"};
  call.has_carry = block->carry.storage != NULL;
  return call;
}

static MirroredStatus launch(const Tiles *tiles, const Call *call, Kernel *kernel, size_t tasks) {
  return call_launch(call, tiles->context, tiles->side, tiles->type, kernel, tasks,
                     tiles->design.group_size);
}

/* Sums over the others from `first` on, as many as one launch takes. */
static MirroredStatus sum_others(const Tiles *tiles, const Division *division, Call call,
                                 size_t first) {
  call.other.first = call.v.first = first;
  call.other.count = size_min(division->others, call.other.count - first);
  TRY(panels_take_others(tiles, division, &call));
  call.split_length = round_up(divide_up(call.other.count, call.splits), tiles->design.batch);
  call.tasks = call.splits * design_tasks(&tiles->design, call.own.count, call.columns);
  call.continues = first > 0;
  if (call.has_partials) {
    call.partials = panels_piece(tiles, division, PIECE_PARTIALS,
                                 call.continues ? MIRRORED_READ_WRITE : MIRRORED_WRITE);
    call.out.values = call.addend.values = call.carry = (Use){0};
  }
  return launch(tiles, &call, tiles->sums.run, call.tasks);
}

/* Gives the results from row `first` on, as many as one launch takes. */
static MirroredStatus sum_rows(const Tiles *tiles, const Division *division, Call call,
                               size_t first) {
  enum { CPU_SHARE = 4096 };
  call.own.first = call.out.first = call.addend.first = first;
  call.own.count = size_min(division->rows, call.own.count - first);
  if (first) call.out.values.access = call.carry.access = MIRRORED_READ_WRITE;
  call.splits = division->splits;
  call.has_partials = division->values[PIECE_PARTIALS] != 0;
  TRY(panels_take_own(tiles, division, &call));
  size_t other = 0;
  do {
    TRY(sum_others(tiles, division, call, other));
    other += division->others;
  } while (other < call.other.count);
  if (!call.has_partials) return MIRRORED_OK;

  call.partials = panels_piece(tiles, division, PIECE_PARTIALS, MIRRORED_READ);
  size_t share = tiles->design.group_size == 1 ? CPU_SHARE : tiles->design.group_size;
  return launch(tiles, &call, tiles->sums.finish, divide_up(call.own.count * call.columns, share));
}

MirroredStatus tiles_run(Tiles *tiles, const PairBlock *block) {
  const Call call = call_of(tiles, block);
  if (!call.own.count || !call.columns) return MIRRORED_OK;
  Workload workload = workload_of(tiles, call.own.count, call.other.count);
  if (workload.others) {
    workload.packs_own = needs_packing(tiles, call.own.index_bytes, call.own.column_step == 1);
    workload.packs_others =
        needs_packing(tiles, call.other.index_bytes, call.other.column_step == 1);
  }
  const Division division = divide_workload(&tiles->design, &workload, tiles->scratch_values);
  if (division_values(&division) && !tiles->scratch)
    TRY(storage_create(tiles->context, tiles->scratch_values * type_info(tiles->type)->size,
                       &tiles->scratch));
  for (size_t first = 0; first < workload.rows; first += division.rows)
    TRY(sum_rows(tiles, &division, call, first));
  return MIRRORED_OK;
}
