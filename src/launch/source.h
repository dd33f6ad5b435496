/* The frame of a generated program. Inside it, code may use the names of backend/dialect.h and of
 * kernels/common.h. */
#ifndef LAUNCH_SOURCE_H
#define LAUNCH_SOURCE_H

#include "base/types.h"
#include "device/executor.h"

/* Both kernels of a program take the same operands and words; see job_launch. */
typedef struct {
  const Executor *executor;
  size_t operands, words;
  bool uses_complex;
} Frame;

/* UNAVAILABLE if the device cannot compute in that type. */
MirroredStatus source_check_type(const Executor *executor, MirroredType type);

void source_begin(ProgramSource *source, const Frame *frame);

/* Open the body of mirrored_run, and of mirrored_finish. Close it with text_line(text, "}"). */
void source_open_run(ProgramSource *source, const Frame *frame, size_t group_size);
void source_open_finish(ProgramSource *source, const Frame *frame, size_t group_size);

/* For INC, MIN or MAX: the name of the macro that combines two values, and the value that changes
 * nothing. MIN and MAX are not for complex types. */
const char *source_combiner(MirroredAccess access);
const char *source_identity(MirroredAccess access, MirroredType type);

#endif
