#include "petsc/mat/action.h"

static const char *access_label(MirroredAccess access) {
  static const char *const labels[] = {
      [MIRRORED_READ] = "READ", [MIRRORED_WRITE] = "WRITE", [MIRRORED_READ_WRITE] = "READ_WRITE",
      [MIRRORED_INC] = "INC",   [MIRRORED_MIN] = "MIN",     [MIRRORED_MAX] = "MAX"};
  return labels[access];
}

static MirroredStatus check_argument(const MirroredParloop *loop, size_t index, bool is_input) {
  const Signature *signature = &loop->signature;
  const char *role = is_input ? "input" : "output";
  if (index >= signature->count)
    return REFUSE("parloop \"%s\" has %zu arguments, counted from 0, so %zu cannot be a Mat's %s",
                  loop->name, signature->count, index, role);
  const MirroredDat *dat = loop->bindings[index].dat;
  const MirroredAccess access = signature->arguments[index].access;
  if (!dat)
    return REFUSE("parloop \"%s\", argument %zu: a Mat's %s is a Dat, not a Global", loop->name,
                  index, role);
  if (is_input ? access != MIRRORED_READ : access != MIRRORED_INC && access != MIRRORED_WRITE)
    return REFUSE("parloop \"%s\", argument %zu: a Mat's %s is %s, not %s", loop->name, index, role,
                  is_input ? "READ" : "INC or WRITE", access_label(access));
  if (dat->set->transport != signature->set->transport)
    return REFUSE("parloop \"%s\", argument %zu: a Mat's %s has the ranks of its loop, but set "
                  "\"%s\" does not have those of set \"%s\"",
                  loop->name, index, role, set_label(dat->set), set_label(signature->set));
  return check_scalar_type("Dat", mirrored_dat_name(dat), dat->owned);
}

PetscErrorCode action_check_argument(const MirroredParloop *loop, size_t argument, bool is_input) {
  return set_agree(loop->signature.set, check_argument(loop, argument, is_input));
}

static MirroredStatus check_sole_use(const MirroredParloop *loop, size_t argument, size_t partner) {
  const MirroredDat *dat = loop->bindings[argument].dat;
  for (size_t i = 0; i < loop->signature.count; i++)
    if (i != argument && i != partner && loop->bindings[i].dat == dat)
      return REFUSE(
          "parloop \"%s\": Dat \"%s\" is both argument %zu, which a Mat binds to its Vec, "
          "and argument %zu, which it would leave behind; join their maps into one, or "
          "give each a Dat of its own",
          loop->name, dat_label(dat), argument, i);
  return MIRRORED_OK;
}

PetscErrorCode action_check_sole_use(const MirroredParloop *loop, size_t input, size_t output) {
  MirroredStatus status = check_sole_use(loop, output, input);
  if (status == MIRRORED_OK && input != NO_INPUT) status = check_sole_use(loop, input, output);
  return set_agree(loop->signature.set, status);
}

/* ---- Watching ---- */

static void stop_watching(Action *action, size_t i) {
  mirrored_private_stop_watching(&action->watchers[i]);
  mirrored_array_destroy(action->watched[i]);
  action->watched[i] = NULL;
}

/* A loop keeps only the span of a Global, so the view is made from a handle of our own. */
static MirroredStatus watch(Action *action, size_t i, Span span) {
  if (action->watched[i] && spans_equal(action->watched[i]->span, span)) return MIRRORED_OK;
  stop_watching(action, i);
  MirroredArray bytes = {.span = span, .type = MIRRORED_UINT8, .count = range_size(span.range)};
  TRY(mirrored_array_reshape(&bytes, 1, &bytes.count, &action->watched[i]));
  mirrored_private_watch(&action->watchers[i], action->watched[i], action->state);
  ++*action->state;
  return MIRRORED_OK;
}

/* Of a Dat it watches the owned rows, so that an update of its ghosts is not a change. */
MirroredStatus action_watch(Action *action) {
  if (!action->loop) return MIRRORED_OK;
  const Signature *signature = &action->loop->signature;
  for (size_t i = 0; i < signature->count; i++) {
    const Binding *binding = &action->loop->bindings[i];
    if (i == action->input || signature->arguments[i].access != MIRRORED_READ) continue;
    TRY(watch(action, i, binding->dat ? binding->dat->owned->span : binding->span));
  }
  for (size_t i = 0; i < signature->map_count; i++)
    TRY(watch(action, LOOP_MAX_OPERANDS - 1 - i, signature->maps[i]->values->span));
  return MIRRORED_OK;
}

MirroredStatus action_start(Action *action, Mat mat, MirroredParloop *loop, size_t input,
                            size_t output) {
  TRY(mirrored_parloop_retain(loop));
  action_stop(action);
  *action = (Action){.loop = loop, .input = input, .output = output, .state = mat_state(mat)};
  ++*action->state;
  return action_watch(action);
}

void action_stop(Action *action) {
  for (size_t i = 0; i < LOOP_MAX_OPERANDS; i++) stop_watching(action, i);
  mirrored_parloop_destroy(action->loop);
  action->loop = NULL;
}

/* ---- Running ---- */

bool action_uses(const Action *action, const MirroredArray *array) {
  const MirroredParloop *loop = action->loop;
  for (size_t i = 0; i < loop->signature.count; i++)
    if (i != action->input && i != action->output &&
        loop->bindings[i].span.storage == array->span.storage)
      return true;
  return false;
}

MirroredStatus action_run(Action *action, MirroredDat *x, MirroredDat *y) {
  MirroredParloop *loop = action->loop;
  const size_t arguments[] = {action->output, action->input};
  const size_t count = action->input == NO_INPUT ? 1 : 2;
  MirroredDat *const dats[] = {y, x};
  MirroredDat *own[2] = {0};
  TRY(action_watch(action));
  MirroredStatus status = mirrored_array_fill(mirrored_scalar_real(0), mirrored_dat_owned(y));
  for (size_t i = 0; i < count; i++) {
    own[i] = loop->bindings[arguments[i]].dat;
    (void)mirrored_dat_retain(own[i]);
    if (status == MIRRORED_OK) status = mirrored_parloop_set_dat(loop, arguments[i], dats[i]);
  }
  if (status == MIRRORED_OK) status = mirrored_parloop_run(loop);
  for (size_t i = 0; i < count; i++) {
    (void)mirrored_parloop_set_dat(loop, arguments[i], own[i]);
    mirrored_dat_destroy(own[i]);
  }
  return status;
}
