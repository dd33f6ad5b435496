/* It is not symmetric, so a transpose must swap x and y. */
void skewed(float *k, const float *x, const float *y, const float *p) {
  float squared = 0;
  for (int d = 0; d < DIMENSIONS; d++) squared += (x[d] - y[d]) * (x[d] - y[d]);
  *k = (1 + x[0]) * expf(-squared / (p[0] * p[0]));
}
