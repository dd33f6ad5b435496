#include "stream/pairwise/plan.h"

/* ---- The kernel ---- */

enum {
  CPU_FEW = 8,
  USERS_FEW = 16,
  GPU_FEW_BYTES = 128,
  GPU_GROUP = 128,
  GPU_REGISTERS = 64, /* for a work-item's own points and sums */
};

static MirroredSummation choose_summation(const Executor *executor, const PairProblem *problem) {
  bool can_widen = problem->type == MIRRORED_FLOAT32 && executor_properties(executor)->has_float64;
  return problem->summation == MIRRORED_SUMMATION_WIDE && !can_widen
             ? MIRRORED_SUMMATION_COMPENSATED
             : problem->summation;
}

static Path choose_path(const Executor *executor, const PairProblem *problem) {
  if (problem->formula.kind == FORMULA_USER)
    return problem->dimensions <= USERS_FEW ? PATH_FEW : PATH_WHOLE;
  if (problem->is_sparse[MIRRORED_POINTS_X1] || problem->is_sparse[MIRRORED_POINTS_X2])
    return PATH_SPARSE;
  size_t few = executor->group_size == 1 ? CPU_FEW : GPU_FEW_BYTES / type_info(problem->type)->size;
  return problem->dimensions <= few ? PATH_FEW : PATH_MANY;
}

/* The columns are a run-time loop, so one kernel serves any number. */
static void shape_for_cpu(Design *design, size_t dimensions) {
  design->group_size = 1;
  design->lanes = STRIP;
  design->columns = 64;
  design->batch = design->path == PATH_SPARSE ? 32 : 64; /* a bit of a mask for each */
  design->depth = design->path == PATH_MANY ? CPU_FEW : 1;
  if (design->path != PATH_FEW) return;
  design->depth = size_max(dimensions, 1);
  design->length = dimensions;
}

static void shape_for_gpu(Design *design, size_t dimensions, size_t columns) {
  size_t words = type_info((MirroredType)design->type)->size / sizeof(float);
  size_t sum_words = design->summation == MIRRORED_SUMMATION_WIDE ? 2 : words;
  design->group_size = size_min(design->executor->group_size, GPU_GROUP);
  design->columns = columns <= 1 ? 1 : columns <= 4 ? 4 : 16 / sum_words;
  design->lanes = design->depth = design->batch = 1;
  if (design->path == PATH_MANY) design->batch = 8;
  if (design->path == PATH_SPARSE && design->columns == 1) design->lanes = 4;
  if (design->path != PATH_FEW) return;

  bool is_exact = dimensions <= 4 || design->kind == FORMULA_USER;
  design->depth =
      is_exact ? size_max(dimensions, 1) : round_up(dimensions, dimensions < 16 ? 4 : 8);
  size_t registers = design->depth * words + 3 * design->columns * sum_words;
  design->lanes = 4 * registers <= GPU_REGISTERS ? 4 : 2 * registers <= GPU_REGISTERS ? 2 : 1;
}

Design design_choose(const Executor *executor, const PairProblem *problem) {
  Design design = {.executor = executor,
                   .kind = problem->formula.kind,
                   .type = problem->type,
                   .summation = choose_summation(executor, problem),
                   .path = choose_path(executor, problem),
                   .length = SIZE_MAX};
  if (executor->group_size == 1) {
    shape_for_cpu(&design, problem->dimensions);
  } else {
    shape_for_gpu(&design, problem->dimensions, problem->columns);
  }
  if (design.path == PATH_WHOLE) design.length = problem->dimensions;
  return design;
}

size_t design_tasks(const Design *design, size_t rows, size_t columns) {
  return divide_up(rows, design->group_size * design->lanes) * divide_up(columns, design->columns);
}

/* ---- Splits ---- */

enum { LEAST_SPLIT = 256, MOST_SPLITS = 1024 };

/* Enough that the last to finish leave little idle. */
static size_t wanted_tasks(const Design *design, const Workload *workload) {
  const DeviceProperties *device = executor_properties(design->executor);
  if (design->executor->group_size > 1) return 64 * device->compute_units;
  return workload->is_deterministic ? 128 : 8 * device->compute_units;
}

static size_t most_splits(size_t others) {
  return size_min(size_max(others / LEAST_SPLIT, 1), MOST_SPLITS);
}

/* ---- Panels ---- */

enum {
  LEAST_FOR_GEMM = 16, /* points on each side; with fewer, packing costs what it saves */
  CPU_GEMM_DIMENSIONS = 48,
  CPU_PANEL_SIDE = 2048,
  GPU_PANEL_SIDE = 8192,
  CPU_SPARSE_ROWS = 1024,
};

/* With one split. */
static Division lay_out(const Design *design, const Workload *workload, size_t rows, size_t others,
                        bool has_panel) {
  Division division = {rows, others, 1, has_panel, {0}};
  size_t *values = division.values;
  const size_t dimensions = workload->dimensions;
  if (workload->packs_own) values[PIECE_OWN] = rows * dimensions;
  if (workload->packs_others) values[PIECE_OTHERS] = others * dimensions;
  if (has_panel) {
    values[PIECE_OWN] = rows * dimensions;
    values[PIECE_OWN_NORMS] = rows;
  }
  if (has_panel && design->path == PATH_MANY) {
    values[PIECE_DOTS] = rows * others;
    values[PIECE_OTHERS] = others * dimensions;
    values[PIECE_OTHER_NORMS] = others;
    values[PIECE_CENTRE] = dimensions;
  }
  if (others < workload->others) values[PIECE_PARTIALS] = 2 * rows * workload->columns;
  return division;
}

size_t division_values(const Division *division) {
  size_t values = 0;
  for (size_t i = 0; i < PIECE_COUNT; i++) values += division->values[i];
  return values;
}

/* Halves the longer side until it fits, or neither can shrink. Sides shrink to multiples of step,
 * which 0 forbids. */
static Division shrink(const Design *design, const Workload *workload, Division division,
                       size_t row_step, size_t other_step, size_t room) {
  while (division_values(&division) > room) {
    size_t rows = division.rows, others = division.others;
    bool rows_can = row_step && rows > row_step, others_can = other_step && others > other_step;
    if (!rows_can && !others_can) break;
    if (rows_can && (!others_can || rows > others)) {
      rows = round_up(rows / 2, row_step);
    } else {
      others = round_up(others / 2, other_step);
    }
    division = lay_out(design, workload, rows, others, division.has_panel);
  }
  return division;
}

/* A side that is short lets the other be long. */
static Division divide_for_gemm(const Design *design, const Workload *workload, size_t room) {
  size_t side = design->executor->group_size > 1 ? GPU_PANEL_SIDE : CPU_PANEL_SIDE;
  size_t pairs = side * side / 2;
  size_t rows = round_up(size_max(side, pairs / workload->others), STRIP);
  rows = size_min(round_up(workload->rows, STRIP), size_min(rows, 16 * side));
  size_t others = size_min(workload->others, size_min(round_up(pairs / rows, STRIP), 16 * side));
  return shrink(design, workload, lay_out(design, workload, rows, others, true), 2 * (size_t)STRIP,
                2 * (size_t)STRIP, room);
}

static Division divide_for_sparse(const Design *design, const Workload *workload, size_t room) {
  size_t most = design->executor->group_size > 1 ? GPU_PANEL_SIDE : CPU_SPARSE_ROWS;
  size_t rows = size_min(round_up(workload->rows, STRIP), most);
  return shrink(design, workload, lay_out(design, workload, rows, workload->others, true), STRIP, 0,
                room);
}

/* On a CPU only the host's BLAS beats our own loops. A driver's is shaped for GPUs, and
 * deterministic=on does without any. */
static bool gains_from_gemm(const Design *design, const Workload *workload) {
  if (size_min(workload->rows, workload->others) < LEAST_FOR_GEMM) return false;
  return design->executor->group_size > 1 ||
         (executor_properties(design->executor)->buffers_are_addresses &&
          !workload->is_deterministic && workload->dimensions >= CPU_GEMM_DIMENSIONS);
}

static Division divide_into_panels(const Design *design, const Workload *workload, size_t room) {
  Division whole = lay_out(design, workload, workload->rows, workload->others, false);
  if (workload->packs_own || workload->packs_others)
    return shrink(design, workload, whole, 1, workload->packs_others, room);
  Division panels = whole;
  if (design->path == PATH_MANY && gains_from_gemm(design, workload))
    panels = divide_for_gemm(design, workload, room);
  if (design->path == PATH_SPARSE && workload->others && workload->dimensions)
    panels = divide_for_sparse(design, workload, room);
  return division_values(&panels) <= room ? panels : whole;
}

Division divide_workload(const Design *design, const Workload *workload, size_t room) {
  Division division = divide_into_panels(design, workload, room);
  size_t taken = division_values(&division) - division.values[PIECE_PARTIALS];
  size_t split_values = 2 * division.rows * workload->columns;
  size_t splits = divide_up(wanted_tasks(design, workload),
                            design_tasks(design, division.rows, workload->columns));
  splits = size_min(splits, most_splits(division.others));
  splits = size_min(splits, (room - size_min(taken, room)) / split_values);
  if (splits > 1) {
    division.splits = splits;
    division.values[PIECE_PARTIALS] = splits * split_values;
  }
  return division;
}

/* Fewer rows may want more splits, but all their tasks are then under twice those wanted. */
size_t workload_scratch(const Design *design, const Workload *workload, size_t room) {
  if (!workload->rows || !workload->columns) return 0;
  Division division = divide_into_panels(design, workload, room);
  size_t needed = division_values(&division);
  if (workload->packs_others) {
    Division one_pair = lay_out(design, workload, 1, 1, false);
    needed = size_max(needed, division_values(&one_pair));
  }
  size_t splits = size_min(most_splits(workload->others), wanted_tasks(design, workload));
  if (splits == 1 || needed >= room) return needed;
  size_t task_results = design->group_size * design->lanes * design->columns;
  if (workload->columns < design->columns)
    task_results = task_results / design->columns * workload->columns;
  size_t results = size_min(2 * wanted_tasks(design, workload) * task_results,
                            splits * size_min(division.rows * workload->columns, room));
  return size_min(needed + 2 * results, room);
}
