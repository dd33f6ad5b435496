/* What a context takes by default when a launcher has put other ranks on the same machine. */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/node.h"
#include "support/harness.h"
#include "support/wrap.h"

/* words is "NAME=value NAME=value". */
static void set_variables(const char *words) {
  char name[64];
  char value[64];
  for (int used = 0; sscanf(words, " %63[^=]=%63s%n", name, value, &used) == 2; words += used)
    setenv(name, value, 1);
}

static void become_rank(int rank, int ranks) {
  char words[128];
  snprintf(words, sizeof words, "OMPI_COMM_WORLD_LOCAL_RANK=%d OMPI_COMM_WORLD_LOCAL_SIZE=%d", rank,
           ranks);
  set_variables(words);
}

static MirroredContext *open_resource(const char *resource) {
  MirroredContext *context = NULL;
  ASSERT_OK(mirrored_context_create(resource, &context));
  TEST_DEFER(context);
  return context;
}

/* ---- Launchers ---- */

#define SLURM(rank, node, counts) \
  "SLURM_LOCALID=" #rank " SLURM_NODEID=" #node " SLURM_STEP_TASKS_PER_NODE=" counts

static const struct {
  const char *variables;
  NodePlace place;
} launches[] = {
    {"", {0, 1}},
    {"OMPI_COMM_WORLD_LOCAL_RANK=2 OMPI_COMM_WORLD_LOCAL_SIZE=3", {2, 3}},
    {"MV2_COMM_WORLD_LOCAL_RANK=1 MV2_COMM_WORLD_LOCAL_SIZE=4", {1, 4}},
    {"MPI_LOCALRANKID=127 MPI_LOCALNRANKS=128", {127, 128}},
    {"PALS_LOCAL_RANKID=11 PALS_LOCAL_SIZE=12", {11, 12}},
    {SLURM(3, 0, "8"), {3, 8}},
    {SLURM(1, 2, "4(x3),2,16(x10)"), {1, 4}},
    {SLURM(1, 3, "4(x3),2,16(x10)"), {1, 2}},
    {SLURM(1, 13, "4(x3),2,16(x10)"), {1, 16}},
    /* An mpiexec inside Slurm, and a batch script's own process. */
    {SLURM(0, 1, "1(x2)") " MPI_LOCALRANKID=5 MPI_LOCALNRANKS=6", {5, 6}},
    {"SLURM_LOCALID=0 SLURM_NODEID=0 SLURM_TASKS_PER_NODE=8", {0, 1}},
    /* What makes no sense is passed over. */
    {SLURM(1, 14, "4(x3),2,16(x10)"), {0, 1}},
    {SLURM(1, 0, "4(x3"), {0, 1}},
    {SLURM(1, 0, "4cores"), {0, 1}},
    {SLURM(4, 0, "4"), {0, 1}},
    {"MPI_LOCALRANKID=1", {0, 1}},
    {"MPI_LOCALRANKID=0 MPI_LOCALNRANKS=0", {0, 1}},
    {"MPI_LOCALRANKID=-1 MPI_LOCALNRANKS=2", {0, 1}},
    {"MPI_LOCALRANKID=1 MPI_LOCALNRANKS=18446744073709551618", {0, 1}},
    {"MPI_LOCALRANKID=1x MPI_LOCALNRANKS=2 " SLURM(2, 0, "3"), {2, 3}},
};

TEST_LOOP(the_place_on_the_node_comes_from_the_launcher, HOST_ONLY, LENGTH(launches)) {
  set_variables(launches[_i].variables);
  ck_assert_uint_eq(node_place().rank, launches[_i].place.rank);
  ck_assert_uint_eq(node_place().ranks, launches[_i].place.ranks);
}

/* ---- Devices ---- */

static void assert_opens(const char *resource, const char *backend, int device) {
  char expected[32];
  snprintf(expected, sizeof expected, "%s:%d", backend, device);
  ck_assert_str_eq(mirrored_context_resource(open_resource(resource)), expected);
}

TEST(ranks_go_round_the_opencl_devices_unless_one_is_named, DRIVER_ONLY) {
  if (!test_ask_for_devices(3)) return;
  for (int rank = 0; rank < 5; rank++) {
    become_rank(rank, 5);
    assert_opens("opencl", "opencl", rank % 3);
    assert_opens("opencl:1", "opencl", 1);
  }
}

TEST(ranks_go_round_the_cuda_devices_unless_one_is_named, CUDA_DOUBLE_ONLY) {
  setenv("CUDA_DOUBLE_DEVICES", "3", 1);
  for (int rank = 0; rank < 5; rank++) {
    become_rank(rank, 5);
    assert_opens("cuda", "cuda", rank % 3);
    assert_opens("auto", "cuda", rank % 3);
    assert_opens("cuda:1", "cuda", 1);
  }
}

TEST(the_legacy_stream_with_no_context_is_the_first_devices_on_any_rank, CUDA_DOUBLE_ONLY) {
  become_rank(1, 2);
  MirroredContext *context = NULL;
  ASSERT_OK(mirrored_context_create_on_queue("cuda", (void *)1 /* CU_STREAM_LEGACY */, &context));
  TEST_DEFER(context);
  ck_assert_str_eq(mirrored_context_resource(context), "cuda:0");
}

/* ---- Threads. These two play a larger machine, whose kernel keeps each thread within the first
 * `cores_in_set` cores. While that is 0, the real one answers. ---- */

static int cores_in_set;
static _Thread_local int cores_of_thread;

WRAP(int, sched_getaffinity, pid_t thread, size_t bytes, cpu_set_t *cores) {
  if (!cores_in_set) return __real_sched_getaffinity(thread, bytes, cores);
  CPU_ZERO(cores);
  for (int core = 0; core < cores_of_thread; core++) CPU_SET(core, cores);
  return 0;
}

WRAP(int, sched_setaffinity, pid_t thread, size_t bytes, const cpu_set_t *cores) {
  if (!cores_in_set) return __real_sched_setaffinity(thread, bytes, cores);
  cores_of_thread = 0;
  for (int core = 0; core < cores_in_set; core++) cores_of_thread += CPU_ISSET(core, cores) != 0;
  return 0;
}

static uint64_t threads_of(const char *resource) {
  return mirrored_context_property(open_resource(resource), MIRRORED_PROPERTY_COMPUTE_UNITS);
}

static const struct {
  int in_set, bound_to, ranks;
  uint64_t threads;
} bindings[] = {
    {64, 64, 1, 64}, {64, 8, 1, 8},   /* alone */
    {64, 64, 4, 16}, {64, 64, 5, 12}, /* unbound */
    {8, 8, 4, 2},    {8, 8, 16, 1},   /* unbound in a container */
    {64, 16, 4, 16}, {64, 4, 4, 4},   /* bound to their own cores */
    {8, 4, 2, 4},    {8, 1, 8, 1},    /* the same in a container */
    {64, 32, 8, 8},  {64, 32, 3, 16}, /* bound to one of two sockets */
};

TEST_LOOP(ranks_share_out_only_the_cores_that_they_have_in_common, HOST_ONLY, LENGTH(bindings)) {
  cores_in_set = bindings[_i].in_set;
  cores_of_thread = bindings[_i].bound_to;
  become_rank(0, bindings[_i].ranks);
  ck_assert_uint_eq(threads_of("host"), bindings[_i].threads);
  ck_assert_uint_eq(threads_of("debug"), bindings[_i].threads);
  ck_assert_uint_eq(threads_of("host,threads=3"), 3);
  ck_assert_int_eq(cores_of_thread, bindings[_i].bound_to);
}

TEST(two_unbound_ranks_halve_the_real_cores, HOST_ONLY) {
  cpu_set_t cores;
  memset(&cores, 0xff, sizeof cores);
  ck_assert_int_eq(sched_setaffinity(0, sizeof cores, &cores), 0);
  ck_assert_int_eq(sched_getaffinity(0, sizeof cores, &cores), 0);
  uint64_t count = (uint64_t)CPU_COUNT(&cores);
  ck_assert_uint_eq(threads_of("host"), count);
  become_rank(1, 2);
  ck_assert_uint_eq(threads_of("host"), count > 1 ? count / 2 : 1);
}
