#include "check.h"

#include <stdio.h>
#include <stdlib.h>

#include "groups.h"

static const char *default_resource(void) {
  const char *chosen = getenv("MIRRORED_DEVICE");
  return chosen && *chosen ? chosen : "auto";
}

bool check_resource(const char *resource) {
  Session session = {.resource = resource ? resource : default_resource()};
  if (mirrored_context_create(resource, &session.context) != MIRRORED_OK) {
    fprintf(stderr, "mirrored-info: %s\n", mirrored_last_error());
    return false;
  }
  printf("Checking %s, %s, with Mirrored %s\n", mirrored_context_resource(session.context),
         mirrored_context_device_name(session.context), mirrored_version());
  if (!mirrored_context_property(session.context, MIRRORED_PROPERTY_HAS_FLOAT64))
    puts("It has no float64, so single precision stands in for double.");
  fflush(stdout);

  check_arrays(&session);
  check_elementwise(&session);
  check_reductions(&session);
  check_expressions(&session);
  check_products(&session);
  check_sparse(&session);
  check_loops(&session);
  check_columns(&session);
  check_pairwise(&session);
  check_timers(&session);

  printf("%zu passed, %zu failed\n", session.passed, session.failed);
  mirrored_context_destroy(session.context);
  return session.failed == 0;
}
