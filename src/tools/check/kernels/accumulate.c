/* Every mode that atomics can serve: through a map, direct, and of a Global. */
void accumulate(const Real x[3][2], Real sums[3][2], float *shares, int64_t *visits, float *lowest,
                int32_t *highest, const int32_t *label, Real *area, int32_t *state, int32_t *tally,
                const Real *weights, Real *totals, int32_t *least, float *greatest) {
  *area = (x[1][0] - x[0][0]) * (x[2][1] - x[0][1]) - (x[2][0] - x[0][0]) * (x[1][1] - x[0][1]);
  for (int i = 0; i < 3; i++) {
    for (int axis = 0; axis < 2; axis++) sums[i][axis] += weights[axis] * x[(i + 1) % 3][axis];
    shares[i] += (float)x[i][0];
    visits[i] += (int64_t)*label * 4099 * (i + 1);
    if ((float)x[(i + 1) % 3][1] < lowest[i]) lowest[i] = (float)x[(i + 1) % 3][1];
    if (*label > highest[i]) highest[i] = *label;
  }
  *state = *state / 2 + *label;
  *tally += 7;
  totals[0] += 1;
  totals[1] += x[0][0];
  if (*label < *least) *least = *label;
  if ((float)*area > *greatest) *greatest = (float)*area;
}
