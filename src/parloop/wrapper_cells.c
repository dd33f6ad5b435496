/* The part of a wrapper that finds an element's rows: cell by cell, if it is a column. */
#include <inttypes.h>

#include "parloop/wrapper.h"

const char *row_type(const MirroredMap *map) {
  if (map->allows_negative) return has_wide_targets(map) ? "int64_t" : "int32_t";
  return has_wide_targets(map) ? "uint64_t" : "uint32_t";
}

Phrase element_of(const Writer *writer, const char *turn) {
  if (writer->layout->order_operand == NO_OPERAND) return phrase("%s", turn);
  if (!writer->signature->map_count) /* it may run in blocks */
    return phrase("order[%s] - MIRRORED_PARAMETER(%d)", turn, WORD_ORIGIN);
  return phrase("has_order ? order[%s] : %s", turn, turn);
}

/* The name is followed by m. */
static void write_pointer(const Writer *writer, const char *name, size_t m, const char *turn,
                          const char *further) {
  const MirroredMap *map = writer->signature->maps[m];
  text_line(writer->text, "const MIRRORED_GLOBAL %s *const %s%zu = map%zu + (%s) * %zu%s;",
            row_type(map), name, m, m, turn, map_width(map), further);
}

void write_rows_of(const Writer *writer, size_t m, const char *turn) {
  write_pointer(writer, "rows", m, turn, "");
}

void write_rows(const Writer *writer, const char *turn) {
  for (size_t m = 0; m < writer->signature->map_count; m++) write_rows_of(writer, m, turn);
}

void write_element_index(const Writer *writer, const char *turn) {
  text_line(writer->text, "const size_t element = %s;", element_of(writer, turn).text);
}

void write_indices(const Writer *writer, const char *turn) {
  write_element_index(writer, turn);
  write_rows(writer, turn);
}

/* ---- Columns ---- */

static void write_list(Text *text, const char *name, size_t m, const int64_t *list, size_t count) {
  text_printf(text, "MIRRORED_CONSTANT const int64_t mirrored_%s%zu[] = {", name, m);
  for (size_t k = 0; k < count; k++)
    text_printf(text, "%s%" PRId64, k % 16 ? ", " : k ? ",\n  " : "", list[k]);
  text_add(text, "};\n");
}

void write_offsets(const Writer *writer) {
  for (size_t m = 0; m < writer->signature->map_count; m++) {
    const MirroredMap *map = writer->signature->maps[m];
    if (!map->extrusion) continue;
    write_list(writer->text, "offsets", m, map->offsets, map->arity);
    if (map->extrusion->is_periodic)
      write_list(writer->text, "quotients", m, map->quotients, map->arity);
  }
}

/* As region_steps does. */
static void write_steps(const Writer *writer) {
  const MirroredRegion region = writer->signature->region;
  const Extrusion *extrusion = writer->signature->set->extrusion;
  Text *text = writer->text;
  if (extrusion->columns) {
    text_line(text,
              "const int64_t bottom = layers[2 * element], height = layers[2 * element + 1] - "
              "bottom;");
  } else {
    text_line(text, "const int64_t bottom = 0, height = MIRRORED_PARAMETER(%d);", WORD_LAYERS);
  }
  const bool leaves_last = region == MIRRORED_REGION_INTERIOR_FACETS && !extrusion->is_periodic;
  text_line(text, "const int64_t first_step = %s, end_step = %s;",
            region == MIRRORED_REGION_TOP ? "height ? height - 1 : 0" : "0",
            region == MIRRORED_REGION_BOTTOM ? "height ? 1 : 0"
            : leaves_last                    ? "height - 1"
                                             : "height");
}

static void write_grown_rows(const Writer *writer, size_t m) {
  const MirroredMap *map = writer->signature->maps[m];
  const size_t rows = map_rows_in(map, writer->signature->region);
  write_pointer(writer, "lowest", m, "at", "");
  text_line(writer->text, "%s rows%zu[%zu];", row_type(map), m, rows);
  for (size_t first = 0; first < rows; first += map->arity) {
    const char *step = first ? "(step + 1)" : "step";
    Phrase growth = map->extrusion->is_periodic
                        ? phrase("mirrored_wrap(%s, mirrored_quotients%zu[r], height)", step, m)
                        : phrase("%s", step);
    Phrase guard = map->allows_negative ? phrase("lowest%zu[r] < 0 ? -1 : ", m) : phrase("%s", "");
    text_line(
        writer->text, "%s rows%zu[%zu + r] = %s(%s)(lowest%zu[r] + mirrored_offsets%zu[r] * %s);",
        each(writer, "r", map->arity).text, m, first, guard.text, row_type(map), m, m, growth.text);
  }
}

void open_cells(const Writer *writer) {
  const Signature *signature = writer->signature;
  if (!signature->set->extrusion) {
    write_indices(writer, "at");
    return;
  }
  write_element_index(writer, "at");
  write_steps(writer);
  if (writer->layout->spreads_columns) {
    text_line(writer->text, "MIRRORED_ROLLED for (int64_t step = first_step + (int64_t)(unit %% "
                            "spread); step < end_step; step += (int64_t)spread) {");
  } else {
    text_line(writer->text,
              "MIRRORED_ROLLED for (int64_t step = first_step; step < end_step; step++) {");
  }
  for (size_t m = 0; m < signature->map_count; m++) {
    const MirroredMap *map = signature->maps[m];
    if (map->extrusion) {
      write_grown_rows(writer, m);
    } else {
      write_pointer(writer, "rows", m, "at",
                    map->slices ? phrase(" + (step - first_step) * %zu", map->arity).text : "");
    }
  }
}

void close_cells(const Writer *writer) {
  if (writer->signature->set->extrusion) text_line(writer->text, "}");
}
