/* A CPU's driver vectorises the loop along a row, but not guarded work-items. So there a work-item
 * takes a row, and on a GPU a pixel. With `restrict`, PoCL would carry each pixel from one turn to
 * the next, and then not vectorise. */
__kernel void mean(__global const T *in, __global T *out, long width, long height) {
  const long y = get_global_id(1);
#if BY_ROWS
  const long end = y > 0 && y < height - 1 ? width - 1 : 1;
  out[y * width] = 0;
  for (long x = 1; x < end; x++) out[y * width + x] = MEAN(in + y * width, x, width);
  for (long x = end > 1 ? end : 1; x < width; x++) out[y * width + x] = 0;
#else
  const long x = get_global_id(0);
  if (x >= width || y >= height) return;
  const bool is_inside = x > 0 && x < width - 1 && y > 0 && y < height - 1;
  out[y * width + x] = is_inside ? MEAN(in + y * width, x, width) : 0;
#endif
}
