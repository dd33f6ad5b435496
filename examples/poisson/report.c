#include "report.h"

#include <inttypes.h>
#include <stdio.h>

static size_t count_unknowns(const Mesh *mesh) {
  size_t unknowns = 0;
  for (size_t node = 0; node < mesh->node_count; node++) unknowns += mesh->interior[node];
  return unknowns;
}

static bool has_one_buffer(const Report *report) {
  return mirrored_context_property(report->context, MIRRORED_PROPERTY_ONE_BUFFER);
}

void report_print_text(const Report *report) {
  const Mesh *mesh = report->mesh;
  const MirroredContext *context = report->context;
  printf("mesh        %s: %zu %s, %zu nodes (%zu inside)\n", mesh->name, mesh->cell_count,
         mesh->dimension == 2 ? "triangles" : "tetrahedra", mesh->node_count, count_unknowns(mesh));
  printf("device      %s (%s), %s\n", mirrored_context_resource(context),
         mirrored_context_device_name(context),
         has_one_buffer(report) ? "one buffer for both sides" : "separate memory");
  printf("iterations  %zu\n", report->cg.iterations);
  printf("max error   %.3e against the %s solution\n", report->max_error,
         solution_name(report->solution));
  printf("rms error   %.3e\n", report->rms_error);
  printf("time        %.3f s iterating, %.3f s setting up, %.3f s on the mesh\n",
         report->cg.seconds, report->setup_seconds, report->mesh_seconds);
  printf("to device   %" PRIu64 " bytes, %" PRIu64 " of them while iterating\n",
         mirrored_context_counter(context, MIRRORED_BYTES_TO_DEVICE), report->cg.bytes_to_device);
  printf("to host     %" PRIu64 " bytes, %" PRIu64 " of them while iterating\n",
         mirrored_context_counter(context, MIRRORED_BYTES_TO_HOST), report->cg.bytes_to_host);
  if (report->output) printf("output      %s\n", report->output);
}

/* A driver's name for its device comes in no promised encoding, so all but ASCII is escaped. */
static void print_string(const char *key, const char *value) {
  printf("  \"%s\": \"", key);
  for (const unsigned char *c = (const unsigned char *)value; *c; c++) {
    if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
      printf("\\u%04x", *c);
    else
      putchar(*c);
  }
  puts("\",");
}

static void print_count(const char *key, uint64_t value) {
  printf("  \"%s\": %" PRIu64 ",\n", key, value);
}

void report_print_json(const Report *report) {
  const MirroredContext *context = report->context;
  puts("{");
  print_string("device", mirrored_context_resource(context));
  print_string("device_name", mirrored_context_device_name(context));
  printf("  \"one_buffer\": %s,\n", has_one_buffer(report) ? "true" : "false");
  print_string("solution", solution_name(report->solution));
  print_count("dimension", (uint64_t)report->mesh->dimension);
  print_count("cells", report->mesh->cell_count);
  print_count("dofs", report->mesh->node_count);
  print_count("unknowns", count_unknowns(report->mesh));
  print_count("iterations", report->cg.iterations);
  printf("  \"max_error\": %.17g,\n", report->max_error);
  printf("  \"rms_error\": %.17g,\n", report->rms_error);
  print_count("solve_bytes_to_device", report->cg.bytes_to_device);
  print_count("solve_bytes_to_host", report->cg.bytes_to_host);
  print_count("total_bytes_to_device", mirrored_context_counter(context, MIRRORED_BYTES_TO_DEVICE));
  print_count("total_bytes_to_host", mirrored_context_counter(context, MIRRORED_BYTES_TO_HOST));
  print_count("kernel_builds", mirrored_context_counter(context, MIRRORED_KERNEL_BUILDS));
  printf("  \"mesh_seconds\": %.6f,\n", report->mesh_seconds);
  printf("  \"setup_seconds\": %.6f,\n", report->setup_seconds);
  printf("  \"solve_seconds\": %.6f\n", report->cg.seconds);
  puts("}");
}
