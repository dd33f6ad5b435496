/* The program around a user's kernel: gather, call, scatter. Its operands and words are in
 * layout.h, and its macros in kernels/wrapper.h. In it, for argument i and map m:
 *
 *   data<i>, map<m>   the buffers
 *   rows<m>           the map's row for one element
 *   values<i>         what the kernel sees of the argument
 *   lanes<i>          the same for a batch of elements, [value][lane]
 *   total<i>          what one worker has reduced of a Global, [value][lane] */
#ifndef PARLOOP_WRAPPER_H
#define PARLOOP_WRAPPER_H

#include "parloop/layout.h"

void wrapper_write(const Signature *signature, const Layout *layout, const Executor *executor,
                   const Element *element, ProgramSource *source);

/* ---- Between wrapper.c and wrapper_element.c ---- */

typedef struct {
  const Signature *signature;
  const Layout *layout;
  const Element *element;
  Text *text;
} Writer;

/* A short piece of generated code. */
typedef struct {
  char text[128];
} Phrase;

Phrase phrase(const char *format, ...) PRINTF_LIKE(1);

/* The head of a loop of `index` up to count. */
Phrase each(const Writer *writer, const char *index, size_t count);

static inline const char *index_type(size_t rows) {
  return needs_wide_index(rows) ? "uint64_t" : "uint32_t";
}

static inline const char *value_type(const Argument *argument) {
  return type_info(argument->type)->c_name;
}

/* The file-scope functions that the next two need. */
void write_helpers(const Writer *writer);

/* Statements that run the element of turn `at`, or the batch that starts there. */
void write_element(const Writer *writer);
void write_batch(const Writer *writer);

#endif
