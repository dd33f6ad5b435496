/* From a sparsity's stencils to its entries. Each rank lists the blocks that its cells reach, sends
 * the entries in other ranks' rows to them, and compresses its blocks with what it gets. */
#include "sparse/mail.h"
#include "sparse/sparsity.h"

typedef struct {
  MirroredSparsity *sparsity;
  Space *spaces;
  Transport *transport;
  Sizes blocks;
  Mail sent, received; /* the number of a row, and then that of a column, for each entry */
  Sizes starts, indices;
  size_t owned; /* the entries in this rank's rows */
} Builder;

/* ---- Blocks ---- */

static MirroredStatus list_diagonal(Builder *builder, size_t k) {
  const Space *spaces = builder->spaces;
  const SpacePart *parts[AXES] = {&spaces[AXIS_ROWS].parts[k], &spaces[AXIS_COLUMNS].parts[k]};
  const size_t sizes[AXES] = {parts[AXIS_ROWS]->components, parts[AXIS_COLUMNS]->components};
  const size_t elements = parts[AXIS_ROWS]->set->size;
  Sizes *blocks = &builder->blocks;
  TRY(sizes_reserve(blocks, elements * (AXES + sizes[AXIS_ROWS] + sizes[AXIS_COLUMNS])));
  for (size_t element = 0; element < elements; element++) {
    for (Axis axis = 0; axis < AXES; axis++) blocks->at[blocks->count++] = sizes[axis];
    for (Axis axis = 0; axis < AXES; axis++)
      for (size_t c = 0; c < sizes[axis]; c++)
        blocks->at[blocks->count++] = space_number_of(&spaces[axis], parts[axis], element) + c;
  }
  return MIRRORED_OK;
}

static MirroredStatus list_blocks(Builder *builder) {
  const Space *rows = &builder->spaces[AXIS_ROWS], *columns = &builder->spaces[AXIS_COLUMNS];
  for (size_t k = 0; k < size_min(rows->count, columns->count); k++)
    if (rows->parts[k].set == columns->parts[k].set) TRY(list_diagonal(builder, k));
  for (const Stencil *stencil = builder->sparsity->stencils; stencil; stencil = stencil->next)
    TRY(stencil_list_blocks(stencil, builder->spaces, &builder->blocks));
  return MIRRORED_OK;
}

/* ---- Other ranks' rows ---- */

static bool is_ghost(const Space *space, size_t number) {
  return number != NO_ROW && !space_owns(space, number);
}

static MirroredStatus list_off_rank(const Builder *builder, Sizes *entries) {
  for (size_t next = 0; next < builder->blocks.count;) {
    const DenseBlock block = blocks_next(&builder->blocks, &next);
    for (size_t i = 0; i < block.sizes[AXIS_ROWS]; i++) {
      if (!is_ghost(&builder->spaces[AXIS_ROWS], block.lines[AXIS_ROWS][i])) continue;
      for (size_t j = 0; j < block.sizes[AXIS_COLUMNS]; j++) {
        const size_t entry[AXES] = {block.lines[AXIS_ROWS][i], block.lines[AXIS_COLUMNS][j]};
        if (entry[AXIS_COLUMNS] != NO_ROW) TRY(sizes_append(entries, AXES, entry));
      }
    }
  }
  sizes_sort_distinct(entries, AXES);
  return MIRRORED_OK;
}

static MirroredStatus send_off_rank(Builder *builder, MirroredStatus status) {
  Sizes entries = {0};
  if (status == MIRRORED_OK) status = list_off_rank(builder, &entries);
  builder->sent.words = entries.at;
  if (status == MIRRORED_OK)
    status = space_address(&builder->spaces[AXIS_ROWS], entries.at, entries.count / AXES, AXES,
                           &builder->sent.starts);
  Transport *transport = builder->transport;
  return transport->deliver(transport, status, &builder->sent, &builder->received);
}

static MirroredStatus add_received(Builder *builder) {
  const size_t *words = builder->received.words;
  for (size_t i = 0; i < builder->received.starts[builder->transport->size]; i += AXES)
    TRY(sizes_append(&builder->blocks, 4, (size_t[]){1, 1, words[i], words[i + 1]}));
  return MIRRORED_OK;
}

/* Finds the ghosts of one axis, and turns its numbers in the blocks into indices. */
static MirroredStatus index_lines(Builder *builder, Axis axis) {
  Space *space = &builder->spaces[axis];
  for (size_t next = 0; next < builder->blocks.count;) {
    const DenseBlock block = blocks_next(&builder->blocks, &next);
    for (size_t i = 0; i < block.sizes[axis]; i++)
      if (is_ghost(space, block.lines[axis][i]))
        TRY(sizes_append(&space->ghosts, 1, &block.lines[axis][i]));
  }
  sizes_sort_distinct(&space->ghosts, 1);
  for (size_t next = 0; next < builder->blocks.count;) {
    const DenseBlock block = blocks_next(&builder->blocks, &next);
    for (size_t i = 0; i < block.sizes[axis]; i++)
      block.lines[axis][i] = space_index_of(space, block.lines[axis][i]);
  }
  return MIRRORED_OK;
}

/* ---- Compressed rows ---- */

static MirroredStatus store(MirroredContext *context, const Sizes *words, size_t limit,
                            MirroredArray **array) {
  const bool is_wide = limit > INT32_MAX;
  TRY(mirrored_array_create(context, is_wide ? MIRRORED_INT64 : MIRRORED_INT32, 1, &words->count,
                            array));
  HostAccess access;
  TRY(host_access_begin(&access, (*array)->span, MIRRORED_WRITE));
  for (size_t i = 0; i < words->count; i++) index_store(access.data, is_wide, i, words->at[i]);
  host_access_end(&access);
  return MIRRORED_OK;
}

static MirroredStatus compress(Builder *builder) {
  MirroredSparsity *sparsity = builder->sparsity;
  size_t lines[AXES];
  if (builder->transport) TRY(add_received(builder));
  for (Axis axis = 0; axis < AXES; axis++) {
    if (builder->transport) TRY(index_lines(builder, axis));
    lines[axis] = builder->spaces[axis].owned + builder->spaces[axis].ghosts.count;
  }
  TRY(graph_compress(&builder->blocks, lines[AXIS_ROWS], lines[AXIS_COLUMNS], &builder->starts,
                     &builder->indices));
  sizes_free(&builder->blocks);
  builder->owned = builder->starts.at[builder->spaces[AXIS_ROWS].owned];
  MirroredContext *context = sparsity_context(sparsity);
  TRY(store(context, &builder->starts, builder->indices.count, &sparsity->starts));
  TRY(store(context, &builder->indices, lines[AXIS_COLUMNS], &sparsity->indices));
  sparsity->version = sparsity_version(sparsity);
  return MIRRORED_OK;
}

/* ---- The sets ---- */

/* Replaces each entry's two numbers by its place among the entries, counted from `first`. */
static void locate(const Builder *builder, size_t first, Mail *mail) {
  const Csr csr = {.starts = {builder->starts.at, true, false},
                   .indices = {builder->indices.at, true, false}};
  const int ranks = builder->transport->size;
  for (int rank = 0; rank <= ranks; rank++) mail->starts[rank] /= AXES;
  for (size_t i = 0; i < mail->starts[ranks]; i++) {
    const size_t row = space_index_of(&builder->spaces[AXIS_ROWS], mail->words[AXES * i]);
    const size_t column = space_index_of(&builder->spaces[AXIS_COLUMNS], mail->words[AXES * i + 1]);
    mail->words[i] = csr_find(&csr, row, column) - first;
  }
}

static MirroredStatus make_entries(Builder *builder, MirroredStatus status) {
  MirroredSparsity *sparsity = builder->sparsity;
  MirroredContext *context = sparsity_context(sparsity);
  const size_t owned = builder->owned;
  if (!builder->transport)
    return status == MIRRORED_OK ? mirrored_set_create(context, owned, &sparsity->entries) : status;
  if (status == MIRRORED_OK) {
    locate(builder, owned, &builder->sent);
    locate(builder, 0, &builder->received);
  }
  return mail_make_set(context, builder->transport, status, owned, &builder->sent,
                       &builder->received, &sparsity->entries);
}

/* Each collective step passes a failure before it on to the other ranks. */
static MirroredStatus build(Builder *builder) {
  static const char *const names[AXES] = {"the matrix's rows", "the matrix's columns"};
  for (Axis axis = 0; axis < AXES; axis++) TRY(space_number(&builder->spaces[axis]));
  MirroredStatus status = list_blocks(builder);
  if (builder->transport) TRY(send_off_rank(builder, status));
  if (status == MIRRORED_OK) status = compress(builder);
  for (Axis axis = 0; axis < AXES; axis++) {
    TRY(space_make_set(&builder->spaces[axis], status));
    status = mirrored_set_set_name(builder->spaces[axis].set, names[axis]);
  }
  return make_entries(builder, status);
}

MirroredStatus sparsity_find_entries(MirroredSparsity *sparsity) {
  Builder builder = {
      .sparsity = sparsity, .spaces = sparsity->spaces, .transport = sparsity_transport(sparsity)};
  MirroredStatus status = build(&builder);
  sizes_free(&builder.blocks);
  mail_free(&builder.sent);
  mail_free(&builder.received);
  sizes_free(&builder.starts);
  sizes_free(&builder.indices);
  return status;
}
