/* mirrored_dat_update_ghosts with host data, against hand-written packing and persistent requests.
 * Start it on 2 ranks. Rank 0 runs the race, and tells rank 1 whose turn it is. */
#include <mirrored/mpi.h>
#include <stdlib.h>

#include "harness/harness.h"

/* Each rank sends one row out of every SPACING, as a boundary lies among a mesh's nodes. */
enum { SPACING = 16 };

typedef enum { OURS, BY_HAND, RACE_OVER } Turn;

typedef struct {
  int rank, updates; /* in one timed run */
  size_t owned, ghosts, our_updates;
  double generation; /* is in every value, so that no earlier update can pass for this one */
  MirroredDat *dat;
  double *values, *packed;
  int *rows;
  MPI_Request requests[2];
} Halo;

static size_t boundary_row(size_t ghost) {
  return ghost * SPACING + random_below(ghost, SPACING);
}

static double value_of(const Halo *halo, int rank, size_t row) {
  return (halo->generation * 2 + rank) * (double)halo->owned + (double)row;
}

static void write_owned(const Halo *halo, double *values) {
  for (size_t row = 0; row < halo->owned; row++) values[row] = value_of(halo, halo->rank, row);
}

static void check_ghosts(const Halo *halo, const char *side, const double *values) {
  for (size_t g = 0; g < halo->ghosts; g++)
    check_close(side, values[halo->owned + g], value_of(halo, 1 - halo->rank, boundary_row(g)), 0);
}

static double time_updates(Halo *halo, void (*update)(Halo *)) {
  CHECK_PEER(MPI_Barrier(MPI_COMM_WORLD));
  double start = now();
  for (int i = 0; i < halo->updates; i++) update(halo);
  CHECK_PEER(MPI_Barrier(MPI_COMM_WORLD));
  return (now() - start) / halo->updates;
}

/* ---- Ours ---- */

static void set_up_ours(Halo *halo, MirroredContext *context) {
  int *ranks = allocate(halo->ghosts, sizeof *ranks);
  int64_t *rows = allocate(halo->ghosts, sizeof *rows);
  for (size_t g = 0; g < halo->ghosts; g++) {
    ranks[g] = 1 - halo->rank;
    rows[g] = (int64_t)boundary_row(g);
  }
  MirroredSet *set;
  check(mirrored_set_create_distributed(context, MPI_COMM_WORLD, halo->owned, halo->ghosts, ranks,
                                        rows, &set));
  check(mirrored_dat_create(set, MIRRORED_FLOAT64, 1, &halo->dat));
  check(mirrored_set_destroy(set));
  free(ranks);
  free(rows);
}

static void update_ours(Halo *halo) {
  check(mirrored_dat_mark_ghosts(halo->dat, false));
  check(mirrored_dat_update_ghosts(halo->dat));
}

static double run_ours(Halo *halo) {
  MirroredArray *owned = mirrored_dat_owned(halo->dat), *local = mirrored_dat_local(halo->dat);
  MirroredPointer pointer;
  check(mirrored_array_acquire(owned, MIRRORED_HOST, MIRRORED_WRITE, &pointer));
  write_owned(halo, pointer.write);
  check(mirrored_pointer_release(&pointer));
  double seconds = time_updates(halo, update_ours);
  halo->our_updates += halo->updates;
  check(mirrored_array_acquire(local, MIRRORED_HOST, MIRRORED_READ, &pointer));
  check_ghosts(halo, "our ghosts", pointer.read);
  check(mirrored_pointer_release(&pointer));
  return seconds;
}

/* ---- By hand: messages land in the ghosts themselves, so nothing is unpacked ---- */

static void set_up_by_hand(Halo *halo) {
  halo->values = allocate(halo->owned + halo->ghosts, sizeof *halo->values);
  halo->packed = allocate(halo->ghosts, sizeof *halo->packed);
  halo->rows = allocate(halo->ghosts, sizeof *halo->rows);
  for (size_t g = 0; g < halo->ghosts; g++) halo->rows[g] = (int)boundary_row(g);
  int count = (int)halo->ghosts, other = 1 - halo->rank;
  CHECK_PEER(MPI_Recv_init(halo->values + halo->owned, count, MPI_DOUBLE, other, 0, MPI_COMM_WORLD,
                           &halo->requests[0]));
  CHECK_PEER(
      MPI_Send_init(halo->packed, count, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, &halo->requests[1]));
}

static void update_by_hand(Halo *halo) {
  MPI_Status statuses[2];
  CHECK_PEER(MPI_Start(&halo->requests[0]));
  double *restrict packed = halo->packed;
  for (size_t g = 0; g < halo->ghosts; g++) packed[g] = halo->values[halo->rows[g]];
  CHECK_PEER(MPI_Start(&halo->requests[1]));
  // NOLINTNEXTLINE(clang-analyzer-optin.mpi.MPI-Checker): it knows no persistent requests
  CHECK_PEER(MPI_Waitall(2, halo->requests, statuses));
}

static double run_by_hand(Halo *halo) {
  write_owned(halo, halo->values);
  double seconds = time_updates(halo, update_by_hand);
  check_ghosts(halo, "hand-written ghosts", halo->values);
  return seconds;
}

/* ---- The race ---- */

/* Both ranks take the turn that rank 0 names. Negative when the race is over. */
static double take_turn(Halo *halo, int turn) {
  CHECK_PEER(MPI_Bcast(&turn, 1, MPI_INT, 0, MPI_COMM_WORLD));
  if (turn == RACE_OVER) return -1;
  halo->generation++;
  return turn == OURS ? run_ours(halo) : run_by_hand(halo);
}

static double lead_ours(void *halo) {
  return take_turn(halo, OURS);
}

static double lead_by_hand(void *halo) {
  return take_turn(halo, BY_HAND);
}

static void lead(const char *name, Halo *halo, MirroredContext *context) {
  Side sides[] = {{.name = "Mirrored", .run = lead_ours, .state = halo},
                  {.name = "persistent MPI", .run = lead_by_hand, .state = halo}};
  uint64_t before = mirrored_context_counter(context, MIRRORED_HALO_EXCHANGES);
  race(name, USUAL_SCHEDULE, sides, COUNT_OF(sides));
  take_turn(halo, RACE_OVER);
  check_close("exchanges",
              (double)(mirrored_context_counter(context, MIRRORED_HALO_EXCHANGES) - before),
              (double)halo->our_updates, 0);
  report_time((Work){.name = name, .device = "host"}, &sides[0], &sides[1], 1.15);
}

static void measure(MirroredContext *context, int rank, size_t ghosts, int updates) {
  const Label name = label("update %zu ghosts of one double, 2 ranks", ghosts);
  if (!is_wanted(name.text, "host")) return;
  Halo halo = {.rank = rank, .updates = updates, .owned = ghosts * SPACING, .ghosts = ghosts};
  set_up_ours(&halo, context);
  set_up_by_hand(&halo);
  if (rank == 0) {
    lead(name.text, &halo, context);
  } else {
    while (take_turn(&halo, RACE_OVER) >= 0) continue;
  }
  check(mirrored_dat_destroy(halo.dat));
  for (size_t i = 0; i < COUNT_OF(halo.requests); i++)
    CHECK_PEER(MPI_Request_free(&halo.requests[i]));
  free(halo.values);
  free(halo.packed);
  free(halo.rows);
}

int main(int count, char **words) {
  int rank, ranks;
  CHECK_PEER(MPI_Init(&count, &words));
  CHECK_PEER(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
  CHECK_PEER(MPI_Comm_size(MPI_COMM_WORLD, &ranks));
  if (ranks != 2) fail("start this with mpiexec -n 2, not on %d", ranks);
  MirroredContext *context = open_context("host,threads=1");
  measure(context, rank, 100, (int)scaled(5000));
  measure(context, rank, scaled(100000), 50);
  check(mirrored_context_destroy(context));
  CHECK_PEER(MPI_Finalize());
}
