#include "sparse/mail.h"

#include "mesh/table.h"

void mail_free(Mail *mail) {
  free(mail->starts);
  free(mail->words);
  *mail = (Mail){0};
}

static MirroredStatus address_to_ghosts(const MirroredSet *set,
                                        size_t (*word_of)(const void *user, size_t row),
                                        const void *user, Mail *mail) {
  const Pattern *pattern = set->pattern;
  mail->starts = new_zeros((size_t)set->transport->size + 1, sizeof *mail->starts);
  mail->words = new_zeros(pattern->shared.count, sizeof *mail->words);
  if (!mail->starts || !mail->words) return FAIL_HOST_MEMORY("a message");
  size_t n = 0;
  for (int rank = 0; rank < set->transport->size; rank++) {
    n += n < pattern->neighbours && pattern->ranks[n] == rank;
    mail->starts[rank + 1] = pattern->shared.starts[n];
  }
  for (size_t place = 0; place < pattern->shared.count; place++)
    mail->words[place] = word_of(user, pattern->shared.rows[place]);
  return MIRRORED_OK;
}

MirroredStatus mail_to_ghosts(const MirroredSet *set, MirroredStatus status,
                              size_t (*word_of)(const void *user, size_t row), const void *user,
                              size_t *ghost_words) {
  const RowList *ghosts = &set->pattern->ghosts;
  Mail sent = {0};
  Mail received = {0};
  if (status == MIRRORED_OK) status = address_to_ghosts(set, word_of, user, &sent);
  status = set->transport->deliver(set->transport, status, &sent, &received);
  for (size_t place = 0; status == MIRRORED_OK && place < ghosts->count; place++)
    ghost_words[ghosts->rows[place]] = received.words[place];
  mail_free(&sent);
  mail_free(&received);
  return status;
}

MirroredStatus mail_make_set(MirroredContext *context, Transport *transport, MirroredStatus status,
                             size_t owned, const Mail *ghosts, const Mail *shared,
                             MirroredSet **set) {
  const size_t size = (size_t)transport->size;
  int *ranks = new_zeros(size, sizeof *ranks);
  size_t *starts = new_zeros(2 * (size + 1), sizeof *starts);
  if (status == MIRRORED_OK && (!ranks || !starts)) status = FAIL_HOST_MEMORY("a halo");
  status = mail_agree(transport, status);
  if (status == MIRRORED_OK) {
    size_t *shared_starts = starts, *ghost_starts = starts + size + 1;
    size_t count = 0;
    for (size_t rank = 0; rank < size; rank++) {
      ranks[count] = (int)rank;
      shared_starts[count + 1] = shared->starts[rank + 1];
      ghost_starts[count + 1] = ghosts->starts[rank + 1];
      count += shared_starts[count + 1] > shared_starts[count] ||
               ghost_starts[count + 1] > ghost_starts[count];
    }
    const HaloLists lists = {count,        ranks,         shared_starts,
                             ghost_starts, shared->words, ghosts->words};
    status = mirrored_private_set_create(context, transport, owned, &lists, set);
  }
  free(ranks);
  free(starts);
  return status;
}
