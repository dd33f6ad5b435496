/* What a loop's kernel is called with, and where those values are kept. */
#include "parloop/layout.h"

enum {
  MAX_STACK_BYTES = 512 << 10, /* of one element's values: well within a thread's stack */
  LARGE_BYTES = 64 << 10,      /* a larger parameter goes into the scratch, if the kernel allows */
  SCRATCH_ALIGNMENT = 64,
  MAX_EXTRUDED_ENTRIES = 4096,
  MAX_COPIED_GLOBAL = 64, /* values; a larger one is read where it is, if the kernel allows */
  MAX_SMALL_WIDTH = 96,   /* values of an element; more do not gain from vector lanes */
};

/* Constants come after the parameters. Widths saturate, and are refused later. */
static void list_passed(const Signature *signature, Layout *layout) {
  for (int constants = 0; constants <= 1; constants++) {
    for (size_t i = 0; i < signature->count; i++) {
      const Argument *argument = &signature->arguments[i];
      if ((argument->constant != NULL) != constants) continue;
      if (!argument->joins_previous)
        layout->passed[layout->passed_count++] = (Passed){.arguments = {i, i}};
      Passed *passed = &layout->passed[layout->passed_count - 1];
      passed->arguments.end++;
      const bool fits = argument->components <= SIZE_MAX / 4096 / argument->rows;
      passed->width += fits ? argument_width(argument) : SIZE_MAX / 4096;
    }
  }
}

static ElementArgument describe(const Signature *signature, const Passed *passed) {
  const Argument *first = &signature->arguments[passed->arguments.begin];
  const bool has_rows = first->kind == ARGUMENT_INDIRECT && range_size(passed->arguments) == 1;
  ElementArgument described = {.type = first->type,
                               .rows = has_rows ? first->rows : 0,
                               .components = has_rows ? first->components : passed->width,
                               .is_unused = first->kind == ARGUMENT_UNUSED};
  if (has_rows && first->columns) {
    described.rows /= first->columns;
    described.components = first->columns;
  }
  for (size_t i = passed->arguments.begin; i < passed->arguments.end; i++)
    described.is_stored |= argument_stores(&signature->arguments[i]);
  if (first->constant) {
    described.name = first->constant->name;
    described.ndim = first->constant->ndim;
    described.shape = first->constant->shape;
  }
  return described;
}

static size_t passed_bytes(const Signature *signature, const Passed *passed) {
  return passed->width * type_info(signature->arguments[passed->arguments.begin].type)->size;
}

/* A reduced Global's totals are on the stack in any case, so its values count there too. */
static bool has_totals(const Signature *signature, const Passed *passed) {
  for (size_t i = passed->arguments.begin; i < passed->arguments.end; i++)
    if (argument_is_reduced_global(&signature->arguments[i])) return true;
  return false;
}

static Home choose_home(const Signature *signature, const Passed *passed, const Element *element,
                        size_t index) {
  const Argument *first = &signature->arguments[passed->arguments.begin];
  if (has_totals(signature, passed)) return HOME_STACK;
  if (first->kind == ARGUMENT_GLOBAL && range_size(passed->arguments) == 1) {
    const bool is_table = first->components > MAX_COPIED_GLOBAL;
    if (is_table && element_reads_in_buffer(element, index)) return HOME_DATA;
    if (!is_table || first->constant) return HOME_STACK;
  }
  const bool is_large = passed_bytes(signature, passed) > LARGE_BYTES;
  return is_large && element_writes_in_buffer(element, index) ? HOME_SCRATCH : HOME_STACK;
}

static MirroredStatus fail_too_large(const Signature *signature, const Passed *passed) {
  const size_t i = passed->arguments.begin;
  const Argument *argument = &signature->arguments[i];
  const bool is_scratch = passed->home == HOME_SCRATCH;
  const bool could_move = !is_scratch && passed_bytes(signature, passed) > LARGE_BYTES &&
                          !has_totals(signature, passed);
  return FAIL_ARGUMENT(
      "argument %zu: with its %zu by %zu values%s, one element's arguments pass the limit of %d "
      "%s%s",
      i, argument->rows / size_max(argument->columns, 1),
      size_max(argument->columns, argument->components),
      range_size(passed->arguments) > 1 ? " and those joined to it" : "",
      is_scratch ? MAX_SCRATCH_BYTES >> 20 : MAX_STACK_BYTES >> 10, is_scratch ? "MiB" : "KiB",
      could_move
          ? "; so large an argument is kept off the stack unless a macro hides its parameter "
            "or, on OpenCL, its pointer is returned, chosen by ?:, stored in an array or a "
            "struct, or given to a macro; a READ Global then has no limit if its parameter is const"
          : "");
}

/* A cell's rows are worked out on the stack, from offsets that OpenCL keeps in constant memory. */
static MirroredStatus place_rows(const Signature *signature, size_t *stack_bytes) {
  size_t entries = 0;
  for (size_t m = 0; m < signature->map_count; m++) {
    const MirroredMap *map = signature->maps[m];
    if (!map->extrusion) continue;
    entries += map->arity;
    if (entries > MAX_EXTRUDED_ENTRIES)
      return FAIL_ARGUMENT("with the %zu of map \"%s\", its extruded maps pass the limit of %d "
                           "entries together",
                           map->arity, map_label(map), MAX_EXTRUDED_ENTRIES);
    *stack_bytes += map_rows_in(map, signature->region) * (has_wide_targets(map) ? 8 : 4);
  }
  return MIRRORED_OK;
}

MirroredStatus layout_place_values(const Signature *signature, Element *element, Layout *layout,
                                   size_t *stack_bytes) {
  size_t width = 0;
  TRY(place_rows(signature, stack_bytes));
  list_passed(signature, layout);
  element->count = layout->passed_count;
  for (size_t p = 0; p < layout->passed_count; p++)
    element->arguments[p] = describe(signature, &layout->passed[p]);
  for (size_t p = 0; p < layout->passed_count; p++) {
    Passed *passed = &layout->passed[p];
    passed->home = choose_home(signature, passed, element, p);
    element->arguments[p].is_in_buffer = passed->home != HOME_STACK;
    if (passed->home == HOME_DATA) continue;
    const size_t bytes = passed_bytes(signature, passed);
    width += passed->width;
    if (passed->home == HOME_SCRATCH) {
      element->arguments[p].is_stored = true; /* the parameter need not be const */
      passed->scratch_offset = layout->scratch_bytes;
      layout->scratch_bytes += round_up(bytes, SCRATCH_ALIGNMENT);
    } else {
      *stack_bytes += bytes;
    }
    if (*stack_bytes > MAX_STACK_BYTES || layout->scratch_bytes > MAX_SCRATCH_BYTES)
      return fail_too_large(signature, passed);
  }
  layout->is_small = width <= MAX_SMALL_WIDTH;
  return MIRRORED_OK;
}
