#include "backend/shim.h"
#include "scatter.h"

TEST(a_device_without_float64_refuses_doubles_and_the_host_takes_them, DRIVER_ONLY) {
  shim.no_float64 = true;
  Scatter s = scatter_path();
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_parloop_run(s.loop), "parloop \"scatter\"",
               "argument 0", "no fp64", "offloading off");
  ASSERT_COPIED(0, 0);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_DAT(s.sums, 1, 12, 120, 200);
}
