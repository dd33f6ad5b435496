/* A kernel's own arrays get the room that they need, or the kernel is refused. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "own.h"
#include "support/folders.h"

enum { ELEMENTS = 300, KIB = 1024, MIB = 1024 * KIB };

/* Touches both ends and every 16 KiB between, at places that no compiler can know, and adds the
 * number of them to a *x of 0. */
#define USE_SCRATCH                                                       \
  "volatile double scratch[BYTES / 8]; const int shift = (int)*x;"        \
  "for (int at = 0; at < BYTES / 8; at += 2048) scratch[at + shift] = 1;" \
  "scratch[BYTES / 8 - 1 - shift] = 0;"                                   \
  "for (int at = 0; at < BYTES / 8; at += 2048) *x += scratch[at + shift];"

typedef struct {
  MirroredParloop *loop; /* or else the kernel */
  MirroredKernel *kernel;
  MirroredArray *values;
  size_t bytes;
  MirroredStatus status;
} Work;

static Work make_work(bool is_loop, size_t bytes) {
  Work work = {.bytes = bytes};
  char number[32];
  snprintf(number, sizeof number, "%zu", bytes);
  if (is_loop) {
    work.loop = own_loop("void element(double *x) {" USE_SCRATCH "}", ELEMENTS, &work.values);
    ASSERT_OK(mirrored_parloop_define(work.loop, "BYTES", number));
  } else {
    work.values = test_array(MIRRORED_FLOAT64, ELEMENTS, NULL);
    work.kernel = own_kernel("GLOBAL double *x0", "GLOBAL double *x = x0 + i;" USE_SCRATCH);
    ASSERT_OK(mirrored_kernel_define(work.kernel, "BYTES", number));
    ASSERT_OK(mirrored_kernel_set_array(work.kernel, 0, work.values, MIRRORED_READ_WRITE));
  }
  return work;
}

static void *run(void *data) {
  Work *work = data;
  work->status = work->loop ? mirrored_parloop_run(work->loop) : own_run(work->kernel, ELEMENTS);
  return NULL;
}

static void run_on_a_small_stack(Work *work) {
  pthread_attr_t attributes;
  pthread_t thread;
  ck_assert_int_eq(pthread_attr_init(&attributes), 0);
  ck_assert_int_eq(pthread_attr_setstacksize(&attributes, (size_t)256 * KIB), 0);
  ck_assert_int_eq(pthread_create(&thread, &attributes, run, work), 0);
  ck_assert_int_eq(pthread_join(thread, NULL), 0);
  pthread_attr_destroy(&attributes);
}

static void check_and_clear(const Work *work) {
  ASSERT_OK(work->status);
  double expected[ELEMENTS];
  for (size_t i = 0; i < ELEMENTS; i++) expected[i] = (double)work->bytes / (16 * KIB);
  ASSERT_CLOSE(work->values, ELEMENTS, expected, 0);
  ASSERT_COPIED(0, sizeof expected);
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), work->values));
}

static bool is_cpu(void) {
  return mirrored_context_property(test_context(), MIRRORED_PROPERTY_IS_CPU) != 0;
}

/* A GPU's limit is lower. The first run is on this thread, since drivers compile on the caller's
 * stack. */
TEST_LOOP(a_mebibyte_fits_whatever_stack_the_caller_has, ANY_DEVICE, 2) {
  Work work = make_work(_i, is_cpu() ? MIB : 32 * KIB);
  run(&work);
  check_and_clear(&work);
  run_on_a_small_stack(&work);
  check_and_clear(&work);
}

/* The workers start with less, and this process learns the need from the disk cache. */
TEST_LOOP(the_host_grows_its_stacks_for_a_kernel, HOST_ONLY | DEBUG_ONLY, 2) {
  setenv("MIRRORED_CACHE_DIR", test_folder(), 1);
  pid_t child = fork();
  test_use_options("threads=3");
  Work large = make_work(_i, (size_t)12 * MIB);
  if (child == 0) {
    run(&large);
    _exit(large.status);
  }
  int outcome = -1;
  ck_assert_int_eq(waitpid(child, &outcome, 0), child);
  ck_assert_int_eq(outcome, 0);

  Work small = make_work(_i, MIB);
  run_on_a_small_stack(&small);
  check_and_clear(&small);
  run_on_a_small_stack(&large);
  check_and_clear(&large);
  ck_assert_uint_eq(test_counter(MIRRORED_KERNEL_BUILDS), 1);
}

TEST_LOOP(sixty_four_mebibytes_are_refused_with_the_limit, ANY_DEVICE, 2) {
  Work work = make_work(_i, (size_t)64 * MIB);
  const char *limit = test_runs_on(HOST_ONLY | DEBUG_ONLY) ? "is 33554432"
                      : is_cpu()                           ? "the limit"
                                                           : "is 524288";
  for (int attempt = 0; attempt < 2; attempt++) {
    run(&work);
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, work.status, _i ? "\"element\"" : " 671",
                 "local variables take", limit);
  }
  ASSERT_COPIED(0, 0);
}

/* A pointer that ?: chooses is not followed, so the function has a copy of the table. */
TEST_LOOP(a_copy_of_a_table_counts_as_local, ANY_OPENCL, 2) {
  static const char *const sources[] = {
      "static const double t[1 << 21] = {1}; void element(double *x) { *x = *(*x > 0 ? t : x); }",
      "void element(double *x) { static const double t[1 << 21] = {1}; *x = *(*x > 0 ? t : x); }"};
  MirroredArray *values = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_parloop_run(own_loop(sources[_i], 1, &values)),
               "local variables take an estimated 16777216 bytes");
}

TEST(a_group_whose_local_variables_do_not_fit_together_is_refused, DRIVER_ONLY) {
  if (!is_cpu()) return; /* a GPU's limit is for each work-item */
  Work work = make_work(false, MIB);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_kernel_run(work.kernel, 1, (size_t[]){ELEMENTS}, (size_t[]){ELEMENTS}),
               "a group of 300 work-items", "fit");
}

TEST(an_array_of_variable_length_gets_room, HOST_ONLY) {
  Work work = make_work(false, MIB);
  ASSERT_OK(mirrored_kernel_define(work.kernel, "BYTES", "(1048576 + (int)x0[i] / 4096)"));
  run_on_a_small_stack(&work);
  check_and_clear(&work);
}

TEST(an_expression_has_the_same_limit, ANY_DEVICE) {
  MirroredExpression *expression = NULL;
  ASSERT_OK(mirrored_expression_create(test_context(), "large",
                                       "volatile double a[1 << 23]; a[(int)x] = 1; x = a[0];",
                                       &expression));
  TEST_DEFER(expression);
  ASSERT_OK(mirrored_expression_set_array(expression, "x", TEST_DOUBLES(0), MIRRORED_READ_WRITE));
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_expression_run(expression), "\"large\"",
               "local variables take", "the limit");
  ASSERT_COPIED(0, 0);
}

TEST(an_extent_that_is_not_a_number_cannot_overflow_a_drivers_stack, DRIVER_ONLY) {
  MirroredArray *values = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_parloop_run(own_loop(
                   "void element(double *x) { double a[999], b[sizeof a * 200]; *x = *a + *b; }",
                   ELEMENTS, &values)),
               "an estimated 12795192 bytes");
  if (!is_cpu()) return; /* a GPU's driver measures what we cannot */
  ASSERT_FAILS(
      MIRRORED_ERROR_COMPILE,
      mirrored_parloop_run(own_loop("#define JOIN(a, b) a##b\nenum { N1 = 4000000 };\n"
                                    "void element(double *x) { double b[JOIN(N, 1)]; *x = *b; }",
                                    ELEMENTS, &values)),
      "array \"b\"", "plain arithmetic");
}
