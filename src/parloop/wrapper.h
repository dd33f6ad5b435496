/* The program around a user's kernel: gather, call, scatter. Its operands and words are in
 * layout.h, and its macros in kernels/wrapper.h. In it, for argument i and map m:
 *
 *   data<i>, map<m>   the buffers
 *   rows<m>           the map's row for one element
 *   values<i>         what the kernel sees of the argument, and of those joined to it
 *   step              in a column, how many cells lie below this one
 *   loaded<i>         what has been gathered for some lanes of a batch, [value][slot]
 *   lanes<i>          what is to be stored for a batch of elements, [value][lane]
 *   total<i>          what one worker has reduced of a Global, [value][lane] */
#ifndef PARLOOP_WRAPPER_H
#define PARLOOP_WRAPPER_H

#include "parloop/layout.h"

void wrapper_write(const Signature *signature, const Layout *layout, const Executor *executor,
                   const Element *element, ProgramSource *source);

/* ---- Between the files wrapper*.c ---- */

typedef struct {
  const Signature *signature;
  const Layout *layout;
  const Element *element;
  Text *text;
} Writer;

/* A short piece of generated code. */
typedef struct {
  char text[192];
} Phrase;

Phrase phrase(const char *format, ...) PRINTF_LIKE(1);

/* The head of a loop of `index` up to count. */
Phrase each(const Writer *writer, const char *index, size_t count);

static inline const char *value_type(const Argument *argument) {
  return type_info(argument->type)->c_name;
}

static inline bool is_stored_dat(const Argument *argument) {
  return argument_is_dat(argument) && argument_stores(argument);
}

/* wrapper.c: declares an operand, unless it is NO_OPERAND, or a word. */
void write_buffer(const Writer *writer, bool is_stored, const char *type, const char *name,
                  size_t operand);
void write_word(const Writer *writer, const char *name, Word word);

/* ---- wrapper_cells.c ---- */

/* The type of a map's values. */
const char *row_type(const MirroredMap *map);

/* The element of that turn. */
Phrase element_of(const Writer *writer, const char *turn);

/* At file scope, the offsets of extruded maps. */
void write_offsets(const Writer *writer);

/* For a turn, these declare `element`, one rows<m>, all of them, and both. Not for columns. */
void write_element_index(const Writer *writer, const char *turn);
void write_rows_of(const Writer *writer, size_t m, const char *turn);
void write_rows(const Writer *writer, const char *turn);
void write_indices(const Writer *writer, const char *turn);

/* The same for the turn `at`, in a block that runs once for each of its cells. */
void open_cells(const Writer *writer);
void close_cells(const Writer *writer);

/* ---- wrapper_element.c ---- */

/* The file-scope functions that an element needs. */
void write_atomics(const Writer *writer);

/* Fills the values, calls the kernel, and adds to the totals of that lane. */
void write_call(const Writer *writer, const char *lane, bool from_lanes);
void write_stores(const Writer *writer, bool from_lanes);

/* Statements that run the element of turn `at`. */
void write_element(const Writer *writer);

/* ---- wrapper_batch.c: the same for the batch that starts there ---- */

void write_gatherers(const Writer *writer);
void write_batch(const Writer *writer);

/* ---- wrapper_globals.c, in the order that they come in a program ---- */

void write_located_types(const Writer *writer);
void write_globals(const Writer *writer);

/* Adds what one call has left to the totals of that lane. */
void write_totals(const Writer *writer, const char *lane);

/* From each group's totals to its slot; and, in mirrored_finish, from the slots to the Globals. */
void write_partials(const Writer *writer);
void write_results(const Writer *writer);

#endif
