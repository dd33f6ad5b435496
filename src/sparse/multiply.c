/* y = alpha op(a) x + beta y. What needs no message runs while the messages travel:
 *
 *   a x     send x's shared rows; the interior rows; receive the ghosts; the rows that name them
 *   a' x    the ghost columns; send them; the owned columns; receive, and add to y */
#include "sparse/kernel.h"

extern const char sparse_multiply_text[];

static const Declaration operands[] = {
    {NULL, "alpha"},      {NULL, "beta"},         {"Value", "values"}, {"Value", "x"},
    {"Value", "y"},       {"Value", "ghosts"},    {"Index", "starts"}, {"Index", "indices"},
    {"Index", "places"},  {"Index", "order"},     {"Index", "chunks"}, {"Index", "bands"},
    {"uint8_t", "turns"}, {"uint16_t", "offsets"}};

static const char *const word_names[] = {"first",     "count",        "owned",         "y_first",
                                         "reads_y",   "reads_ghosts", "is_transposed", "conjugates",
                                         "has_order", "lane_bits"};

static const Blueprint blueprint = {sparse_multiply_text, operands, word_names, COUNT_OF(operands),
                                    COUNT_OF(word_names)};

enum { MOST_LANES = 32, MOST_GROUPS = 8192 };

typedef struct {
  MirroredMatrix *matrix;
  MirroredTranspose op;
  MirroredScalar alpha, beta;
  MirroredArray *x, *y;

  MirroredSide side;
  Coefficient coefficients[2];
  Kernel *kernel;
} Call;

static bool is_transposed(const Call *call) {
  return call->op != MIRRORED_NO_TRANSPOSE;
}

static const Listing *listing_of(const Call *call) {
  const Structure *structure = &call->matrix->structure;
  return is_transposed(call) ? &structure->by_columns : &structure->by_rows;
}

static size_t group_size_of(const Call *call) {
  return context_executor(matrix_context(call->matrix), call->side)->group_size;
}

static bool uses_bands(const Call *call, size_t pass) {
  return pass == PASS_INTERIOR && !is_transposed(call) && group_size_of(call) == 1;
}

static MirroredStatus get_ready(Call *call) {
  MirroredMatrix *a = call->matrix;
  bool turns = is_transposed(call);
  if ((unsigned)call->op > MIRRORED_CONJUGATE_TRANSPOSE)
    return FAIL_ARGUMENT("%d is not a MirroredTranspose", (int)call->op);
  TRY(matrix_check_vector(a, turns ? a->rows : a->columns, call->x, "x"));
  TRY(matrix_check_vector(a, turns ? a->columns : a->rows, call->y, "y"));
  TRY(coefficient_make(a, &call->alpha, "alpha", &call->coefficients[0]));
  TRY(coefficient_make(a, &call->beta, "beta", &call->coefficients[1]));
  TRY(matrix_check_apart(call->y, "y", call->x, "x"));
  TRY(matrix_check_apart(call->y, "y", a->values, "values"));
  TRY(matrix_check_apart(call->y, "y", call->coefficients[0].array, "alpha"));
  TRY(matrix_check_apart(call->y, "y", call->coefficients[1].array, "beta"));
  unsigned bands = uses_bands(call, PASS_INTERIOR) ? PIECE_BANDS : 0;
  TRY(structure_prepare(a, turns ? PIECE_BY_COLUMNS : PIECE_BY_ROWS | bands));
  return kernel_find(&blueprint, a, call->side, &call->kernel);
}

/* ---- One pass ---- */

static bool gives_ghosts(const Call *call, size_t pass) {
  return pass == PASS_GHOSTS && is_transposed(call);
}

static bool reads_ghosts(const Call *call, size_t pass) {
  return pass == PASS_GHOSTS && !is_transposed(call);
}

static bool reads_y(const Call *call, size_t pass) {
  return !gives_ghosts(call, pass) && !scalar_is_zero(&call->beta);
}

/* NULL on a GPU, and for a pass with no lines. */
static const MirroredArray *chunks_of(const Call *call, size_t pass) {
  if (group_size_of(call) != 1 || !listing_of(call)->passes[pass].count) return NULL;
  return uses_bands(call, pass) ? call->matrix->structure.bands.chunks
                                : listing_of(call)->passes[pass].chunks;
}

/* The interior pass comes first, so it may claim to write all of y. */
static void describe(const Call *call, size_t pass, Job *job) {
  const MirroredMatrix *a = call->matrix;
  const Listing *listing = listing_of(call);
  bool keeps_y = reads_y(call, pass) || reads_ghosts(call, pass);
  job_init(job, matrix_context(a), call->side);
  kernel_add(job, call->coefficients[0].array, MIRRORED_READ);
  kernel_add(job, call->coefficients[1].array, MIRRORED_READ);
  kernel_add(job, a->values, MIRRORED_READ);
  kernel_add(job, call->x, MIRRORED_READ);
  kernel_add(job, gives_ghosts(call, pass) ? a->ghosts : call->y,
             keeps_y ? MIRRORED_READ_WRITE : MIRRORED_WRITE);
  kernel_add(job, reads_ghosts(call, pass) ? a->ghosts : NULL, MIRRORED_READ);
  kernel_add(job, listing->starts, MIRRORED_READ);
  kernel_add(job, listing->indices, MIRRORED_READ);
  kernel_add(job, listing->places, MIRRORED_READ);
  Bands bands = uses_bands(call, pass) ? a->structure.bands : (Bands){0};
  kernel_add(job, bands.table ? NULL : listing->order, MIRRORED_READ);
  kernel_add(job, chunks_of(call, pass), MIRRORED_READ);
  kernel_add(job, bands.table, MIRRORED_READ);
  kernel_add(job, bands.turns, MIRRORED_READ);
  kernel_add(job, bands.offsets, MIRRORED_READ);
}

/* As a power of two: enough items to take a line of the mean length in two steps. */
static size_t choose_lanes(const Turns *pass, size_t group_size) {
  size_t bits = 0;
  size_t most = size_min(MOST_LANES, group_size);
  while ((size_t)2 << bits <= most && pass->count << (bits + 1) < pass->entries) bits++;
  return bits;
}

static MirroredStatus run_pass(const Call *call, size_t index) {
  const Listing *listing = listing_of(call);
  const Turns *pass = &listing->passes[index];
  if (index == PASS_GHOSTS && !pass->count) return MIRRORED_OK;
  Job job;
  describe(call, index, &job);
  const MirroredArray *chunks = chunks_of(call, index);
  size_t lane_bits = choose_lanes(pass, group_size_of(call));
  size_t batches = divide_up(pass->count << lane_bits, job.executor->group_size);
  size_t groups = chunks ? chunks->count - 1 : size_min(batches, MOST_GROUPS);
  size_t owned = call->matrix->columns->size;
  const uint64_t words[COUNT_OF(word_names)] = {pass->first,
                                                pass->count,
                                                owned,
                                                gives_ghosts(call, index) ? owned : 0,
                                                reads_y(call, index),
                                                reads_ghosts(call, index),
                                                is_transposed(call),
                                                call->op == MIRRORED_CONJUGATE_TRANSPOSE,
                                                listing->order != NULL,
                                                lane_bits};
  return kernel_run(&blueprint, call->matrix, call->kernel, &job, words, call->coefficients,
                    groups);
}

/* ---- On several ranks ---- */

static Route route_of(const Call *call, const MirroredArray *vector) {
  return matrix_route(call->matrix, vector, is_transposed(call) ? MIRRORED_INC : MIRRORED_READ);
}

static const MirroredArray *column_vector(const Call *call) {
  return is_transposed(call) ? call->y : call->x;
}

/* What can fail on one rank alone comes before any message. */
static MirroredStatus rehearse(Call *call, bool is_voting) {
  TRY(get_ready(call));
  for (size_t pass = 0; pass < (is_voting ? PASSES : 1); pass++) {
    Job job;
    describe(call, pass, &job);
    TRY(job_rehearse(&job, is_voting));
  }
  Route route = route_of(call, column_vector(call));
  if (!is_voting) return MIRRORED_OK;
  TRY(route_set_up(&route));
  Job interior; /* it uses every array of the application's that the other steps do */
  describe(call, PASS_INTERIOR, &interior);
  return job_check_ban(&interior);
}

/* status is that of the rehearsal. */
static MirroredStatus start(const Call *call, bool is_first, MirroredStatus status,
                            Channel **channel) {
  if (status == MIRRORED_OK && is_transposed(call)) status = run_pass(call, PASS_GHOSTS);
  Route route = route_of(call, status == MIRRORED_OK ? column_vector(call) : call->matrix->ghosts);
  if (is_first) return route_start_together(&route, status, channel);
  if (status == MIRRORED_OK) status = route_start(&route, channel);
  if (status != MIRRORED_OK && status != MIRRORED_ERROR_COMMUNICATION) route_send_nans(&route);
  return status;
}

static MirroredStatus finish(const Call *call, bool is_first, Channel *channel) {
  Route route = route_of(call, column_vector(call));
  MirroredStatus status = run_pass(call, PASS_INTERIOR);
  bool has_stored = is_first || status == MIRRORED_OK;
  status = route_finish(&route, channel, status);
  if (status == MIRRORED_OK && !is_transposed(call)) status = run_pass(call, PASS_GHOSTS);
  if (is_first) status = matrix_agree(call->matrix, status, (uint8_t)call->op);
  if (status != MIRRORED_OK && has_stored) span_lose(call->y->span, array_name(call->y));
  return status;
}

static MirroredStatus multiply_distributed(Call *call) {
  MirroredMatrix *a = call->matrix;
  bool *is_agreed = &a->structure.is_agreed[is_transposed(call)];
  bool is_first = !structure_is_current(a) || !*is_agreed;
  bool is_voting =
      is_first || a->columns->checks_halos || context_forbids_copies(matrix_context(a));
  MirroredStatus status = rehearse(call, is_voting);
  if (is_voting) {
    *is_agreed = false;
    TRY(matrix_agree(a, status, (uint8_t)(2 * call->op + is_first)));
  }

  Channel *channel = NULL;
  status = start(call, is_first, status, &channel);
  if (status == MIRRORED_OK) status = finish(call, is_first, channel);
  *is_agreed = !is_first || status == MIRRORED_OK;
  return status;
}

static MirroredStatus multiply(Call *call) {
  call->side = context_active_side(matrix_context(call->matrix));
  if (call->matrix->columns->transport) return multiply_distributed(call);
  TRY(get_ready(call));
  return run_pass(call, PASS_INTERIOR);
}

MirroredStatus mirrored_matrix_multiply(MirroredTranspose op, MirroredScalar alpha,
                                        MirroredMatrix *a, MirroredArray *x, MirroredScalar beta,
                                        MirroredArray *y) {
  REQUIRE(a);
  Call call = {.matrix = a, .op = op, .alpha = alpha, .beta = beta, .x = x, .y = y};
  matrix_begin(a);
  return MATRIX_CALL(a, multiply(&call));
}
