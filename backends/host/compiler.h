/* Turns C text into loaded code with the system's compiler: $MIRRORED_CC, else $CC, else the first
 * of cc, gcc and clang on the PATH. No shell is involved. */
#ifndef HOST_COMPILER_H
#define HOST_COMPILER_H

#include "backend/backend.h"
#include "stack.h"

/* All zeros until it has been looked for. */
typedef struct {
  Text command; /* the program's path and any arguments, each ending in a NUL */
  Text description;
} Compiler;

/* UNAVAILABLE if there is none. Starts no process. */
MirroredStatus compiler_find(Compiler *compiler);
void compiler_free(Compiler *compiler);

/* binary gets the bytes of a shared object, and frames what its functions keep on the stack. */
MirroredStatus compiler_run(Compiler *compiler, const Source *source, Text *binary, Frames *frames);

#endif
