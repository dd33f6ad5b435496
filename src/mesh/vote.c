#include "mesh/vote.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/numbers.h"
#include "base/trace.h"

typedef struct {
  MirroredStatus status;
  int rank;
  char message[2040];
} Failure;

static void keep_first(const void *user, void *into, const void *later) {
  (void)user;
  if (((Failure *)into)->status == MIRRORED_OK) memcpy(into, later, sizeof(Failure));
}

MirroredStatus vote_share_failure(Transport *transport, MirroredStatus status) {
  _Alignas(16) Failure failure = {status, transport->rank, ""};
  _Alignas(16) Failure scratch;
  if (status != MIRRORED_OK)
    (void)snprintf(failure.message, sizeof failure.message, "%s", mirrored_last_error());
  TRY(transport->combine(transport, &failure, &scratch, sizeof failure, keep_first, NULL, false));
  if (status != MIRRORED_OK) return status;
  return FAIL(failure.status, "rank %d failed: %s", failure.rank, failure.message);
}

MirroredStatus vote_fail_mismatch(void) {
  return FAIL_ARGUMENT(
      "the ranks differ in the types, components, access modes or settings of what "
      "they passed");
}

uint64_t vote_on_ban(bool forbids_copies) {
  return forbids_copies ? 2 : 4;
}

MirroredStatus vote_check_ban(uint64_t word) {
  if (!(word & vote_on_ban(true)) || !(word & vote_on_ban(false))) return MIRRORED_OK;
  return FAIL(MIRRORED_ERROR_COMMUNICATION,
              "copies are forbidden on some ranks and not on others; call "
              "mirrored_context_forbid_copies_begin and its end on all");
}

MirroredStatus vote(Transport *transport, MirroredStatus status, uint64_t shape,
                    uint64_t words[VOTE_WORDS]) {
  uint64_t all[] = {status != MIRRORED_OK, shape, ~shape, words[0], words[1], words[2]};
  TRY(TRACED(COLLECTIVE, "agreement of the ranks", NULL,
             transport->unite(transport, all, COUNT_OF(all))));
  if (all[0]) return vote_share_failure(transport, status);
  memcpy(words, all + 3, VOTE_WORDS * sizeof *words);
  return all[1] & all[2] ? vote_fail_mismatch() : status;
}

MirroredStatus mirrored_private_agree(Transport *transport, MirroredStatus status) {
  return vote(transport, status, 0, (uint64_t[VOTE_WORDS]){0});
}

MirroredStatus vote_and_start(Transport *transport, MirroredStatus status, const Parcel *parcels,
                              size_t count, Channel **channel) {
  if (status == MIRRORED_OK) status = transport->reserve(transport, parcels, count);
  TRY(mirrored_private_agree(transport, status));
  return transport->start(transport, parcels, count, channel);
}

MirroredStatus mirrored_private_fail(MirroredStatus status, const char *format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  return FAIL(status, "%s", message);
}
