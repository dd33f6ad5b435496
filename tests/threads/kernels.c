/* Threads with kernels, expressions and products of their own, on arrays that they share. */
#include "mesh/objects.h"
#include "support/threads.h"

enum { ROUNDS = 20 };

static void run_own_kernel(size_t thread, void *x) {
  static const char *const sources[] = {
      "void add(double *x, double a) { *x += a; }",
      "kernel void add(global double *x, double a) { *x += a; }",
      "extern \"C\" __global__ void add(double *x, double a) { *x += a; }"};
  MirroredKernel *kernel = NULL;
  ASSERT_OK(mirrored_kernel_create(test_context(), "add", &kernel));
  for (MirroredLanguage language = 0; language < LENGTH(sources); language++)
    ASSERT_OK(mirrored_kernel_set_source(kernel, language, sources[language]));
  ASSERT_OK(mirrored_kernel_set_array(kernel, 0, x, MIRRORED_READ_WRITE));
  ASSERT_OK(mirrored_kernel_set_scalar(kernel, 1, MIRRORED_FLOAT64,
                                       mirrored_scalar_integer((int64_t)1 << 8 * thread)));
  for (int round = 0; round < ROUNDS; round++)
    ASSERT_OK(mirrored_kernel_run(kernel, 1, (size_t[]){1}, NULL));
  ASSERT_OK(mirrored_kernel_destroy(kernel));
}

/* They have one compiled kernel, whose arguments OpenCL keeps in it. */
TEST(threads_give_one_program_their_own_arguments, FAST_DEVICES) {
  MirroredArray *x = TEST_DOUBLES(0);
  run_in_threads(run_own_kernel, x);
  ASSERT_VALUES(x, ROUNDS * 0x01010101);
}

typedef struct {
  MirroredArray *a, *x, *y, *sums[THREADS];
} Operands;

/* Thread 0 also changes the active side, and disturbs the pool. */
static void grow_and_multiply(size_t thread, void *shared) {
  const Operands *o = shared;
  const MirroredScalar one = mirrored_scalar_real(1);
  MirroredExpression *grow = NULL;
  ASSERT_OK(mirrored_expression_create(test_context(), "grow", "x += step; sum = x;", &grow));
  ASSERT_OK(mirrored_expression_set_array(grow, "x", o->y, MIRRORED_READ_WRITE));
  ASSERT_OK(mirrored_expression_set_scalar(grow, "step", MIRRORED_FLOAT64, one));
  ASSERT_OK(mirrored_expression_set_reduction(grow, "sum", MIRRORED_REDUCE_SUM, o->sums[thread]));
  for (int round = 0; round < ROUNDS; round++) {
    ASSERT_OK(mirrored_expression_run(grow));
    ASSERT_OK(mirrored_array_gemv(MIRRORED_NO_TRANSPOSE, one, o->a, o->x, one, o->y));
    if (thread != 0) continue;
    ASSERT_OK(mirrored_context_set_offloading(test_context(), round % 2));
    ASSERT_OK(mirrored_context_trim(test_context()));
    ASSERT_OK(mirrored_context_synchronize(test_context()));
  }
  ASSERT_OK(mirrored_expression_destroy(grow));
}

TEST(threads_update_one_vector_while_the_active_side_changes, FAST_DEVICES) {
  test_use_options("deterministic=on");
  Operands o = {.a = test_table(MIRRORED_FLOAT64, 2, 2, NUMBERS(1, 2, 3, 4)),
                .x = TEST_DOUBLES(1, 10),
                .y = TEST_DOUBLES(0, 0)};
  for (size_t i = 0; i < THREADS; i++) o.sums[i] = TEST_DOUBLES(0);
  run_in_threads(grow_and_multiply, &o);
  ASSERT_VALUES(o.y, THREADS * ROUNDS * 22, THREADS * ROUNDS * 44);
}
