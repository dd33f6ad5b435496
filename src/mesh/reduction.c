#include "mesh/reduction.h"

#include <stdlib.h>
#include <string.h>

#include <mirrored/halo.h>

#include "base/hash.h"
#include "base/trace.h"
#include "launch/job.h"
#include "mesh/values.h"
#include "mesh/vote.h"

/* The message is a Head, and then each term, all at multiples of ALIGNMENT. */
enum { ALIGNMENT = 16, STACK_BYTES = 1024, LEAST_FIRST_BYTES = 128 };

typedef struct {
  bool has_failed, is_mismatched;
  uint64_t shape;
} Head;

_Static_assert(sizeof(Head) <= ALIGNMENT, "the first term follows it");

typedef struct {
  const Term *terms;
  size_t count;
  uint64_t shape; /* a hash of the terms, where the ranks may differ in them; else 0 */
} Terms;

static size_t bytes_of(const Term *term) {
  return range_size(term->result.range);
}

static size_t count_of(const Term *term) {
  return bytes_of(term) / type_info(term->type)->size;
}

static size_t after(const Term *term, size_t offset) {
  return offset + round_up(bytes_of(term), ALIGNMENT);
}

/* Combines into[i] with the part of the message for each term i. An `into` of no bytes is NULL. */
static void combine_terms(const Terms *all, void *const *into, const char *message) {
  for (size_t i = 0, at = ALIGNMENT; i < all->count; at = after(&all->terms[i++], at)) {
    const Term *term = &all->terms[i];
    if (term->is_located) {
      values_combine_located(term->type, term->access, into[i], message + at, term[1].type,
                             into[i + 1], message + after(term, at), count_of(term));
    } else if (!i || !term[-1].is_located) {
      values_combine(term->type, term->access, into[i], message + at, count_of(term));
    }
  }
}

static void combine_messages(const void *user, void *into, const void *later) {
  const Terms *all = user;
  Head *a = into;
  const Head *b = later;
  a->has_failed = a->has_failed || b->has_failed;
  a->is_mismatched = a->is_mismatched || b->is_mismatched || a->shape != b->shape;
  if (a->has_failed || a->is_mismatched) return;
  void *parts[DERIVED_MAX_MAPS + 1] = {0};
  for (size_t i = 0, at = ALIGNMENT; i < all->count; at = after(&all->terms[i++], at))
    parts[i] = (char *)into + at;
  combine_terms(all, parts, later);
}

static MirroredStatus write_message(MirroredContext *context, const Terms *all, char *message) {
  Job job;
  job_init(&job, context, MIRRORED_HOST);
  for (size_t i = 0; i < all->count; i++)
    job_add(&job, all->terms[i].mine, MIRRORED_READ, all->terms[i].name);
  TRY(job_begin(&job));
  for (size_t i = 0, at = ALIGNMENT; i < all->count; at = after(&all->terms[i++], at)) {
    const Term *term = &all->terms[i];
    const void *mine = job_address(&job, i);
    if (mine) memcpy(message + at, mine, bytes_of(term));
    if (!mine) values_set_identity(term->type, term->access, message + at, count_of(term));
  }
  return job_end(&job, MIRRORED_OK);
}

static void add_results(Job *job, const Terms *all, MirroredAccess access) {
  for (size_t i = 0; i < all->count; i++)
    job_add(job, all->terms[i].result, access, all->terms[i].name);
}

static MirroredStatus read_message(MirroredContext *context, const Terms *all, bool accumulates,
                                   const char *message) {
  Job job;
  job_init(&job, context, MIRRORED_HOST);
  add_results(&job, all, accumulates ? MIRRORED_READ_WRITE : MIRRORED_WRITE);
  TRY(job_begin(&job));
  void *results[DERIVED_MAX_MAPS + 1] = {0};
  for (size_t i = 0, at = ALIGNMENT; i < all->count; at = after(&all->terms[i++], at)) {
    results[i] = job_address(&job, i);
    if (results[i] && !accumulates) memcpy(results[i], message + at, bytes_of(&all->terms[i]));
  }
  if (accumulates) combine_terms(all, results, message);
  return job_end(&job, MIRRORED_OK);
}

/* message has room for two. */
static MirroredStatus share_message(const MirroredSet *set, const Terms *all, MirroredStatus status,
                                    void *message, size_t bytes) {
  Transport *transport = set->transport;
  Head *head = message;
  head->has_failed = status != MIRRORED_OK;
  head->shape = all->shape;
  TRY(transport->combine(transport, message, (char *)message + bytes, bytes, combine_messages, all,
                         set->is_deterministic));
  if (head->has_failed) return vote_share_failure(transport, status);
  return head->is_mismatched ? vote_fail_mismatch() : MIRRORED_OK;
}

static MirroredStatus share_terms(const MirroredSet *set, const Terms *all, bool accumulates,
                                  MirroredStatus status, char *message, size_t bytes) {
  TRY(share_message(set, all, status, message, bytes));
  return read_message(set->context, all, accumulates, message);
}

/* The results are written inside the scope, so that the summary gives no advice on their copies. */
static MirroredStatus reduce_in(const MirroredSet *set, const Terms *all, bool accumulates,
                                MirroredStatus status, char *message, size_t bytes) {
  memset(message, 0, bytes);
  if (status == MIRRORED_OK) status = write_message(set->context, all, message);
  return TRACED(COLLECTIVE, "reduction over the ranks", NULL,
                share_terms(set, all, accumulates, status, message, bytes));
}

static size_t message_bytes(const Terms *all) {
  size_t bytes = ALIGNMENT;
  for (size_t i = 0; i < all->count; i++) bytes = after(&all->terms[i], bytes);
  return bytes;
}

/* bytes is at most STACK_BYTES. */
static MirroredStatus reduce_on_stack(const MirroredSet *set, const Terms *all, bool accumulates,
                                      MirroredStatus status, size_t bytes) {
  _Alignas(ALIGNMENT) char message[2 * STACK_BYTES];
  return reduce_in(set, all, accumulates, status, message, bytes);
}

/* In a message of that size, which is at most STACK_BYTES. */
static MirroredStatus share_head(const MirroredSet *set, const Terms *all, MirroredStatus status,
                                 size_t bytes) {
  _Alignas(ALIGNMENT) char message[2 * STACK_BYTES] = {0};
  return TRACED(COLLECTIVE, "agreement of the ranks", NULL,
                share_message(set, &(Terms){.shape = all->shape}, status, message, bytes));
}

/* Without room for the message a rank could not even say so in it, so the head goes first. */
static MirroredStatus reduce_on_heap(const MirroredSet *set, const Terms *all, bool accumulates,
                                     MirroredStatus status, size_t head_bytes) {
  const size_t bytes = message_bytes(all);
  char *message = malloc(2 * bytes);
  if (!message && status == MIRRORED_OK) status = FAIL_HOST_MEMORY("a reduction");
  status = share_head(set, all, status, head_bytes);
  if (status == MIRRORED_OK && message)
    status = reduce_in(set, all, accumulates, status, message, bytes);
  free(message);
  return status;
}

MirroredStatus reduction_run(const MirroredSet *set, const Term *terms, size_t count,
                             bool accumulates, MirroredStatus status) {
  const Terms all = {terms, count, 0};
  const size_t bytes = message_bytes(&all);
  return bytes <= STACK_BYTES ? reduce_on_stack(set, &all, accumulates, status, bytes)
                              : reduce_on_heap(set, &all, accumulates, status, ALIGNMENT);
}

/* The ranks may differ in their terms, so the size of the first message must not depend on those.
 * It is the largest that they have agreed on so far. */
static MirroredStatus reduce_unchecked_terms(MirroredSet *set, const Terms *all,
                                             MirroredStatus status) {
  const size_t bytes = message_bytes(all);
  const size_t first_bytes = size_max(set->reduced_bytes, LEAST_FIRST_BYTES);
  if (bytes > STACK_BYTES) return reduce_on_heap(set, all, false, status, first_bytes);
  if (bytes > first_bytes) {
    TRY(share_head(set, all, status, first_bytes));
    set->reduced_bytes = bytes;
  }
  return reduce_on_stack(set, all, false, status, size_max(bytes, first_bytes));
}

static MirroredStatus find_terms(const MirroredSet *set, size_t count, MirroredArray *const *arrays,
                                 const MirroredAccess *accesses, Term *terms) {
  if (count > DERIVED_MAX_MAPS)
    return FAIL_ARGUMENT("it takes at most %d arrays, not %zu", DERIVED_MAX_MAPS, count);
  if (count && (!arrays || !accesses)) return FAIL_ARGUMENT("arrays or accesses is NULL");
  for (size_t i = 0; i < count; i++) {
    const MirroredArray *array = arrays[i];
    if (!array) return FAIL_ARGUMENT("array %zu is NULL", i);
    if (array_context(array) != set->context)
      return FAIL_ARGUMENT("array \"%s\" belongs to another context", array_label(array));
    TRY(array_status(array, access_check_reduction(accesses[i], array->type)));
    for (size_t earlier = 0; earlier < i; earlier++)
      if (spans_overlap(terms[earlier].result, array->span))
        return FAIL_ARGUMENT("arrays %zu and %zu overlap", earlier, i);
    terms[i] = (Term){array->type, accesses[i], array_name(array), array->span, array->span, false};
  }
  return MIRRORED_OK;
}

static MirroredStatus combine_arrays(MirroredSet *set, size_t count, MirroredArray *const *arrays,
                                     const MirroredAccess *accesses) {
  Term terms[DERIVED_MAX_MAPS];
  MirroredStatus status = find_terms(set, count, arrays, accesses, terms);
  if (!set_has_other_ranks(set)) return status;
  Terms all = {terms, status == MIRRORED_OK ? count : 0, 0};
  for (size_t i = 0; i < all.count; i++) {
    const uint64_t facts[] = {terms[i].type, terms[i].access, bytes_of(&terms[i])};
    all.shape = hash_bytes(all.shape, facts, sizeof facts);
  }
  Job job;
  job_init(&job, set->context, MIRRORED_HOST);
  add_results(&job, &all, MIRRORED_WRITE);
  if (status == MIRRORED_OK) status = job_rehearse(&job, true);
  return reduce_unchecked_terms(set, &all, status);
}

MirroredStatus mirrored_set_allreduce(MirroredSet *set, size_t count, MirroredArray *const *arrays,
                                      const MirroredAccess *accesses) {
  REQUIRE(set);
  TRY_IN(TRACED(OPERATION, __func__, set->name, combine_arrays(set, count, arrays, accesses)),
         "combining over set \"%s\"", set_label(set));
  return MIRRORED_OK;
}
