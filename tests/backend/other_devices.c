/* What reaches the OpenCL driver, and drivers that are missing, limited, discrete or failing. */
#include <stdlib.h>

#include "shim.h"
#include "support/constant.h"
#include "support/model.h"

static void open_gpu(const char *options) {
  shim.type = CL_DEVICE_TYPE_GPU;
  test_use_options(options);
  ck_assert(!test_one_buffer());
}

static void touch(MirroredArray *x, MirroredSide side) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(x, side, MIRRORED_READ_WRITE, &pointer));
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

static const char *resource_of_auto(void) {
  setenv("MIRRORED_NVRTC", "/nonexistent", 1); /* or a CUDA device would come first */
  MirroredContext *context = NULL;
  ASSERT_OK(mirrored_context_create("auto", &context));
  TEST_DEFER(context);
  return mirrored_context_resource(context);
}

/* ---- Choosing a device ---- */

TEST(auto_takes_a_gpu_but_not_a_cpu_device, DRIVER_ONLY) {
  shim.type = CL_DEVICE_TYPE_CPU;
  ck_assert_str_eq(resource_of_auto(), "host");
  shim.type = CL_DEVICE_TYPE_GPU;
  ck_assert_str_eq(resource_of_auto(), "opencl:0");
}

TEST(auto_gives_ranks_the_gpus_in_turn, DRIVER_ONLY) {
  if (!test_ask_for_devices(2)) return;
  setenv("OMPI_COMM_WORLD_LOCAL_SIZE", "3", 1);
  setenv("OMPI_COMM_WORLD_LOCAL_RANK", "1", 1);
  ck_assert_str_eq(resource_of_auto(), "host");
  shim.type = CL_DEVICE_TYPE_GPU;
  ck_assert_str_eq(resource_of_auto(), "opencl:1");
  setenv("OMPI_COMM_WORLD_LOCAL_RANK", "2", 1);
  ck_assert_str_eq(resource_of_auto(), "opencl:0");
}

TEST(without_a_driver_auto_takes_the_host_and_opencl_says_why_not, DRIVER_ONLY) {
  shim.no_driver = true;
  ck_assert_str_eq(resource_of_auto(), "host");
  MirroredContext *context = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_context_create("opencl", &context),
               "no driver");
}

TEST(a_gpu_that_is_too_old_is_passed_over_or_refused, DRIVER_ONLY) {
  shim = (Shim){.type = CL_DEVICE_TYPE_GPU, .version = "OpenCL 1.1 "};
  ck_assert_str_eq(resource_of_auto(), "host");
  MirroredContext *context = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_context_create("opencl", &context),
               "OpenCL 1.2");
}

TEST(a_device_without_float64_stores_doubles_but_refuses_to_compute_with_them, DRIVER_ONLY) {
  shim.no_float64 = true;
  ck_assert_uint_eq(mirrored_context_property(test_context(), MIRRORED_PROPERTY_HAS_FLOAT64), 0);
  MirroredArray *x = TEST_DOUBLES(1, 2);
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_array_scale(mirrored_scalar_real(2), x),
               "float64");
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 1, 2);

  MirroredArray *singles = test_array(MIRRORED_FLOAT32, 2, (float[]){1, 2});
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), singles));
  ASSERT_VALUES(singles, 2, 4);

  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), x));
  ASSERT_VALUES(x, 2, 4);
}

TEST(a_cpu_device_that_fails_the_probe_is_mirrored, DRIVER_ONLY) {
  shim.caches_host_memory = true;
  ck_assert(!test_one_buffer());
  for (unsigned seed = 0; seed < MODEL_KINDS; seed++) model_run(seed, 100);
}

/* ---- A discrete device: the driver's own buffers, and pinned host memory ---- */

TEST(random_use_of_a_discrete_device_matches_the_model, DRIVER_ONLY) {
  open_gpu(NULL);
  for (unsigned seed = 0; seed < MODEL_KINDS; seed++) model_run(seed, 400);
  ck_assert_uint_gt(shim.bytes_pinned, 0);
}

TEST(arrays_beyond_the_pinned_limit_use_ordinary_memory, DRIVER_ONLY) {
  enum { COUNT = 32768 };
  open_gpu("pinned=600K");
  double *values = test_allocate(COUNT, sizeof *values);
  for (int i = 0; i < 4; i++) {
    values[COUNT - 1] = i;
    MirroredArray *x = test_array(MIRRORED_FLOAT64, COUNT, values);
    touch(x, MIRRORED_DEVICE);
    ASSERT_CLOSE(x, COUNT, values, 0);
  }
  ck_assert_uint_eq(shim.bytes_pinned, sizeof(double) * COUNT * 2);
}

TEST(the_counters_agree_with_what_the_driver_was_asked_to_copy, DRIVER_ONLY) {
  open_gpu(NULL);
  MirroredArray *x = TEST_DOUBLES(1, 2, 3);
  touch(x, MIRRORED_DEVICE);
  touch(test_view(x, 1, 1), MIRRORED_HOST);
  ASSERT_COPIED(24, 8);
  ck_assert(shim.bytes_written == 24 && shim.bytes_read == 8);
}

TEST_LOOP(temporaries_ask_the_driver_for_no_memory_and_no_properties, DRIVER_ONLY, 2) {
  if (_i == 1) open_gpu(NULL);
  Shim before = {0};
  for (int round = 0; round < 10; round++) {
    MirroredArray *x = NULL;
    ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){50000}, &x));
    touch(x, MIRRORED_DEVICE);
    touch(x, MIRRORED_HOST);
    ASSERT_OK(mirrored_array_destroy(x));
    ASSERT_OK(compute_constant(test_context(), 42));
    if (round == 0) before = shim;
  }
  ck_assert(before.buffers_made > 0 && before.device_queries > 0);
  ck_assert_uint_eq(shim.buffers_made, before.buffers_made);
  ck_assert_uint_eq(shim.device_queries, before.device_queries);
}

TEST_LOOP(every_event_is_released, DRIVER_ONLY, 2) {
  if (_i == 1) open_gpu(NULL);
  for (unsigned seed = 0; seed < MODEL_KINDS; seed++) model_run(seed, 100);
  ASSERT_OK(mirrored_context_trim(test_context()));
  ck_assert_int_eq(shim.events, 0);
}

/* The cores draw the groups from shares, which may be uneven, and more than the cores or groups. */
TEST_LOOP(every_group_runs_once_however_many_cores_there_are, DRIVER_ONLY, 3) {
  enum { GROUP_ELEMENTS = 8192, MOST_GROUPS = 32 };
  shim.compute_units = (cl_uint[]){2, 3, 7}[_i];
  const size_t count = (size_t)GROUP_ELEMENTS * MOST_GROUPS;
  MirroredArray *x = test_array(MIRRORED_FLOAT64, count, NULL);
  MirroredArray *ones = test_array(MIRRORED_FLOAT64, count, NULL);
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(1), ones));
  for (size_t rows = count; rows >= GROUP_ELEMENTS; rows /= 2)
    ASSERT_OK(mirrored_array_axpy(mirrored_scalar_real(1), test_view(ones, 0, rows),
                                  test_view(x, 0, rows)));
  MirroredPointer sums;
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_HOST, MIRRORED_READ, &sums));
  for (size_t i = 0; i < count; i++) {
    double expected = 0;
    for (size_t rows = count; rows >= GROUP_ELEMENTS && i < rows; rows /= 2) expected++;
    if (((const double *)sums.read)[i] != expected) ck_abort_msg("element %zu is wrong", i);
  }
  ASSERT_OK(mirrored_pointer_release(&sums));
}

/* ---- Failures ---- */

TEST(a_copy_that_the_driver_refuses_changes_nothing, DRIVER_ONLY) {
  open_gpu(NULL);
  MirroredArray *x = TEST_DOUBLES(1, 2);
  test_store(test_view(x, 0, 1), MIRRORED_DEVICE, (double[]){5});
  shim.copy_error = CL_OUT_OF_HOST_MEMORY;
  MirroredPointer pointer;
  for (MirroredSide side = MIRRORED_HOST; side <= MIRRORED_DEVICE; side++) {
    ASSERT_FAILS(MIRRORED_ERROR_MEMORY,
                 mirrored_array_acquire(x, side, MIRRORED_READ_WRITE, &pointer),
                 "CL_OUT_OF_HOST_MEMORY");
    ASSERT_FAILS(MIRRORED_ERROR_MEMORY, mirrored_array_drop(x, side), "CL_OUT_OF_HOST_MEMORY");
  }
  shim.copy_error = CL_SUCCESS;
  ASSERT_COPIED(0, 0);
  ASSERT_VALUES_ON(MIRRORED_HOST, x, 5, 2);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 5, 2);
  ASSERT_COPIED(8, 8);
}

TEST_LOOP(a_launch_that_the_driver_refuses_changes_nothing, DRIVER_ONLY, 2) {
  if (_i == 1) open_gpu(NULL);
  MirroredArray *x = test_array(MIRRORED_UINT8, 2, (uint8_t[]){1, 2});
  uint64_t version = mirrored_array_version(x);
  shim.launch_error = CL_OUT_OF_RESOURCES;
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, mirrored_array_fill(mirrored_scalar_integer(7), x),
               "CL_OUT_OF_RESOURCES");
  shim.launch_error = CL_SUCCESS;
  ck_assert_uint_eq(mirrored_array_version(x), version);
  ASSERT_VALUES_ON(MIRRORED_HOST, x, 1, 2);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 1, 2);
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_integer(7), x));
  ASSERT_VALUES(x, 7, 7);
}

TEST(a_lost_device_never_gives_old_values_and_spares_the_hosts, DRIVER_ONLY) {
  shim.type = CL_DEVICE_TYPE_GPU;
  MirroredContext *context = test_open(NULL);
  MirroredArray *lost = NULL;
  MirroredArray *safe = NULL;
  double value = 1;
  ASSERT_OK(mirrored_array_create_from(context, MIRRORED_FLOAT64, 0, NULL, &value, &lost));
  ASSERT_OK(mirrored_array_create_from(context, MIRRORED_FLOAT64, 0, NULL, &value, &safe));
  test_store(lost, MIRRORED_DEVICE, (double[]){5});
  ASSERT_VALUES_ON(MIRRORED_DEVICE, safe, 1);

  shim.wait_error = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, mirrored_array_read(lost, sizeof value, &value), "lost");
  shim.wait_error = CL_SUCCESS;
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, mirrored_array_read(lost, sizeof value, &value), "lost");
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, mirrored_context_synchronize(context), "lost");
  ASSERT_VALUES(safe, 1);

  ASSERT_OK(mirrored_array_destroy(lost));
  ASSERT_OK(mirrored_array_destroy(safe));
  ASSERT_OK(mirrored_context_destroy(context));
}

TEST(a_pointer_is_released_in_order_even_if_the_driver_gives_no_event, DRIVER_ONLY) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  MirroredPointer pointer;
  Gate gate;
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_WRITE, &pointer));
  gate_close(&gate);
  test_queue_fill(&pointer, 9);
  gate_open_soon(&gate);
  shim.marker_error = CL_OUT_OF_HOST_MEMORY;
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_VALUES(x, 9, 9);
  gate_remove(&gate);
}

TEST_LOOP(a_borrow_on_a_lost_device_reports_the_loss_and_then_ends, DRIVER_ONLY, 2) {
  if (_i == 1) shim.type = CL_DEVICE_TYPE_GPU;
  MirroredContext *context = test_open(NULL);
  double value = 1;
  MirroredArray *x = NULL;
  MirroredArray *view = NULL;
  ASSERT_OK(mirrored_array_wrap_host(context, MIRRORED_FLOAT64, 1, (size_t[]){1}, &value, &x));
  ASSERT_OK(mirrored_array_view(x, 0, 1, &view));
  test_store(x, MIRRORED_DEVICE, (double[]){5});

  shim.wait_error = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  for (int i = 0; i < 2; i++)
    ASSERT_FAILS(MIRRORED_ERROR_DEVICE, mirrored_array_destroy(x), "out of date", "lost");
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, mirrored_array_read(view, 8, &(double){0}), "lost");
  ASSERT_OK(mirrored_array_destroy(view));
  ASSERT_OK(mirrored_array_destroy(x));
  ck_assert_uint_eq(mirrored_context_counter(context, MIRRORED_DEVICE_BYTES_USED), 0);
  ASSERT_OK(mirrored_context_destroy(context));
}
