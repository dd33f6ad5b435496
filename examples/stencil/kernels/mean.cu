/* A thread takes a pixel. The grid is rounded up to whole blocks. */
extern "C" __global__ void mean(const T *__restrict__ in, T *__restrict__ out, long width,
                                long height) {
  const long x = (long)blockIdx.x * blockDim.x + threadIdx.x;
  const long y = (long)blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const bool is_inside = x > 0 && x < width - 1 && y > 0 && y < height - 1;
  out[y * width + x] = is_inside ? MEAN(in + y * width, x, width) : 0;
}
