/* A fused expression with every kind of operand. */
#include <math.h>

#include "groups.h"
#include "operand.h"

static const char source[] = "x += a * p;\n"
                             "if (k % 3 == 0) return;\n"
                             "w = sinf(p) + b;\n"
                             "squares += x * x;\n"
                             "least = k;\n"
                             "greatest = p;\n";

typedef struct {
  Operand x, p, k, w, b, squares, least, greatest;
} Operands;

static const double a = 0.375;

static void reference(const Operands *with) {
  long double squares = 0, least = INT32_MAX, greatest = -INFINITY;
  for (size_t i = 0; i < with->x.count; i++) {
    long double p = creall(with->p.values[i]), k = creall(with->k.values[i]);
    long double x = creall(with->x.values[i] += a * p);
    with->w.values[i] = 0;
    if ((int32_t)k % 3 == 0) continue;
    with->w.values[i] = sinl(p) + with->b.values[0];
    squares += x * x;
    least = fminl(least, k);
    greatest = fmaxl(greatest, p);
  }
  with->squares.values[0] = squares;
  with->least.values[0] = least;
  with->greatest.values[0] = greatest;
}

static void bind(Trial *trial, MirroredExpression *expression, const Operands *with) {
  must(trial, mirrored_expression_set_array(expression, "x", with->x.array, MIRRORED_READ_WRITE));
  must(trial, mirrored_expression_set_array(expression, "p", with->p.array, MIRRORED_READ));
  must(trial, mirrored_expression_set_array(expression, "k", with->k.array, MIRRORED_READ));
  must(trial, mirrored_expression_set_array(expression, "w", with->w.array, MIRRORED_WRITE));
  must(trial,
       mirrored_expression_set_scalar(expression, "a", with->x.type, mirrored_scalar_real(a)));
  must(trial, mirrored_expression_set_scalar(expression, "b", with->b.type,
                                             mirrored_scalar_array(with->b.array)));
  must(trial, mirrored_expression_set_reduction(expression, "squares", MIRRORED_REDUCE_SUM,
                                                with->squares.array));
  must(trial, mirrored_expression_set_reduction(expression, "least", MIRRORED_REDUCE_MIN,
                                                with->least.array));
  must(trial, mirrored_expression_set_reduction(expression, "greatest", MIRRORED_REDUCE_MAX,
                                                with->greatest.array));
}

static void run_once(Trial *trial, MirroredExpression *expression, size_t count, size_t skip) {
  trial_step(trial, "%zu elements from row %zu", count, skip);
  MirroredType real = usable_type(trial_context(trial), MIRRORED_FLOAT64);
  Operands with;
  with.x = operand_vector(trial, "x", real, count, skip);
  with.p = operand_vector(trial, "p", MIRRORED_FLOAT32, count, skip);
  with.k = operand_vector(trial, "k", MIRRORED_INT32, count, 2 * skip);
  with.w = operand_vector(trial, "w", MIRRORED_FLOAT32, count, 3 * skip);
  with.b = operand_vector(trial, "b", MIRRORED_FLOAT32, 1, skip);
  with.squares = operand_vector(trial, "squares", real, 1, skip);
  with.least = operand_vector(trial, "least", MIRRORED_INT32, 1, skip);
  with.greatest = operand_vector(trial, "greatest", MIRRORED_FLOAT32, 1, skip);
  bind(trial, expression, &with);
  must(trial, mirrored_expression_run(expression));

  reference(&with);
  const Operand *outputs[] = {&with.x, &with.w, &with.squares, &with.least, &with.greatest};
  size_t bytes = 0;
  for (size_t i = 0; i < COUNT_OF(outputs); i++) {
    expect_values(trial, outputs[i], 1);
    bytes += outputs[i]->bytes;
  }
  expect_copied(trial, with.x.bytes + with.p.bytes + with.k.bytes + with.b.bytes, bytes);
}

static void fused(Trial *trial, const void *unused) {
  (void)unused;
  MirroredExpression *expression;
  must(trial, mirrored_expression_create(trial_context(trial), "fused", source, &expression));
  trial_own(trial, OWNED_EXPRESSION, expression);
  run_once(trial, expression, trial_length(trial), 0);
  run_once(trial, expression, 1031, 1);
}

void check_expressions(Session *session) {
  trial_run(session, fused, NULL, "algebra: an expression of mixed types, with three reductions");
}
