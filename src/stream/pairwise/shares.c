#include "stream/pairwise/shares.h"

#include "launch/pass.h"

/* A pass gets at least this fraction of the room, if it can use it: smaller blocks would save few
 * copies of the other's data, and spend their time in launches. */
enum { LEAST_SHARE = 8 };

static size_t whole_outer(const Load *load) {
  return load->outer + load->outer_rows * load->scratch_row;
}

/* About how many blocks the outer pass has in that room. */
static double outer_blocks(const Load *load, size_t room) {
  if (whole_outer(load) <= room) return 1;
  const size_t row =
      BLOCKS_IN_FLIGHT * divide_up(load->outer, load->outer_rows) + load->scratch_row;
  return (double)divide_up(load->outer_rows, size_max(room / row, 1));
}

Shares share_room(const Load *load, size_t room) {
  const size_t share = room / LEAST_SHARE, whole = whole_outer(load);
  const size_t one_row = BLOCKS_IN_FLIGHT * load->most_outer_row + load->scratch_row;
  const size_t least_outer = size_min(whole, size_max(share, one_row));
  if (least_outer + load->points + load->weights + load->sums <= room)
    return (Shares){.keeps_points = true, .keeps_rest = true};

  /* Each outer block costs one trip of all that is not kept, so the outer pass gets what it can. */
  Shares shares = {.stream_bytes = size_max(share, BLOCKS_IN_FLIGHT * load->most_inner_row)};
  if (least_outer + load->points + shares.stream_bytes <= room) {
    const size_t left = room - shares.stream_bytes;
    const double rest = (double)load->weights + 2 * (double)load->sums;
    const double all = rest + (double)load->inner_passes * (double)load->points;
    shares.keeps_points =
        outer_blocks(load, left - load->points) * rest <= outer_blocks(load, left) * all;
  }
  const size_t taken = whole + (shares.keeps_points ? load->points : 0);
  if (taken < room) shares.stream_bytes = size_max(shares.stream_bytes, room - taken);
  return shares;
}
