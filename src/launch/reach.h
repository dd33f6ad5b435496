/* Which declarations name which. A set of them is a flag for each of an outline's. */
#ifndef LAUNCH_REACH_H
#define LAUNCH_REACH_H

#include "launch/outline.h"

/* Whether it names that, other than as its own name, a member or one of its variables. */
bool reach_names(const Outline *outline, const Declaration *declaration, const Token *name);

/* Whether a macro could put that name together with ##. */
bool reach_may_paste(const Declaration *macro, const Token *name);

/* The set that a function needs, with all that `mentions` has the name of; or all of them, if the
 * text is not understood. NULL if memory ran out; the caller frees it. */
bool *reach_from(const Outline *outline, const Declaration *function, const char *mentions);

/* Adds to a set every function and macro that names one of its members, directly or not. */
void reach_add_callers(const Outline *outline, bool *set);

#endif
