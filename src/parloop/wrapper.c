/* The kernels of a wrapper, and which elements a worker takes. */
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

void write_buffer(const Writer *writer, bool is_stored, const char *type, const char *name,
                  size_t operand) {
  if (operand == NO_OPERAND) return;
  text_line(writer->text, "%sMIRRORED_GLOBAL %s *const %s = MIRRORED_OPERAND(%s, %zu);",
            is_stored ? "" : "const ", type, name, type, operand);
}

void write_word(const Writer *writer, const char *name, Word word) {
  text_line(writer->text, "const size_t %s = MIRRORED_PARAMETER(%d);", name, (int)word);
}

static void write_buffers(const Writer *writer) {
  const Signature *signature = writer->signature;
  const Layout *layout = writer->layout;
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    if (argument_has_data(argument))
      write_buffer(writer, argument_stores(argument), value_type(argument),
                   phrase("data%zu", i).text, i);
  }
  for (size_t m = 0; m < signature->map_count; m++)
    write_buffer(writer, false, row_type(signature->maps[m]), phrase("map%zu", m).text,
                 signature->count + m);
  const char *own_index = has_wide_elements(signature->set) ? "uint64_t" : "uint32_t";
  write_buffer(writer, false, own_index, "order", layout->order_operand);
  write_buffer(writer, false, own_index, "block_order", layout->block_order_operand);
  if (layout->order_operand != NO_OPERAND && signature->map_count)
    write_word(writer, "has_order", WORD_HAS_ORDER);
  write_buffer(writer, false, "int32_t", "layers", layout->layers_operand);
  if (layout->scratch_operand != NO_OPERAND)
    text_line(writer->text,
              "MIRRORED_GLOBAL char *const scratch = MIRRORED_OPERAND(char, %zu) + "
              "(size_t)(MIRRORED_GROUP * %zu + MIRRORED_ITEM) * %zu;",
              layout->scratch_operand, layout->group_size, layout->scratch_bytes);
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
  if (writer->layout->spreads_columns) {
    write_word(writer, "spread", WORD_SPREAD);
    text_line(text, "for (size_t unit = worker < workers ? first + worker : end; unit < end; "
                    "unit += workers) {");
    text_line(text, "const size_t at = base + unit / spread;");
  } else {
    text_line(text, "for (size_t at = base + (worker < workers ? first + worker : end); "
                    "at < base + end; at += workers) {");
  }
  write_element(writer);
  text_line(text, "}");
}

void wrapper_write(const Signature *signature, const Layout *layout, const Executor *executor,
                   const Element *element, ProgramSource *source) {
  Text *text = &source->text;
  const Writer writer = {signature, layout, element, text};
  const Frame frame = {executor, layout->operands, WORD_COUNT, element_uses_complex(element)};
  source_begin(source, &frame);
  text_line(text, "#define MIRRORED_LANES %zu", layout->lanes);
  if (layout->has_doubles_alone) text_line(text, "#define MIRRORED_DOUBLES_ALONE");
  text_add(text, parloop_wrapper_text);
  write_atomics(&writer);
  write_gatherers(&writer);
  write_offsets(&writer);
  write_located_types(&writer);
  element_declare(element, text);

  source_open_run(source, &frame, layout->group_size);
  write_buffers(&writer);
  write_globals(&writer);
  write_word(&writer, "base", WORD_BASE);
  write_word(&writer, "first", WORD_FIRST);
  write_word(&writer, "end", WORD_END);
  write_word(&writer, "workers", WORD_WORKERS);
  (layout->strategy == STRATEGY_BLOCKS ? write_blocks : write_items)(&writer);
  write_partials(&writer);
  text_line(text, "}");

  if (layout->slot_bytes) {
    source_open_finish(source, &frame, layout->group_size);
    write_results(&writer);
    text_line(text, "}");
  }
  element_define(element, text);
}
