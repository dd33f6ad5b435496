/* What a user adds to a compilation: definitions, and flags for each language. All zeros is none.
 */
#ifndef LAUNCH_SETTINGS_H
#define LAUNCH_SETTINGS_H

#include "device/programs.h"

enum { LANGUAGE_COUNT = MIRRORED_LANGUAGE_CUDA + 1 };

typedef struct {
  Text definitions;           /* a #define line for each */
  Text flags[LANGUAGE_COUNT]; /* as in Source */
  Text shown;                 /* the program that the user last asked to see */
} Settings;

MirroredStatus language_check(MirroredLanguage language);
const char *language_name(MirroredLanguage language);

/* These two are the public calls of compilation.h. If they fail, nothing has changed. */
MirroredStatus settings_define(Settings *settings, const char *name, const char *value);
MirroredStatus settings_set_flags(Settings *settings, MirroredLanguage language, const char *flags);

/* Writes the definitions and then the source, whose lines keep their numbers. */
MirroredStatus settings_prefix(const Settings *settings, const char *source, Text *text);

/* Gives a program the flags of its language. */
void settings_apply(const Settings *settings, MirroredLanguage language, ProgramSource *source);

/* Takes the text over, and keeps it until the next call. */
const char *settings_show(Settings *settings, Text *text);

void settings_free(Settings *settings);

#endif
