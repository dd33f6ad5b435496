/* Where there are address spaces, a pointer's type must say where it points. That can be worked out
 * for an array whose every address is *followed*: it ends in a number, goes to a variable that
 * points at nothing else, or goes to a function's parameter that is followed in turn. Any other
 * array must be private.
 *
 * A wrong answer cannot give a wrong result, since the compiler checks the spaces again. */
#ifndef LAUNCH_POINTERS_H
#define LAUNCH_POINTERS_H

#include "launch/unit.h"
#include "launch/uses.h"

/* The definition of a function that can be written once for each choice of spaces, or NULL. */
const Declaration *pointers_find_function(const Unit *unit, const Token *name);

/* The use of a name in the code. It escapes unless that is a variable, a table or a constant. */
Use pointers_use(const Unit *unit, const Token *name);

/* For a name in a function's code: itself, or if it is a pointer variable, a name of what that
 * first points into. */
const Token *pointers_origin(const Unit *unit, const Token *name);

bool pointers_follow_variable(const Unit *unit, const Declaration *function, Variable *variable);

/* The same for a table at file scope or a constant, in one function. */
bool pointers_follow_name(const Unit *unit, const Declaration *function, const Token *name,
                          size_t rank);

#endif
