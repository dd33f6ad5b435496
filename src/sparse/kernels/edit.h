/* The body of the kernel that reads or writes the diagonal, or zeros the marked rows; edit.c
 * declares its inputs. An item takes whole rows, and changes only their entries. */
const size_t last = MIRRORED_MIN((MIRRORED_GROUP + 1) * chunk, rows);

for (size_t row = MIRRORED_GROUP * chunk + MIRRORED_ITEM; row < last; row += GROUP_SIZE) {
  if (!zeros_rows) {
    const size_t first = diagonal[row], end = diagonal[row + 1];
    if (reads) {
      Value sum = 0;
      for (size_t i = first; i < end; i++) sum += values[diagonal[i]];
      b[row] = sum;
    } else if (adds) {
      values[diagonal[first]] += x[row];
    } else {
      values[diagonal[first]] = x[row];
      for (size_t i = first + 1; i < end; i++) values[diagonal[i]] = 0;
    }
  } else if (marks[row]) {
    for (size_t k = starts[row], end = starts[row + 1]; k < end; k++) values[k] = 0;
    if (diagonal[row] < diagonal[row + 1]) values[diagonal[diagonal[row]]] = pivot;
    if (lifts) b[row] = multiply(pivot, x[row]);
  } else if (zeros_columns) {
    for (size_t k = starts[row], end = starts[row + 1]; k < end; k++) {
      const size_t j = indices[k];
      if (!marks[j]) continue;
      if (lifts) b[row] -= multiply(values[k], j < rows ? x[j] : ghosts[j - rows]);
      values[k] = 0;
    }
  }
}
