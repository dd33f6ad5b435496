/* From a loop's source, settings and arguments to its kernels. */
#include "launch/locals.h"
#include "parloop/parloop.h"
#include "parloop/wrapper.h"

/* source is the user's, with its definitions. */
static MirroredStatus write_program(const MirroredParloop *loop, const Executor *executor,
                                    const char *source, Layout *layout, ProgramSource *program) {
  Element element;
  TRY(element_open(&element, source, loop->name, loop->name,
                   executor_properties(executor)->dialect));
  MirroredStatus status = element_keep_named(&element, program->flags);
  if (status == MIRRORED_OK) status = layout_choose(&loop->signature, executor, &element, layout);
  if (status == MIRRORED_OK)
    status = locals_estimate_element(executor, &element, program, &layout->group_size);
  if (status == MIRRORED_OK) {
    wrapper_write(&loop->signature, layout, executor, &element, program);
    status = text_status(&program->text);
  }
  element_close(&element);
  return status;
}

static MirroredStatus generate(const MirroredParloop *loop, const Executor *executor,
                               Layout *layout, ProgramSource *program) {
  settings_apply(&loop->settings, executor_properties(executor)->language, program);
  Text source = {0};
  MirroredStatus status = settings_prefix(&loop->settings, loop->source, &source);
  if (status == MIRRORED_OK)
    status = write_program(loop, executor, text_string(&source), layout, program);
  text_free(&source);
  return status;
}

MirroredStatus loop_compile(const MirroredParloop *loop, Executor *executor, Prepared *prepared) {
  ProgramSource program = {0};
  Kernels kernels;
  KernelFacts facts;
  MirroredStatus status = generate(loop, executor, &prepared->layout, &program);
  if (status == MIRRORED_OK)
    status = element_explain(loop->source,
                             programs_from_source(&executor->programs, &program, &kernels));
  text_free(&program.text);
  TRY(status);
  TRY(locals_inspect(executor, kernels.run, &facts));
  prepared->kernels = kernels;
  return MIRRORED_OK;
}

MirroredStatus mirrored_parloop_program(MirroredParloop *loop, const char **text) {
  REQUIRE(text);
  *text = NULL;
  REQUIRE(loop);
  MirroredContext *context = loop->signature.set->context;
  Layout layout;
  ProgramSource program = {0};
  MirroredStatus status =
      generate(loop, context_executor(context, context_active_side(context)), &layout, &program);
  if (status == MIRRORED_OK) *text = settings_show(&loop->settings, &program.text);
  text_free(&program.text);
  return loop_status(loop, status);
}

/* Ends a call that, if it has succeeded, has changed the settings. */
static MirroredStatus outdate(MirroredParloop *loop, MirroredStatus status) {
  if (status == MIRRORED_OK) loop_forget_prepared(loop);
  return loop_status(loop, status);
}

MirroredStatus mirrored_parloop_define(MirroredParloop *loop, const char *name, const char *value) {
  REQUIRE(loop);
  REQUIRE(name);
  return outdate(loop, settings_define(&loop->settings, name, value));
}

MirroredStatus mirrored_parloop_set_flags(MirroredParloop *loop, MirroredLanguage language,
                                          const char *flags) {
  REQUIRE(loop);
  return outdate(loop, settings_set_flags(&loop->settings, language, flags));
}
