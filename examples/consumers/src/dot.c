/* A dot product on the device that the first argument names, or on the default one. */
#include <mirrored/mirrored.h>
#include <stdio.h>

int main(int argc, char **argv) {
  const double values[] = {1, 2, 3, 4};
  const size_t length = 4;
  MirroredContext *context = NULL;
  MirroredArray *x = NULL;
  MirroredScalar dot;
  bool failed = mirrored_context_create(argc > 1 ? argv[1] : NULL, &context) ||
                mirrored_array_create(context, MIRRORED_FLOAT64, 1, &length, &x) ||
                mirrored_array_write(x, sizeof values, values) || mirrored_array_dot(x, x, &dot);
  if (failed) {
    fprintf(stderr, "%s\n", mirrored_last_error());
  } else {
    printf("x.x = %g on %s\n", dot.real, mirrored_context_resource(context));
  }
  mirrored_array_destroy(x);
  mirrored_context_destroy(context);
  return failed;
}
