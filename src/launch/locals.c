#include "launch/locals.h"

#include "launch/estimate.h"

static MirroredStatus check(const DeviceProperties *device, const char *about, size_t bytes) {
  if (bytes <= device->locals.bytes) return MIRRORED_OK;
  return FAIL_ARGUMENT("its local variables take %s%zu bytes, but the limit on \"%s\" is %zu; pass "
                       "an array for them as an argument",
                       about, bytes, device->name, device->locals.bytes);
}

MirroredStatus locals_estimate(const Executor *executor, const char *source, const char *function,
                               ProgramSource *program, size_t *group_size) {
  const DeviceProperties *device = executor_properties(executor);
  if (device->locals.is_measured) return MIRRORED_OK;
  Estimate estimate;
  TRY(estimate_locals(source, program->flags ? program->flags : "", function, &estimate));
  TRY(check(device, "an estimated ", estimate.bytes));
  if (device->locals.is_per_group && *estimate.unsized)
    text_printf(&program->text,
                "\n#error the size of array \"%s\" cannot be read from the source, and this device "
                "would not notice a "
                "stack overflow: write its extents as plain arithmetic on constants\n",
                estimate.unsized);
  while (device->locals.is_per_group && estimate.bytes > device->locals.bytes / *group_size)
    *group_size /= 2;
  return MIRRORED_OK;
}

MirroredStatus locals_estimate_element(const Executor *executor, const Element *element,
                                       ProgramSource *program, size_t *group_size) {
  if (executor_properties(executor)->locals.is_measured) return MIRRORED_OK;
  Text text = {0};
  text_add(&text, "#define MIRRORED_ESTIMATE\n");
  element_define(element, &text);
  MirroredStatus status = text_status(&text);
  if (status == MIRRORED_OK)
    status = locals_estimate(executor, text_string(&text), "mirrored_element", program, group_size);
  text_free(&text);
  return status;
}

MirroredStatus locals_check_group(const DeviceProperties *device, size_t size, size_t roomy_size) {
  if (size <= roomy_size) return MIRRORED_OK;
  return FAIL_ARGUMENT("the local variables of a group of %zu work-items pass the limit of %zu "
                       "bytes on \"%s\"; those of %zu fit",
                       size, device->locals.bytes, device->name, roomy_size);
}

MirroredStatus locals_inspect(const Executor *executor, Kernel *kernel, KernelFacts *facts) {
  TRY(executor->device->backend->inspect(executor->device, kernel, facts));
  return check(executor_properties(executor), "", facts->local_bytes);
}
