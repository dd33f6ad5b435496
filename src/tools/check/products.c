/* Dense products: by the device's BLAS if one loads, and by the library's own kernel. */
#include "groups.h"
#include "operand.h"

/* No tile divides these. op(a) is ROWS by INNER. */
enum { ROWS = 37, INNER = 45, COLUMNS = 19 };

typedef struct {
  bool is_gemm;
  MirroredType type;
  MirroredTranspose op_a, op_b;
  bool is_own_kernel;
} Case;

static const Case cases[] = {
    {false, MIRRORED_FLOAT32, MIRRORED_NO_TRANSPOSE, MIRRORED_NO_TRANSPOSE, false},
    {true, MIRRORED_FLOAT64, MIRRORED_TRANSPOSE, MIRRORED_NO_TRANSPOSE, false},
    {false, MIRRORED_COMPLEX128, MIRRORED_CONJUGATE_TRANSPOSE, MIRRORED_NO_TRANSPOSE, false},
    {true, MIRRORED_COMPLEX64, MIRRORED_NO_TRANSPOSE, MIRRORED_CONJUGATE_TRANSPOSE, false},
    {false, MIRRORED_FLOAT32, MIRRORED_NO_TRANSPOSE, MIRRORED_NO_TRANSPOSE, true},
    {true, MIRRORED_COMPLEX64, MIRRORED_NO_TRANSPOSE, MIRRORED_CONJUGATE_TRANSPOSE, true},
};

/* A matrix that op makes rows by columns. */
static Operand factor(Trial *trial, const char *name, MirroredType type, MirroredTranspose op,
                      size_t rows, size_t columns) {
  bool is_turned = op != MIRRORED_NO_TRANSPOSE;
  return operand_matrix(trial, name, type, is_turned ? columns : rows, is_turned ? rows : columns,
                        1);
}

/* Of op(matrix), which is rows by columns. */
static Number entry(const Operand *matrix, MirroredTranspose op, size_t rows, size_t columns,
                    size_t row, size_t column) {
  if (op == MIRRORED_NO_TRANSPOSE) return matrix->values[row * columns + column];
  Number value = matrix->values[column * rows + row];
  return op == MIRRORED_TRANSPOSE ? value : conjl(value);
}

static void run_once(Trial *trial, const Case *test, Number beta) {
  MirroredType type = test->type;
  trial_step(trial, "beta = %s", number_spell(type, beta).text);
  size_t columns = test->is_gemm ? COLUMNS : 1;
  Number alpha = number_as(type, 0.75 - 0.5 * I);
  Operand a = factor(trial, "a", type, test->op_a, ROWS, INNER);
  Operand b = test->is_gemm ? factor(trial, "b", type, test->op_b, INNER, columns)
                            : operand_vector(trial, "x", type, INNER, 1);
  Operand c = test->is_gemm ? operand_matrix(trial, "c", type, ROWS, columns, 1)
                            : operand_vector(trial, "y", type, ROWS, 1);
  operand_guard(trial, &c);

  MirroredScalar scale = number_to_scalar(type, alpha), keep = number_to_scalar(type, beta);
  must(trial,
       test->is_gemm
           ? mirrored_array_gemm(test->op_a, test->op_b, scale, a.array, b.array, keep, c.array)
           : mirrored_array_gemv(test->op_a, scale, a.array, b.array, keep, c.array));

  for (size_t i = 0; i < c.count; i++) {
    Number sum = 0;
    for (size_t k = 0; k < INNER; k++)
      sum += entry(&a, test->op_a, ROWS, INNER, i / columns, k) *
             entry(&b, test->op_b, INNER, columns, k, i % columns);
    c.values[i] = alpha * sum + beta * c.values[i];
  }
  expect_values(trial, &c, INNER);
  expect_copied(trial, a.bytes + b.bytes + (beta == 0 ? 0 : c.bytes), c.bytes);
  expect_guards_intact(trial, &c);
}

static void run_case(Trial *trial, const void *data) {
  const Case *test = data;
  if (test->is_own_kernel) trial_reopen(trial, "strategy=auto,deterministic=on");
  run_once(trial, test, number_as(test->type, -1.5 + 0.25 * I));
  run_once(trial, test, 0);
}

void check_products(Session *session) {
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Case test = cases[i];
    test.type = usable_type(session->context, test.type);
    trial_run(session, run_case, &test, "algebra: %s, %s%s", test.is_gemm ? "gemm" : "gemv",
              mirrored_type_name(test.type), test.is_own_kernel ? ", with no BLAS" : "");
  }
}
