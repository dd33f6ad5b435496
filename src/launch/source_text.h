/* Where a user's source enters the library. All that follows sees one form of it, so a file gives
 * the same program and the same key in the cache, whichever editor saved it. */
#ifndef LAUNCH_SOURCE_TEXT_H
#define LAUNCH_SOURCE_TEXT_H

#include <mirrored/status.h>

/* Replaces *kept, which is NULL or on the heap, by a copy of source whose lines end in LF and start
 * with no byte-order mark. Files that have been joined have such marks after the first line too. */
MirroredStatus source_text_assign(char **kept, const char *source);

/* Returns the status. If that is COMPILE, the message first points out any no-break space in the
 * code, which text from a web page has, and which compilers show as a space or as bytes. */
MirroredStatus source_text_explain(const char *source, MirroredStatus status);

#endif
