/* Making a user's own kernel, and giving it sources and arguments. */
#include "kernel/kernel.h"

#include <stdlib.h>

#include "algebra/scalar.h"
#include "device/census.h"
#include "launch/source_text.h"
#include "launch/tokens.h"

MirroredStatus mirrored_kernel_create(MirroredContext *context, const char *name,
                                      MirroredKernel **kernel) {
  REQUIRE(kernel);
  *kernel = NULL;
  REQUIRE(context);
  REQUIRE(name);
  if (!is_identifier(name))
    return FAIL_ARGUMENT("kernel \"%s\": the name must be that of the function, a C identifier",
                         name);
  MirroredKernel *made = calloc(1, sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a kernel");
  made->references = 1;
  made->context = context;
  references_add(&context->references);
  MirroredStatus status = name_assign(&made->name, name);
  if (status == MIRRORED_OK) {
    *kernel = made;
    census_add(context, "kernel", made, &made->name);
  } else {
    mirrored_kernel_destroy(made);
  }
  return status;
}

MirroredStatus mirrored_kernel_retain(MirroredKernel *kernel) {
  REQUIRE(kernel);
  references_add(&kernel->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_kernel_destroy(MirroredKernel *kernel) {
  if (!kernel || !references_drop(&kernel->references)) return MIRRORED_OK;
  census_remove(kernel->context, kernel);
  for (size_t i = 0; i < kernel->count; i++) storage_release(kernel->arguments[i].span.storage);
  for (size_t i = 0; i < LANGUAGE_COUNT; i++) free(kernel->sources[i]);
  settings_free(&kernel->settings);
  mirrored_context_destroy(kernel->context);
  free(kernel->name);
  free(kernel);
  return MIRRORED_OK;
}

/* ---- What is compiled ---- */

/* Ends a call that, if it has succeeded, has changed that. */
static MirroredStatus outdate(MirroredKernel *kernel, MirroredStatus status) {
  if (status == MIRRORED_OK) kernel->built[0].is_ready = kernel->built[1].is_ready = false;
  return kernel_status(kernel, status);
}

MirroredStatus mirrored_kernel_set_source(MirroredKernel *kernel, MirroredLanguage language,
                                          const char *source) {
  REQUIRE(kernel);
  TRY(kernel_status(kernel, language_check(language)));
  if (source) return outdate(kernel, source_text_assign(&kernel->sources[language], source));
  free(kernel->sources[language]);
  kernel->sources[language] = NULL;
  return outdate(kernel, MIRRORED_OK);
}

MirroredStatus mirrored_kernel_set_function(MirroredKernel *kernel, MirroredKernelFunction function,
                                            void *user) {
  REQUIRE(kernel);
  kernel->function = function;
  kernel->user = user;
  return outdate(kernel, MIRRORED_OK);
}

MirroredStatus mirrored_kernel_define(MirroredKernel *kernel, const char *name, const char *value) {
  REQUIRE(kernel);
  REQUIRE(name);
  return outdate(kernel, settings_define(&kernel->settings, name, value));
}

MirroredStatus mirrored_kernel_set_flags(MirroredKernel *kernel, MirroredLanguage language,
                                         const char *flags) {
  REQUIRE(kernel);
  return outdate(kernel, settings_set_flags(&kernel->settings, language, flags));
}

/* ---- Arguments ---- */

static bool compile_alike(const KernelArgument *a, const KernelArgument *b) {
  return a->type == b->type && argument_is_array(a) == argument_is_array(b) &&
         (a->access == MIRRORED_READ) == (b->access == MIRRORED_READ);
}

static MirroredStatus bind(MirroredKernel *kernel, size_t index, KernelArgument argument) {
  if (index > kernel->count)
    return FAIL_ARGUMENT("set argument %zu first; they count from 0", kernel->count);
  if (index == KERNEL_MAX_ARGUMENTS)
    return FAIL_ARGUMENT("a kernel has at most %d arguments", KERNEL_MAX_ARGUMENTS);
  KernelArgument *place = &kernel->arguments[index];
  if (index == kernel->count || !compile_alike(place, &argument)) outdate(kernel, MIRRORED_OK);
  if (argument_is_array(&argument)) storage_retain(argument.span.storage);
  storage_release(place->span.storage);
  *place = argument;
  kernel->count += index == kernel->count;
  return MIRRORED_OK;
}

static MirroredStatus bind_array(MirroredKernel *kernel, size_t index, const MirroredArray *array,
                                 MirroredAccess access) {
  if (array_context(array) != kernel->context)
    return FAIL_ARGUMENT("array \"%s\" belongs to another context", array_label(array));
  if (!access_is_valid(access)) return FAIL_ARGUMENT("%d is not a MirroredAccess", (int)access);
  return bind(kernel, index,
              (KernelArgument){.type = array->type, .span = array->span, .access = access});
}

static MirroredStatus bind_scalar(MirroredKernel *kernel, size_t index, MirroredType type,
                                  const MirroredScalar *value) {
  TRY(type_check(type));
  if (value->kind == MIRRORED_SCALAR_ARRAY)
    return FAIL_ARGUMENT("a scalar goes by value, so it must be a number; pass an array with "
                         "mirrored_kernel_set_array");
  KernelArgument argument = {.type = type, .access = MIRRORED_READ};
  TRY(scalar_convert(value, kernel->context, type, &argument.number));
  return bind(kernel, index, argument);
}

MirroredStatus mirrored_kernel_set_array(MirroredKernel *kernel, size_t argument,
                                         MirroredArray *array, MirroredAccess access) {
  REQUIRE(kernel);
  REQUIRE(array);
  TRY_IN(bind_array(kernel, argument, array, access), "kernel \"%s\", argument %zu", kernel->name,
         argument);
  return MIRRORED_OK;
}

MirroredStatus mirrored_kernel_set_scalar(MirroredKernel *kernel, size_t argument,
                                          MirroredType type, MirroredScalar value) {
  REQUIRE(kernel);
  TRY_IN(bind_scalar(kernel, argument, type, &value), "kernel \"%s\", argument %zu", kernel->name,
         argument);
  return MIRRORED_OK;
}
