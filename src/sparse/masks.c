#include "sparse/masks.h"

#include <string.h>

#include "algebra/builtin.h"
#include "sparse/mail.h"
#include "sparse/matrix.h"

static MirroredStatus mark(const Space *space, const MirroredArray *list, const char *parameter,
                           bool *flags) {
  if (!list) return MIRRORED_OK;
  TRY(matrix_check_integers(space->set->context, list, parameter));
  HostAccess access;
  TRY(array_status(list, host_access_begin(&access, list->span, MIRRORED_READ)));
  const Integers lines = integers_of(list->type, access.data);
  size_t i = 0;
  for (; i < list->count && integers_are_below(lines, i, space->owned); i++)
    flags[integers_at(lines, i)] = true;
  MirroredStatus status = MIRRORED_OK;
  if (i < list->count)
    status = FAIL_ARGUMENT("array \"%s\" holds %s at element %zu, but the matrix owns %zu %s",
                           builtin_label(list, parameter), integers_spell(lines, i).text, i,
                           space->owned, parameter);
  host_access_end(&access);
  return status;
}

static size_t flag_of(const void *flags, size_t line) {
  return ((const bool *)flags)[line];
}

static MirroredStatus mark_ghosts(const Space *space, MirroredStatus status, bool *flags) {
  if (!space->set->transport) return status;
  size_t *words = new_zeros(space->ghosts.count, sizeof *words);
  if (status == MIRRORED_OK && !words) status = FAIL_HOST_MEMORY("a mask");
  status = mail_to_ghosts(space->set, status, flag_of, flags, words);
  for (size_t i = 0; status == MIRRORED_OK && flags && words && i < space->ghosts.count; i++)
    flags[space->owned + i] = words[i];
  free(words);
  return status;
}

MirroredStatus masks_find(const Space spaces[AXES], MirroredArray *const lists[AXES],
                          Masks *masks) {
  static const char *const parameters[AXES] = {"rows", "columns"};
  for (Axis axis = 0; axis < AXES; axis++) {
    const Space *space = &spaces[axis];
    bool *flags = masks->flags[axis] = new_zeros(space->set->rows, sizeof *flags);
    TRY(mark_ghosts(space,
                    flags ? mark(space, lists[axis], parameters[axis], flags)
                          : FAIL_HOST_MEMORY("a mask"),
                    flags));
    if (flags && memchr(flags, true, space->set->rows)) continue;
    free(flags);
    masks->flags[axis] = NULL;
  }
  return MIRRORED_OK;
}

void masks_free(Masks *masks) {
  for (Axis axis = 0; axis < AXES; axis++) free(masks->flags[axis]);
  *masks = (Masks){0};
}

bool masks_equal(const Space spaces[AXES], const Masks *a, const Masks *b) {
  for (Axis axis = 0; axis < AXES; axis++) {
    const bool *x = a->flags[axis], *y = b->flags[axis];
    if (x && y ? memcmp(x, y, spaces[axis].set->rows) != 0 : x != y) return false;
  }
  return true;
}
