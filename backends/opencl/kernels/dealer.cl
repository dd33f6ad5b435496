/* With a dealer (see ../dealer.c), a group of one work-item does not do the work of its own number.
 * It draws a number from its core's share or, once that has run out, from the next share. Each
 * group draws one, so every number is drawn once.
 *
 * The dealer has a line of the cache for itself, and then one for each share's count of draws. */
#ifdef MIRRORED_DEALER_LINE
enum { MIRRORED_DEALER_SHARES, MIRRORED_DEALER_EMPTIED };

/* Linux keeps the core's number in the low bits of the register that this instruction reads. */
MIRRORED_FUNCTION uint mirrored_core(void) {
  uint low, high, core;
  __asm__ volatile("rdtscp" : "=a"(low), "=d"(high), "=c"(core));
  return core & 0xfff;
}

/* When the last share empties, every group has drawn, and the counts can start again. It is kept
 * small, since it adds to the time that every program takes to build and to load. */
static __attribute__((noinline, minsize)) size_t mirrored_draw(volatile __global uint *dealer,
                                                               size_t groups) {
  const uint most = dealer[MIRRORED_DEALER_SHARES], shares = groups < most ? groups : most;
  for (uint turn = mirrored_core();; turn++) {
    const size_t share = turn % shares;
    const size_t first = groups * share / shares, end = groups * (share + 1) / shares;
    const size_t drawn = first + __sync_fetch_and_add(dealer + (share + 1) * MIRRORED_DEALER_LINE, 1);
    if (drawn >= end) continue;
    if (drawn + 1 == end && __sync_add_and_fetch(dealer + MIRRORED_DEALER_EMPTIED, 1) == shares) {
      dealer[MIRRORED_DEALER_EMPTIED] = 0;
      for (uint i = 1; i <= shares; i++) dealer[i * MIRRORED_DEALER_LINE] = 0;
    }
    return drawn;
  }
}

#undef MIRRORED_LAST_PARAMETERS
#undef MIRRORED_GROUP
#define MIRRORED_LAST_PARAMETERS MirroredWords mirrored_words, __global uint *mirrored_dealer
#define MIRRORED_GROUP mirrored_group
#define MIRRORED_ENTER(group_size)                                     \
  const size_t mirrored_group = group_size == 1 && mirrored_dealer     \
      ? mirrored_draw(mirrored_dealer, MIRRORED_GROUPS) : get_group_id(0);
#endif
