/* Loops under each strategy, on an ordered and on a shuffled mesh. */
#include <string.h>

#include "groups.h"
#include "loop_model.h"

/* Each kernel is here twice: as text for the library, and compiled as its own reference. */
extern const char accumulate_text[], store_text[];

typedef double Real;
static void accumulate(const Real x[3][2], Real sums[3][2], float *shares, int64_t *visits,
                       float *lowest, int32_t *highest, const int32_t *label, Real *area,
                       int32_t *state, int32_t *tally, const Real *weights, Real *totals,
                       int32_t *least, float *greatest);
static void store(const int32_t *names, int32_t copies[3][2], int64_t *counts, uint8_t *bytes,
                  const int32_t *label);
#include "kernels/accumulate.c" // NOLINT(bugprone-suspicious-include)
#include "kernels/store.c"      // NOLINT(bugprone-suspicious-include)

static void call_accumulate(void **with) {
  accumulate(with[0], with[1], with[2], with[3], with[4], with[5], with[6], with[7], with[8],
             with[9], with[10], with[11], with[12], with[13]);
}

static void call_store(void **with) {
  store(with[0], with[1], with[2], with[3], with[4]);
}

static const Kernel accumulating = {
    "accumulate",
    accumulate_text,
    call_accumulate,
    {
        {"x", ON_NODES, MIRRORED_READ, MIRRORED_FLOAT64, 2},
        {"sums", ON_NODES, MIRRORED_INC, MIRRORED_FLOAT64, 2},
        {"shares", ON_NODES, MIRRORED_INC, MIRRORED_FLOAT32, 1},
        {"visits", ON_NODES, MIRRORED_INC, MIRRORED_INT64, 1},
        {"lowest", ON_NODES, MIRRORED_MIN, MIRRORED_FLOAT32, 1},
        {"highest", ON_NODES, MIRRORED_MAX, MIRRORED_INT32, 1},
        {"label", ON_CELLS, MIRRORED_READ, MIRRORED_INT32, 1},
        {"area", ON_CELLS, MIRRORED_WRITE, MIRRORED_FLOAT64, 1},
        {"state", ON_CELLS, MIRRORED_READ_WRITE, MIRRORED_INT32, 1},
        {"tally", ON_CELLS, MIRRORED_INC, MIRRORED_INT32, 1},
        {"weights", GLOBAL, MIRRORED_READ, MIRRORED_FLOAT64, 2},
        {"totals", GLOBAL, MIRRORED_INC, MIRRORED_FLOAT64, 2},
        {"least", GLOBAL, MIRRORED_MIN, MIRRORED_INT32, 1},
        {"greatest", GLOBAL, MIRRORED_MAX, MIRRORED_FLOAT32, 1},
    },
};

static const Kernel storing = {
    "store",
    store_text,
    call_store,
    {
        {"names", ON_NODES, MIRRORED_READ, MIRRORED_INT32, 1},
        {"copies", ON_NODES, MIRRORED_WRITE, MIRRORED_INT32, 2},
        {"counts", ON_NODES, MIRRORED_READ_WRITE, MIRRORED_INT64, 1},
        {"bytes", ON_NODES, MIRRORED_INC, MIRRORED_UINT8, 1},
        {"label", ON_CELLS, MIRRORED_READ, MIRRORED_INT32, 1},
    },
};

typedef struct {
  const Kernel *kernel;
  const char *options;
  bool is_shuffled;
} Case;

static uint64_t bytes_copied(const Trial *trial) {
  return mirrored_context_counter(trial_context(trial), MIRRORED_BYTES_TO_DEVICE) +
         mirrored_context_counter(trial_context(trial), MIRRORED_BYTES_TO_HOST);
}

static void run_twice(Trial *trial, const void *data) {
  const Case *test = data;
  trial_reopen(trial, test->options);
  Model model = model_create(trial, test->kernel, test->is_shuffled);
  trial_step(trial, "two runs over %zu cells", model.cells);
  must(trial, mirrored_parloop_run(model.loop));
  uint64_t before = bytes_copied(trial);
  must(trial, mirrored_parloop_run(model.loop));
  if (bytes_copied(trial) != before)
    trial_fail(trial, "the second copied %zu bytes, expected none",
               (size_t)(bytes_copied(trial) - before));
  model_advance(trial, &model);
  model_advance(trial, &model);
  expect_model(trial, &model);
}

/* Runs from the starting values, and returns each argument's bytes. */
static char **run_afresh(Trial *trial, const Model *model) {
  char **results = trial_allocate(trial, model->count, sizeof *results);
  for (size_t i = 0; i < model->count; i++) operand_write(trial, &model->arguments[i]);
  must(trial, mirrored_parloop_run(model->loop));
  for (size_t i = 0; i < model->count; i++) {
    const Operand *argument = &model->arguments[i];
    results[i] = trial_allocate(trial, argument->bytes, 1);
    must(trial, mirrored_array_read(argument->array, argument->bytes, results[i]));
  }
  return results;
}

static void repeat(Trial *trial, const void *options) {
  trial_reopen(trial, options);
  Model model = model_create(trial, &accumulating, true);
  char **first = run_afresh(trial, &model);
  for (int run = 2; run <= 3; run++) {
    char **later = run_afresh(trial, &model);
    for (size_t i = 0; i < model.count; i++)
      if (memcmp(first[i], later[i], model.arguments[i].bytes) != 0)
        trial_fail(trial, "run %d gave other bits in %s", run, model.arguments[i].name);
  }
  model_advance(trial, &model);
  expect_model(trial, &model);
}

void check_loops(Session *session) {
  static const char *const strategies[] = {"blocks", "atomics", "colours"};
  static const char *const options[] = {"strategy=blocks,deterministic=off",
                                        "strategy=atomics,deterministic=off",
                                        "strategy=colours,deterministic=off"};
  for (size_t i = 0; i < COUNT_OF(strategies); i++) {
    for (int is_shuffled = 0; is_shuffled < 2; is_shuffled++) {
      const char *mesh = is_shuffled ? "shuffled" : "ordered";
      trial_run(session, run_twice, &(Case){&accumulating, options[i], is_shuffled},
                "loops: %s, %s mesh: INC, MIN, MAX, direct modes and Globals", strategies[i], mesh);
      trial_run(session, run_twice, &(Case){&storing, options[i], is_shuffled},
                "loops: %s, %s mesh: WRITE and READ_WRITE through a map", strategies[i], mesh);
    }
  }
  trial_run(session, repeat, "strategy=blocks,deterministic=on",
            "loops: blocks, deterministic runs repeat their bits");
  trial_run(session, repeat, "strategy=colours,deterministic=on",
            "loops: colours, deterministic runs repeat their bits");
}
