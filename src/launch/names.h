/* A table from words to numbers, so that a large source is not searched again for each name. */
#ifndef LAUNCH_NAMES_H
#define LAUNCH_NAMES_H

#include "launch/tokens.h"

typedef struct NameSlot NameSlot;

/* All zeros is a table with no words and no room. */
typedef struct {
  NameSlot *slots;
  size_t size;
} Names;

/* Empties the table, and gives it room for `most` words. False if memory ran out. */
bool names_reset(Names *names, size_t most);
void names_free(Names *names);

/* Returns the number that the word had before. The token must outlive the table. */
size_t names_set(Names *names, const Token *word, size_t number);

/* 0 for a word that was never set. */
size_t names_get(const Names *names, const Token *word);

#endif
