/* The part of a wrapper that runs one element. */
#include "launch/source.h"
#include "parloop/wrapper.h"

static void write_atomic(const Writer *writer, size_t i) {
  const Argument *argument = &writer->signature->arguments[i];
  const TypeInfo *part = type_info(type_info(argument->type)->part);
  const char *type = value_type(argument);
  size_t bits = 8 * part->size;
  if (type_is_complex(argument->type)) {
    text_line(writer->text, "MIRRORED_ATOMIC_COMPLEX_SUM(mirrored_combine%zu, %s, %s, %zu)", i,
              type, part->c_name, bits);
  } else if (argument->access == MIRRORED_INC) {
    text_line(writer->text, "MIRRORED_ATOMIC_%s_SUM(mirrored_combine%zu, %s, %zu)",
              type_is_integer(argument->type) ? "INTEGER" : "REAL", i, type, bits);
  } else {
    text_line(writer->text, "MIRRORED_ATOMIC_SWAPS(mirrored_combine%zu, %s, %zu, %s)", i, type,
              bits, source_combiner(argument->access));
  }
}

void write_atomics(const Writer *writer) {
  for (size_t i = 0; i < writer->signature->count; i++)
    if (layout_is_atomic(writer->layout, &writer->signature->arguments[i])) write_atomic(writer, i);
}

/* ---- Phrases for the values of a Dat: row r, component c ---- */

static Phrase each_value(const Writer *writer, const Argument *argument) {
  Phrase components = each(writer, "c", argument->components);
  if (argument->kind != ARGUMENT_INDIRECT) return components;
  return phrase("%s %s", each(writer, "r", argument->rows).text, components.text);
}

static Phrase in_values(const Argument *argument) {
  if (argument->kind != ARGUMENT_INDIRECT) return phrase("c");
  return phrase("r * %zu + c", argument->components);
}

static Phrase in_data(const Argument *argument, size_t i) {
  Phrase row = argument->kind == ARGUMENT_INDIRECT ? phrase("(size_t)rows%zu[r]", argument->map)
                                                   : phrase("element");
  Phrase first = argument->first ? phrase("%zu + ", argument->first) : phrase("%s", "");
  return phrase("data%zu[%s * %zu + %sc]", i, row.text, argument->stride, first.text);
}

/* ---- Steps ---- */

/* Of the two zeros, only -0.0 changes no sum, so that the compiler may drop the first addition. */
static const char *first_value(const Argument *argument) {
  if (argument->access == MIRRORED_INC && type_info(argument->type)->kind == KIND_REAL)
    return "-0.0f";
  return source_identity(argument->access, argument->type);
}

static void declare_values(const Writer *writer, const Passed *passed) {
  const Argument *arguments = writer->signature->arguments;
  const size_t first = passed->arguments.begin;
  const char *type = value_type(&arguments[first]);
  const char *space = passed->home == HOME_SCRATCH ? "MIRRORED_GLOBAL " : "";
  if (passed->home == HOME_SCRATCH) {
    text_line(writer->text, "%s%s *const values%zu = (%s%s *)(scratch + %zu);", space, type, first,
              space, type, passed->scratch_offset);
  } else {
    text_line(writer->text, "%s values%zu[%zu];", type, first, size_max(passed->width, 1));
  }
  for (size_t i = first + 1; i < passed->arguments.end; i++)
    text_line(writer->text, "%s%s *const values%zu = values%zu + %zu;", space, type, i, i - 1,
              argument_width(&arguments[i - 1]));
}

static void fill_values(const Writer *writer, size_t i, bool from_lanes) {
  const Argument *argument = &writer->signature->arguments[i];
  Text *text = writer->text;
  Phrase all = each(writer, "k", argument_width(argument));
  if (!argument_has_data(argument)) {
    Phrase index = argument->kind == ARGUMENT_LAYER ? phrase("bottom + step")
                   : from_lanes                     ? element_of(writer, "at + lane")
                                                    : phrase("element");
    if (argument->kind == ARGUMENT_ELEMENT)
      index = phrase("MIRRORED_PARAMETER(%d) + (%s)", WORD_ORIGIN, index.text);
    text_line(text, "values%zu[0] = (%s)(%s);", i, value_type(argument), index.text);
  } else if (!argument_loads(argument)) {
    text_line(text, "%s values%zu[k] = %s;", all.text, i, first_value(argument));
  } else if (argument->kind == ARGUMENT_GLOBAL) {
    text_line(text, "%s values%zu[k] = %s%zu[k];", all.text, i,
              writer->layout->is_small ? "given" : "data", i);
  } else if (from_lanes) {
    text_line(text, "%s values%zu[k] = loaded%zu[k][slot];", all.text, i, i);
  } else {
    Phrase guard = argument_skips(writer->signature, argument)
                       ? phrase("rows%zu[r] < 0 ? (%s)0 : ", argument->map, value_type(argument))
                       : phrase("%s", "");
    text_line(text, "%s values%zu[%s] = %s%s;", each_value(writer, argument).text, i,
              in_values(argument).text, guard.text, in_data(argument, i).text);
  }
}

static bool is_unused(const Writer *writer, const Passed *passed) {
  return writer->signature->arguments[passed->arguments.begin].kind == ARGUMENT_UNUSED;
}

void write_call(const Writer *writer, const char *lane, bool from_lanes) {
  const Layout *layout = writer->layout;
  Text *text = writer->text;
  for (size_t p = 0; p < layout->passed_count; p++) {
    const Passed *passed = &layout->passed[p];
    if (passed->home == HOME_DATA || is_unused(writer, passed)) continue;
    declare_values(writer, passed);
    for (size_t i = passed->arguments.begin; i < passed->arguments.end; i++)
      fill_values(writer, i, from_lanes);
  }
  text_printf(text, "%*smirrored_element(", 2 * text->depth, "");
  for (size_t p = 0; p < layout->passed_count; p++) {
    const Passed *passed = &layout->passed[p];
    Phrase values =
        phrase(passed->home == HOME_DATA ? "data%zu" : "values%zu", passed->arguments.begin);
    text_printf(text, "%s%s", p ? ", " : "", is_unused(writer, passed) ? "0" : values.text);
  }
  text_add(text, ");\n");
  write_totals(writer, lane);
}

void write_stores(const Writer *writer, bool from_lanes) {
  for (size_t i = 0; i < writer->signature->count; i++) {
    const Argument *argument = &writer->signature->arguments[i];
    if (!is_stored_dat(argument)) continue;
    Phrase all = each_value(writer, argument);
    if (argument_skips(writer->signature, argument))
      all = phrase("%s if (rows%zu[r] >= 0)", all.text, argument->map);
    Phrase place = in_data(argument, i);
    Phrase value = from_lanes ? phrase("lanes%zu[%s][lane]", i, in_values(argument).text)
                              : phrase("values%zu[%s]", i, in_values(argument).text);
    if (layout_is_atomic(writer->layout, argument)) {
      text_line(writer->text, "%s mirrored_combine%zu(&%s, %s);", all.text, i, place.text,
                value.text);
    } else if (argument->access == MIRRORED_MIN || argument->access == MIRRORED_MAX) {
      text_line(writer->text, "%s %s = %s(%s, %s);", all.text, place.text,
                source_combiner(argument->access), place.text, value.text);
    } else {
      text_line(writer->text, "%s %s %s %s;", all.text, place.text,
                argument->access == MIRRORED_INC ? "+=" : "=", value.text);
    }
  }
}

/* It adds to the last lane's totals. GCC would keep the first lane's in a register, across the
 * batches too, and then could not vectorise them. */
void write_element(const Writer *writer) {
  open_cells(writer);
  write_call(writer, "MIRRORED_LANES - 1", false);
  write_stores(writer, false);
  close_cells(writer);
}
