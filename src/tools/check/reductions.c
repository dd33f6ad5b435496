/* Every reduction, returned to the host and left on the device. */
#include <math.h>

#include "groups.h"
#include "operand.h"

typedef struct {
  const char *name;
  MirroredReduction op;
  bool is_dot;
  MirroredType input, output;
} Case;

static const Case cases[] = {
    {"sum", MIRRORED_REDUCE_SUM, false, MIRRORED_INT32, MIRRORED_INT64},
    {"least", MIRRORED_REDUCE_MIN, false, MIRRORED_INT16, MIRRORED_INT16},
    {"greatest", MIRRORED_REDUCE_MAX, false, MIRRORED_FLOAT64, MIRRORED_FLOAT64},
    {"1-norm", MIRRORED_REDUCE_NORM_1, false, MIRRORED_FLOAT32, MIRRORED_FLOAT32},
    {"2-norm", MIRRORED_REDUCE_NORM_2, false, MIRRORED_FLOAT64, MIRRORED_FLOAT64},
    {"infinity norm", MIRRORED_REDUCE_NORM_INFINITY, false, MIRRORED_COMPLEX64, MIRRORED_FLOAT32},
    {"dot", MIRRORED_REDUCE_SUM, true, MIRRORED_COMPLEX128, MIRRORED_COMPLEX128},
};

typedef enum { PLAIN, EXTREME_LAST, WITH_NAN, NEAR_OVERFLOW } Twist;

static const char *const twist_names[] = {"", ", the last extreme", ", one a NaN",
                                          ", whose squares overflow"};

static Number reference(const Case *test, const Operand *x, const Operand *y) {
  bool is_bound = test->op == MIRRORED_REDUCE_MIN || test->op == MIRRORED_REDUCE_MAX;
  Number total = is_bound ? x->values[0] : 0;
  for (size_t i = 0; i < x->count; i++) {
    Number value = x->values[i];
    if (isnan(creall(value))) return NAN;
    switch (test->op) {
    case MIRRORED_REDUCE_SUM: total += test->is_dot ? conjl(value) * y->values[i] : value; break;
    case MIRRORED_REDUCE_MIN: total = fminl(creall(total), creall(value)); break;
    case MIRRORED_REDUCE_MAX: total = fmaxl(creall(total), creall(value)); break;
    case MIRRORED_REDUCE_NORM_1: total += cabsl(value); break;
    case MIRRORED_REDUCE_NORM_2: total = hypotl(creall(total), cabsl(value)); break;
    case MIRRORED_REDUCE_NORM_INFINITY: total = fmaxl(creall(total), cabsl(value)); break;
    }
  }
  return total;
}

static void apply_twist(Trial *trial, const Case *test, const Operand *x, Twist twist) {
  long double huge = type_part(x->type) == MIRRORED_FLOAT32 ? 0x1p100 : 0x1p900;
  for (size_t i = 0; i < x->count; i++) {
    if (twist == NEAR_OVERFLOW) x->values[i] *= huge;
    if (twist == EXTREME_LAST) x->values[i] = number_as(x->type, x->values[i] / 2);
  }
  if (twist == EXTREME_LAST) x->values[x->count - 1] = test->op == MIRRORED_REDUCE_MIN ? -3e4 : 3e4;
  if (twist == WITH_NAN) x->values[x->count / 3] = NAN;
  operand_write(trial, x);
}

static void run_once(Trial *trial, const Case *test, size_t count, size_t skip, Twist twist) {
  trial_step(trial, "%zu elements from row %zu%s", count, skip, twist_names[twist]);
  size_t mark = trial_mark(trial);
  Operand x = operand_vector(trial, "x", test->input, count, skip);
  Operand y = operand_vector(trial, "y", test->input, test->is_dot ? count : 0, 2 * skip);
  Operand into = operand_vector(trial, "the result on the device", test->output, 1, skip);
  apply_twist(trial, test, &x, twist);
  Number expected = into.values[0] = reference(test, &x, &y);
  double magnitude = test->is_dot ? (double)count : 0;

  MirroredScalar scalar;
  must(trial, test->is_dot ? mirrored_array_dot(x.array, y.array, &scalar)
                           : mirrored_array_reduce(test->op, x.array, &scalar));
  Number result = number_from_scalar(test->output, scalar);
  if (!number_matches(result, expected,
                      type_tolerance(test->output) * ((double)cabsl(expected) + magnitude)))
    trial_fail(trial, "the result is %s, expected %s", number_spell(test->output, result).text,
               number_spell(test->output, expected).text);
  expect_copied(trial, x.bytes + y.bytes, into.bytes);

  must(trial, test->is_dot ? mirrored_array_dot_into(x.array, y.array, into.array)
                           : mirrored_array_reduce_into(test->op, x.array, into.array));
  expect_copied(trial, 0, 0);
  expect_values(trial, &into, magnitude);
  expect_copied(trial, 0, into.bytes);
  trial_release(trial, mark);
}

static void run_case(Trial *trial, const void *data) {
  const Case *test = data;
  run_once(trial, test, trial_length(trial), 0, PLAIN);
  run_once(trial, test, 1031, 1, EXTREME_LAST);
  run_once(trial, test, 1, 3, PLAIN);
  if (!type_is_integer(test->input)) run_once(trial, test, 1031, 0, WITH_NAN);
  if (test->op == MIRRORED_REDUCE_NORM_2) run_once(trial, test, 1031, 0, NEAR_OVERFLOW);
}

/* y += |x| x, with the norm never leaving the device. */
static void scalar_on_device(Trial *trial, const void *unused) {
  (void)unused;
  MirroredType type = usable_type(trial_context(trial), MIRRORED_FLOAT64);
  Operand x = operand_vector(trial, "x", type, 1031, 1);
  Operand y = operand_vector(trial, "y", type, 1031, 0);
  Operand norm = operand_vector(trial, "the norm", type, 1, 1);
  must(trial, mirrored_array_reduce_into(MIRRORED_REDUCE_NORM_2, x.array, norm.array));
  must(trial, mirrored_array_axpy(mirrored_scalar_array(norm.array), x.array, y.array));
  expect_copied(trial, x.bytes + y.bytes, 0);
  Number factor = reference(&(Case){.op = MIRRORED_REDUCE_NORM_2}, &x, NULL);
  for (size_t i = 0; i < y.count; i++) y.values[i] += factor * x.values[i];
  expect_values(trial, &y, 0);
}

void check_reductions(Session *session) {
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Case test = cases[i];
    test.input = usable_type(session->context, test.input);
    test.output = usable_type(session->context, test.output);
    trial_run(session, run_case, &test, "algebra: %s, %s", test.name,
              mirrored_type_name(test.input));
  }
  trial_run(session, scalar_on_device, NULL, "algebra: a scalar that stays on the device");
}
