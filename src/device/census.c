#include "device/census.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "device/journal.h"

enum { MOST_NAMES = 12 };

struct CensusEntry {
  const void *object;
  const char *kind;
  char *const *name;
  CensusEntry *older, *newer;
};

static int compare_members(const void *a, const void *b) {
  uintptr_t first = (uintptr_t)((const CensusEntry *)a)->object;
  uintptr_t second = (uintptr_t)((const CensusEntry *)b)->object;
  return (first > second) - (first < second);
}

void census_enrol(Journal *journal, const char *kind, const void *object, char *const *name) {
  if (!journal->settings.logs_summary || trace_scope()) return;
  CensusEntry *member = malloc(sizeof *member);
  if (!member) return;
  pthread_mutex_lock(&journal->mutex);
  *member = (CensusEntry){object, kind, name, journal->newest, NULL};
  if (tsearch(member, &journal->member_index, compare_members)) {
    *(journal->newest ? &journal->newest->newer : &journal->oldest) = member;
    journal->newest = member;
  } else {
    free(member);
  }
  pthread_mutex_unlock(&journal->mutex);
}

void census_strike(Journal *journal, const void *object) {
  pthread_mutex_lock(&journal->mutex);
  CensusEntry **found =
      tfind(&(CensusEntry){.object = object}, &journal->member_index, compare_members);
  CensusEntry *member = found ? *found : NULL;
  if (member) {
    tdelete(member, &journal->member_index, compare_members);
    *(member->older ? &member->older->newer : &journal->oldest) = member->newer;
    *(member->newer ? &member->newer->older : &journal->newest) = member->older;
  }
  pthread_mutex_unlock(&journal->mutex);
  free(member);
}

static bool are_alike(const CensusEntry *a, const CensusEntry *b) {
  return strcmp(a->kind, b->kind) == 0;
}

static void write_kind(Text *text, const CensusEntry *first) {
  Text names = {0};
  size_t count = 0;
  size_t named = 0;
  for (const CensusEntry *member = first; member; member = member->newer) {
    if (!are_alike(member, first)) continue;
    count++;
    if (named == MOST_NAMES || !member->name || !*name_or_empty(*member->name)) continue;
    text_add(&names, named++ ? ", " : ": ");
    format_quoted(&names, *member->name);
  }
  text_printf(text, "%11zu  %s%s", count, first->kind, text_string(&names));
  if (named && named < count) text_printf(text, " and %zu more", count - named);
  text_add(text, "\n");
  text_free(&names);
}

void census_write(Text *text, const Journal *journal) {
  const CensusEntry *firsts[32];
  size_t kinds = 0;
  for (const CensusEntry *member = journal->oldest; member; member = member->newer) {
    size_t kind = 0;
    while (kind < kinds && !are_alike(firsts[kind], member)) kind++;
    if (kind == kinds && kinds < COUNT_OF(firsts)) firsts[kinds++] = member;
  }
  for (size_t kind = 0; kind < kinds; kind++) write_kind(text, firsts[kind]);
}
