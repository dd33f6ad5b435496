/* The part of a wrapper that reads Globals, and reduces them: within a worker, then within its
 * group, and then among the groups. */
#include "launch/source.h"
#include "parloop/wrapper.h"

/* How a Global is reduced. One that is located carries its places along, in a struct. */
typedef struct {
  Phrase type, combine, identity;
} Total;

static bool has_total(const Argument *argument) {
  return argument_is_reduced_global(argument) && !argument->is_place;
}

static Total total_of(const Writer *writer, size_t i) {
  const Argument *argument = &writer->signature->arguments[i];
  const char *identity = source_identity(argument->access, argument->type);
  if (!argument->is_located)
    return (Total){phrase("%s", value_type(argument)),
                   phrase("%s", source_combiner(argument->access)), phrase("%s", identity)};
  return (Total){phrase("mirrored_located%zu", i), phrase("mirrored_located%zu_best", i),
                 phrase("mirrored_located%zu_of(%s, %s)", i, identity,
                        source_identity(MIRRORED_MIN, argument[1].type))};
}

/* Value k of the arrays that are called `name` and the argument's number. */
static Phrase value_in(const Writer *writer, const char *name, size_t i) {
  if (!writer->signature->arguments[i].is_located) return phrase("%s%zu[k]", name, i);
  return phrase("mirrored_located%zu_of(%s%zu[k], %s%zu[k])", i, name, i, name, i + 1);
}

static void write_for_totals(const Writer *writer, void (*write)(const Writer *writer, size_t i)) {
  for (size_t i = 0; i < writer->signature->count; i++)
    if (has_total(&writer->signature->arguments[i])) write(writer, i);
}

/* ---- Within a worker ---- */

void write_located_types(const Writer *writer) {
  for (size_t i = 0; i < writer->signature->count; i++) {
    const Argument *argument = &writer->signature->arguments[i];
    if (argument->is_located)
      text_line(writer->text, "MIRRORED_LOCATED(mirrored_located%zu, %s, %s, %s)", i,
                value_type(argument), value_type(argument + 1),
                argument->access == MIRRORED_MIN ? "<" : ">");
  }
}

static void declare_total(const Writer *writer, size_t i) {
  const size_t count = writer->signature->arguments[i].components;
  const Total total = total_of(writer, i);
  text_line(writer->text, "%s total%zu[%zu][MIRRORED_LANES];", total.type.text, i,
            size_max(count, 1));
  text_line(writer->text, "%s MIRRORED_EACH_ROLLED(lane, MIRRORED_LANES) total%zu[k][lane] = %s;",
            each(writer, "k", count).text, i, total.identity.text);
}

/* A READ Global is copied once, since the compiler cannot tell that no store changes it. */
void write_globals(const Writer *writer) {
  const Layout *layout = writer->layout;
  write_for_totals(writer, declare_total);
  for (size_t p = 0; layout->is_small && p < layout->passed_count; p++) {
    const Passed *passed = &layout->passed[p];
    for (size_t i = passed->arguments.begin; i < passed->arguments.end; i++) {
      const Argument *argument = &writer->signature->arguments[i];
      if (argument->kind != ARGUMENT_GLOBAL || argument_stores(argument) ||
          passed->home == HOME_DATA)
        continue;
      text_line(writer->text, "%s given%zu[%zu];", value_type(argument), i,
                size_max(argument->components, 1));
      text_line(writer->text, "%s given%zu[k] = data%zu[k];",
                each(writer, "k", argument->components).text, i, i);
    }
  }
}

void write_totals(const Writer *writer, const char *lane) {
  for (size_t i = 0; i < writer->signature->count; i++) {
    const Argument *argument = &writer->signature->arguments[i];
    if (!has_total(argument)) continue;
    text_line(writer->text, "%s total%zu[k][%s] = %s(total%zu[k][%s], %s);",
              each(writer, "k", argument->components).text, i, lane,
              total_of(writer, i).combine.text, i, lane, value_in(writer, "values", i).text);
  }
}

/* ---- Within a group ---- */

/* Plain Globals of one type take turns with one local array. */
static Phrase shared_for(const Writer *writer, size_t i) {
  const Argument *argument = &writer->signature->arguments[i];
  return argument->is_located ? phrase("shared%zu", i)
                              : phrase("shared_%s", type_info(argument->type)->name);
}

static void write_reduction_names(const Writer *writer) {
  const Layout *layout = writer->layout;
  write_buffer(writer, true, "char", "partials", layout->partials_operand);
  write_word(writer, "filled", WORD_FILLED);
  bool is_declared[TYPE_COUNT] = {0};
  for (size_t i = 0; i < writer->signature->count && layout->group_size > 1; i++) {
    const Argument *argument = &writer->signature->arguments[i];
    if (!has_total(argument) || (!argument->is_located && is_declared[argument->type])) continue;
    if (!argument->is_located) is_declared[argument->type] = true;
    text_line(writer->text, "MIRRORED_LOCAL %s %s[%zu];", total_of(writer, i).type.text,
              shared_for(writer, i).text, layout->group_size);
  }
}

static void write_group_reduction(const Writer *writer, size_t i) {
  if (writer->layout->group_size == 1) return;
  text_line(writer->text, "MIRRORED_GROUP_REDUCE(%s, result, %s, %zu);",
            total_of(writer, i).combine.text, shared_for(writer, i).text,
            writer->layout->group_size);
}

/* Value k of Global i, in a slot. */
static Phrase in_slot(const Writer *writer, size_t i, const char *slot) {
  return phrase("((MIRRORED_GLOBAL %s *)(partials + %s * %zu + %zu))[k]",
                total_of(writer, i).type.text, slot, writer->layout->slot_bytes,
                writer->layout->slot_offsets[i]);
}

static void write_partial(const Writer *writer, size_t i) {
  const Total total = total_of(writer, i);
  const char *type = total.type.text, *combine = total.combine.text;
  Text *text = writer->text;
  text_line(text, "MIRRORED_ROLLED for (size_t k = 0; k < %zu; k++) {",
            writer->signature->arguments[i].components);
  text_line(text, "%s result = total%zu[k][0];", type, i);
  if (writer->layout->lanes > 1)
    text_line(text,
              "for (size_t lane = 1; lane < MIRRORED_LANES; lane++) result = %s(result, "
              "total%zu[k][lane]);",
              combine, i);
  write_group_reduction(writer, i);
  text_line(text, "if (MIRRORED_ITEM == 0) {");
  text_line(text, "MIRRORED_GLOBAL %s *partial = &%s;", type,
            in_slot(writer, i, "MIRRORED_GROUP").text);
  text_line(text, "if (MIRRORED_GROUP < filled) result = %s(*partial, result);", combine);
  text_line(text, "*partial = result;");
  text_line(text, "}");
  text_line(text, "}");
}

void write_partials(const Writer *writer) {
  if (!writer->layout->slot_bytes) return;
  write_reduction_names(writer);
  write_for_totals(writer, write_partial);
}

/* ---- Among the groups ---- */

/* Every group enters the loop: each barrier that a group might skip doubles PoCL's time to compile.
 */
static void write_result(const Writer *writer, size_t i) {
  const Argument *argument = &writer->signature->arguments[i];
  const Total total = total_of(writer, i);
  const char *type = total.type.text, *combine = total.combine.text;
  Text *text = writer->text;
  for (size_t j = i; j <= i + argument->is_located; j++)
    write_buffer(writer, true, value_type(argument + (j - i)), phrase("data%zu", j).text, j);
  text_line(text, "for (size_t start = 0; start < %zu; start += MIRRORED_GROUPS) {",
            argument->components);
  text_line(text, "const size_t k = start + MIRRORED_GROUP, slots = k < %zu ? filled : 0;",
            argument->components);
  text_line(text, "%s result = %s;", type, total.identity.text);
  text_line(text, "for (size_t slot = MIRRORED_ITEM; slot < slots; slot += %zu) {",
            writer->layout->group_size);
  text_line(text, "const %s partial = %s;", type, in_slot(writer, i, "slot").text);
  text_line(text, "result = %s(result, partial);", combine);
  text_line(text, "}");
  write_group_reduction(writer, i);
  text_line(text, "if (MIRRORED_ITEM == 0 && slots) {");
  text_line(text, "if (!MIRRORED_PARAMETER(%d)) result = %s(%s, result);", WORD_CONTRIBUTES,
            combine, value_in(writer, "data", i).text);
  if (argument->is_located) {
    text_line(text, "data%zu[k] = result.value, data%zu[k] = result.place;", i, i + 1);
  } else {
    text_line(text, "data%zu[k] = result;", i);
  }
  text_line(text, "}");
  text_line(text, "}");
}

void write_results(const Writer *writer) {
  write_reduction_names(writer);
  write_for_totals(writer, write_result);
}
