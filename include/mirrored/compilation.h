/* How a loop is compiled: definitions, the compiler's flags, and the program that is generated. */
#ifndef MIRRORED_COMPILATION_H
#define MIRRORED_COMPILATION_H

#include <mirrored/parloop.h>

MIRRORED_BEGIN_DECLS

/* Those that kernels are compiled in. */
typedef enum {
  MIRRORED_LANGUAGE_C, /* the host side of every context, and the device of "host" and "debug" */
  MIRRORED_LANGUAGE_OPENCL,
  MIRRORED_LANGUAGE_CUDA,
} MirroredLanguage;

/* What the active side compiles. [query] */
MIRRORED_API MirroredLanguage mirrored_context_language(const MirroredContext *context);

/* As if `#define name value` came before the source. value is one line with no comment; it replaces
 * an earlier one, and NULL removes the definition. This call and the next make the following run
 * compile again.
 * [keeps nothing | ARGUMENT MEMORY | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_define(MirroredParloop *loop, const char *name,
                                                    const char *value);

/* Words with spaces between them, which that language's compiler gets after the library's own. No
 * shell reads them. They replace the earlier ones; NULL is none.
 * [keeps nothing | ARGUMENT MEMORY | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_set_flags(MirroredParloop *loop,
                                                       MirroredLanguage language,
                                                       const char *flags);

/* The whole program for the active side and the arguments so far. Nothing is compiled, so it works
 * for a source that has errors. The text lasts until the next such call.
 * [lends text | ARGUMENT MEMORY UNAVAILABLE | no copy | local] */
MIRRORED_API MirroredStatus mirrored_parloop_program(MirroredParloop *loop, const char **text);

MIRRORED_END_DECLS

#endif
