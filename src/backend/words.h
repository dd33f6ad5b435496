/* The words of a command or of a compiler's options. Running out of memory is remembered, as in a
 * Text. All zeros is no words. */
#ifndef BACKEND_WORDS_H
#define BACKEND_WORDS_H

#include "base/text.h"

typedef struct {
  Text text; /* each ends in a NUL */
  size_t count;
  const char **list;
} Words;

void words_add(Words *words, const char *word);

/* Adds each word of a text that has a space after every one. */
void words_split(Words *words, const char *text);

/* Call it once, last. The list ends with NULL, and belongs to the words. */
MirroredStatus words_list(Words *words, const char *const **list);
void words_free(Words *words);

#endif
