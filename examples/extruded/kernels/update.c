/* A forward Euler step for a prism, which leaves its rate cleared for the next. x has the bottom
 * and the top of each upright edge, and `step` is a constant that the loop supplies by name. */
void update(const double x[6][3], double *rate, double *tracer) {
  const double area =
      ((x[2][0] - x[0][0]) * (x[4][1] - x[0][1]) - (x[4][0] - x[0][0]) * (x[2][1] - x[0][1])) / 2;
  *tracer += step * *rate / (area * (x[1][2] - x[0][2]));
  *rate = 0;
}
