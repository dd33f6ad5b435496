/* Named constants. A function that needs any takes them all as hidden first parameters, and starts
 * by declaring their names in a block around its body. C's own rules then let a variable hide one.
 */
#ifndef LAUNCH_CONSTANTS_H
#define LAUNCH_CONSTANTS_H

#include "base/text.h"
#include "launch/unit.h"

/* The set of declarations that need them. NULL if memory ran out; the caller frees it. */
bool *constants_find_takers(const Unit *unit);

bool constants_are_taken_by(const Unit *unit, const bool *takers, const Token *name);

/* Whether that declaration, the first of its list, is like the `double gamma, cfl;` of an OP2
 * program, and has a constant among its names. */
bool constants_are_announced_by(const Unit *unit, const Declaration *first);

/* Defines MIRRORED_CONSTANT_PARAMETERS and MIRRORED_CONSTANT_ARGUMENTS, as lists. */
void constants_define_lists(const Unit *unit, Text *text);

/* Declares those that no parameter of the function hides. */
void constants_declare(const Unit *unit, const Declaration *function, Text *text);

/* An array's name is declared as a pointer. So where sizeof may measure a name, which no variable
 * hides, this writes the array itself and returns true. */
bool constants_spell_measured(const Unit *unit, const Token *token, Text *text);

#endif
