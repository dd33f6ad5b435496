/* The body of mirrored_element: the call of the user's function, and what must hold for it. */
#ifndef LAUNCH_CALL_H
#define LAUNCH_CALL_H

#include "launch/element.h"
#include "launch/variants.h"

void call_write(const Element *element, const Unit *unit, const Variant *kernel,
                bool takes_constants, Text *text);

#endif
