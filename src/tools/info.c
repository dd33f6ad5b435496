/* mirrored-info: the devices that Mirrored can open, and why it cannot open others. */
#include <mirrored/mirrored.h>

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/check.h"

enum { EXIT_USAGE = 2 };

static const char help[] =
    "Usage: mirrored-info [--resources | RESOURCE]\n"
    "       mirrored-info --check [RESOURCE]\n"
    "\n"
    "Lists each device with the resource string that opens it, and says why any backend is\n"
    "unavailable. With a resource string, such as opencl:0,zero_copy=off, describes what it "
    "opens.\n"
    "\n"
    "  --check      run each kind of work on that device, or on the default one, and fail if any\n"
    "               result differs from plain C's. It takes up to a minute the first time\n"
    "  --resources  print only the resource strings of the usable devices, one on each line\n"
    "  --version    print the library's version\n"
    "  --help       print this text\n";

static void describe(const MirroredContext *context) {
  uint64_t units = mirrored_context_property(context, MIRRORED_PROPERTY_COMPUTE_UNITS);
  uint64_t bytes = mirrored_context_property(context, MIRRORED_PROPERTY_MEMORY_BYTES);
  bool is_cpu = mirrored_context_property(context, MIRRORED_PROPERTY_IS_CPU);
  bool has_float64 = mirrored_context_property(context, MIRRORED_PROPERTY_HAS_FLOAT64);
  bool one_buffer = mirrored_context_property(context, MIRRORED_PROPERTY_ONE_BUFFER);
  printf("%-10s %s\n", mirrored_context_resource(context), mirrored_context_device_name(context));
  printf("%-10s %s, %" PRIu64 " compute unit%s, %" PRIu64 " MiB, %s, %s\n", "",
         is_cpu ? "CPU" : "accelerator", units, units == 1 ? "" : "s", bytes >> 20,
         has_float64 ? "float64" : "no float64",
         one_buffer ? "one buffer for both sides" : "separate memory");
}

static void explain_failure(const char *resource) {
  printf("%-10s unavailable: %s\n", resource, mirrored_last_error());
}

static void list_backend(const char *backend, bool resources_only) {
  size_t count;
  if (mirrored_backend_device_count(backend, &count) != MIRRORED_OK) {
    if (!resources_only) explain_failure(backend);
    return;
  }
  for (size_t device = 0; device < count; device++) {
    char resource[64];
    snprintf(resource, sizeof resource, "%s:%zu", backend, device);
    MirroredContext *context;
    if (mirrored_context_create(resource, &context) != MIRRORED_OK) {
      if (!resources_only) explain_failure(resource);
      continue;
    }
    if (resources_only)
      puts(mirrored_context_resource(context));
    else
      describe(context);
    mirrored_context_destroy(context);
  }
}

static void list_backends(bool resources_only) {
  for (size_t i = 0; mirrored_backend_name(i); i++)
    list_backend(mirrored_backend_name(i), resources_only);
}

static void print_default(void) {
  const char *chosen = getenv("MIRRORED_DEVICE");
  if (chosen && *chosen)
    printf("The default, from MIRRORED_DEVICE=%s, is ", chosen);
  else
    printf("The default, from auto, is ");
  MirroredContext *context;
  if (mirrored_context_create(NULL, &context) != MIRRORED_OK) {
    printf("unavailable: %s\n", mirrored_last_error());
    return;
  }
  printf("%s.\n", mirrored_context_resource(context));
  mirrored_context_destroy(context);
}

static int describe_resource(const char *resource) {
  MirroredContext *context;
  if (mirrored_context_create(resource, &context) != MIRRORED_OK) {
    fprintf(stderr, "mirrored-info: %s\n", mirrored_last_error());
    return EXIT_FAILURE;
  }
  describe(context);
  mirrored_context_destroy(context);
  return EXIT_SUCCESS;
}

static int run(const char *argument) {
  if (!argument) {
    printf("Mirrored %s\n\n", mirrored_version());
    list_backends(false);
    putchar('\n');
    print_default();
  } else if (strcmp(argument, "--resources") == 0) {
    list_backends(true);
  } else if (strcmp(argument, "--version") == 0) {
    printf("mirrored-info %s\n", mirrored_version());
  } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
    fputs(help, stdout);
  } else if (argument[0] == '-') {
    fprintf(stderr, "mirrored-info: unknown option \"%s\"; see --help\n", argument);
    return EXIT_USAGE;
  } else {
    return describe_resource(argument);
  }
  return EXIT_SUCCESS;
}

static int check(const char *resource) {
  return check_resource(resource) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
  bool checks = argc > 1 && strcmp(argv[1], "--check") == 0;
  if (argc > 2 + checks) {
    fprintf(stderr, "mirrored-info: %stakes at most one argument; see --help\n",
            checks ? "--check " : "");
    return EXIT_USAGE;
  }
  const char *argument = argc > 1 + checks ? argv[1 + checks] : NULL;
  int status = checks ? check(argument) : run(argument);
  if (fflush(stdout) == 0 && !ferror(stdout)) return status;
  fprintf(stderr, "mirrored-info: cannot write to standard output: %s\n", strerror(errno));
  return EXIT_FAILURE;
}
