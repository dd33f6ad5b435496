#include "ranks.h"

#include "mpi/group.h"

static int most(int value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

/* They are kept until MPI ends. Without them each telling makes its own, which can fail. */
static void forget_channels(void) {
  Group *group = NULL;
  ASSERT_OK(group_find(MPI_COMM_WORLD, &group));
  channels_free(group);
}

void story_use_all_ranks(void) {
  story_ranks = (StoryRanks){my_rank != rank_count - 1, most, forget_channels};
}

MirroredSet *story_ring(void) {
  MirroredSet *set = NULL;
  TOGETHER(mirrored_set_create_distributed(story_context, MPI_COMM_WORLD, 2, 1,
                                           (int[]){(my_rank + 1) % rank_count}, (int64_t[]){0},
                                           &set));
  story_keep(set, test_destroy_set, NULL);
  return set;
}
