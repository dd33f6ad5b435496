/* What exactly is left when a loop's second colour is refused. */
#include "faults.h"
#include "parloop/scatter.h"

static Scatter make_warm_loop(void) {
  test_use_options("strategy=colours");
  faults_wrap_backends(test_context());
  Scatter s = scatter_path();
  ASSERT_OK(mirrored_parloop_run(s.loop));
  return s;
}

/* The launches before it fill in zeros, or run the first colour. */
static MirroredStatus run_until(const Scatter *s, size_t launch) {
  faults_plan((FaultPlan){FAULT_LAUNCH, launch, false});
  faults_enter();
  MirroredStatus status = mirrored_parloop_run(s->loop);
  faults_leave();
  FaultPlan unused;
  faults_take_leak(&unused);
  return status;
}

TEST(what_only_the_device_had_is_lost_until_it_is_overwritten, FAST_DEVICES) {
  Scatter s = make_warm_loop();
  MirroredArray *sums = mirrored_dat_owned(s.sums);
  MirroredArray *front = test_view(sums, 0, 3), *back = test_view(sums, 3, 1);
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, run_until(&s, 2), "parloop \"scatter\"",
               "stopped half-way, so array \"sums\" has no values", "planted");
  ASSERT_VALUES(s.total, 111);
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, mirrored_parloop_run(s.loop), "\"sums\"", "lost");

  test_write_numbers(front, NUMBERS(0, 0, 0));
  ASSERT_VALUES(front, 0, 0, 0);
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, mirrored_array_read(back, 8, &(double){0}), "bytes 24 to 32");
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), back));
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_DAT(s.sums, 1, 12, 120, 200);
}

TEST(what_the_host_also_had_is_kept, DEBUG_ONLY | ANY_CUDA) {
  Scatter s = make_warm_loop();
  ASSERT_DAT(s.sums, 1, 12, 120, 200);
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, run_until(&s, 2), "planted");
  ASSERT_VALUES_ON(MIRRORED_DEVICE, mirrored_dat_owned(s.sums), 1, 12, 120, 200);
}

TEST(known_zeros_are_kept, FAST_DEVICES) {
  Scatter s = make_warm_loop();
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), mirrored_dat_owned(s.sums)));
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, run_until(&s, 3), "planted in launch");
  ASSERT_DAT(s.sums, 0, 0, 0, 0);
}
