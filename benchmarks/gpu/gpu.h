/* What the comparisons on a CUDA device share. */
#ifndef GPU_GPU_H
#define GPU_GPU_H

#include "harness/harness.h"

typedef struct {
  MirroredContext *context;
} Gpu;

void gpu_race(const char *work, Side *sides, size_t count);

/* As report_speed, on this device. */
void gpu_report(const Gpu *gpu, const char *work, const Side *ours, const Side *peer,
                double at_least);

/* usual, unless the run is small or that many items would take over half of the device's memory. */
size_t gpu_size(const Gpu *gpu, size_t usual, size_t bytes_each);

void compare_vectors(const Gpu *gpu);
void compare_transfers(const Gpu *gpu);
void compare_laplacian(const Gpu *gpu);
void compare_pairwise(const Gpu *gpu);
void compare_streaming(const Gpu *gpu);

#endif
