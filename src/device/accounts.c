#include "device/accounts.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static const char shared_title[] = "all others";

static int compare_titles(const void *a, const void *b) {
  return strcmp(((const Account *)a)->title, ((const Account *)b)->title);
}

static Account *look_up(const Accounts *accounts, const char *title) {
  Account *const *found =
      tfind(&(Account){.title = (char *)title}, &accounts->index, compare_titles);
  return found ? *found : NULL;
}

static Account *add(Accounts *accounts, const char *title, size_t size) {
  size_t title_bytes = strlen(title) + 1;
  Account *made = calloc(1, size + title_bytes);
  if (!made) return NULL;
  made->title = memcpy((char *)made + size, title, title_bytes);
  if (!tsearch(made, &accounts->index, compare_titles)) {
    free(made);
    return NULL;
  }
  *(accounts->last ? &accounts->last->next : &accounts->first) = made;
  accounts->last = made;
  accounts->count++;
  return made;
}

void *accounts_find(Accounts *accounts, const char *title, size_t size, size_t most) {
  Account *found = look_up(accounts, title);
  if (!found && accounts->count >= most) {
    title = shared_title;
    found = look_up(accounts, title);
  }
  return found ? found : add(accounts, title, size);
}

bool account_is_shared(const Account *account) {
  return strcmp(account->title, shared_title) == 0;
}

void accounts_free(Accounts *accounts) {
  tdestroy(accounts->index, free);
  *accounts = (Accounts){0};
}
