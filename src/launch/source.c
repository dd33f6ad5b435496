#include "launch/source.h"

extern const char launch_common_text[];

MirroredStatus source_check_type(const Executor *executor, MirroredType type) {
  const DeviceProperties *properties = executor_properties(executor);
  if (type_info(type)->part != MIRRORED_FLOAT64 || properties->has_float64) return MIRRORED_OK;
  return FAIL(MIRRORED_ERROR_UNAVAILABLE,
              "\"%s\" has no fp64, so it cannot compute in %s; use a 32-bit type, or switch "
              "offloading off",
              properties->name, type_info(type)->name);
}

void source_begin(ProgramSource *source, const Frame *frame) {
  const Dialect *dialect = executor_properties(frame->executor)->dialect;
  Text *text = &source->text;
  text_add(text, dialect->prelude);
  if (frame->uses_complex) text_add(text, dialect->complex_prelude);
  text_add(text, launch_common_text);
  text_line(text, "#define MIRRORED_OPERANDS %zu", frame->operands);
  text_line(text, "typedef struct { uint64_t word[%zu]; } MirroredWords;",
            frame->operands + frame->words);
}

static void open_kernel(Text *text, const Frame *frame, const char *name, size_t group_size) {
  text_printf(text, "\nMIRRORED_KERNEL(%s, %zu,", name, group_size);
  for (size_t i = 0; i < frame->operands; i++)
    text_printf(text, "%sMIRRORED_BUFFER(%zu)", i % 4 ? " " : "\n    ", i);
  text_line(text, ") {");
  text_line(text, "MIRRORED_ENTER(%zu)", group_size);
}

void source_open_run(ProgramSource *source, const Frame *frame, size_t group_size) {
  open_kernel(&source->text, frame, "mirrored_run", group_size);
}

void source_open_finish(ProgramSource *source, const Frame *frame, size_t group_size) {
  source->has_finish = true;
  open_kernel(&source->text, frame, "mirrored_finish", group_size);
}

const char *source_combiner(MirroredAccess access) {
  return access == MIRRORED_MIN   ? "MIRRORED_MIN"
         : access == MIRRORED_MAX ? "MIRRORED_MAX"
                                  : "MIRRORED_INC";
}

const char *source_identity(MirroredAccess access, MirroredType type) {
  return access == MIRRORED_MIN   ? type_info(type)->greatest
         : access == MIRRORED_MAX ? type_info(type)->least
                                  : "0";
}
