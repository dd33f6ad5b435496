/* Stories of a user's own kernel, and of building one. */
#include <stdlib.h>

#include "story.h"
#include "support/folders.h"

static void run_own_kernel(void) {
  static const char *const sources[] = {
      "void add(double *x) { *x += A * B; }",
      "#if A\nkernel void add(global double *x) { *x += A * B; }\n#endif",
      "extern \"C\" __global__ void add(double *x) { *x += A * B; }"};
  MirroredLanguage language = mirrored_context_language(story_context);
  MirroredArray *x = STORY_DOUBLES(1);
  MirroredKernel *kernel = NULL;
  const char *program = NULL;
  MAKE(kernel, kernel, mirrored_kernel_create(story_context, "add", &kernel));
  STEP(mirrored_kernel_set_source(kernel, language, sources[language]));
  STEP(mirrored_kernel_define(kernel, "A", "2"));
  STEP(mirrored_kernel_set_flags(kernel, language, "-DB=3"));
  STEP(mirrored_kernel_set_array(kernel, 0, x, MIRRORED_READ_WRITE));
  STEP(mirrored_kernel_program(kernel, &program));
  for (int run = 0; run < 2; run++) STEP(mirrored_kernel_run(kernel, 1, (size_t[]){1}, NULL));
  EXPECT_VALUES(x, 13);
}

/* A stored binary that cannot be read or loaded is compiled again. */
STORY(an_own_kernel_runs, FAST_DEVICES, USUAL_FAULTS | WITH_COMPILING, NULL) {
  run_own_kernel();
}

/* Each telling has an empty cache. The others' compilers have no steps of ours. */
STORY(a_kernel_is_compiled_and_stored, DEBUG_ONLY, ONLY(BUILD), NULL) {
  setenv("MIRRORED_CACHE_DIR", test_folder(), 1);
  run_own_kernel();
}

static void add_share(const MirroredShare *share, void *const *arguments, void *user) {
  (void)user;
  double *x = arguments[0];
  for (size_t i = share->first[0]; i < share->end[0]; i++) x[i] += *(const double *)arguments[1];
}

STORY(a_function_runs_on_new_threads, HOST_ONLY, USUAL_FAULTS, NULL) {
  story_open(test_resource("threads=3"));
  MirroredArray *x = STORY_DOUBLES(1, 2, 3, 4);
  MirroredKernel *kernel = NULL;
  MAKE(kernel, kernel, mirrored_kernel_create(story_context, "add", &kernel));
  STEP(mirrored_kernel_set_function(kernel, add_share, NULL));
  STEP(mirrored_kernel_set_array(kernel, 0, x, MIRRORED_READ_WRITE));
  STEP(mirrored_kernel_set_scalar(kernel, 1, MIRRORED_FLOAT64, REAL(10)));
  STEP(mirrored_kernel_run(kernel, 1, (size_t[]){4}, (size_t[]){1}));
  EXPECT_VALUES(x, 11, 12, 13, 14);
}
