/* Data eight times the budget: a Gaussian product against the same with everything resident, and
 * axpy against the driver's copies of the same bytes of pinned memory, each way at once. */
#include "streaming/streaming.h"

#include <string.h>

#include "gpu.h"
#include "raw_cuda.h"

enum { CENTRES = 8192, TINY_CENTRES = 5, TINY_BYTES = 1 << 15 };

typedef struct {
  CUstream down;
  CUdeviceptr in, out;
  void *from, *to;
  size_t bytes;
} Copies;

static double run_copies(void *state) {
  const Copies *with = state;
  const double start = now();
  CHECK_PEER(raw.cuMemcpyHtoDAsync(with->in, with->from, with->bytes, raw.stream));
  CHECK_PEER(raw.cuMemcpyDtoHAsync(with->to, with->out, with->bytes / 2, with->down));
  CHECK_PEER(raw.cuStreamSynchronize(with->down));
  return raw_finish(start);
}

static void compare_axpy(const Trial *trial) {
  const size_t bytes = trial->bytes, half = bytes / 2;
  Copies with = {.bytes = bytes};
  CHECK_PEER(raw.cuStreamCreate(&with.down, CU_STREAM_NON_BLOCKING));
  CHECK_PEER(raw.cuMemHostAlloc(&with.from, bytes, 0));
  CHECK_PEER(raw.cuMemHostAlloc(&with.to, half, 0));
  for (size_t i = 0; i < bytes / sizeof(double); i++) ((double *)with.from)[i] = random_fraction(i);
  with.in = raw_allocate(bytes, NULL);
  with.out = raw_allocate(half, with.from);

  compare_streamed_axpy(trial, (Side){.name = "raw copies", .run = run_copies, .state = &with});
  if (memcmp(with.to, with.from, half) != 0) fail("the raw download did not arrive");
  raw_read(with.in + half, half, with.to);
  if (memcmp(with.to, (char *)with.from + half, half) != 0) fail("the raw upload did not arrive");

  CHECK_PEER(raw.cuMemFree(with.in));
  CHECK_PEER(raw.cuMemFree(with.out));
  CHECK_PEER(raw.cuMemFreeHost(with.from));
  CHECK_PEER(raw.cuMemFreeHost(with.to));
  CHECK_PEER(raw.cuStreamDestroy(with.down));
}

void compare_streaming(const Gpu *gpu) {
  const Trial trial = {
      .resource = mirrored_context_resource(gpu->context),
      .bytes = is_small_run ? TINY_BYTES : gpu_size(gpu, 1024, 2 << 20) << 20,
      .schedule = is_small_run ? (Schedule){.rounds = 1, .timed_runs = 1}
                               : (Schedule){.rounds = 5, .untimed_runs = 1, .timed_runs = 3}};
  compare_axpy(&trial);
  compare_streamed_product(&trial, is_small_run ? TINY_CENTRES : CENTRES);
}
