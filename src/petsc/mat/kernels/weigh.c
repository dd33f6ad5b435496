/* For each row of a selection. selection.c defines Scalar. */
void weigh_rows(const Scalar *weight, const Scalar *x, Scalar *y) {
  y[0] = weight[0] * x[0];
}
