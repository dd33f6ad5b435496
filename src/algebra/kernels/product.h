/* The body of the kernel for c = alpha a b + beta c, for any size of group; product.c declares its
 * inputs. A group takes a tile of c at a time, and stages the matching pieces of a and b, so the
 * arithmetic runs on contiguous values however they are transposed. Each element of c is summed in
 * the order of k. */

enum {
  ACROSS = GROUP_SIZE < 16 ? GROUP_SIZE : 16, /* the work-items lie in a grid over the tile */
  DOWN = GROUP_SIZE / ACROSS,
  DEPTH = 16,
};

MIRRORED_LOCAL Value a_piece[TILE][DEPTH];
MIRRORED_LOCAL Value b_piece[DEPTH][TILE];
const size_t item_row = MIRRORED_ITEM / ACROSS, item_column = MIRRORED_ITEM % ACROSS;
const size_t tiles_across = (n + TILE - 1) / TILE, tiles = tiles_across * ((m + TILE - 1) / TILE);

for (size_t tile = MIRRORED_GROUP; tile < tiles; tile += MIRRORED_GROUPS) {
  const size_t top = tile / tiles_across * TILE, left = tile % tiles_across * TILE;
  const size_t rows = MIRRORED_MIN(m - top, TILE), columns = MIRRORED_MIN(n - left, TILE);
  Value sums[TILE / DOWN][TILE / ACROSS];
  for (size_t i = item_row; i < rows; i += DOWN)
    for (size_t j = 0; j < TILE / ACROSS; j++) sums[i / DOWN][j] = 0;

  for (size_t done = 0; done < k; done += DEPTH) {
    const size_t depth = MIRRORED_MIN(k - done, DEPTH);
    for (size_t at = MIRRORED_ITEM; at < rows * DEPTH; at += GROUP_SIZE) {
      const size_t i = at / DEPTH, l = at % DEPTH;
      const Value value = l < depth ? a[(top + i) * a_row + (done + l) * a_column] : 0;
      a_piece[i][l] = conjugates_a ? conjugate(value) : value;
    }
    for (size_t l = item_row; l < DEPTH; l += DOWN) {
      for (size_t j = item_column; j < TILE; j += ACROSS) {
        const Value value =
            l < depth && j < columns ? b[(done + l) * b_row + (left + j) * b_column] : 0;
        b_piece[l][j] = conjugates_b ? conjugate(value) : value;
      }
    }
    MIRRORED_BARRIER();
    for (size_t i = item_row; i < rows; i += DOWN) {
      for (size_t j = 0; j < TILE / ACROSS; j++) {
        Value sum = sums[i / DOWN][j];
        MIRRORED_UNROLL
        for (size_t l = 0; l < DEPTH; l++)
          sum += multiply(a_piece[i][l], b_piece[l][item_column + j * ACROSS]);
        sums[i / DOWN][j] = sum;
      }
    }
    MIRRORED_BARRIER();
  }

  for (size_t i = item_row; i < rows; i += DOWN) {
    for (size_t j = item_column; j < columns; j += ACROSS) {
      MIRRORED_GLOBAL Value *place = c + (top + i) * n + left + j;
      const Value value = multiply(alpha, sums[i / DOWN][j / ACROSS]);
      *place = beta == 0 ? value : value + multiply(beta, *place);
    }
  }
}
