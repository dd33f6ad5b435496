/* Groups of ranks, and their collectives. */
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "mpi/group.h"

MirroredStatus check_mpi(int code, const char *call) {
  if (code == MPI_SUCCESS) return MIRRORED_OK;
  char text[MPI_MAX_ERROR_STRING] = "";
  int length = 0;
  MPI_Error_string(code, text, &length);
  return mirrored_private_fail(MIRRORED_ERROR_COMMUNICATION, "%s failed: %s", call, text);
}

MirroredStatus group_check(const Group *group) {
  if (group->comm != MPI_COMM_NULL) return MIRRORED_OK;
  return mirrored_private_fail(MIRRORED_ERROR_UNAVAILABLE, "MPI has been finalised");
}

/* ---- Collectives ---- */

static MirroredStatus unite(Transport *transport, uint64_t *words, size_t count) {
  const Group *group = (Group *)transport;
  TRY(group_check(group));
  TRY_MPI(MPI_Allreduce, MPI_IN_PLACE, words, (int)count, MPI_UINT64_T, MPI_BOR, group->comm);
  return MIRRORED_OK;
}

/* MPI gives an operation no argument of ours, and calls it on the thread that is reducing. */
static _Thread_local struct {
  Combiner combiner;
  const void *user;
  void *scratch;
  size_t bytes;
} current;

// NOLINTNEXTLINE(readability-non-const-parameter): the type is MPI_User_function
static void apply_combiner(void *earlier, void *later, int *count, MPI_Datatype *type) {
  (void)type;
  if (*count == 0) return;
  memcpy(current.scratch, earlier, current.bytes);
  current.combiner(current.user, current.scratch, later);
  memcpy(later, current.scratch, current.bytes);
}

/* Rank 0 folds the others' data one at a time, so that it needs no room for them all. */
static MirroredStatus fold_in_order(const Group *group, void *data, void *scratch, int bytes,
                                    Combiner combiner, const void *user) {
  enum { TAG = 1, GATHERED_BYTES = 16384 };
  const Transport *transport = &group->transport;
  if (bytes <= GATHERED_BYTES / transport->size) {
    _Alignas(16) char all[GATHERED_BYTES];
    TRY_MPI(MPI_Allgather, data, bytes, MPI_BYTE, all, bytes, MPI_BYTE, group->comm);
    memcpy(data, all, (size_t)bytes);
    for (int rank = 1; rank < transport->size; rank++)
      combiner(user, data, all + (size_t)rank * (size_t)bytes);
    return MIRRORED_OK;
  }
  if (transport->rank) TRY_MPI(MPI_Ssend, data, bytes, MPI_BYTE, 0, TAG, group->comm);
  for (int rank = 1; transport->rank == 0 && rank < transport->size; rank++) {
    TRY_MPI(MPI_Recv, scratch, bytes, MPI_BYTE, rank, TAG, group->comm, MPI_STATUS_IGNORE);
    combiner(user, data, scratch);
  }
  TRY_MPI(MPI_Bcast, data, bytes, MPI_BYTE, 0, group->comm);
  return MIRRORED_OK;
}

static MirroredStatus combine(Transport *transport, void *data, void *scratch, size_t bytes,
                              Combiner combiner, const void *user, bool in_order) {
  const Group *group = (Group *)transport;
  TRY(group_check(group));
  if (bytes > INT_MAX)
    return mirrored_private_fail(MIRRORED_ERROR_ARGUMENT, "%zu bytes are too many to reduce",
                                 bytes);
  if (in_order) return fold_in_order(group, data, scratch, (int)bytes, combiner, user);
  current.combiner = combiner;
  current.user = user;
  current.scratch = scratch;
  current.bytes = bytes;
  MPI_Datatype whole = MPI_DATATYPE_NULL; /* so that MPI cannot split it */
  TRY_MPI(MPI_Type_contiguous, (int)bytes, MPI_BYTE, &whole);
  int code = MPI_Type_commit(&whole);
  if (code == MPI_SUCCESS)
    code = MPI_Allreduce(MPI_IN_PLACE, data, 1, whole, group->combiner, group->comm);
  MPI_Type_free(&whole);
  return check_mpi(code, "MPI_Allreduce");
}

/* ---- Finding a group ---- */

static pthread_mutex_t groups_mutex = PTHREAD_MUTEX_INITIALIZER;
static Group *groups;

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF first. Sets may still point at the group. */
static int end_group(MPI_Comm self, int key, void *value, void *unused) {
  (void)self, (void)key, (void)unused;
  Group *group = value;
  channels_free(group);
  MPI_Op_free(&group->combiner);
  return MPI_Comm_free(&group->comm);
}

__attribute__((destructor)) static void free_ended_groups(void) {
  while (groups && groups->comm == MPI_COMM_NULL) {
    Group *group = groups;
    groups = group->next;
    free(group);
  }
}

static MirroredStatus start_group(MPI_Comm comm, Group *group) {
  Transport *transport = &group->transport;
  *transport = (Transport){.reserve = channel_reserve,
                           .start = channel_start,
                           .finish = channel_finish,
                           .unite = unite,
                           .combine = combine,
                           .deliver = mail_deliver};
  int key = MPI_KEYVAL_INVALID;
  TRY_MPI(MPI_Comm_dup, comm, &group->comm);
  TRY_MPI(MPI_Comm_set_errhandler, group->comm, MPI_ERRORS_RETURN);
  TRY_MPI(MPI_Comm_rank, group->comm, &transport->rank);
  TRY_MPI(MPI_Comm_size, group->comm, &transport->size);
  TRY_MPI(MPI_Op_create, apply_combiner, false, &group->combiner);
  TRY_MPI(MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, end_group, &key, NULL);
  TRY_MPI(MPI_Comm_set_attr, MPI_COMM_SELF, key, group);
  MPI_Comm_free_keyval(&key);
  return MIRRORED_OK;
}

static Group *search(MPI_Comm comm) {
  pthread_mutex_lock(&groups_mutex);
  Group *group = groups;
  for (int likeness = MPI_UNEQUAL; group; group = group->next)
    if (MPI_Comm_compare(comm, group->comm, &likeness) == MPI_SUCCESS && likeness == MPI_CONGRUENT)
      break;
  pthread_mutex_unlock(&groups_mutex);
  return group;
}

static MirroredStatus check_communicator(MPI_Comm comm) {
  int has_started = 0;
  int has_ended = 0;
  int is_inter = 0;
  MPI_Initialized(&has_started);
  MPI_Finalized(&has_ended);
  if (!has_started || has_ended)
    return mirrored_private_fail(MIRRORED_ERROR_UNAVAILABLE,
                                 "a distributed set needs MPI, between MPI_Init and MPI_Finalize");
  if (comm != MPI_COMM_NULL) TRY_MPI(MPI_Comm_test_inter, comm, &is_inter);
  if (comm != MPI_COMM_NULL && !is_inter) return MIRRORED_OK;
  return mirrored_private_fail(MIRRORED_ERROR_ARGUMENT, "the communicator is %s",
                               is_inter ? "an intercommunicator" : "MPI_COMM_NULL");
}

MirroredStatus group_find(MPI_Comm comm, Group **group) {
  TRY(check_communicator(comm));
  *group = search(comm);
  if (*group) return MIRRORED_OK;

  Group *made = calloc(1, sizeof *made);
  int all_have_memory = made != NULL;
  MirroredStatus status = check_mpi(
      MPI_Allreduce(MPI_IN_PLACE, &all_have_memory, 1, MPI_INT, MPI_MIN, comm), "MPI_Allreduce");
  if (status == MIRRORED_OK)
    status = made && all_have_memory
                 ? start_group(comm, made)
                 : mirrored_private_fail(MIRRORED_ERROR_MEMORY, "a rank has no memory for a set");
  if (status != MIRRORED_OK || !made) {
    free(made);
    return status;
  }
  pthread_mutex_lock(&groups_mutex);
  made->next = groups;
  *group = groups = made;
  pthread_mutex_unlock(&groups_mutex);
  return MIRRORED_OK;
}
