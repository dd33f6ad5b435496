/* The operations of a square matrix: its diagonal, and zeroing. They are steps of setting a problem
 * up, so the ranks vote in each, before anything changes. */
#include "algebra/builtin.h"
#include "array/ban.h"
#include "mesh/reduction.h"
#include "sparse/kernel.h"

extern const char sparse_edit_text[];

static const Declaration operands[] = {
    {NULL, "pivot"},     {"Value", "values"},  {"Value", "x"},
    {"Value", "b"},      {"Value", "ghosts"},  {"Index", "diagonal"},
    {"Index", "starts"}, {"Index", "indices"}, {"uint8_t", "marks"}};

static const char *const word_names[] = {"rows",       "chunk",         "reads", "adds",
                                         "zeros_rows", "zeros_columns", "lifts"};

static const Blueprint blueprint = {sparse_edit_text, operands, word_names, COUNT_OF(operands),
                                    COUNT_OF(word_names)};

enum { CPU_CHUNK = 8192 };

/* They are also the shapes of the votes, so they follow those of the products. */
typedef enum { READ_DIAGONAL = 8, WRITE_DIAGONAL, ADD_DIAGONAL, ZERO_ROWS, ZERO_BOTH } Step;

typedef struct {
  MirroredMatrix *matrix;
  Step step;
  MirroredArray *x, *b; /* the vector that is read, and the one that is written; may be NULL */
  Coefficient pivot;
  MirroredArray *marks; /* a byte for each column, ghosts too: whether it is to be zeroed */
  Depot depot;          /* for the marks */
  MirroredSide side;
  Kernel *kernel;
} Edit;

static Edit edit_begin(MirroredMatrix *matrix, Step step, MirroredArray *x, MirroredArray *b) {
  matrix_begin(matrix);
  return (Edit){.matrix = matrix,
                .step = step,
                .x = x,
                .b = b,
                .side = context_active_side(matrix_context(matrix))};
}

static MirroredStatus prepare_square(MirroredMatrix *matrix, unsigned pieces) {
  if (matrix->rows->size != matrix->columns->size)
    return FAIL_ARGUMENT("it is not square: it has %zu rows and %zu columns%s", matrix->rows->size,
                         matrix->columns->size, matrix->rows->transport ? " on this rank" : "");
  return structure_prepare(matrix, PIECE_DIAGONAL | pieces);
}

static MirroredStatus fail_no_diagonal(size_t row) {
  return FAIL_ARGUMENT("row %zu has no diagonal entry", row);
}

/* ---- Running ---- */

static void describe(const Edit *edit, Job *job) {
  const MirroredMatrix *a = edit->matrix;
  const Listing *listing = &a->structure.by_rows;
  bool reads = edit->step == READ_DIAGONAL;
  bool zeros_columns = edit->step == ZERO_BOTH;
  job_init(job, matrix_context(a), edit->side);
  kernel_add(job, edit->pivot.array, MIRRORED_READ);
  kernel_add(job, a->values, reads ? MIRRORED_READ : MIRRORED_READ_WRITE);
  kernel_add(job, edit->x, MIRRORED_READ);
  kernel_add(job, edit->b, reads ? MIRRORED_WRITE : MIRRORED_READ_WRITE);
  kernel_add(job, zeros_columns && edit->x ? a->ghosts : NULL, MIRRORED_READ);
  kernel_add(job, a->structure.diagonal, MIRRORED_READ);
  kernel_add(job, edit->marks ? listing->starts : NULL, MIRRORED_READ);
  kernel_add(job, zeros_columns ? listing->indices : NULL, MIRRORED_READ);
  kernel_add(job, edit->marks, MIRRORED_READ);
}

static bool exchanges(const Edit *edit) {
  return edit->step == ZERO_BOTH && edit->marks && edit->matrix->columns->transport;
}

/* The marks go to the ghosts, and so does x if there is one. Returns how many routes that makes. */
static size_t list_routes(Edit *edit, Route routes[2]) {
  if (!exchanges(edit)) return 0;
  const MirroredSet *columns = edit->matrix->columns;
  Storage *marks = edit->marks->span.storage;
  routes[0] = matrix_route(edit->matrix, edit->marks, MIRRORED_READ);
  routes[0].owned = (Span){marks, {0, columns->size}};
  routes[0].ghosts = (Span){marks, {columns->size, columns->rows}};
  routes[0].stays_on_host = true;
  routes[0].depot = &edit->depot;
  if (edit->x) routes[1] = matrix_route(edit->matrix, edit->x, MIRRORED_READ);
  return edit->x ? 2 : 1;
}

static MirroredStatus rehearse(Edit *edit) {
  TRY(kernel_find(&blueprint, edit->matrix, edit->side, &edit->kernel));
  Route routes[2];
  for (size_t i = 0, count = list_routes(edit, routes); i < count; i++)
    TRY(route_set_up(&routes[i]));
  Job job;
  describe(edit, &job);
  TRY(job_check_ban(&job));
  return job_rehearse(&job, true);
}

static MirroredStatus exchange(Edit *edit) {
  Route routes[2];
  MirroredStatus status = MIRRORED_OK;
  for (size_t i = 0, count = list_routes(edit, routes); i < count; i++) {
    Channel *channel = NULL;
    TRY(route_start_together(&routes[i], status, &channel));
    status = route_finish(&routes[i], channel, MIRRORED_OK);
  }
  return matrix_agree(edit->matrix, status, edit->step);
}

/* Where one rank's kernel did not run, the others' have. */
static MirroredStatus share_outcome(const Edit *edit, MirroredStatus status) {
  const MirroredMatrix *a = edit->matrix;
  if (!set_has_other_ranks(a->columns)) return status;
  status = matrix_agree(a, status, edit->step);
  if (status == MIRRORED_OK) return MIRRORED_OK;
  if (edit->step != READ_DIAGONAL) span_lose(a->values->span, array_name(a->values));
  if (edit->b) span_lose(edit->b->span, array_name(edit->b));
  return status;
}

/* status is that of the checks. */
static MirroredStatus run(Edit *edit, MirroredStatus status) {
  bool lifts = edit->x && edit->b;
  if (status == MIRRORED_OK) status = rehearse(edit);
  bool sends_x = edit->step == ZERO_BOTH && lifts;
  TRY(matrix_agree(edit->matrix, status, (uint8_t)(edit->step + sends_x)));
  if (exchanges(edit)) TRY(exchange(edit));
  Job job;
  describe(edit, &job);
  size_t rows = edit->matrix->rows->size;
  size_t chunk = job.executor->group_size == 1 ? CPU_CHUNK : job.executor->group_size;
  const uint64_t words[COUNT_OF(word_names)] = {rows,
                                                chunk,
                                                edit->step == READ_DIAGONAL,
                                                edit->step == ADD_DIAGONAL,
                                                edit->step >= ZERO_ROWS,
                                                edit->step == ZERO_BOTH,
                                                lifts};
  return share_outcome(edit, kernel_run(&blueprint, edit->matrix, edit->kernel, &job, words,
                                        &edit->pivot, divide_up(rows, chunk)));
}

/* ---- The diagonal ---- */

static MirroredStatus check_reading(MirroredMatrix *matrix, const MirroredArray *diagonal) {
  TRY(prepare_square(matrix, 0));
  TRY(matrix_check_vector(matrix, matrix->rows, diagonal, "diagonal"));
  return matrix_check_apart(diagonal, "diagonal", matrix->values, "values");
}

MirroredStatus mirrored_matrix_read_diagonal(MirroredMatrix *matrix, MirroredArray *diagonal) {
  REQUIRE(matrix);
  Edit edit = edit_begin(matrix, READ_DIAGONAL, NULL, diagonal);
  return MATRIX_CALL(matrix, run(&edit, check_reading(matrix, diagonal)));
}

static MirroredStatus check_writing(MirroredMatrix *matrix, const MirroredArray *diagonal,
                                    MirroredAccess access) {
  if (access != MIRRORED_WRITE && access != MIRRORED_INC)
    return FAIL_ARGUMENT("the access must be WRITE or INC, not %s",
                         access_is_valid(access) ? access_name(access) : "an unknown one");
  TRY(prepare_square(matrix, 0));
  TRY(matrix_check_vector(matrix, matrix->rows, diagonal, "diagonal"));
  TRY(matrix_check_apart(matrix->values, "values", diagonal, "diagonal"));
  size_t row = matrix->structure.first_without_diagonal;
  return row < matrix->rows->size ? fail_no_diagonal(row) : MIRRORED_OK;
}

MirroredStatus mirrored_matrix_write_diagonal(MirroredMatrix *matrix, MirroredArray *diagonal,
                                              MirroredAccess access) {
  REQUIRE(matrix);
  Edit edit =
      edit_begin(matrix, access == MIRRORED_INC ? ADD_DIAGONAL : WRITE_DIAGONAL, diagonal, NULL);
  return MATRIX_CALL(matrix, run(&edit, check_writing(matrix, diagonal, access)));
}

/* ---- Zeroing ---- */

/* diagonal has no data if the rows need no entry there. */
static MirroredStatus mark(const MirroredMatrix *matrix, const MirroredArray *rows, Integers list,
                           Integers diagonal, uint8_t *marks) {
  for (size_t i = 0; list.data && i < rows->count; i++) {
    if (!integers_are_below(list, i, matrix->rows->size))
      return FAIL_ARGUMENT("array \"%s\" holds %s at element %zu, but set \"%s\" owns %zu rows",
                           builtin_label(rows, "rows"), integers_spell(list, i).text, i,
                           set_label(matrix->rows), matrix->rows->size);
    size_t row = integers_at(list, i);
    if (diagonal.data && integers_at(diagonal, row) == integers_at(diagonal, row + 1))
      return fail_no_diagonal(row);
    marks[row] = 1;
  }
  return MIRRORED_OK;
}

static MirroredStatus make_marks(Edit *edit, const MirroredArray *rows, bool needs_diagonal) {
  const MirroredMatrix *a = edit->matrix;
  const MirroredArray *diagonal = a->structure.diagonal;
  TRY(mirrored_array_create(matrix_context(a), MIRRORED_UINT8, 1, &a->columns->rows, &edit->marks));
  mirrored_private_mark_internal(edit->marks);
  Job job;
  job_init(&job, matrix_context(a), MIRRORED_HOST);
  kernel_add(&job, rows, MIRRORED_READ);
  kernel_add(&job, needs_diagonal ? diagonal : NULL, MIRRORED_READ);
  kernel_add(&job, edit->marks, MIRRORED_READ_WRITE);
  TRY(job_begin(&job));
  return job_end(&job,
                 mark(a, rows, integers_of(rows->type, job_address(&job, 0)),
                      integers_of(diagonal->type, job_address(&job, 1)), job_address(&job, 2)));
}

static MirroredStatus check_lifting(const Edit *edit) {
  const MirroredMatrix *a = edit->matrix;
  if (!edit->x && !edit->b) return MIRRORED_OK;
  if (!edit->x || !edit->b)
    return FAIL_ARGUMENT("%s is NULL, but %s is not", edit->x ? "b" : "x", edit->x ? "x" : "b");
  TRY(matrix_check_vector(a, a->columns, edit->x, "x"));
  TRY(matrix_check_vector(a, a->rows, edit->b, "b"));
  if (edit->step == ZERO_BOTH || !spans_equal(edit->b->span, edit->x->span))
    TRY(matrix_check_apart(edit->b, "b", edit->x, "x"));
  TRY(matrix_check_apart(edit->b, "b", edit->pivot.array, "diagonal"));
  TRY(matrix_check_apart(edit->b, "b", a->values, "values"));
  return matrix_check_apart(a->values, "values", edit->x, "x");
}

static MirroredStatus check_zeroing(Edit *edit, const MirroredArray *rows,
                                    const MirroredScalar *diagonal) {
  MirroredMatrix *a = edit->matrix;
  TRY(prepare_square(a, PIECE_BY_ROWS));
  TRY(matrix_check_integers(matrix_context(a), rows, "rows"));
  TRY(coefficient_make(a, diagonal, "diagonal", &edit->pivot));
  TRY(matrix_check_apart(a->values, "values", edit->pivot.array, "diagonal"));
  TRY(check_lifting(edit));
  return make_marks(edit, rows, !scalar_is_zero(diagonal));
}

static MirroredStatus zero(Edit edit, const MirroredArray *rows, const MirroredScalar *diagonal) {
  MirroredStatus status = run(&edit, check_zeroing(&edit, rows, diagonal));
  depot_free(&edit.depot);
  mirrored_array_destroy(edit.marks);
  return status;
}

MirroredStatus mirrored_matrix_zero_rows(MirroredMatrix *matrix, MirroredArray *rows,
                                         MirroredScalar diagonal, MirroredArray *x,
                                         MirroredArray *b) {
  REQUIRE(matrix);
  return MATRIX_CALL(matrix, zero(edit_begin(matrix, ZERO_ROWS, x, b), rows, &diagonal));
}

MirroredStatus mirrored_matrix_zero_rows_and_columns(MirroredMatrix *matrix, MirroredArray *rows,
                                                     MirroredScalar diagonal, MirroredArray *x,
                                                     MirroredArray *b) {
  REQUIRE(matrix);
  return MATRIX_CALL(matrix, zero(edit_begin(matrix, ZERO_BOTH, x, b), rows, &diagonal));
}
