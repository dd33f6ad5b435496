/* Rewrites a user's plain C for a dialect. Every token keeps the number of its line. */
#ifndef LAUNCH_ADAPTER_H
#define LAUNCH_ADAPTER_H

#include "launch/variants.h"

/* Writes the text, after a `#line 1`, without the declarations that are not reached. takers is from
 * constants_find_takers. unrolls asks for the hints of unrolling.h. */
void adapter_write(const Unit *unit, const Variants *variants, const bool *takers, bool unrolls,
                   Text *text);

#endif
