/* Keeps the fuzz targets working: runs each on its seeds, and on a few seeded changes to them. */
#include <glob.h>

#include "base/files.h"
#include "fuzz.h"
#include "support/harness.h"

static void append_random(uint64_t *state, size_t count, Text *text) {
  while (count-- > 0) text_append(text, &(char){(char)test_random(state, 256)}, 1);
}

/* Replaces a few bytes with a few from elsewhere in the text. */
static void splice(uint64_t *state, Text *text) {
  if (!text->length) return;
  const size_t at = test_random(state, text->length), from = test_random(state, text->length);
  const size_t taken = strnlen(text->data + from, test_random(state, 12));
  Text made = {0};
  text_append(&made, text->data, at);
  text_append(&made, text->data + from, taken);
  text_add(&made, text->data + at + strnlen(text->data + at, test_random(state, 12)));
  text_free(text);
  *text = made;
}

/* The text of each file, more changed in each round, with a zero and random choices after it. */
static void run_on_seeds(void (*target)(Input), const char *pattern, size_t rounds) {
  glob_t files;
  ck_assert_int_eq(glob(pattern, 0, NULL, &files), 0);
  for (size_t i = 0; i < files.gl_pathc * rounds; i++) {
    uint64_t state = i;
    Text input = {0};
    ck_assert(file_read(files.gl_pathv[i / rounds], &input));
    for (size_t changes = i % rounds % 4; changes > 0; changes--) splice(&state, &input);
    text_append(&input, "", 1);
    append_random(&state, 48, &input);
    target((Input){(const uint8_t *)input.data, input.length});
    text_free(&input);
  }
  globfree(&files);
}

static void run_on_noise(void (*target)(Input), size_t size, size_t rounds) {
  for (size_t i = 0; i < rounds; i++) {
    uint64_t state = i;
    Text input = {0};
    append_random(&state, size, &input);
    target((Input){(const uint8_t *)input.data, input.length});
    text_free(&input);
  }
}

TEST(resource_strings_mean_one_thing_or_are_refused, HOST_ONLY) {
  run_on_seeds(fuzz_resource, FUZZ_SEEDS "/resource/*", 400);
}

TEST(damaged_cache_entries_are_never_accepted, HOST_ONLY) {
  run_on_noise(fuzz_cache, 256, 300);
}

TEST(rewritten_sources_keep_their_lines, HOST_ONLY) {
  run_on_seeds(fuzz_source, FUZZ_SEEDS "/source/*", 60);
}

TEST(sequences_of_calls_follow_the_model, HOST_ONLY) {
  run_on_noise(fuzz_calls, 1024, 400);
}
