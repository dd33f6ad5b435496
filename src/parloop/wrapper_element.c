/* The part of a wrapper that runs one element, or one batch of them. */
#include "launch/source.h"
#include "parloop/wrapper.h"

/* With maps, a batch goes through arrays of lanes, so that the kernel is vectorised by itself, and
 * stores that conflict happen one at a time. */
static bool is_staged(const Writer *writer) {
  return writer->layout->lanes > 1 && writer->signature->map_count;
}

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

void write_helpers(const Writer *writer) {
  for (size_t i = 0; i < writer->signature->count; i++) {
    const Argument *argument = &writer->signature->arguments[i];
    if (layout_is_atomic(writer->layout, argument)) write_atomic(writer, i);
    if (!is_staged(writer) || !argument_is_dat(argument) || !argument_loads(argument)) continue;
    if (!argument_has_whole_rows(argument)) {
      text_line(writer->text, "MIRRORED_GATHER_ONE(mirrored_gather%zu, %s, %zu, %zu)", i,
                value_type(argument), argument->stride, argument->first);
      continue;
    }
    bool has_vectors = !type_is_complex(argument->type) && type_info(argument->type)->size >= 4;
    text_line(writer->text, "MIRRORED_GATHER%s(mirrored_gather%zu, %s, %zu)",
              has_vectors ? "_PAIRS" : "", i, value_type(argument), argument->components);
  }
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

/* Fills the values, calls the kernel, and adds to the totals of that lane. */
static void write_call(const Writer *writer, const char *lane, bool from_lanes) {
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

static bool is_stored_dat(const Argument *argument) {
  return argument_is_dat(argument) && argument_stores(argument);
}

static void write_stores(const Writer *writer, bool from_lanes) {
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

/* ---- Batches ---- */

/* One column of the map at a time, for all its arguments, so that its indices stay in registers. */
static void write_gathers_through(const Writer *writer, size_t m) {
  size_t arity = writer->signature->maps[m]->arity;
  text_line(writer->text, "%s {", each(writer, "r", arity).text);
  for (size_t i = 0; i < writer->signature->count; i++) {
    const Argument *argument = &writer->signature->arguments[i];
    if (argument->kind != ARGUMENT_INDIRECT || argument->map != m || !argument_loads(argument))
      continue;
    text_line(
        writer->text,
        "mirrored_gather%zu(&loaded%zu[r * %zu][slot], data%zu, rows%zu[r], rows%zu[r + %zu], "
        "rows%zu[r + %zu], rows%zu[r + %zu]);",
        i, i, argument->components, i, m, m, arity, m, 2 * arity, m, 3 * arity);
  }
  text_line(writer->text, "}");
}

/* The rows of a wide map lie in more places than a CPU can follow by itself. Neighbours share most
 * of their cache lines, so one element in four is enough. */
static void write_prefetches(const Writer *writer, size_t m) {
  enum { WIDE_ARITY = 8 };
  const size_t arity = writer->signature->maps[m]->arity;
  if (arity < WIDE_ARITY || writer->signature->maps[m]->allows_negative) return;
  Text *text = writer->text;
  text_line(text, "if (MIRRORED_AHEAD && at + lane + MIRRORED_AHEAD < stop) %s {",
            each(writer, "r", arity).text);
  for (size_t i = 0; i < writer->signature->count; i++) {
    const Argument *argument = &writer->signature->arguments[i];
    if (argument->kind == ARGUMENT_INDIRECT && argument->map == m)
      text_line(text,
                "MIRRORED_FETCH_AHEAD(data%zu + (size_t)rows%zu[MIRRORED_AHEAD * %zu + r] * %zu);",
                i, m, arity, argument->stride);
  }
  text_line(text, "}");
}

static void write_gathers(const Writer *writer) {
  const Signature *signature = writer->signature;
  Text *text = writer->text;
  text_line(text, "MIRRORED_ROLLED for (size_t slot = 0; slot < MIRRORED_WIDTH; slot += 4) {");
  text_line(text, "const size_t lane = first_lane + slot;");
  if (writer->layout->order_operand != NO_OPERAND) {
    text_line(text, "size_t e[4];");
    text_line(text, "MIRRORED_EACH(j, 4) e[j] = %s;", element_of(writer, "at + lane + j").text);
  }
  for (size_t i = 0; i < signature->count; i++)
    if (signature->arguments[i].kind == ARGUMENT_DIRECT && argument_loads(&signature->arguments[i]))
      text_line(text, "mirrored_gather%zu(&loaded%zu[0][slot], data%zu, e[0], e[1], e[2], e[3]);",
                i, i, i);
  write_rows(writer, "at + lane");
  for (size_t m = 0; m < signature->map_count; m++) {
    write_gathers_through(writer, m);
    write_prefetches(writer, m);
  }
  text_line(text, "}");
}

/* A scatter is as slow as its loads and stores are many, so short rows are loaded two at a time. */
static void write_scatter_rows(const Writer *writer, size_t m) {
  enum { SHORT_ARITY = 8 };
  const MirroredMap *map = writer->signature->maps[m];
  const size_t arity = map->arity;
  if (!(writer->layout->stored_maps >> m & 1)) return;
  if (arity < 2 || arity > SHORT_ARITY || map->allows_negative || has_wide_targets(map)) {
    write_rows_of(writer, m, "at + lane");
  } else {
    text_line(writer->text, "MIRRORED_ROWS_IN_PAIRS(rows%zu, map%zu + (at + lane) * %zu, %zu);", m,
              m, arity, arity);
  }
}

/* Takes lanes far apart in turn: neighbours store into the same rows, and wait for each other. */
static void write_scatters(const Writer *writer) {
  enum { FEW_VALUES = 4 };
  const Signature *signature = writer->signature;
  Text *text = writer->text;
  size_t values = 0;
  for (size_t i = 0; i < signature->count; i++)
    if (is_stored_dat(&signature->arguments[i])) values += argument_width(&signature->arguments[i]);
  const int parts = values <= FEW_VALUES ? 8 : 4;
  text_line(text, "MIRRORED_ROLLED for (size_t i = 0; i < MIRRORED_LANES / %d; i++) {", parts);
  text_line(text, "MIRRORED_EACH(part, %d) {", parts);
  text_line(text, "const size_t lane = part * (MIRRORED_LANES / %d) + i;", parts);
  write_element_index(writer, "at + lane");
  for (size_t m = 0; m < signature->map_count; m++) write_scatter_rows(writer, m);
  write_stores(writer, true);
  text_line(text, "}");
  text_line(text, "}");
}

static void declare_lanes(const Writer *writer, size_t i, const char *name, const char *count) {
  const Argument *argument = &writer->signature->arguments[i];
  text_line(writer->text, "%s %s%zu[%zu][%s] __attribute__((aligned(64)));", value_type(argument),
            name, i, argument_width(argument), count);
}

static void write_staged_batch(const Writer *writer) {
  const Signature *signature = writer->signature;
  Text *text = writer->text;
  for (size_t i = 0; i < signature->count; i++)
    if (is_stored_dat(&signature->arguments[i]))
      declare_lanes(writer, i, "lanes", "MIRRORED_LANES");
  text_line(text, "MIRRORED_ROLLED for (size_t first_lane = 0; first_lane < MIRRORED_LANES; "
                  "first_lane += MIRRORED_WIDTH) {");
  for (size_t i = 0; i < signature->count; i++)
    if (argument_is_dat(&signature->arguments[i]) && argument_loads(&signature->arguments[i]))
      declare_lanes(writer, i, "loaded", "MIRRORED_WIDTH");
  write_gathers(writer);

  text_line(text,
            "MIRRORED_VECTORISE_WIDTH for (size_t slot = 0; slot < MIRRORED_WIDTH; slot++) {");
  text_line(text, "const size_t lane = first_lane + slot;");
  write_call(writer, "lane", true);
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    if (!is_stored_dat(argument)) continue;
    text_line(text, "%s lanes%zu[k][lane] = values%zu[k];",
              each(writer, "k", argument_width(argument)).text, i, i);
  }
  text_line(text, "}");
  text_line(text, "}");
  write_scatters(writer);
}

void write_batch(const Writer *writer) {
  if (is_staged(writer)) {
    write_staged_batch(writer);
    return;
  }
  text_line(writer->text,
            "MIRRORED_VECTORISE_CALLS for (size_t lane = 0; lane < MIRRORED_LANES; lane++) {");
  write_indices(writer, "at + lane");
  write_call(writer, "lane", false);
  write_stores(writer, false);
  text_line(writer->text, "}");
}
