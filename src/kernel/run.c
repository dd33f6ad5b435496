/* Compiling and running a user's own kernel. Once it is built, a run allocates nothing. */
#include "base/trace.h"
#include "kernel/kernel.h"
#include "launch/job.h"
#include "launch/locals.h"
#include "launch/source_text.h"

/* ---- Building ---- */

/* source gets the user's text with its definitions. */
static MirroredStatus generate(const MirroredKernel *kernel, const DeviceProperties *device,
                               Text *source, ProgramSource *program) {
  if (!kernel->sources[device->language])
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "it has no %s source, which \"%s\" needs",
                language_name(device->language), device->name);
  TRY(settings_prefix(&kernel->settings, kernel->sources[device->language], source));
  TRY(kernel_rewrite(kernel, device, text_string(source), program));
  settings_apply(&kernel->settings, device->language, program);
  return MIRRORED_OK;
}

static MirroredStatus compile(const MirroredKernel *kernel, Executor *executor, const char *source,
                              ProgramSource *program, Built *built) {
  Kernels kernels;
  TRY(locals_estimate(executor, source, kernel->name, program, &built->roomy_group_size));
  TRY(programs_from_source(&executor->programs, program, &kernels));
  built->entry = kernels.run;
  return locals_inspect(executor, built->entry, &built->facts);
}

static MirroredStatus build(const MirroredKernel *kernel, Executor *executor, Built *built) {
  const DeviceProperties *device = executor_properties(executor);
  *built = (Built){.facts.max_group_size = SIZE_MAX, .roomy_group_size = SIZE_MAX / 2 + 1};
  built->is_ready = kernel->function && device->language == MIRRORED_LANGUAGE_C;
  if (built->is_ready) return MIRRORED_OK;
  Text source = {0};
  ProgramSource program = {0};
  MirroredStatus status = generate(kernel, device, &source, &program);
  if (status == MIRRORED_OK)
    status = compile(kernel, executor, text_string(&source), &program, built);
  text_free(&program.text);
  text_free(&source);
  built->is_ready = status == MIRRORED_OK;
  return source_text_explain(kernel->sources[device->language], status);
}

MirroredStatus mirrored_kernel_program(MirroredKernel *kernel, const char **text) {
  REQUIRE(text);
  *text = NULL;
  REQUIRE(kernel);
  Executor *executor = context_executor(kernel->context, context_active_side(kernel->context));
  Text users = {0};
  ProgramSource program = {0};
  MirroredStatus status = generate(kernel, executor_properties(executor), &users, &program);
  if (status == MIRRORED_OK) *text = settings_show(&kernel->settings, &program.text);
  text_free(&program.text);
  text_free(&users);
  return kernel_status(kernel, status);
}

/* ---- Running ---- */

/* This is checked at a run, and not as arguments are bound, so that two of them can swap. */
static MirroredStatus check_overlaps(const MirroredKernel *kernel) {
  for (size_t i = 0; i < kernel->count; i++) {
    const KernelArgument *a = &kernel->arguments[i];
    for (const KernelArgument *b = kernel->arguments; b < a && argument_is_array(a); b++) {
      if (!spans_overlap(a->span, b->span) || spans_equal(a->span, b->span)) continue;
      if (a->access == MIRRORED_READ && b->access == MIRRORED_READ) continue;
      return FAIL_ARGUMENT(
          "argument %zu (%s) overlaps argument %td (%s) in array \"%s\"; arguments "
          "may overlap only if both are READ, or if they are the same elements",
          i, access_name(a->access), b - kernel->arguments, access_name(b->access),
          name_label(a->span.storage->name));
    }
  }
  return MIRRORED_OK;
}

typedef struct {
  Kernel *entry;
  GridLaunch launch;
  GridParameter parameters[2 * KERNEL_MAX_ARGUMENTS];
  void *arguments[KERNEL_MAX_ARGUMENTS];
} Call;

static void pass_arguments(MirroredKernel *kernel, const Job *job, Call *call) {
  bool has_addresses = executor_properties(job->executor)->buffers_are_addresses;
  size_t count = kernel->count;
  for (size_t i = 0; i < kernel->count; i++) {
    KernelArgument *argument = &kernel->arguments[i];
    if (argument_is_array(argument)) {
      call->arguments[i] = has_addresses ? job_address(job, i) : job->buffers[i];
      call->parameters[i] = (GridParameter){&call->arguments[i], sizeof(void *)};
      if (!has_addresses)
        call->parameters[count++] = (GridParameter){&job->offsets[i], sizeof(uint64_t)};
    } else {
      call->arguments[i] = &argument->number;
      call->parameters[i] = (GridParameter){&argument->number, type_info(argument->type)->size};
    }
  }
  call->launch.parameters = call->parameters;
  call->launch.count = count;
  call->launch.arguments = call->arguments;
  call->launch.function = kernel->function;
  call->launch.user = kernel->user;
}

static MirroredStatus enqueue(Device *device, const void *work, Fence **done) {
  const Call *call = work;
  return device->backend->launch_grid(device, call->entry, &call->launch, done);
}

static MirroredStatus launch(MirroredKernel *kernel, Call *call, Job *job) {
  pass_arguments(kernel, job, call);
  TRY(job_enqueue(job, enqueue, call));
  counter_add(job->executor->counters, MIRRORED_KERNEL_LAUNCHES, 1);
  return MIRRORED_OK;
}

static MirroredStatus run(MirroredKernel *kernel, int ndim, const size_t *grid,
                          const size_t *group) {
  MirroredSide side = context_active_side(kernel->context);
  Executor *executor = context_executor(kernel->context, side);
  Built *built = &kernel->built[side_index(side)];
  TRY(check_overlaps(kernel));
  if (!built->is_ready) TRY(build(kernel, executor, built));
  Call call;
  call.entry = built->entry;
  TRY(grid_choose(executor_properties(executor), built, ndim, grid, group, &call.launch));

  /* An empty grid uses no element, but its writes still count, as they do on the other ranks. */
  bool is_empty = grid_is_empty(&call.launch);
  Job job;
  job_init(&job, kernel->context, side);
  for (size_t i = 0; i < kernel->count; i++) {
    Span span = kernel->arguments[i].span;
    job_add(&job, is_empty ? (Span){span.storage, {0}} : span, kernel->arguments[i].access, NULL);
  }
  TRY(job_begin(&job));
  return job_end(&job, is_empty ? MIRRORED_OK : launch(kernel, &call, &job));
}

MirroredStatus mirrored_kernel_run(MirroredKernel *kernel, int ndim, const size_t *grid,
                                   const size_t *group) {
  REQUIRE(kernel);
  REQUIRE(grid);
  return kernel_status(kernel,
                       TRACED(LOOP, "kernel", kernel->name, run(kernel, ndim, grid, group)));
}
