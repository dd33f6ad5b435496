/* Another library's OpenCL queue, with a gate in place of slow work. */
#include "producer.h"
#include "support/opencl.h"

TEST(a_consumer_s_queue_waits_for_us_and_we_for_it, DRIVER_ONLY) {
  cl_context context = test_native(MIRRORED_NATIVE_CONTEXT);
  cl_command_queue queue =
      clCreateCommandQueue(context, test_native(MIRRORED_NATIVE_DEVICE), 0, NULL);
  MirroredArray *x = TEST_DOUBLES(1, 2);
  MirroredPointer pointer;
  Gate ours, theirs = {.event = clCreateUserEvent(context, NULL)};
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_WRITE, &pointer));
  gate_close(&ours);
  test_queue_fill(&pointer, 9);
  ASSERT_OK(mirrored_pointer_release(&pointer));

  VersionedTensor *managed = NULL;
  ASSERT_OK(mirrored_array_to_dlpack(test_view(x, 1, 1), MIRRORED_DEVICE, MIRRORED_READ_WRITE,
                                     queue, &managed));
  const Tensor *tensor = &managed->tensor;
  double value = 0;
  gate_open_soon(&ours);
  ASSERT_CL(clEnqueueReadBuffer(queue, tensor->data, CL_TRUE, tensor->byte_offset, sizeof value,
                                &value, 0, NULL, NULL));
  ck_assert(value == 9);

  ASSERT_CL(clEnqueueFillBuffer(queue, tensor->data, &(double){4}, sizeof value,
                                tensor->byte_offset, sizeof value, 1, &theirs.event, NULL));
  managed->deleter(managed);
  gate_open_soon(&theirs);
  ASSERT_VALUES(x, 9, 4);
  gate_remove(&ours);
  gate_remove(&theirs);
  ASSERT_CL(clReleaseCommandQueue(queue));
}

TEST(a_queue_or_a_buffer_of_another_context_is_refused, DRIVER_ONLY) {
  cl_command_queue queue = test_foreign_queue(0);
  MirroredArray *x = TEST_DOUBLES(1, 2), *imported = NULL;
  VersionedTensor *managed = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_array_to_dlpack(x, MIRRORED_DEVICE, MIRRORED_WRITE, queue, &managed),
               "not a cl_command_queue of the context's");
  ASSERT_VALUES(x, 1, 2);
  ASSERT_CL(clReleaseCommandQueue(queue));

  MirroredContext *other = test_open(NULL);
  TEST_DEFER(other);
  ASSERT_OK(mirrored_array_to_dlpack(x, MIRRORED_DEVICE, MIRRORED_READ, NULL, &managed));
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_array_from_dlpack(other, managed, 0, NULL, &imported),
               "another OpenCL context");
  managed->deleter(managed);
}
