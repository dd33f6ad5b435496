#include "sparse/graph.h"

/* The blocks that have each row: row r's are from starts[r] up to starts[r + 1] of `blocks`. */
typedef struct {
  size_t *starts, *blocks;
} Incidence;

static MirroredStatus find_incidence(const Sizes *blocks, size_t rows, Incidence *incidence) {
  size_t *starts = incidence->starts = new_zeros(rows + 2, sizeof *starts);
  if (!starts) return FAIL_HOST_MEMORY("a sparsity");
  for (size_t next = 0; next < blocks->count;) {
    const DenseBlock block = blocks_next(blocks, &next);
    for (size_t i = 0; i < block.sizes[AXIS_ROWS]; i++)
      if (block.lines[AXIS_ROWS][i] != NO_ROW) starts[block.lines[AXIS_ROWS][i] + 2]++;
  }
  for (size_t row = 0; row < rows; row++) starts[row + 2] += starts[row + 1];

  /* Each start is now one place late, and moves to the row's end as the row is filled. */
  incidence->blocks = new_zeros(starts[rows + 1], sizeof *incidence->blocks);
  if (!incidence->blocks) return FAIL_HOST_MEMORY("a sparsity");
  for (size_t first = 0, next = 0; next < blocks->count; first = next) {
    const DenseBlock block = blocks_next(blocks, &next);
    for (size_t i = 0; i < block.sizes[AXIS_ROWS]; i++)
      if (block.lines[AXIS_ROWS][i] != NO_ROW)
        incidence->blocks[starts[block.lines[AXIS_ROWS][i] + 1]++] = first;
  }
  return MIRRORED_OK;
}

/* after_last_row has, for each column, 1 more than the last row that took it. */
static MirroredStatus list_row(const Sizes *blocks, const Incidence *incidence, size_t row,
                               size_t *after_last_row, Sizes *indices) {
  const size_t first = indices->count;
  for (size_t k = incidence->starts[row]; k < incidence->starts[row + 1]; k++) {
    const DenseBlock block = blocks_next(blocks, &(size_t){incidence->blocks[k]});
    TRY(sizes_reserve(indices, block.sizes[AXIS_COLUMNS]));
    size_t count = indices->count;
    for (size_t j = 0; j < block.sizes[AXIS_COLUMNS]; j++) {
      const size_t column = block.lines[AXIS_COLUMNS][j];
      if (column == NO_ROW) continue;
      indices->at[count] = column;
      count += after_last_row[column] <= row;
      after_last_row[column] = row + 1;
    }
    indices->count = count;
  }
  if (indices->count > first) sizes_sort(indices->at + first, indices->count - first);
  return MIRRORED_OK;
}

MirroredStatus graph_compress(const Sizes *blocks, size_t rows, size_t columns, Sizes *starts,
                              Sizes *indices) {
  TRY(sizes_reserve(starts, rows + 1));
  Incidence incidence = {0};
  size_t *after_last_row = new_zeros(columns, sizeof *after_last_row);
  MirroredStatus status =
      after_last_row ? find_incidence(blocks, rows, &incidence) : FAIL_HOST_MEMORY("a sparsity");
  starts->at[starts->count++] = 0;
  for (size_t row = 0; row < rows && status == MIRRORED_OK; row++) {
    status = list_row(blocks, &incidence, row, after_last_row, indices);
    starts->at[starts->count++] = indices->count;
  }
  free(after_last_row);
  free(incidence.starts);
  free(incidence.blocks);
  return status;
}
