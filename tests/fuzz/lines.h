/* Shows whether a rewritten text keeps its line numbers, through numbers that say where they began.
 */
#ifndef FUZZ_LINES_H
#define FUZZ_LINES_H

#include "fuzz.h"

/* Copies source with a mark in place of each number that is just 1 or 2. Every line stays. False,
 * with nothing written, for a source that numbers its own lines or has a stray #. */
bool lines_mark(const char *source, Text *marked);

/* Each mark that the program has must be on its own line there, whether the compiler takes the
 * groups of #if or skips them. Copies may be elsewhere. If `keeps_all`, none may be missing. */
void lines_check(const char *marked, const char *program, bool keeps_all);

#endif
