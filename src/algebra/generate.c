#include "algebra/generate.h"

extern const char algebra_sweep_text[];

/* Independent accumulators on a CPU. They fill several vectors, which hides the latency of an
 * addition; and GCC unrolls a loop of 16 or fewer before it could vectorise it. */
enum { LANES = 32 };

/* In the kernels, operand i has names that end in i: array, value, lanes, own (what one work-item
 * has reduced) and total. */
typedef struct {
  Text *text;
  const Signature *signature;
  const char *element;
  size_t group_size;
  bool is_chunked;
  size_t pack; /* elements that an item loads at once where the arrays are aligned, or 0 */
} Writer;

static Frame frame_for(const Executor *executor, const Signature *signature) {
  Frame frame = {executor, signature->count, PARAMETER_NUMBERS, false};
  frame.operands += signature_reductions(signature) > 0;
  for (size_t i = 0; i < signature->count; i++) {
    Slot slot = signature->slots[i];
    if (slot.role == ROLE_SCALAR) frame.words += number_words(slot.type);
    frame.uses_complex |= type_is_complex(slot.type);
  }
  return frame;
}

MirroredStatus generate_head(ProgramSource *source, const Executor *executor,
                             const Signature *signature, bool uses_complex, bool takes_addresses) {
  for (size_t i = 0; i < signature->count; i++)
    TRY(source_check_type(executor, signature->slots[i].type));
  Frame frame = frame_for(executor, signature);
  if (frame.operands + frame.words > LAUNCH_MAX_WORDS)
    return FAIL_ARGUMENT("its scalars take %zu bytes more than one launch can carry",
                         (frame.operands + frame.words - LAUNCH_MAX_WORDS) * sizeof(uint64_t));
  frame.uses_complex |= uses_complex;
  source_begin(source, &frame);
  Text *text = &source->text;
  text_line(text, "#define MIRRORED_ELEMENTS MIRRORED_PARAMETER(%d)", PARAMETER_ELEMENTS);
  text_line(text, "#define MIRRORED_RUN_GROUPS MIRRORED_PARAMETER(%d)", PARAMETER_GROUPS);
  text_line(text, "#define MIRRORED_CARRIES MIRRORED_PARAMETER(%d)", PARAMETER_CARRIES);
  text_line(text, "#define MIRRORED_SOURCES MIRRORED_PARAMETER(%d)", PARAMETER_SOURCES);
  text_line(text, "#define MIRRORED_PARTIAL_BYTES %d", PARTIAL_BYTES);
  text_line(text, "#define MIRRORED_LAST_OPERAND %zu", frame.operands - 1);
  if (takes_addresses) text_line(text, "#define MIRRORED_TAKES_ADDRESSES");
  text_add(text, algebra_sweep_text);
  return MIRRORED_OK;
}

/* ---- How each reduction is spelt ---- */

static const char *type_of(Slot slot) {
  return type_info(slot.type)->c_name;
}

/* Among the elements of one work-item. */
static const char *combiner(Slot slot) {
  return source_combiner(slot.role == ROLE_PEAK ? MIRRORED_MAX : slot.role);
}

static const char *identity(Slot slot) {
  return slot.role <= ROLE_MAX ? source_identity(slot.role, slot.type) : "0";
}

/* Among work-items and groups. */
typedef struct {
  const char *type, *identity, *combiner, *result;
} Total;

static Total total_of(Slot slot) {
  if (slot.role == ROLE_ROOT) return (Total){"Squares", "{0, 0, 0}", "squares_add", "squares_root"};
  return (Total){type_of(slot), identity(slot), combiner(slot), ""};
}

/* The operand after `i` that is a reduction; the first if i is SIZE_MAX; else their number. */
static size_t next_reduction(const Signature *signature, size_t i) {
  for (i++; i < signature->count && !role_is_reduction(signature->slots[i].role); i++) continue;
  return i;
}

#define FOR_EACH_REDUCTION(i, signature)                                          \
  for (size_t(i) = next_reduction(signature, SIZE_MAX); (i) < (signature)->count; \
       (i) = next_reduction(signature, i))

/* ---- One work-item's elements ---- */

static void write_inputs(const Writer *writer) {
  size_t word = PARAMETER_NUMBERS;
  for (size_t i = 0; i < writer->signature->count; i++) {
    Slot slot = writer->signature->slots[i];
    const char *type = type_of(slot);
    if (role_is_array(slot.role))
      text_line(writer->text, "MIRRORED_GLOBAL %s *array%zu = MIRRORED_OPERAND(%s, %zu);", type, i,
                type, i);
    if (slot.role != ROLE_SCALAR) continue;
    text_line(writer->text, "MIRRORED_SCALAR(value%zu, %s, %s, %zu, %zu);", i, type,
              type_info(type_info(slot.type)->part)->c_name, i, word);
    word += number_words(slot.type);
  }
}

typedef enum { ALONE, IN_LANE, IN_PACK } Setting;

/* Element i. Every load comes before every store, since an output may be an input. */
static void write_element(const Writer *writer, Setting setting) {
  Text *text = writer->text;
  const Signature *signature = writer->signature;
  const char *name = setting == IN_PACK ? "pack" : "array";
  const char *member = setting == IN_PACK ? ".at" : "";
  for (size_t i = 0; i < signature->count; i++) {
    Slot slot = signature->slots[i];
    if (slot.role == ROLE_READ || slot.role == ROLE_READ_WRITE) {
      text_line(text, "%s value%zu = %s%zu%s[i];", type_of(slot), i, name, i, member);
    } else if (slot.role != ROLE_SCALAR) {
      text_line(text, "%s value%zu = %s;", type_of(slot), i, identity(slot));
    }
  }
  Text values = {0};
  for (size_t i = 0; i < signature->count; i++)
    text_printf(&values, "%s&value%zu", i ? ", " : "", i);
  text_line(text, "%s(%s);", writer->element, text_string(&values));
  text->failed |= values.failed;
  text_free(&values);

  for (size_t i = 0; i < signature->count; i++) {
    Slot slot = signature->slots[i];
    if (!role_writes(slot.role)) continue;
    if (role_is_array(slot.role)) {
      text_line(text, "%s%zu%s[i] = value%zu;", name, i, member, i);
    } else if (setting == IN_LANE) {
      text_line(text, "lanes%zu[lane] = %s(lanes%zu[lane], value%zu);", i, combiner(slot), i, i);
    } else {
      text_line(text, "own%zu = %s(own%zu, value%zu);", i, combiner(slot), i, i);
    }
  }
}

/* Reduces whole sets of lanes, and leaves `rest` at the first element after them. It takes them
 * from the two halves in turn, since a core fetches two streams faster than one. */
static void write_lanes(const Writer *writer) {
  Text *text = writer->text;
  const Slot *slots = writer->signature->slots;
  FOR_EACH_REDUCTION(i, writer->signature) {
    text_line(text, "%s lanes%zu[%d];", type_of(slots[i]), i, LANES);
    text_line(text, "for (size_t lane = 0; lane < %d; lane++) lanes%zu[lane] = %s;", LANES, i,
              identity(slots[i]));
  }
  text_line(text, "const size_t apart = (end - first) / %d * %d, rest = first + 2 * apart;",
            2 * LANES, LANES);
  text_line(text, "for (size_t turn = 0; turn < 2 * apart / %d; turn++) {", LANES);
  text_line(text, "const size_t at = first + turn %% 2 * apart + turn / 2 * %d;", LANES);
  text_line(text, "MIRRORED_VECTORISE_LANES");
  text_line(text, "for (size_t lane = 0; lane < %d; lane++) {", LANES);
  text_line(text, "const size_t i = at + lane;");
  write_element(writer, IN_LANE);
  text_line(text, "}");
  text_line(text, "}");
  text_line(text, "MIRRORED_ROLLED");
  text_line(text, "for (size_t lane = 0; lane < %d; lane++) {", LANES);
  FOR_EACH_REDUCTION(i, writer->signature) {
    text_line(text, "own%zu = %s(own%zu, lanes%zu[lane]);", i, combiner(slots[i]), i, i);
  }
  text_line(text, "}");
}

/* Takes whole packs if every array is aligned for them, and leaves `rest` after the last. */
static void write_packs(const Writer *writer) {
  Text *text = writer->text;
  const Signature *signature = writer->signature;
  text_line(text, "size_t rest = end / %zu * %zu;", writer->pack, writer->pack);
  for (size_t i = 0; i < signature->count; i++) {
    if (!role_is_array(signature->slots[i].role)) continue;
    text_line(text, "typedef MIRRORED_PACK(%s, %zu) Pack%zu;", type_of(signature->slots[i]),
              writer->pack, i);
    text_line(text, "if ((size_t)array%zu %% sizeof(Pack%zu) != 0) rest = 0;", i, i);
  }
  text_line(text, "for (size_t at = first; at < rest / %zu; at += MIRRORED_GROUPS * %zu) {",
            writer->pack, writer->group_size);
  for (size_t i = 0; i < signature->count; i++) {
    Role role = signature->slots[i].role;
    if (role == ROLE_WRITE) text_line(text, "Pack%zu pack%zu;", i, i);
    if (role == ROLE_READ || role == ROLE_READ_WRITE)
      text_line(text, "Pack%zu pack%zu = ((MIRRORED_GLOBAL Pack%zu *)array%zu)[at];", i, i, i, i);
  }
  text_line(text, "MIRRORED_UNROLL");
  text_line(text, "for (size_t i = 0; i < %zu; i++) {", writer->pack);
  write_element(writer, IN_PACK);
  text_line(text, "}");
  for (size_t i = 0; i < signature->count; i++)
    if (role_is_array(signature->slots[i].role) && role_writes(signature->slots[i].role))
      text_line(text, "((MIRRORED_GLOBAL Pack%zu *)array%zu)[at] = pack%zu;", i, i, i);
  text_line(text, "}");
}

static void write_loop(const Writer *writer) {
  Text *text = writer->text;
  if (writer->pack) {
    write_packs(writer);
    text_line(text, "MIRRORED_ROLLED");
    text_line(text, "for (size_t i = rest + first; i < end; i += MIRRORED_GROUPS * %zu) {",
              writer->group_size);
  } else if (!writer->is_chunked) {
    text_line(text, "for (size_t i = first; i < end; i += MIRRORED_GROUPS * %zu) {",
              writer->group_size);
  } else if (signature_reductions(writer->signature)) {
    write_lanes(writer);
    text_line(text, "MIRRORED_ROLLED");
    text_line(text, "for (size_t i = rest; i < end; i++) {");
  } else {
    text_line(text, "MIRRORED_VECTORISE");
    text_line(text, "for (size_t i = first; i < end; i++) {");
  }
  write_element(writer, ALONE);
  text_line(text, "}");
}

/* An item with no elements reads no scalar, which another may be overwriting as its one element. */
static void write_share(const Writer *writer) {
  Text *text = writer->text;
  const Slot *slots = writer->signature->slots;
  if (writer->is_chunked) {
    text_line(text, "const size_t first = MIRRORED_GROUP * MIRRORED_CHUNK;");
    text_line(text, "const size_t end = MIRRORED_MIN(first + MIRRORED_CHUNK, MIRRORED_ELEMENTS);");
  } else {
    text_line(text, "const size_t first = MIRRORED_GROUP * %zu + MIRRORED_ITEM;",
              writer->group_size);
    text_line(text, "const size_t end = MIRRORED_ELEMENTS;");
  }
  size_t last = writer->signature->count - 1U;
  bool rescales = slots[last].role == ROLE_ROOT;
  text_line(text,
            rescales ? "for (Part scale = first < end; scale != 0;) {" : "if (first < end) {");
  write_inputs(writer);
  FOR_EACH_REDUCTION(i, writer->signature) {
    text_line(text, "%s own%zu = %s;", type_of(slots[i]), i, identity(slots[i]));
  }
  write_loop(writer);
  if (rescales) {
    text_line(text, "scale = squares_accept(&total%zu, own%zu, scale);", last, last);
  } else {
    FOR_EACH_REDUCTION(i, writer->signature) {
      text_line(text, "total%zu = own%zu;", i, i);
    }
  }
  text_line(text, "}");
}

/* ---- From work-items to results ---- */

/* Reductions of one type take turns with one local array. */
static void declare_totals(const Writer *writer) {
  unsigned shared_types = 0;
  FOR_EACH_REDUCTION(i, writer->signature) {
    Slot slot = writer->signature->slots[i];
    Total total = total_of(slot);
    if (!writer->is_chunked && !(shared_types >> slot.type & 1))
      text_line(writer->text, "MIRRORED_LOCAL %s shared_%s[%zu];", total.type,
                type_info(slot.type)->name, writer->group_size);
    shared_types |= 1U << slot.type;
    text_line(writer->text, "%s total%zu = %s;", total.type, i, total.identity);
  }
}

static void write_group_reductions(const Writer *writer) {
  if (writer->is_chunked) return;
  FOR_EACH_REDUCTION(i, writer->signature) {
    Slot slot = writer->signature->slots[i];
    text_line(writer->text, "MIRRORED_GROUP_REDUCE(%s, total%zu, shared_%s, %zu);",
              total_of(slot).combiner, i, type_info(slot.type)->name, writer->group_size);
  }
}

static void write_results(const Writer *writer) {
  FOR_EACH_REDUCTION(i, writer->signature) {
    Slot slot = writer->signature->slots[i];
    text_line(writer->text, "*MIRRORED_OPERAND(%s, %zu) = %s(total%zu);", type_of(slot), i,
              total_of(slot).result, i);
  }
}

static void write_partials(const Writer *writer) {
  Text *text = writer->text;
  if (writer->is_chunked) {
    text_line(text, "if (MIRRORED_GROUPS == 1) {");
    write_results(writer);
    text_line(text, "} else {");
  } else {
    text_line(text, "if (MIRRORED_ITEM == 0) {");
  }
  size_t place = 0;
  FOR_EACH_REDUCTION(i, writer->signature) {
    Total total = total_of(writer->signature->slots[i]);
    text_line(text, "MIRRORED_GLOBAL %s *partial%zu = MIRRORED_PARTIALS(%s, %zu) + MIRRORED_GROUP;",
              total.type, i, total.type, place++);
    text_line(text, "if (MIRRORED_CARRIES) total%zu = %s(*partial%zu, total%zu);", i,
              total.combiner, i, i);
    text_line(text, "*partial%zu = total%zu;", i, i);
  }
  text_line(text, "}");
}

static void write_finish(const Writer *writer) {
  Text *text = writer->text;
  declare_totals(writer);
  text_line(text, "MIRRORED_ROLLED");
  text_line(text, "for (size_t i = MIRRORED_ITEM; i < MIRRORED_RUN_GROUPS; i += %zu) {",
            writer->group_size);
  size_t place = 0;
  FOR_EACH_REDUCTION(i, writer->signature) {
    Total total = total_of(writer->signature->slots[i]);
    text_line(text, "const %s value%zu = MIRRORED_PARTIALS(%s, %zu)[i];", total.type, i, total.type,
              place++);
    text_line(text, "total%zu = %s(total%zu, value%zu);", i, total.combiner, i, i);
  }
  text_line(text, "}");
  write_group_reductions(writer);
  text_line(text, "if (MIRRORED_ITEM == 0) {");
  write_results(writer);
  text_line(text, "}");
}

/* As many elements as the widest array has in one access. */
static size_t choose_pack(const Executor *executor, const Signature *signature) {
  size_t widest = 1;
  for (size_t i = 0; i < signature->count; i++)
    if (role_is_array(signature->slots[i].role))
      widest = size_max(widest, type_info(signature->slots[i].type)->size);
  return sweep_is_chunked(executor) ? 0
                                    : executor_properties(executor)->dialect->pack_bytes / widest;
}

void generate_kernels(ProgramSource *source, const Executor *executor, const Signature *signature,
                      const char *element) {
  Writer writer = {&source->text,
                   signature,
                   element,
                   executor->group_size,
                   sweep_is_chunked(executor),
                   choose_pack(executor, signature)};
  Frame frame = frame_for(executor, signature);
  source_open_run(source, &frame, writer.group_size);
  declare_totals(&writer);
  write_share(&writer);
  if (signature_reductions(signature)) {
    write_group_reductions(&writer);
    write_partials(&writer);
    text_line(writer.text, "}");
    source_open_finish(source, &frame, writer.group_size);
    write_finish(&writer);
  }
  text_line(writer.text, "}");
}
