/* The C that a kernel or a dialect cannot have, in our words. */
#ifndef LAUNCH_REFUSALS_H
#define LAUNCH_REFUSALS_H

#include "launch/unit.h"

/* What the dialect lacks, such as "long double", if that shows at this token of the declaration;
 * else NULL. */
const char *refusal_at(const Unit *unit, const Declaration *declaration, const Token *token);

/* Whether this token of a function plainly names a variable that outlives a call, and is no table
 * or constant: it is written there, or is extern, or has no value until something writes it. */
bool names_shared_variable(const Unit *unit, const Declaration *function, const Token *token);

/* Whether the value of the expression from `from` up to `end` is known only when it runs. */
bool is_variable_expression(const Unit *unit, const Token *from, const Token *end);

#endif
