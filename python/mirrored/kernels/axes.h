/* Kernels for an array of the shape (outer, length, inner), where sizes is {length, inner}. Each
 * gives the element `at` of its result.
 *
 * Before this come the type Value, RUN, and for `fold` one macro that names its operation. */

/* x has the shape (outer, 1, inner), and is repeated along the middle axis. */
void spread(Value *result, const Value *x, const int64_t *sizes, int64_t at) {
  const int64_t length = sizes[0], inner = sizes[1];
  *result = x[at / (length * inner) * inner + at % inner];
}

/* Combines each RUN neighbours along the middle axis, or those that are left at its end. */
void fold(Value *result, const Value *x, const int64_t *sizes, int64_t at) {
  const int64_t length = sizes[0], inner = sizes[1], runs = (length + RUN - 1) / RUN;
  const int64_t first = at / inner % runs * RUN;
  const int64_t count = length - first < RUN ? length - first : RUN;
  const int64_t start = (at / (runs * inner) * length + first) * inner + at % inner;
  Value found = x[start];
  for (int64_t i = 1; i < count; i++) {
    const Value next = x[start + i * inner];
#if defined(FOLD_WRAPPING_SUM)
    found = (Value)((uint64_t)found + (uint64_t)next);
#elif defined(FOLD_MIN)
    found = next < found || next != next ? next : found;
#elif defined(FOLD_MAX)
    found = next > found || next != next ? next : found;
#else
    found = found + next;
#endif
  }
  *result = found;
}
