/* A rough preprocessor, for reading a source and never for compiling it. */
#ifndef LAUNCH_PREVIEW_H
#define LAUNCH_PREVIEW_H

#include "base/text.h"

/* Writes the source's code with its own macros expanded. Where a condition depends on what the
 * compiler may define, it keeps every branch that may be taken. ARGUMENT if the macros come to
 * far more than a compiler could take. */
MirroredStatus preview_write(const char *source, Text *text);

#endif
