/* Rows of totals, found by their titles. There is a limit to how many, so that a long run that
 * invents names does not grow. */
#ifndef DEVICE_ACCOUNTS_H
#define DEVICE_ACCOUNTS_H

#include <stdbool.h>
#include <stddef.h>

/* The first member of a row. */
typedef struct Account {
  char *title;
  struct Account *next; /* in the order of their making */
} Account;

/* All zeros is empty. */
typedef struct {
  void *index;
  Account *first, *last;
  size_t count;
} Accounts;

enum { MOST_ACCOUNTS = 512 };

/* The row with that title, which stays where it is. A new one has that size and is all zeros, but
 * once there are `most` rows, the rest share one. NULL with no memory. */
void *accounts_find(Accounts *accounts, const char *title, size_t size, size_t most);

/* Whether it is the row that the rest share. */
bool account_is_shared(const Account *account);

void accounts_free(Accounts *accounts);

#endif
