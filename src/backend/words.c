#include "backend/words.h"

#include <stdlib.h>
#include <string.h>

static void add(Words *words, const char *word, size_t length) {
  text_append(&words->text, word, length);
  text_append(&words->text, "", 1);
  words->count++;
}

void words_add(Words *words, const char *word) {
  add(words, word, strlen(word));
}

void words_split(Words *words, const char *text) {
  for (const char *end = NULL; (end = strchr(text, ' ')); text = end + 1)
    add(words, text, (size_t)(end - text));
}

MirroredStatus words_list(Words *words, const char *const **list) {
  TRY(text_status(&words->text));
  words->list = calloc(words->count + 1, sizeof *words->list);
  if (!words->list) return FAIL_HOST_MEMORY("a compiler's flags");
  const char *word = words->text.data;
  for (size_t i = 0; i < words->count; i++, word += strlen(word) + 1) words->list[i] = word;
  *list = words->list;
  return MIRRORED_OK;
}

void words_free(Words *words) {
  text_free(&words->text);
  free(words->list);
  *words = (Words){0};
}
