#include <inttypes.h>
#include <mirrored/mirrored.h>
#include <stdio.h>
#include <stdlib.h>

static void check(MirroredStatus status) {
  if (status == MIRRORED_OK) return;
  fprintf(stderr, "%s\n", mirrored_last_error());
  exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
  MirroredContext *context;
  MirroredSet *points;
  MirroredDat *x;
  MirroredParloop *loop;
  double values[] = {1, 2, 3, 4};
  check(mirrored_context_create(argc > 1 ? argv[1] : NULL, &context)); /* "host", "opencl", ... */
  check(mirrored_set_create(context, 4, &points));
  check(mirrored_dat_create(points, MIRRORED_FLOAT64, 1, &x));
  MirroredArray *array = mirrored_dat_owned(x); /* has a host side and a device side */
  check(mirrored_array_write(array, sizeof values, values));

  check(mirrored_parloop_create(points, "twice", "void twice(double *x) { *x *= 2; }", &loop));
  check(mirrored_parloop_add_dat(loop, x, NULL, MIRRORED_READ_WRITE));
  for (int i = 0; i < 10; i++) check(mirrored_parloop_run(loop)); /* only the first run copies */
  check(mirrored_array_read(array, sizeof values, values));       /* copies back */

  printf("%g %g %g %g\n", values[0], values[1], values[2], values[3]);
  printf("%" PRIu64 " bytes to the device, %" PRIu64 " back\n",
         mirrored_context_counter(context, MIRRORED_BYTES_TO_DEVICE),
         mirrored_context_counter(context, MIRRORED_BYTES_TO_HOST));
  mirrored_parloop_destroy(loop);
  mirrored_dat_destroy(x);
  mirrored_set_destroy(points);
  mirrored_context_destroy(context);
}
