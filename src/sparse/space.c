#include "sparse/space.h"

#include "sparse/mail.h"

/* So that the numbers of all ranks fit together. */
static const size_t max_lines = (size_t)1 << 40;

MirroredStatus space_open(Space *space, size_t count, MirroredSet *const *sets,
                          const size_t *components) {
  space->parts = new_zeros(count, sizeof *space->parts);
  if (!space->parts) return FAIL_HOST_MEMORY("a sparsity");
  for (size_t k = 0; k < count; k++) {
    if (components[k] > (max_lines - space->owned) / size_max(sets[k]->rows, 1))
      return FAIL_ARGUMENT("with %zu components on the %zu rows of set \"%s\", they pass the limit "
                           "of 2^40 for a rank",
                           components[k], sets[k]->rows, set_label(sets[k]));
    space->parts[space->count++] = (SpacePart){sets[k], components[k], space->owned, NULL};
    references_add(&sets[k]->references);
    space->owned += sets[k]->size * components[k];
  }
  return MIRRORED_OK;
}

void space_reset(Space *space) {
  for (size_t k = 0; k < space->count; k++) {
    free(space->parts[k].ghost_numbers);
    space->parts[k].ghost_numbers = NULL;
  }
  free(space->rank_firsts);
  sizes_free(&space->ghosts);
  mirrored_set_destroy(space->set);
  *space = (Space){.count = space->count, .parts = space->parts, .owned = space->owned};
}

void space_free(Space *space) {
  space_reset(space);
  for (size_t k = 0; k < space->count; k++) mirrored_set_destroy(space->parts[k].set);
  free(space->parts);
}

/* ---- Numbers ---- */

typedef struct {
  const Space *space;
  const SpacePart *part;
} Numbered;

static size_t number_of_row(const void *user, size_t row) {
  const Numbered *numbered = user;
  return space_number_of(numbered->space, numbered->part, row);
}

MirroredStatus space_number(Space *space) {
  Transport *transport = space->parts[0].set->transport;
  if (!transport) return MIRRORED_OK;
  const size_t ranks = (size_t)transport->size;
  size_t *firsts = space->rank_firsts = new_zeros(ranks + 1, sizeof *firsts);
  TRY(mail_agree(transport, firsts ? MIRRORED_OK : FAIL_HOST_MEMORY("a sparsity")));
  firsts[transport->rank + 1] = space->owned;
  TRY(transport->unite(transport, firsts + 1, ranks));
  for (size_t rank = 0; rank < ranks; rank++) firsts[rank + 1] += firsts[rank];
  space->first = firsts[transport->rank];

  for (size_t k = 0; k < space->count; k++) {
    SpacePart *part = &space->parts[k];
    part->ghost_numbers = new_zeros(part->set->rows - part->set->size, sizeof(size_t));
    TRY(mail_to_ghosts(part->set,
                       part->ghost_numbers ? MIRRORED_OK : FAIL_HOST_MEMORY("a sparsity"),
                       number_of_row, &(Numbered){space, part}, part->ghost_numbers));
  }
  return MIRRORED_OK;
}

MirroredStatus space_address(const Space *space, const size_t *items, size_t count, size_t width,
                             size_t **starts) {
  const size_t ranks = (size_t)space->parts[0].set->transport->size;
  *starts = new_zeros(ranks + 1, sizeof **starts);
  if (!*starts) return FAIL_HOST_MEMORY("a message");
  for (size_t rank = 0; rank <= ranks; rank++)
    (*starts)[rank] = width * sizes_count_below(items, count, width, space->rank_firsts[rank]);
  return MIRRORED_OK;
}

/* ---- The set ---- */

MirroredStatus space_make_set(Space *space, MirroredStatus status) {
  MirroredContext *context = space->parts[0].set->context;
  Transport *transport = space->parts[0].set->transport;
  if (!transport)
    return status == MIRRORED_OK ? mirrored_set_create(context, space->owned, &space->set) : status;
  const Sizes *numbers = &space->ghosts;
  Mail ghosts = {.words = new_zeros(numbers->count, sizeof(size_t))};
  Mail shared = {0};
  if (status == MIRRORED_OK)
    status = ghosts.words ? space_address(space, numbers->at, numbers->count, 1, &ghosts.starts)
                          : FAIL_HOST_MEMORY("a sparsity");
  status = transport->deliver(transport, status, &(Mail){ghosts.starts, numbers->at}, &shared);
  if (status == MIRRORED_OK && ghosts.words) {
    for (size_t i = 0; i < numbers->count; i++) ghosts.words[i] = i;
    for (size_t i = 0; i < shared.starts[transport->size]; i++) shared.words[i] -= space->first;
    status = mail_make_set(context, transport, status, space->owned, &ghosts, &shared, &space->set);
  }
  mail_free(&ghosts);
  mail_free(&shared);
  return status;
}
