/* The resource string. A refusal has a message. What is accepted is in range, and means the same in
 * upper case, with spaces round its signs, and when it is written out again. The input is a string,
 * then a zero, and then the choices for a size whose value is known. */
#include <stdio.h>
#include <string.h>

#include <mirrored/context.h>

#include "base/options.h"
#include "fuzz.h"

static void write_options(const Options *options, Text *text) {
  static const char *const switches[] = {"off", "on"};
  static const char *const sharing[] = {"auto", "on", "off", "svm"};
  static const char *const strategies[] = {"auto", "blocks", "atomics", "colours"};
  CHECK(options->zero_copy <= ZERO_COPY_SVM && options->strategy <= STRATEGY_COLOURS, "no choice");
  if (options->device != OPTION_UNSET) text_printf(text, ":%zu", options->device);
  if (options->memory != OPTION_UNSET) text_printf(text, ",memory=%zu", options->memory);
  if (options->pinned != OPTION_UNSET) text_printf(text, ",pinned=%zu", options->pinned);
  if (options->threads != OPTION_UNSET) text_printf(text, ",threads=%zu", options->threads);
  text_printf(text, ",pool=%s,deterministic=%s,halo_check=%s,mpi_device=%s",
              switches[options->pool], switches[options->deterministic],
              switches[options->halo_check], switches[options->mpi_device]);
  text_printf(text, ",zero_copy=%s,strategy=%s", sharing[options->zero_copy],
              strategies[options->strategy]);
}

/* meaning is what write_options gave. */
static void check_means(const char *resource, const Text *meaning) {
  Options options;
  Text text = {0};
  CHECK_OK(options_parse(resource, &options));
  write_options(&options, &text);
  CHECK(strcmp(text.data, meaning->data) == 0, "\"%s\" means %s, not %s", resource, text.data,
        meaning->data);
  text_free(&text);
}

static void check_accepted(const char *resource, const Options *options) {
  CHECK(memchr(options->backend, 0, sizeof options->backend), "the backend's name has no end");
  CHECK(options->threads > 0, "no threads");
  CHECK(!options->deterministic || options->strategy != STRATEGY_ATOMICS, "deterministic atomics");
  Text meaning = {0}, again = {0}, respelt = {0};
  write_options(options, &meaning);
  text_printf(&again, "host%s", meaning.data);
  check_means(again.data, &meaning);
  for (const char *at = resource; *at; at++)
    text_printf(&respelt, strchr(":=", *at) ? " %c\t" : "%c",
                *at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
  text_add(&respelt, " \r\n");
  check_means(respelt.data, &meaning);
  text_free(&respelt);
  text_free(&again);
  text_free(&meaning);
}

/* No driver is loaded, and few threads start. */
static void check_context(const char *resource, const Options *options) {
  static const char *const others[] = {"auto", "opencl", "cuda"};
  for (size_t i = 0; i < 3 && options; i++)
    if (strcmp(options->backend, others[i]) == 0) return;
  if (options && options->threads != OPTION_UNSET && options->threads > 4) return;
  MirroredContext *context = (MirroredContext *)&context;
  error_set("%s", "");
  if (mirrored_context_create(resource, &context) != MIRRORED_OK) {
    CHECK(!context && strstr(mirrored_last_error(), "resource \""), "%s", mirrored_last_error());
    return;
  }
  CHECK(options && strcmp(mirrored_context_resource(context), options->backend) == 0 &&
            (options->device == 0 || options->device == OPTION_UNSET),
        "\"%s\" opened %s", resource, mirrored_context_resource(context));
  CHECK_OK(mirrored_context_destroy(context));
}

/* A whole number of eighths, so that the bytes are exact. */
static void check_size(Input *input) {
  static const char *const endings[] = {"", "B", "iB"};
  const size_t power = 1 + input_below(input, 4), eighths = input_below(input, 8);
  const uint64_t whole = (uint64_t)input_below(input, 65536) << input_below(input, 48);
  char resource[96];
  snprintf(resource, sizeof resource, "host,memory=%llu.%03zu%c%s", (unsigned long long)whole,
           125 * eighths, "KMGT"[power - 1], INPUT_CHOICE(input, endings));
  Options options;
  const size_t shift = 10 * power;
  if (options_parse(resource, &options) != MIRRORED_OK) {
    CHECK(whole >> (62 - shift), "%s", mirrored_last_error());
    return;
  }
  CHECK(options.memory >> shift == whole && options.memory == (8 * whole + eighths) << (shift - 3),
        "\"%s\" gives %zu bytes", resource, options.memory);
}

void fuzz_resource(Input input) {
  Text text = {0};
  input_text(&input, &text);
  const char *resource = text_string(&text);
  Options options;
  error_set("%s", "");
  const MirroredStatus status = options_parse(resource, &options);
  if (status == MIRRORED_OK) {
    check_accepted(resource, &options);
  } else {
    CHECK(status == MIRRORED_ERROR_ARGUMENT && *mirrored_last_error(), "a refusal with no reason");
  }
  check_context(resource, status == MIRRORED_OK ? &options : NULL);
  check_size(&input);
  text_free(&text);
}
