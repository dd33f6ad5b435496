/* The body of the kernel for y = alpha a x + beta y over one pass of a listing; multiply.c declares
 * its inputs. An index from `owned` on names a ghost, and line i gives y[i - y_first]. */

#define STORE(at, sum) \
  (y[at] = reads_y ? multiply(alpha, sum) + multiply(beta, y[at]) : multiply(alpha, sum))

/* Adds every `step`th term of a line to sum. The loops are apart so that the first stays tight. */
#define ADD_TERMS(sum, line, offset, step)                                                    \
  do {                                                                                        \
    const size_t begin = (size_t)starts[line] + (offset), end = starts[(line) + 1];           \
    if (is_transposed) {                                                                      \
      for (size_t k = begin; k < end; k += (step)) {                                          \
        const Value value = values[places[k]];                                                \
        sum += multiply(conjugates ? conjugate(value) : value, x[indices[k]]);                \
      }                                                                                       \
    } else if (reads_ghosts) {                                                                \
      for (size_t k = begin; k < end; k += (step)) {                                          \
        const size_t j = indices[k];                                                          \
        sum += multiply(values[k], j < owned ? x[j] : ghosts[j - owned]);                     \
      }                                                                                       \
    } else {                                                                                  \
      for (size_t k = begin; k < end; k += (step)) sum += multiply(values[k], x[indices[k]]); \
    }                                                                                         \
  } while (0)

#if GROUP_SIZE == 1

for (size_t turn = chunks[MIRRORED_GROUP], last = chunks[MIRRORED_GROUP + 1]; turn < last; turn++) {
  const size_t line = has_order ? order[turn] : turn;
  Value sum = 0;
  ADD_TERMS(sum, line, 0, 1);
  STORE(line - y_first, sum);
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
