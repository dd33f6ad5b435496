/* The body of the kernel for y = alpha a x + beta y over one pass of a listing; multiply.c declares
 * its inputs. An index from `owned` on names a ghost, and line i gives y[i - y_first]. */

#define STORE(at, sum) \
  (y[at] = reads_y ? multiply(alpha, sum) + multiply(beta, y[at]) : multiply(alpha, sum))

/* Adds every `step`th term of a line to sum. The loops are apart so that each stays tight. */
#define ADD_TERMS(sum, line, offset, step)                                                    \
  do {                                                                                        \
    const size_t begin = (size_t)starts[line] + (offset), end = starts[(line) + 1];           \
    if (is_transposed) {                                                                      \
      for (size_t k = begin; k < end; k += (step)) {                                          \
        const Value value = values[places[k]];                                                \
        sum += multiply(conjugates ? conjugate(value) : value, x[indices[k]]);                \
      }                                                                                       \
    } else if (GROUP_SIZE == 1 || reads_ghosts) {                                             \
      for (size_t k = begin; k < end; k += (step)) {                                          \
        const size_t j = indices[k];                                                          \
        sum += multiply(values[k], j < owned ? x[j] : ghosts[j - owned]);                     \
      }                                                                                       \
    } else {                                                                                  \
      for (size_t k = begin; k < end; k += (step)) sum += multiply(values[k], x[indices[k]]); \
    }                                                                                         \
  } while (0)

#if GROUP_SIZE == 1

#ifndef MIRRORED_PREFETCH
#define MIRRORED_PREFETCH(address) ((void)0)
#endif

#define EACH_OF_FOUR MIRRORED_UNROLL for (size_t q = 0; q < 4; q++)

/* A band whose kth entry is own[k], in the column origin[list[k]]. Its rows come shortest first, in
 * fours that go in step as far as the first does; the last row pads the last four. The processor
 * cannot foresee that order, so the next band is fetched meanwhile. */
#define SORTED_BAND(origin, list)                                                     \
  for (size_t i = 0, ahead = BAND_ENTRIES; i < rows; i += 4) {                        \
    size_t row[4], begin[4], end[4];                                                  \
    Value sum[4];                                                                     \
    EACH_OF_FOUR {                                                                    \
      row[q] = top + turns[top + MIRRORED_MIN(i + q, rows - 1)];                      \
      begin[q] = starts[row[q]] - first_entry;                                        \
      end[q] = starts[row[q] + 1] - first_entry;                                      \
      sum[q] = 0;                                                                     \
    }                                                                                 \
    const size_t shared = end[0] - begin[0];                                          \
    MIRRORED_ROLLED                                                                   \
    for (size_t j = 0; j < shared; j++, ahead += 4) {                                 \
      MIRRORED_PREFETCH(own + ahead);                                                 \
      MIRRORED_PREFETCH(list + ahead);                                                \
      EACH_OF_FOUR sum[q] += multiply(own[begin[q] + j], origin[list[begin[q] + j]]); \
    }                                                                                 \
    EACH_OF_FOUR {                                                                    \
      MIRRORED_ROLLED                                                                 \
      for (size_t k = begin[q] + shared; k < end[q]; k++, ahead++) {                  \
        MIRRORED_PREFETCH(own + ahead);                                               \
        sum[q] += multiply(own[k], origin[list[k]]);                                  \
      }                                                                               \
      if (i + q < rows) STORE(row[q], sum[q]);                                        \
    }                                                                                 \
  }

const size_t from = chunks[MIRRORED_GROUP], to = chunks[MIRRORED_GROUP + 1];

if (is_transposed || reads_ghosts) {
  for (size_t turn = from; turn < to; turn++) {
    const size_t line = has_order ? order[turn] : turn;
    Value sum = 0;
    ADD_TERMS(sum, line, 0, 1);
    STORE(line - y_first, sum);
  }
  return;
}

/* The interior rows; see bands.h. */
for (size_t number = from; number < to; number++) {
  /* A shifted band reads one line of each list, so the processor sees no stream in them. */
  MIRRORED_GLOBAL Index *later = bands + MIRRORED_MIN(number + 4, to - 1) * BAND_FIELDS;
  MIRRORED_PREFETCH(starts + later[BAND_FIRST_ROW]);
  MIRRORED_PREFETCH(turns + later[BAND_FIRST_ROW]);
  if (later[BAND_KIND] != BAND_NARROW) {
    MIRRORED_PREFETCH(indices + later[BAND_FIRST_ENTRY]);
    MIRRORED_PREFETCH(indices + later[BAND_FIRST_ENTRY] + 8);
  }
  MIRRORED_GLOBAL Index *band = bands + number * BAND_FIELDS;
  const size_t top = band[BAND_FIRST_ROW], rows = band[BAND_ROWS];
  const size_t first_entry = band[BAND_FIRST_ENTRY];
  MIRRORED_GLOBAL Value *own = values + first_entry;
  MIRRORED_GLOBAL Index *columns = indices + first_entry;
  if (band[BAND_KIND] == BAND_NARROW) {
    MIRRORED_GLOBAL Value *least = x + band[BAND_LEAST_COLUMN];
    MIRRORED_GLOBAL uint16_t *own_offsets = offsets + band[BAND_FIRST_OFFSET];
    SORTED_BAND(least, own_offsets)
  } else if (band[BAND_KIND] == BAND_WIDE) {
    SORTED_BAND(x, columns)
  } else {
    const size_t length = starts[top + 1] - first_entry;
    size_t i = 0;
    for (; i + 4 <= rows; i += 4, own += 4 * length) {
      Value sum[4];
      EACH_OF_FOUR sum[q] = 0;
      MIRRORED_ROLLED
      for (size_t j = 0; j < length; j++) {
        MIRRORED_PREFETCH(own + BAND_ENTRIES + 4 * j);
        EACH_OF_FOUR sum[q] += multiply(own[q * length + j], x[columns[j] + i + q]);
      }
      EACH_OF_FOUR STORE(top + i + q, sum[q]);
    }
    for (; i < rows; i++, own += length) {
      Value sum = 0;
      MIRRORED_ROLLED
      for (size_t j = 0; j < length; j++) sum += multiply(own[j], x[columns[j] + i]);
      STORE(top + i, sum);
    }
  }
}

#else

/* Neighbouring items take neighbouring entries of a line, and then add up in a fixed order. */
MIRRORED_LOCAL Value sums[GROUP_SIZE];
const size_t lanes = (size_t)1 << lane_bits, lane = MIRRORED_ITEM & (lanes - 1);
const size_t batch = GROUP_SIZE >> lane_bits;

for (size_t done = MIRRORED_GROUP * batch; done < count; done += MIRRORED_GROUPS * batch) {
  const size_t turn = first + done + (MIRRORED_ITEM >> lane_bits);
  const bool has_line = turn < first + count;
  const size_t line = has_line && has_order ? order[turn] : turn;
  Value sum = 0;
  if (has_line) ADD_TERMS(sum, line, lane, lanes);
  /* An item reads only sums that are final, so one barrier serves each step. */
  for (size_t apart = lanes / 2; apart > 0; apart /= 2) {
    if (lane >= apart && lane < 2 * apart) sums[MIRRORED_ITEM] = sum;
    MIRRORED_BARRIER();
    if (lane < apart) sum += sums[MIRRORED_ITEM + apart];
  }
  if (has_line && lane == 0) STORE(line - y_first, sum);
  MIRRORED_BARRIER();
}

#endif
