/* A Gaussian product by hand, as the textbooks tile an N-body sum: a thread for each row, and the
 * other points through shared memory. DIMENSIONS, BLOCK and TILE come before this text. */
extern "C" __global__ void __launch_bounds__(BLOCK)
    tiled_gaussian(int rows, int others, float rate, const float *__restrict__ x,
                   const float *__restrict__ y, const float *__restrict__ v,
                   float *__restrict__ result) {
  __shared__ __align__(16) float points[TILE * DIMENSIONS], weights[TILE];
  const int row = blockIdx.x * BLOCK + threadIdx.x;
  float own[DIMENSIONS], total = 0;
#pragma unroll
  for (int d = 0; d < DIMENSIONS; d++) own[d] = x[min(row, rows - 1) * DIMENSIONS + d];
  for (int first = 0; first < others; first += TILE) {
    const int count = min(TILE, others - first);
    for (int k = threadIdx.x; k < count * DIMENSIONS; k += BLOCK)
      points[k] = y[first * DIMENSIONS + k];
    if (threadIdx.x < count) weights[threadIdx.x] = v[first + threadIdx.x];
    __syncthreads();
    float sum = 0;
#pragma unroll 4
    for (int j = 0; j < count; j++) {
      float squared = 0;
#pragma unroll
      for (int d = 0; d < DIMENSIONS; d++) {
        const float apart = own[d] - points[j * DIMENSIONS + d];
        squared += apart * apart;
      }
      sum += __expf(rate * squared) * weights[j];
    }
    total += sum;
    __syncthreads();
  }
  if (row < rows) result[row] = total;
}
