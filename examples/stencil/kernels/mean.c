/* The grid is 1 by the height, so a thread's share is whole rows. */
void mean(const MirroredShare *share, const T *restrict in, T *restrict out, long width,
          long height) {
  for (long y = (long)share->first[1]; y < (long)share->end[1]; y++) {
    const long end = y > 0 && y < height - 1 ? width - 1 : 1;
    out[y * width] = 0;
    for (long x = 1; x < end; x++) out[y * width + x] = MEAN(in + y * width, x, width);
    for (long x = end > 1 ? end : 1; x < width; x++) out[y * width + x] = 0;
  }
}
