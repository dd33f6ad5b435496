/* Every element-wise operation, on whole arrays and on views that are not aligned. */
#include <math.h>

#include "groups.h"
#include "operand.h"

typedef enum { FILL, COPY, CAST, SCALE, AXPY, AXPBY, AXPBYPCZ, UNARY, BINARY } Call;

typedef struct {
  const char *name;
  Call call;
  int op; /* of UNARY or BINARY */
  MirroredType input, output;
} Case;

#define SAME(type) MIRRORED_##type, MIRRORED_##type

static const Case cases[] = {
    {"fill", FILL, 0, SAME(INT16)},
    {"copy", COPY, 0, SAME(UINT64)},
    {"cast", CAST, 0, MIRRORED_FLOAT64, MIRRORED_INT8},
    {"scale", SCALE, 0, SAME(UINT8)},
    {"axpy", AXPY, 0, SAME(FLOAT64)},
    {"axpby", AXPBY, 0, SAME(COMPLEX64)},
    {"axpbypcz", AXPBYPCZ, 0, SAME(INT64)},
    {"negate", UNARY, MIRRORED_UNARY_NEGATE, SAME(INT8)},
    {"abs", UNARY, MIRRORED_UNARY_ABS, MIRRORED_COMPLEX128, MIRRORED_FLOAT64},
    {"conjugate", UNARY, MIRRORED_UNARY_CONJUGATE, SAME(COMPLEX64)},
    {"reciprocal", UNARY, MIRRORED_UNARY_RECIPROCAL, SAME(FLOAT32)},
    {"sqrt", UNARY, MIRRORED_UNARY_SQRT, SAME(COMPLEX64)},
    {"exp", UNARY, MIRRORED_UNARY_EXP, SAME(FLOAT32)},
    {"log", UNARY, MIRRORED_UNARY_LOG, SAME(FLOAT64)},
    {"add", BINARY, MIRRORED_BINARY_ADD, SAME(UINT16)},
    {"subtract", BINARY, MIRRORED_BINARY_SUBTRACT, SAME(UINT32)},
    {"multiply", BINARY, MIRRORED_BINARY_MULTIPLY, SAME(COMPLEX128)},
    {"divide", BINARY, MIRRORED_BINARY_DIVIDE, SAME(INT32)},
    {"min", BINARY, MIRRORED_BINARY_MIN, SAME(FLOAT32)},
    {"max", BINARY, MIRRORED_BINARY_MAX, SAME(INT16)},
};

/* z is the output of every call, and x and y its other operands. */
typedef struct {
  Number a, b, c;
  Operand x, y, z;
} Operands;

/* ---- The references ---- */

static Number unary(MirroredUnary op, Number x) {
  switch (op) {
  case MIRRORED_UNARY_NEGATE: return -x;
  case MIRRORED_UNARY_ABS: return cabsl(x);
  case MIRRORED_UNARY_CONJUGATE: return conjl(x);
  case MIRRORED_UNARY_RECIPROCAL: return 1 / x;
  case MIRRORED_UNARY_SQRT: return csqrtl(x);
  case MIRRORED_UNARY_EXP: return expl(creall(x));
  case MIRRORED_UNARY_LOG: return creall(x) < 0 ? NAN : logl(creall(x));
  }
  return NAN;
}

static Number binary(MirroredBinary op, Number x, Number y) {
  bool has_nan = isnan(creall(x)) || isnan(creall(y));
  switch (op) {
  case MIRRORED_BINARY_ADD: return x + y;
  case MIRRORED_BINARY_SUBTRACT: return x - y;
  case MIRRORED_BINARY_MULTIPLY: return x * y;
  case MIRRORED_BINARY_DIVIDE: return y == 0 ? 0 : creall(x) / creall(y);
  case MIRRORED_BINARY_MIN: return has_nan ? NAN : fminl(creall(x), creall(y));
  case MIRRORED_BINARY_MAX: return has_nan ? NAN : fmaxl(creall(x), creall(y));
  }
  return NAN;
}

static Number reference(const Case *test, const Operands *with, size_t i) {
  Number x = with->x.values[i], y = with->y.values[i], z = with->z.values[i];
  switch (test->call) {
  case FILL: return with->a;
  case COPY: return x;
  case CAST: return isnan(creall(x)) ? 0 : fminl(fmaxl(creall(x), INT8_MIN), INT8_MAX);
  case SCALE: return with->a * z;
  case AXPY: return with->a * x + z;
  case AXPBY: return with->a * x + with->b * z;
  case AXPBYPCZ: return with->a * x + with->b * y + with->c * z;
  case UNARY: return unary(test->op, x);
  case BINARY: return binary(test->op, x, y);
  }
  return NAN;
}

/* The bytes of the operands that the call reads. */
static size_t input_bytes(Call call, const Operands *with) {
  bool reads_x = call != FILL && call != SCALE;
  bool reads_y = call == AXPBYPCZ || call == BINARY;
  bool reads_z = call >= SCALE && call <= AXPBYPCZ;
  return reads_x * with->x.bytes + reads_y * with->y.bytes + reads_z * with->z.bytes;
}

/* ---- The check ---- */

static MirroredStatus call(const Case *test, const Operands *with) {
  MirroredArray *x = with->x.array, *y = with->y.array, *z = with->z.array;
  MirroredScalar a = number_to_scalar(test->input, with->a);
  MirroredScalar b = number_to_scalar(test->input, with->b);
  MirroredScalar c = number_to_scalar(test->input, with->c);
  switch (test->call) {
  case FILL: return mirrored_array_fill(a, z);
  case COPY: return mirrored_array_copy(x, z);
  case CAST: return mirrored_array_cast(x, z);
  case SCALE: return mirrored_array_scale(a, z);
  case AXPY: return mirrored_array_axpy(a, x, z);
  case AXPBY: return mirrored_array_axpby(a, x, b, z);
  case AXPBYPCZ: return mirrored_array_axpbypcz(a, x, b, y, c, z);
  case UNARY: return mirrored_array_unary(test->op, x, z);
  case BINARY: return mirrored_array_binary(test->op, x, y, z);
  }
  return MIRRORED_ERROR_ARGUMENT;
}

/* Values with a rule of their own: too large for a cast, a NaN, and a zero divisor. */
static void plant_edges(Trial *trial, const Case *test, const Operands *with) {
  size_t count = with->x.count;
  if (test->call == CAST)
    for (size_t i = 0; i < count; i++)
      with->x.values[i] = number_as(test->input, 100 * with->x.values[i]);
  if (count > 2 && type_is_integer(test->input)) with->y.values[count / 2] = 0;
  if (count > 2 && !type_is_integer(test->input) && !type_is_complex(test->input))
    with->x.values[count / 2] = NAN;
  operand_write(trial, &with->x);
  operand_write(trial, &with->y);
}

static void run_once(Trial *trial, const Case *test, size_t count, const size_t skips[3]) {
  trial_step(trial, "%zu elements from rows %zu, %zu and %zu", count, skips[0], skips[1], skips[2]);
  size_t mark = trial_mark(trial);
  Operands with = {.a = number_as(test->input, 3.25 - 0.5 * I),
                   .b = number_as(test->input, -2.5 + 0.75 * I),
                   .c = number_as(test->input, 5)};
  with.x = operand_vector(trial, "x", test->input, count, skips[0]);
  with.y = operand_vector(trial, "y", test->input, count, skips[1]);
  with.z = operand_vector(trial, "the result", test->output, count, skips[2]);
  plant_edges(trial, test, &with);
  operand_guard(trial, &with.z);

  must(trial, call(test, &with));
  for (size_t i = 0; i < count; i++)
    with.z.values[i] = number_as(test->output, reference(test, &with, i));
  expect_values(trial, &with.z, 2);
  expect_copied(trial, input_bytes(test->call, &with), with.z.bytes);
  expect_guards_intact(trial, &with.z);
  trial_release(trial, mark);
}

static void run_case(Trial *trial, const void *test) {
  run_once(trial, test, trial_length(trial), (const size_t[]){0, 0, 0});
  run_once(trial, test, 1031, (const size_t[]){1, 1, 1});
  run_once(trial, test, 1031, (const size_t[]){1, 2, 3});
  run_once(trial, test, 1, (const size_t[]){3, 0, 1});
  run_once(trial, test, 0, (const size_t[]){0, 0, 1});
}

void check_elementwise(Session *session) {
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Case test = cases[i];
    test.input = usable_type(session->context, test.input);
    test.output = usable_type(session->context, test.output);
    bool converts = test.input != test.output;
    trial_run(session, run_case, &test, "algebra: %s, %s%s%s", test.name,
              mirrored_type_name(test.input), converts ? " to " : "",
              converts ? mirrored_type_name(test.output) : "");
  }
}
