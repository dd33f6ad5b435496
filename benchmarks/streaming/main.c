/* Data eight times the budget of an OpenCL device with separate memory: a Gaussian product against
 * the same with everything resident, and axpy against raw copies of the same bytes.
 *
 * Usage: streaming [MEGABYTES] */
#include <stdlib.h>
#include <string.h>

#include "harness/raw_opencl.h"
#include "streaming.h"

enum { CENTRES = 256, PIECES = 2 * DATA_OVER_BUDGET };

/* The copies go each way at once, through device memory that is at most as large as our budget. */
typedef struct {
  cl_command_queue up, down;
  cl_mem in, out;
  char *from, *to;
  size_t bytes, piece;
} Copies;

static double run_copies(void *state) {
  const Copies *with = state;
  const size_t piece = with->piece;
  const double start = now();
  for (size_t i = 0; i < with->bytes / piece; i++) {
    CHECK_PEER(clEnqueueWriteBuffer(with->up, with->in, CL_FALSE, 0, piece, with->from + i * piece,
                                    0, NULL, NULL));
    if (i % 2) continue;
    CHECK_PEER(clEnqueueReadBuffer(with->down, with->out, CL_FALSE, 0, piece,
                                   with->to + i / 2 * piece, 0, NULL, NULL));
  }
  CHECK_PEER(clFlush(with->down));
  CHECK_PEER(clFinish(with->up));
  CHECK_PEER(clFinish(with->down));
  return now() - start;
}

/* Small pieces stay in the cache, and large ones need fewer calls. */
static void choose_piece(Copies *with) {
  enum { SIZES = 4 };
  Copies tried[SIZES];
  Side sides[SIZES];
  Label names[SIZES];
  for (size_t i = 0; i < SIZES; i++) {
    tried[i] = *with;
    tried[i].piece >>= 2 * i;
    names[i] = label("pieces of %zu KiB", tried[i].piece >> 10);
    sides[i] = (Side){.name = names[i].text, .run = run_copies, .state = &tried[i]};
  }
  race("raw copies", (Schedule){.rounds = 5, .untimed_runs = 1, .timed_runs = 1}, sides, SIZES);
  *with = *(const Copies *)fastest(sides, SIZES)->state;
}

static void compare_axpy(const Trial *trial) {
  if (!is_wanted(streamed_name(trial, "axpy").text, trial->resource)) return;
  MirroredContext *context = open_context(trial->resource);
  size_t piece = trial->bytes / PIECES;
  Copies with = {.up = queue_beside(context), .bytes = trial->bytes, .piece = piece};
  cl_int error;
  with.down = clCreateCommandQueue(context_of(with.up), device_of(with.up), 0, &error);
  check_peer(error, "clCreateCommandQueue");
  with.from = allocate(trial->bytes, 1);
  with.to = allocate(trial->bytes / 2, 1);
  for (size_t i = 0; i < trial->bytes; i += 64) with.from[i] = (char)random_below(i, 128);
  char *in = allocate(piece, 1), *out = allocate(piece, 1);
  memcpy(out, with.from, piece);
  with.in = buffer_from(with.up, in, piece);
  with.out = buffer_from(with.up, out, piece);
  choose_piece(&with);
  piece = with.piece;

  compare_streamed_axpy(trial, (Side){.name = "raw copies", .run = run_copies, .state = &with});
  CHECK_PEER(clEnqueueReadBuffer(with.up, with.in, CL_TRUE, 0, piece, with.to, 0, NULL, NULL));
  if (memcmp(with.to, with.from + trial->bytes - piece, piece) != 0 ||
      memcmp(with.to + trial->bytes / 2 - piece, with.from, piece) != 0)
    fail("the raw copies did not arrive");

  clReleaseMemObject(with.in);
  clReleaseMemObject(with.out);
  clReleaseCommandQueue(with.up);
  clReleaseCommandQueue(with.down);
  free(in), free(out), free(with.from), free(with.to);
  check(mirrored_context_destroy(context));
}

int main(int argc, char **argv) {
  const size_t megabytes = argc > 1 ? strtoul(argv[1], NULL, 10) : scaled(256);
  if (argc > 2 || !megabytes || megabytes > 1 << 20) fail("usage: %s [MEGABYTES]", argv[0]);
  Trial trial = {.resource = SEPARATE_MEMORY, .bytes = megabytes << 20, .schedule = USUAL_SCHEDULE};
  compare_axpy(&trial);
  trial.schedule = (Schedule){.rounds = 7, .timed_runs = 1};
  compare_streamed_product(&trial, CENTRES);
}
