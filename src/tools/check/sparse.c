/* Sparse matrices: products both ways, and zeroing rows and columns. */
#include "groups.h"
#include "operand.h"

typedef struct {
  MirroredType type;
  size_t longest; /* row, which decides how many work-items share one on a GPU */
} Case;

static const Case cases[] = {
    {MIRRORED_FLOAT64, 3}, {MIRRORED_FLOAT64, 12}, {MIRRORED_COMPLEX64, 160}};

/* It is prime, so a row's evenly spaced columns never repeat. */
enum { SIZE = 523, SPACING = 37, ZEROED_EVERY = 7 };

typedef struct {
  const Case *test;
  int32_t *starts, *indices;
  Operand values;
  MirroredMatrix *matrix;
} Model;

static MirroredArray *integers(Trial *trial, size_t count, const int32_t *values) {
  MirroredArray *array = NULL;
  must(trial,
       mirrored_array_create_from(trial_context(trial), MIRRORED_INT32, 1, &count, values, &array));
  return trial_own(trial, OWNED_ARRAY, array);
}

/* Each row starts with its diagonal entry. Those of the first half have one length. */
static Model model_create(Trial *trial, const Case *test) {
  Model m = {.test = test,
             .starts = trial_allocate(trial, SIZE + 1, sizeof(int32_t)),
             .indices = trial_allocate(trial, SIZE * test->longest, sizeof(int32_t))};
  size_t entries = 0;
  for (size_t row = 0; row < SIZE; row++) {
    size_t length = row < SIZE / 2 ? 3 : 1 + trial_random(trial) % test->longest;
    for (size_t j = 0; j < length; j++)
      m.indices[entries++] = (int32_t)((row + j * SPACING) % SIZE);
    m.starts[row + 1] = (int32_t)entries;
  }
  m.values = operand_vector(trial, "values", test->type, entries, 1);
  MirroredSet *set = NULL;
  must(trial, mirrored_set_create(trial_context(trial), SIZE, &set));
  trial_own(trial, OWNED_SET, set);
  must(trial,
       mirrored_matrix_create(set, set, integers(trial, SIZE + 1, m.starts),
                              integers(trial, entries, m.indices), m.values.array, &m.matrix));
  trial_own(trial, OWNED_MATRIX, m.matrix);
  return m;
}

static void check_product(Trial *trial, const Model *m, MirroredTranspose op) {
  MirroredType type = m->test->type;
  size_t mark = trial_mark(trial);
  trial_step(trial, op == MIRRORED_NO_TRANSPOSE ? "a x" : "a' x");
  Number alpha = number_as(type, 0.75 - 0.5 * I), beta = number_as(type, -1.5 + 0.25 * I);
  Operand x = operand_vector(trial, "x", type, SIZE, 1);
  Operand y = operand_vector(trial, "y", type, SIZE, 1);
  /* A first product takes the matrix, its plan and x to the device. */
  must(trial, mirrored_matrix_multiply(op, mirrored_scalar_real(1), m->matrix, x.array,
                                       mirrored_scalar_real(0), y.array));
  operand_write(trial, &y);
  trial_forget_copies(trial);
  operand_guard(trial, &y);
  must(trial, mirrored_matrix_multiply(op, number_to_scalar(type, alpha), m->matrix, x.array,
                                       number_to_scalar(type, beta), y.array));
  for (size_t row = 0; row < SIZE; row++) y.values[row] *= beta;
  for (size_t row = 0; row < SIZE; row++) {
    for (int32_t k = m->starts[row]; k < m->starts[row + 1]; k++) {
      if (op == MIRRORED_NO_TRANSPOSE) {
        y.values[row] += alpha * m->values.values[k] * x.values[m->indices[k]];
      } else {
        y.values[m->indices[k]] += alpha * conjl(m->values.values[k]) * x.values[row];
      }
    }
  }
  expect_values(trial, &y, 4 * (double)m->test->longest);
  expect_copied(trial, y.bytes, y.bytes);
  expect_guards_intact(trial, &y);
  trial_release(trial, mark);
}

static void check_zeroing(Trial *trial, const Model *m) {
  trial_step(trial, "zeroing rows and columns");
  int32_t rows[SIZE / ZEROED_EVERY + 1];
  for (size_t i = 0; i < COUNT_OF(rows); i++) rows[i] = (int32_t)i * ZEROED_EVERY;
  must(trial,
       mirrored_matrix_zero_rows_and_columns(m->matrix, integers(trial, COUNT_OF(rows), rows),
                                             mirrored_scalar_real(2), NULL, NULL));
  for (int32_t row = 0; row < SIZE; row++)
    for (int32_t k = m->starts[row]; k < m->starts[row + 1]; k++)
      if (row % ZEROED_EVERY == 0 || m->indices[k] % ZEROED_EVERY == 0)
        m->values.values[k] = m->indices[k] == row ? 2 : 0;
  expect_values(trial, &m->values, 0);
}

static void run_case(Trial *trial, const void *data) {
  Model model = model_create(trial, data);
  check_product(trial, &model, MIRRORED_NO_TRANSPOSE);
  check_zeroing(trial, &model);
  check_product(trial, &model, MIRRORED_CONJUGATE_TRANSPOSE);
}

void check_sparse(Session *session) {
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Case test = cases[i];
    test.type = usable_type(session->context, test.type);
    trial_run(session, run_case, &test, "sparse: %s, rows of up to %zu entries",
              mirrored_type_name(test.type), test.longest);
  }
}
