/* The kernels of a wrapper: which elements a worker takes, and how Globals are reduced. */
#include "parloop/wrapper.h"

#include <stdarg.h>
#include <stdio.h>

#include "launch/source.h"

extern const char parloop_wrapper_text[];

Phrase phrase(const char *format, ...) {
  Phrase made;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(made.text, sizeof made.text, format, arguments);
  va_end(arguments);
  return made;
}

Phrase each(const Writer *writer, const char *index, size_t count) {
  return phrase("MIRRORED_EACH%s(%s, %zu)", writer->layout->is_small ? "" : "_ROLLED", index,
                count);
}

/* ---- What a kernel starts with ---- */

static void write_buffer(const Writer *writer, bool is_stored, const char *type, const char *name,
                         size_t operand) {
  if (operand == NO_OPERAND) return;
  text_line(writer->text, "%sMIRRORED_GLOBAL %s *const %s = MIRRORED_OPERAND(%s, %zu);",
            is_stored ? "" : "const ", type, name, type, operand);
}

static void write_word(const Writer *writer, const char *name, Word word) {
  text_line(writer->text, "const size_t %s = MIRRORED_PARAMETER(%d);", name, (int)word);
}

static void write_buffers(const Writer *writer) {
  const Signature *signature = writer->signature;
  const Layout *layout = writer->layout;
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    write_buffer(writer, argument_stores(argument), value_type(argument), phrase("data%zu", i).text,
                 i);
  }
  for (size_t m = 0; m < signature->map_count; m++)
    write_buffer(writer, false, index_type(signature->maps[m]->to->rows), phrase("map%zu", m).text,
                 signature->count + m);
  const char *own_index = index_type(signature->set->size);
  write_buffer(writer, false, own_index, "order", layout->order_operand);
  write_buffer(writer, false, own_index, "block_order", layout->block_order_operand);
  if (layout->order_operand != NO_OPERAND) write_word(writer, "has_order", WORD_HAS_ORDER);
}

/* A READ Global is copied once, since the compiler cannot tell that no store changes it. */
static void write_globals(const Writer *writer) {
  for (size_t i = 0; i < writer->signature->count; i++) {
    const Argument *argument = &writer->signature->arguments[i];
    if (argument->kind != ARGUMENT_GLOBAL || writer->element->arguments[i].is_in_buffer) continue;
    size_t extent = size_max(argument->components, 1);
    Phrase all = each(writer, "k", argument->components);
    if (argument_stores(argument)) {
      text_line(writer->text, "%s total%zu[%zu][MIRRORED_LANES];", value_type(argument), i, extent);
      text_line(writer->text,
                "%s MIRRORED_EACH_ROLLED(lane, MIRRORED_LANES) total%zu[k][lane] = %s;", all.text,
                i, source_identity(argument->access, argument->type));
    } else if (writer->layout->is_small) {
      text_line(writer->text, "%s given%zu[%zu];", value_type(argument), i, extent);
      text_line(writer->text, "%s given%zu[k] = data%zu[k];", all.text, i, i);
    }
  }
}

/* ---- A worker's elements ---- */

static void write_blocks(const Writer *writer) {
  Text *text = writer->text;
  write_word(writer, "block_size", WORD_BLOCK_SIZE);
  write_word(writer, "size", WORD_SIZE);
  bool may_have_order = writer->layout->block_order_operand != NO_OPERAND;
  if (may_have_order) write_word(writer, "listed_at", WORD_BLOCK_ORDER);
  text_line(text, "for (size_t turn = first + MIRRORED_GROUP; turn < end; turn += workers) {");
  text_line(text, "const size_t done = %s * block_size;",
            may_have_order ? "(listed_at ? block_order[listed_at - 1 + turn] : turn)" : "turn");
  text_line(text,
            "const size_t stop = base + (size - done < block_size ? size : done + block_size);");
  text_line(text, "size_t at = base + done;");
  if (writer->layout->lanes > 1) {
    text_line(text, "for (; at + MIRRORED_LANES <= stop; at += MIRRORED_LANES) {");
    write_batch(writer);
    text_line(text, "}");
  }
  text_line(text, "MIRRORED_ROLLED for (; at < stop; at++) {");
  write_element(writer);
  text_line(text, "}");
  text_line(text, "}");
}

static void write_items(const Writer *writer) {
  Text *text = writer->text;
  text_line(text, "const size_t worker = MIRRORED_GROUP * %zu + MIRRORED_ITEM;",
            writer->layout->group_size);
  text_line(text, "for (size_t at = base + (worker < workers ? first + worker : end); "
                  "at < base + end; at += workers) {");
  write_element(writer);
  text_line(text, "}");
}

/* ---- Reductions ---- */

static void write_reduction_names(const Writer *writer) {
  const Layout *layout = writer->layout;
  write_buffer(writer, true, "char", "partials", layout->partials_operand);
  write_word(writer, "filled", WORD_FILLED);
  bool is_declared[TYPE_COUNT] = {0};
  for (size_t i = 0; i < writer->signature->count && layout->group_size > 1; i++) {
    const Argument *argument = &writer->signature->arguments[i];
    if (!argument_is_reduced_global(argument) || is_declared[argument->type]) continue;
    is_declared[argument->type] = true;
    text_line(writer->text, "MIRRORED_LOCAL %s shared_%s[%zu];", value_type(argument),
              type_info(argument->type)->name, layout->group_size);
  }
}

static void write_group_reduction(const Writer *writer, const Argument *argument) {
  if (writer->layout->group_size == 1) return;
  text_line(writer->text, "MIRRORED_GROUP_REDUCE(%s, result, shared_%s, %zu);",
            source_combiner(argument->access), type_info(argument->type)->name,
            writer->layout->group_size);
}

/* Value k of Global i, in a slot. */
static Phrase in_slot(const Writer *writer, size_t i, const char *slot) {
  return phrase("((MIRRORED_GLOBAL %s *)(partials + %s * %zu + %zu))[k]",
                value_type(&writer->signature->arguments[i]), slot, writer->layout->slot_bytes,
                writer->layout->slot_offsets[i]);
}

static void write_partial(const Writer *writer, size_t i) {
  const Argument *argument = &writer->signature->arguments[i];
  const char *combine = source_combiner(argument->access);
  Text *text = writer->text;
  text_line(text, "MIRRORED_ROLLED for (size_t k = 0; k < %zu; k++) {", argument->components);
  text_line(text, "%s result = total%zu[k][0];", value_type(argument), i);
  if (writer->layout->lanes > 1)
    text_line(text,
              "for (size_t lane = 1; lane < MIRRORED_LANES; lane++) result = %s(result, "
              "total%zu[k][lane]);",
              combine, i);
  write_group_reduction(writer, argument);
  text_line(text, "if (MIRRORED_ITEM == 0) {");
  text_line(text, "MIRRORED_GLOBAL %s *partial = &%s;", value_type(argument),
            in_slot(writer, i, "MIRRORED_GROUP").text);
  text_line(text, "if (MIRRORED_GROUP < filled) result = %s(*partial, result);", combine);
  text_line(text, "*partial = result;");
  text_line(text, "}");
  text_line(text, "}");
}

/* Every group enters the loop: each barrier that a group might skip doubles PoCL's time to compile.
 */
static void write_result(const Writer *writer, size_t i) {
  const Argument *argument = &writer->signature->arguments[i];
  const char *combine = source_combiner(argument->access);
  Text *text = writer->text;
  write_buffer(writer, true, value_type(argument), phrase("data%zu", i).text, i);
  text_line(text, "for (size_t start = 0; start < %zu; start += MIRRORED_GROUPS) {",
            argument->components);
  text_line(text, "const size_t k = start + MIRRORED_GROUP, slots = k < %zu ? filled : 0;",
            argument->components);
  text_line(text, "%s result = %s;", value_type(argument),
            source_identity(argument->access, argument->type));
  text_line(text, "for (size_t slot = MIRRORED_ITEM; slot < slots; slot += %zu) {",
            writer->layout->group_size);
  text_line(text, "const %s partial = %s;", value_type(argument), in_slot(writer, i, "slot").text);
  text_line(text, "result = %s(result, partial);", combine);
  text_line(text, "}");
  write_group_reduction(writer, argument);
  text_line(text, "if (MIRRORED_ITEM == 0 && slots)");
  text_line(text, "  data%zu[k] = MIRRORED_PARAMETER(%d) ? result : %s(data%zu[k], result);", i,
            WORD_CONTRIBUTES, combine, i);
  text_line(text, "}");
}

static void write_for_reduced_globals(const Writer *writer,
                                      void (*write)(const Writer *writer, size_t i)) {
  if (!writer->layout->slot_bytes) return;
  write_reduction_names(writer);
  for (size_t i = 0; i < writer->signature->count; i++)
    if (argument_is_reduced_global(&writer->signature->arguments[i])) write(writer, i);
}

void wrapper_write(const Signature *signature, const Layout *layout, const Executor *executor,
                   const Element *element, ProgramSource *source) {
  Text *text = &source->text;
  const Writer writer = {signature, layout, element, text};
  const Frame frame = {executor, layout->operands, WORD_COUNT, element_uses_complex(element)};
  source_begin(source, &frame);
  text_add(text, parloop_wrapper_text);
  text_line(text, "#define MIRRORED_LANES %zu", layout->lanes);
  write_helpers(&writer);
  element_declare(element, text);

  source_open_run(source, &frame, layout->group_size);
  write_buffers(&writer);
  write_globals(&writer);
  write_word(&writer, "base", WORD_BASE);
  write_word(&writer, "first", WORD_FIRST);
  write_word(&writer, "end", WORD_END);
  write_word(&writer, "workers", WORD_WORKERS);
  (layout->strategy == STRATEGY_BLOCKS ? write_blocks : write_items)(&writer);
  write_for_reduced_globals(&writer, write_partial);
  text_line(text, "}");

  if (layout->slot_bytes) {
    source_open_finish(source, &frame, layout->group_size);
    write_for_reduced_globals(&writer, write_result);
    text_line(text, "}");
  }
  element_define(element, text);
}
