/* The backend declares CUDA's interfaces itself. These compare that with the toolkit's headers. */
#include <cuda.h>
#include <nvrtc.h>

#include "../../../backends/cuda/driver.h"
#include "../../../backends/cuda/toolkit.h"
#include "support/harness.h"

/* Its _v2 came in CUDA 12.8 with the same parameters, and every driver keeps the first. */
#ifdef cuEventElapsedTime
#undef cuEventElapsedTime
extern __typeof__(cuEventElapsedTime_v2) cuEventElapsedTime;
#endif

/* An enum with no negative member is compatible with unsigned. */
#define SAME_FUNCTION(name, symbol, ...)                                               \
  ASSERT_THAT(__builtin_types_compatible_p(__typeof__(symbol), unsigned(__VA_ARGS__)), \
              "%s has other parameters in the toolkit's header", #symbol);

#define SAME_CONSTANT(ours, theirs, value) ck_assert_int_eq(ours, theirs);

TEST(the_driver_s_functions_have_the_types_in_cuda_h, HOST_ONLY){DRIVER_FUNCTIONS(SAME_FUNCTION)}

TEST(the_driver_s_constants_have_the_values_in_cuda_h, HOST_ONLY) {
  DRIVER_CONSTANTS(SAME_CONSTANT)
  ck_assert_uint_eq(STREAM_LEGACY, (uintptr_t)CU_STREAM_LEGACY);
  ck_assert_uint_eq(STREAM_PER_THREAD, (uintptr_t)CU_STREAM_PER_THREAD);
}

/* The header turns a name into that of its current version, so an old symbol would not be itself.
 */
#define SPELLING(name) #name
#define IS_CURRENT(name, symbol, ...) ck_assert_str_eq(#symbol, SPELLING_OF(symbol));
#define SPELLING_OF(name) SPELLING(name)

TEST(no_symbol_is_one_that_cuda_h_replaces, HOST_ONLY){DRIVER_FUNCTIONS(IS_CURRENT)}

TEST(nvrtc_s_functions_have_the_types_in_nvrtc_h, HOST_ONLY){NVRTC_FUNCTIONS(SAME_FUNCTION)}

TEST(the_target_is_a_cubin_only_within_a_major_version, HOST_ONLY) {
  static const int supported[] = {75, 80, 86, 90};
  static const struct {
    int device, architecture;
    bool is_cubin;
  } cases[] = {{75, 75, true}, {86, 86, true}, {89, 86, true}, {120, 90, false}, {70, 0, false}};
  for (size_t i = 0; i < LENGTH(cases); i++) {
    Target target = target_choose(supported, LENGTH(supported), cases[i].device);
    ck_assert_int_eq(target.architecture, cases[i].architecture);
    ck_assert_int_eq(target.is_cubin, cases[i].is_cubin);
  }
}
