#include "report.h"

#include "ranks.h"

#include <inttypes.h>
#include <stdio.h>

void report_add_up(Report *report, const Part *part) {
  const MirroredContext *context = report->context;
  const Outcome *outcome = &report->outcome;
  uint64_t mine[TALLY_COUNT] = {
      [SOLVE_BYTES_TO_DEVICE] = outcome->bytes_to_device,
      [SOLVE_BYTES_TO_HOST] = outcome->bytes_to_host,
      [TOTAL_BYTES_TO_DEVICE] = mirrored_context_counter(context, MIRRORED_BYTES_TO_DEVICE),
      [TOTAL_BYTES_TO_HOST] = mirrored_context_counter(context, MIRRORED_BYTES_TO_HOST),
      [KERNEL_BUILDS] = mirrored_context_counter(context, MIRRORED_KERNEL_BUILDS),
      [OWNED_NODES] = part->mesh.node_count,
  };
  if (outcome->iterations > 0) {
    mine[HALO_EXCHANGES] = outcome->halo_exchanges / outcome->iterations;
    const uint64_t products = mine[HALO_EXCHANGES] / outcome->traffic.exchanges;
    mine[HALO_MESSAGES] = products * outcome->traffic.messages;
    mine[HALO_BYTES] = products * outcome->traffic.bytes;
  }
  MPI_Reduce(mine, report->total, TALLY_COUNT, MPI_UINT64_T, MPI_SUM, 0, MPI_COMM_WORLD);
  MPI_Reduce(mine, report->most, TALLY_COUNT, MPI_UINT64_T, MPI_MAX, 0, MPI_COMM_WORLD);
}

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
  if (rank_count() > 1)
    printf("ranks       %d, which send %" PRIu64 " halo bytes in %" PRIu64
           " messages each iteration\n",
           rank_count(), report->total[HALO_BYTES], report->total[HALO_MESSAGES]);
  if (*report->outcome.solver) printf("solver      %s\n", report->outcome.solver);
  printf("iterations  %zu\n", report->outcome.iterations);
  printf("max error   %.3e against the %s solution\n", report->max_error,
         solution_name(report->solution));
  printf("rms error   %.3e\n", report->rms_error);
  printf("time        %.3f s iterating, %.3f s setting up, %.3f s on the mesh\n",
         report->outcome.seconds, report->setup_seconds, report->mesh_seconds);
  printf("to device   %" PRIu64 " bytes, %" PRIu64 " of them while iterating\n",
         report->total[TOTAL_BYTES_TO_DEVICE], report->total[SOLVE_BYTES_TO_DEVICE]);
  printf("to host     %" PRIu64 " bytes, %" PRIu64 " of them while iterating\n",
         report->total[TOTAL_BYTES_TO_HOST], report->total[SOLVE_BYTES_TO_HOST]);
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
  print_string("solver", *report->outcome.solver ? report->outcome.solver : "built-in CG");
  print_count("dimension", (uint64_t)report->mesh->dimension);
  print_count("cells", report->mesh->cell_count);
  print_count("dofs", report->mesh->node_count);
  print_count("unknowns", count_unknowns(report->mesh));
  print_count("iterations", report->outcome.iterations);
  printf("  \"max_error\": %.17g,\n", report->max_error);
  printf("  \"rms_error\": %.17g,\n", report->rms_error);
  print_count("solve_bytes_to_device", report->total[SOLVE_BYTES_TO_DEVICE]);
  print_count("solve_bytes_to_host", report->total[SOLVE_BYTES_TO_HOST]);
  print_count("total_bytes_to_device", report->total[TOTAL_BYTES_TO_DEVICE]);
  print_count("total_bytes_to_host", report->total[TOTAL_BYTES_TO_HOST]);
  print_count("kernel_builds", report->total[KERNEL_BUILDS]);
  print_count("ranks", (uint64_t)rank_count());
  print_count("max_rank_dofs", report->most[OWNED_NODES]);
  print_count("halo_exchanges_per_iteration", report->most[HALO_EXCHANGES]);
  print_count("max_messages_per_iteration", report->most[HALO_MESSAGES]);
  print_count("total_messages_per_iteration", report->total[HALO_MESSAGES]);
  print_count("max_halo_bytes_per_iteration", report->most[HALO_BYTES]);
  print_count("total_halo_bytes_per_iteration", report->total[HALO_BYTES]);
  printf("  \"mesh_seconds\": %.6f,\n", report->mesh_seconds);
  printf("  \"setup_seconds\": %.6f,\n", report->setup_seconds);
  printf("  \"solve_seconds\": %.6f\n", report->outcome.seconds);
  puts("}");
}
