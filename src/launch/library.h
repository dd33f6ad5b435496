/* The parts of C's library that only a text which uses them gets. */
#ifndef LAUNCH_LIBRARY_H
#define LAUNCH_LIBRARY_H

#include "base/text.h"
#include "launch/unit.h"

/* Whether the text needs the dialect's complex prelude. */
bool library_uses_complex(const Outline *outline);

/* The rest, to go just before the text. */
void library_write(const Unit *unit, Text *text);

#endif
