/* indices has the column and the layer. */
void ascend(const int32_t indices[2], const int32_t *heights, int32_t *sums, int32_t *most,
            int32_t *place) {
  sums[0] += heights[1] + indices[1];
  sums[1] += heights[0] + indices[0];
  *most = heights[0] + heights[1];
  *place = 8 * indices[0] + indices[1];
}
