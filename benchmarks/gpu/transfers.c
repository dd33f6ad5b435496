/* Copies between the sides of an array, against the driver's asynchronous copies of pinned memory.
 */
#include <stdlib.h>
#include <string.h>

#include "gpu.h"
#include "raw_cuda.h"

typedef struct {
  MirroredContext *context;
  MirroredSide to;
  size_t bytes;
  MirroredArray *array;
  void *pinned;
  CUdeviceptr address;
} Transfer;

static double run_ours(void *state) {
  const Transfer *transfer = state;
  bool uploads = transfer->to == MIRRORED_DEVICE;
  MirroredPointer source; /* makes the other side stale */
  check(mirrored_array_acquire(transfer->array, uploads ? MIRRORED_HOST : MIRRORED_DEVICE,
                               MIRRORED_READ_WRITE, &source));
  check(mirrored_pointer_release(&source));
  check(mirrored_context_synchronize(transfer->context));
  MirroredCounter counter = uploads ? MIRRORED_BYTES_TO_DEVICE : MIRRORED_BYTES_TO_HOST;
  uint64_t before = mirrored_context_counter(transfer->context, counter);

  double start = now();
  check(mirrored_array_prefetch(transfer->array, transfer->to));
  check(mirrored_context_synchronize(transfer->context));
  double seconds = now() - start;
  if (mirrored_context_counter(transfer->context, counter) - before != transfer->bytes)
    fail("a timed transfer must copy the whole array");
  return seconds;
}

static double run_raw(void *state) {
  const Transfer *with = state;
  double start = now();
  if (with->to == MIRRORED_DEVICE)
    CHECK_PEER(raw.cuMemcpyHtoDAsync(with->address, with->pinned, with->bytes, raw.stream));
  else
    CHECK_PEER(raw.cuMemcpyDtoHAsync(with->pinned, with->address, with->bytes, raw.stream));
  return raw_finish(start);
}

void compare_transfers(const Gpu *gpu) {
  size_t count = gpu_size(gpu, 1 << 25, 2 * sizeof(double));
  double *values = allocate(count, sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = random_fraction(i);
  Transfer with = {.context = gpu->context, .to = MIRRORED_DEVICE, .bytes = count * sizeof *values};
  check(mirrored_array_create_from(gpu->context, MIRRORED_FLOAT64, 1, &count, values, &with.array));
  CHECK_PEER(raw.cuMemHostAlloc(&with.pinned, with.bytes, 0));
  memcpy(with.pinned, values, with.bytes);
  with.address = raw_allocate(with.bytes, NULL);

  Side ups[] = {{.name = "Mirrored", .run = run_ours, .state = &with},
                {.name = "raw pinned copy", .run = run_raw, .state = &with}};
  Side downs[] = {ups[0], ups[1]};
  Label up = label("upload, %zu bytes", with.bytes),
        down = label("download, %zu bytes", with.bytes);
  gpu_race(up.text, ups, COUNT_OF(ups));

  /* Neither side has the answer on the host now, so each must have copied both ways to pass. */
  check(mirrored_array_scale(mirrored_scalar_real(2), with.array));
  memset(with.pinned, 0, with.bytes);
  with.to = MIRRORED_HOST;
  gpu_race(down.text, downs, COUNT_OF(downs));
  check_all_close("the raw copies", with.pinned, values, count, 0);
  for (size_t i = 0; i < count; i++) values[i] *= 2;
  check(mirrored_array_read(with.array, with.bytes, with.pinned));
  check_all_close("Mirrored's copies", with.pinned, values, count, 0);

  gpu_report(gpu, up.text, &ups[0], &ups[1], 0.95);
  gpu_report(gpu, down.text, &downs[0], &downs[1], 0.95);
  CHECK_PEER(raw.cuMemFree(with.address));
  CHECK_PEER(raw.cuMemFreeHost(with.pinned));
  check(mirrored_array_destroy(with.array));
  free(values);
}
