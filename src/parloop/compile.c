/* From a loop's source and arguments to its kernels. */
#include "parloop/parloop.h"
#include "parloop/wrapper.h"

MirroredStatus loop_compile(const MirroredParloop *loop, Executor *executor, Prepared *prepared) {
  Element element;
  TRY(element_open(&element, loop->source, loop->name, loop->name,
                   executor_properties(executor)->dialect));
  ProgramSource source = {0};
  MirroredStatus status = layout_choose(&loop->signature, executor, &element, &prepared->layout);
  if (status == MIRRORED_OK) {
    wrapper_write(&loop->signature, &prepared->layout, executor, &element, &source);
    status = text_status(&source.text);
  }
  if (status == MIRRORED_OK)
    status = programs_from_source(&executor->programs, &source, &prepared->kernels);
  text_free(&source.text);
  element_close(&element);
  return status;
}
