/* Opening a context, asking about it and closing it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

#define ASSERT_REFUSED(call, ...) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, __VA_ARGS__)

static const char *resource_opened_by(const char *resource) {
  MirroredContext *context = NULL;
  ASSERT_OK(mirrored_context_create(resource, &context));
  TEST_DEFER(context);
  return mirrored_context_resource(context);
}

TEST(a_contexts_resource_has_no_options_and_opens_the_same_device, ANY_DEVICE) {
  test_use_options("pool=off");
  const char *resource = mirrored_context_resource(test_context());
  ck_assert_ptr_null(strchr(resource, ','));
  ck_assert_mem_eq(resource, test_resource(NULL), strcspn(test_resource(NULL), ","));
  ck_assert_str_eq(resource_opened_by(resource), resource);
  ck_assert_str_ne(mirrored_context_device_name(test_context()), "");
}

TEST(the_environment_picks_the_device_only_when_the_caller_does_not, HOST_ONLY) {
  setenv("MIRRORED_DEVICE", "debug,pool=off", 1);
  ck_assert_str_eq(resource_opened_by(NULL), "debug");
  ck_assert_str_eq(resource_opened_by("host"), "host");
  unsetenv("MIRRORED_DEVICE");
  ck_assert_str_eq(resource_opened_by(NULL), resource_opened_by("auto"));
  setenv("MIRRORED_DEVICE", "", 1);
  ck_assert_str_eq(resource_opened_by(NULL), resource_opened_by("auto"));
}

TEST(a_mistake_in_the_environment_is_traced_to_it, HOST_ONLY) {
  MirroredContext *context = NULL;
  setenv("MIRRORED_DEVICE", "gpu", 1);
  ASSERT_REFUSED(mirrored_context_create(NULL, &context), "MIRRORED_DEVICE", "\"gpu\"");
}

TEST(auto_prefers_the_host_to_a_simulator, OCLGRIND_ONLY) {
  ck_assert_str_eq(resource_opened_by("auto"), "host");
}

TEST(an_unknown_resource_lists_the_valid_ones, HOST_ONLY) {
  MirroredContext *context = NULL;
  ASSERT_REFUSED(mirrored_context_create("vulkan:0", &context), "\"vulkan", "auto", "host", "debug",
                 "opencl", "cuda");
  ck_assert_ptr_null(context);
}

TEST(an_unknown_option_lists_the_valid_ones, ANY_DEVICE) {
  MirroredContext *context = NULL;
  ASSERT_REFUSED(mirrored_context_create(test_resource("speed=high"), &context), "\"speed\"",
                 "memory", "pinned", "pool", "zero_copy", "deterministic", "strategy", "threads");
}

TEST(every_counted_device_opens_and_no_other_does, ANY_DEVICE) {
  const char *backend = test_runs_on(HOST_ONLY)    ? "host"
                        : test_runs_on(DEBUG_ONLY) ? "debug"
                        : test_runs_on(ANY_CUDA)   ? "cuda"
                                                   : "opencl";
  size_t count = 0;
  ASSERT_OK(mirrored_backend_device_count(backend, &count));
  ck_assert_uint_ge(count, 1);
  char resource[64];
  for (size_t i = 0; i < count; i++) {
    snprintf(resource, sizeof resource, "%s:%zu", backend, i);
    ck_assert_str_eq(resource_opened_by(resource),
                     test_runs_on(ANY_OPENCL | ANY_CUDA) ? resource : backend);
  }
  MirroredContext *context = NULL;
  snprintf(resource, sizeof resource, "%s:%zu", backend, count);
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_context_create(resource, &context), backend);
}

TEST(each_backend_opens_itself_or_says_why_not, HOST_ONLY) {
  char names[64] = "";
  for (size_t i = 0; mirrored_backend_name(i); i++) {
    const char *name = mirrored_backend_name(i);
    snprintf(names + strlen(names), sizeof names - strlen(names), "%s ", name);
    size_t count = 99;
    if (mirrored_backend_device_count(name, &count) == MIRRORED_OK) {
      ck_assert_mem_eq(resource_opened_by(name), name, strlen(name));
      continue;
    }
    ck_assert_uint_eq(count, 0);
    char reason[512];
    snprintf(reason, sizeof reason, "%s", mirrored_last_error());
    MirroredContext *context = NULL;
    ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_context_create(name, &context), reason);
  }
  ck_assert_str_eq(names, "cuda opencl host debug ");
}

TEST(the_host_has_one_buffer_and_the_threads_asked_for, HOST_ONLY) {
  test_use_options("threads=3");
  ck_assert(test_one_buffer());
  ck_assert_uint_eq(mirrored_context_property(test_context(), MIRRORED_PROPERTY_IS_CPU), 1);
  ck_assert_uint_eq(mirrored_context_property(test_context(), MIRRORED_PROPERTY_HAS_FLOAT64), 1);
  ck_assert_uint_eq(mirrored_context_property(test_context(), MIRRORED_PROPERTY_COMPUTE_UNITS), 3);
  ck_assert_uint_gt(mirrored_context_property(test_context(), MIRRORED_PROPERTY_MEMORY_BYTES), 0);
}

/* Every ASSERT_COPIED relies on this. */
TEST(the_debug_device_and_the_simulators_never_share_memory, DEBUG_ONLY | SIMULATORS) {
  ck_assert(!test_one_buffer());
}

TEST(zero_copy_on_is_refused_where_memory_is_separate, DEBUG_ONLY | SIMULATORS) {
  MirroredContext *context = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE,
               mirrored_context_create(test_resource("zero_copy=on"), &context), "zero_copy=on",
               "does not share");
}

TEST(zero_copy_off_gives_each_side_its_own_memory, ANY_OPENCL | ANY_CUDA) {
  test_use_options("zero_copy=off");
  ck_assert(!test_one_buffer());
}

TEST(a_backend_without_a_driver_has_no_native_handles, HOST_ONLY | DEBUG_ONLY) {
  void *handle = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE,
               mirrored_context_native(test_context(), MIRRORED_NATIVE_QUEUE, &handle),
               mirrored_context_resource(test_context()));
  MirroredContext *context = NULL;
  ASSERT_REFUSED(mirrored_context_create_on_queue(test_resource(NULL), &handle, &context), "queue");
}

TEST(counters_start_at_zero_and_belong_to_one_context, ANY_DEVICE) {
  MirroredContext *idle = test_open(NULL);
  TEST_DEFER(idle);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, TEST_DOUBLES(1, 2), 1, 2);
  ASSERT_COPIED(16, 0);
  for (MirroredCounter counter = 0; counter <= MIRRORED_HOST_BYTES_POOLED; counter++)
    ck_assert_uint_eq(mirrored_context_counter(idle, counter), 0);
}

TEST(a_retained_context_needs_one_more_destroy, ANY_DEVICE) {
  ASSERT_OK(mirrored_context_retain(test_context()));
  ASSERT_OK(mirrored_context_destroy(test_context()));
  ASSERT_VALUES_ON(MIRRORED_DEVICE, TEST_DOUBLES(1, 2), 1, 2);
}

TEST(context_calls_refuse_null, HOST_ONLY) {
  MirroredContext *context = NULL;
  void *handle = NULL;
  size_t count = 0;
  ASSERT_REFUSED(mirrored_context_create("host", NULL), "context", "NULL");
  ASSERT_REFUSED(mirrored_context_create_on_queue("opencl", NULL, &context), "queue", "NULL");
  ASSERT_REFUSED(mirrored_context_retain(NULL), "context", "NULL");
  ASSERT_REFUSED(mirrored_context_synchronize(NULL), "context", "NULL");
  ASSERT_REFUSED(mirrored_context_set_offloading(NULL, true), "context", "NULL");
  ASSERT_REFUSED(mirrored_context_trim(NULL), "context", "NULL");
  ASSERT_REFUSED(mirrored_context_native(NULL, MIRRORED_NATIVE_QUEUE, &handle), "context", "NULL");
  ASSERT_REFUSED(mirrored_context_native(test_context(), MIRRORED_NATIVE_QUEUE, NULL), "handle",
                 "NULL");
  ASSERT_REFUSED(mirrored_backend_device_count(NULL, &count), "name", "NULL");
  ASSERT_REFUSED(mirrored_backend_device_count("host", NULL), "count", "NULL");
}

TEST(queries_of_null_or_of_unknown_things_give_nothing, HOST_ONLY) {
  ck_assert(!mirrored_context_offloading(NULL));
  ck_assert_str_eq(mirrored_context_resource(NULL), "");
  ck_assert_str_eq(mirrored_context_device_name(NULL), "");
  ck_assert_uint_eq(mirrored_context_counter(NULL, MIRRORED_COPIES), 0);
  ck_assert_uint_eq(mirrored_context_property(NULL, MIRRORED_PROPERTY_IS_CPU), 0);
  ck_assert_uint_eq(test_counter((MirroredCounter)1000), 0);
  ck_assert_uint_eq(test_counter((MirroredCounter)-1), 0);
  ck_assert_uint_eq(mirrored_context_property(test_context(), (MirroredProperty)1000), 0);
  ASSERT_OK(mirrored_context_destroy(NULL));
}
