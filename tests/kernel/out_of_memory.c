/* A kernel is made, compiled and run once for every allocation in that, with the allocation
 * failing. The call that meets the failure either copes, or gives MEMORY, changes nothing and works
 * when repeated. */
#include "array/faults.h"
#include "support/harness.h"

static size_t nth, refusals;

static bool must_repeat(MirroredStatus status, int line) {
  faults_leave();
  if (status == MIRRORED_OK) return false;
  if (status != MIRRORED_ERROR_MEMORY || refusals++ > 0)
    test_fail(__FILE__, line, "allocation %zu: status %d: %s", nth, status, mirrored_last_error());
  return true;
}

#define STEP(call)   \
  do faults_enter(); \
  while (must_repeat(call, __LINE__))

static void tell_story(MirroredContext *context) {
  static const char *const sources[] = {
      "void add(double *x) { *x += A * B; }",
      "#if A\nkernel void add(global double *x) { *x += A * B; }\n#endif",
      "extern \"C\" __global__ void add(double *x) { *x += A * B; }"};
  MirroredLanguage language = mirrored_context_language(context);
  MirroredArray *x = NULL;
  MirroredKernel *kernel = NULL;
  const char *program = NULL;
  double value = 1;
  STEP(mirrored_array_create_from(context, MIRRORED_FLOAT64, 0, NULL, &value, &x));
  STEP(mirrored_kernel_create(context, "add", &kernel));
  STEP(mirrored_kernel_set_source(kernel, language, sources[language]));
  STEP(mirrored_kernel_define(kernel, "A", "2"));
  STEP(mirrored_kernel_set_flags(kernel, language, "-DB=3"));
  STEP(mirrored_kernel_set_array(kernel, 0, x, MIRRORED_READ_WRITE));
  STEP(mirrored_kernel_program(kernel, &program));
  STEP(mirrored_kernel_run(kernel, 1, (size_t[]){1}, NULL));
  STEP(mirrored_kernel_destroy(kernel));
  STEP(mirrored_array_read(x, sizeof value, &value));
  STEP(mirrored_array_destroy(x));
  ASSERT_THAT(value == 7, "allocation %zu: found %g", nth, value);
}

/* One context, so that the kernel is compiled once; without a pool, so that no block is reused. */
TEST(a_kernel_survives_the_failure_of_each_allocation, ANY_DEVICE) {
  test_use_options("pool=off");
  tell_story(test_context());
  size_t kept = faults_outstanding() - faults_events();
  size_t refused = 0;
  do {
    refusals = 0;
    faults_plan(++nth, true);
    tell_story(test_context());
    refused += refusals;
    ASSERT_OK(mirrored_context_trim(test_context()));
    size_t left = faults_outstanding() - faults_events();
    ASSERT_THAT(left <= kept, "allocation %zu: %zu blocks are left, not %zu", nth, left, kept);
  } while (faults_struck());
  faults_plan(0, false);
  ck_assert_uint_gt(refused, 10);
}
