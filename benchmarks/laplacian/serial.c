#include "serial.h"

#include "harness/data.h"

double *serial_action(const Grid *grid) {
  double *y = allocate(grid->nodes, sizeof *y);
  sweep(grid, 0, grid->cells, y);
  return y;
}
