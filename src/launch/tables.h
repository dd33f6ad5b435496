/* Tables, where there are address spaces.
 *
 * A table at file scope is a MIRRORED_CONSTANT, and a static one in a function is moved there. A
 * function that cannot follow the addresses of a table works on a private copy instead. */
#ifndef LAUNCH_TABLES_H
#define LAUNCH_TABLES_H

#include "base/text.h"
#include "launch/unit.h"

/* Whether a variable is moved to file scope. */
bool tables_is_moved(const Unit *unit, const Declaration *function, Variable *variable);

/* Whether the `static` at this token of a function becomes `const`, which makes a private table. */
bool tables_is_made_private(const Declaration *function, const Token *token);

/* Whether the function has a copy of the table that has this name at file scope. */
bool tables_is_copied(const Unit *unit, const Declaration *function, const Token *name);

/* A copy is a macro that is empty until the compiler has passed the table, since an #if may leave
 * the table out; under MIRRORED_ESTIMATE it is never empty. These go before the text, after a
 * table, and at the start of a function. */
void tables_define_copies(const Unit *unit, Text *text);
void tables_enable_copy(const Unit *unit, const Declaration *table, Text *text);
bool tables_write_copies(const Unit *unit, const Declaration *function, Text *text);

#endif
