/* The parameters and variables of each function, and which of them each name means. */
#ifndef LAUNCH_VARIABLES_H
#define LAUNCH_VARIABLES_H

#include "launch/outline.h"

/* The last step of outline_read. False if memory ran out. */
bool variables_read(Outline *outline);

/* Whether the bracket starts a cast, whose type is then read as a variable with no name. */
bool variable_read_cast(const Outline *outline, const Token *open, Variable *type);

/* The words that may stand before or after a type, or inside a parameter's first brackets. */
extern const char qualifiers[];

#endif
