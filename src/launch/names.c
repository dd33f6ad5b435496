#include "launch/names.h"

#include <stdlib.h>

#include "base/hash.h"

struct NameSlot {
  const Token *word; /* NULL in a free one, of which there is always one */
  size_t number;
};

bool names_reset(Names *names, size_t most) {
  names_free(names);
  if (most == 0) return true;
  size_t size = 2;
  while (size < 2 * most) size *= 2;
  names->slots = calloc(size, sizeof *names->slots);
  names->size = names->slots ? size : 0;
  return names->slots != NULL;
}

void names_free(Names *names) {
  free(names->slots);
  *names = (Names){0};
}

static NameSlot *find_slot(const Names *names, const Token *word) {
  for (size_t i = (size_t)hash_bytes(0, word->text, word->length);; i++) {
    NameSlot *slot = &names->slots[i & (names->size - 1)];
    if (!slot->word || tokens_match(slot->word, word)) return slot;
  }
}

size_t names_set(Names *names, const Token *word, size_t number) {
  NameSlot *slot = find_slot(names, word);
  const size_t old = slot->number;
  *slot = (NameSlot){word, number};
  return old;
}

size_t names_get(const Names *names, const Token *word) {
  return names->size && word->kind == TOKEN_WORD ? find_slot(names, word)->number : 0;
}
