#include "base/node.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/numbers.h"

/* ---- Ranks ---- */

enum { MAX_NUMBER = 1 << 24 };

/* Moves *text past the number. */
static bool take_number(const char **text, size_t *number) {
  const char *first = *text;
  for (*number = 0; **text >= '0' && **text <= '9' && *number <= MAX_NUMBER; ++*text)
    *number = *number * 10 + (size_t)(**text - '0');
  return *text > first && *number <= MAX_NUMBER;
}

static bool read_number(const char *variable, size_t *number) {
  const char *text = getenv(variable);
  return text && take_number(&text, number) && !*text;
}

/* Slurm lists every node's count: "2(x3),1" is 2, 2, 2, 1. Only srun sets this variable, so a
 * program that a batch script starts directly is alone. */
static bool read_slurm_ranks(size_t *ranks) {
  const char *text = getenv("SLURM_STEP_TASKS_PER_NODE");
  size_t node = 0;
  if (!text || !read_number("SLURM_NODEID", &node)) return false;
  while (take_number(&text, ranks)) {
    size_t repeats = 1;
    if (strncmp(text, "(x", 2) == 0) {
      text += 2;
      if (!take_number(&text, &repeats) || *text++ != ')') return false;
    }
    if (*text && *text != ',') return false;
    if (node < repeats) return true;
    node -= repeats;
    if (*text) text++;
  }
  return false;
}

/* Slurm is last: an mpiexec inside it starts its daemons by srun, and ranks inherit their place. */
NodePlace node_place(void) {
  static const struct {
    const char *rank, *ranks;
  } launchers[] = {
      {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
      {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
      {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
      {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
  };
  NodePlace place;
  for (size_t i = 0; i < COUNT_OF(launchers); i++)
    if (read_number(launchers[i].rank, &place.rank) &&
        read_number(launchers[i].ranks, &place.ranks) && place.rank < place.ranks)
      return place;
  if (read_number("SLURM_LOCALID", &place.rank) && read_slurm_ranks(&place.ranks) &&
      place.rank < place.ranks)
    return place;
  return (NodePlace){0, 1};
}

bool node_world_rank(size_t *rank) {
  static const struct {
    const char *rank, *ranks;
  } launchers[] = {
      {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
      {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
      {"PMI_RANK", "PMI_SIZE"},
      {"PALS_RANKID", NULL},
      {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
  };
  size_t ranks = 2;
  for (size_t i = 0; i < COUNT_OF(launchers); i++)
    if (read_number(launchers[i].rank, rank) &&
        (!launchers[i].ranks || read_number(launchers[i].ranks, &ranks)))
      return ranks > 1;
  return false;
}

/* ---- Cores ---- */

/* Those that the calling thread may run on. */
static size_t own_cores(void) {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return (size_t)CPU_COUNT(&cores);
#endif
  long online = sysconf(_SC_NPROCESSORS_ONLN);
  return online > 0 ? (size_t)online : 1;
}

/* A thread that asks for every core gets the CPU set of its container or job. */
static void *count_unbound(void *count) {
#ifdef __linux__
  cpu_set_t cores;
  memset(&cores, 0xff, sizeof cores);
  (void)sched_setaffinity(0, sizeof cores, &cores);
#endif
  *(size_t *)count = own_cores();
  return NULL;
}

/* Those that the ranks have between them. A thread of its own asks, so that no binding changes. */
static size_t all_cores(size_t own) {
  size_t count = own;
  pthread_t thread;
  if (pthread_create(&thread, NULL, count_unbound, &count) == 0) pthread_join(thread, NULL);
  return size_max(count, own);
}

/* If each rank is bound as widely as this one, and they are spread evenly, `sharers` of them have
 * these cores: all when unbound, some when bound to a socket, one when bound to its own. */
size_t node_threads(void) {
  size_t own = own_cores();
  size_t ranks = node_place().ranks;
  if (ranks == 1 || own == 1) return own;
  size_t sharers = divide_up(ranks * own, all_cores(own));
  return size_max(own / sharers, 1);
}
