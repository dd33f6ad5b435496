/* The part of a wrapper that runs a batch of elements in vector lanes. */
#include "parloop/wrapper.h"

/* With maps, a batch goes through arrays of lanes, so that the kernel is vectorised by itself, and
 * stores that conflict happen one at a time. */
static bool is_staged(const Writer *writer) {
  return writer->layout->lanes > 1 && writer->signature->map_count;
}

void write_gatherers(const Writer *writer) {
  for (size_t i = 0; is_staged(writer) && i < writer->signature->count; i++) {
    const Argument *argument = &writer->signature->arguments[i];
    if (!argument_is_dat(argument) || !argument_loads(argument)) continue;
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
