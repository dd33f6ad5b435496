/* A story that reaches every call of CUDA's driver that drivers.c can fail. The harness then checks
 * that nothing is left in the driver. */
#include "story.h"

enum { COUNT = (2 << 20) / sizeof(double) + 2 };

/* Ordinary memory that travels in two pieces, pinned memory, known zeros, and a reduction. */
static void use_every_path(void) {
  static double borrowed[COUNT];
  borrowed[0] = 1, borrowed[COUNT - 1] = 3;
  MirroredArray *x = NULL;
  MirroredPointer pointer;
  MirroredScalar sum;
  story_open(test_resource(NULL));
  MAKE(array, x,
       mirrored_array_wrap_host(story_context, MIRRORED_FLOAT64, 1, (size_t[]){COUNT}, borrowed,
                                &x));
  MirroredArray *end = story_view(x, COUNT - 2, 2), *y = story_list(MIRRORED_FLOAT64, 2, NULL);
  STEP(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_READ_WRITE, &pointer));
  STEP(mirrored_pointer_release(&pointer));
  STEP(mirrored_array_axpy(REAL(2), end, y));
  STEP(mirrored_array_axpy(REAL(2), y, end));
  STEP(mirrored_array_reduce(MIRRORED_REDUCE_SUM, y, &sum));
  story_destroy(end);
  story_destroy(x);
  EXPECT(sum.real == 6 && borrowed[0] == 1 && borrowed[COUNT - 1] == 15);
}

TEST(any_one_call_of_the_driver_may_fail, ANY_CUDA) {
  story_tell(use_every_path, ONLY(DRIVER), NULL);
  ASSERT_THAT(!faults_spared_cuda_call(), "%s never failed", faults_spared_cuda_call());
}
