#include "stream/pairwise/panels.h"

#include "algebra/product.h"
#include "stream/pairwise/program.h"

static Use part_of_piece(const Tiles *tiles, const Division *division, ScratchPiece piece,
                         size_t values, MirroredAccess access) {
  if (!values) return (Use){0};
  size_t size = type_info(tiles->type)->size, begin = 0;
  for (size_t i = 0; i < piece; i++) begin += division->values[i] * size;
  return (Use){{tiles->scratch, {begin, begin + values * size}}, access, "scratch"};
}

Use panels_piece(const Tiles *tiles, const Division *division, ScratchPiece piece,
                 MirroredAccess access) {
  return part_of_piece(tiles, division, piece, division->values[piece], access);
}

static MirroredStatus launch(const Tiles *tiles, const Call *call, bool finds_centre,
                             size_t tasks) {
  Executor *executor = context_executor(tiles->context, tiles->side);
  Kernels kernels;
  TRY(program_for_packing(executor, tiles->type, &kernels));
  return call_launch(call, tiles->context, tiles->side, tiles->type,
                     finds_centre ? kernels.finish : kernels.run, tasks,
                     packing_group_size(executor));
}

/* On a CPU, neighbours in a strip share cache lines, which one thread had better keep. */
static MirroredStatus launch_packing(const Tiles *tiles, const Call *call) {
  bool is_serial = call->is_special && packing_group_size(tiles->design.executor) == 1;
  return launch(tiles, call, false, is_serial ? 1 : call->tasks);
}

static bool is_centred(const Tiles *tiles) {
  return tiles->design.path == PATH_MANY && tiles->design.kind != FORMULA_POLYNOMIAL;
}

static MirroredStatus find_centre(const Tiles *tiles, const Division *division, const Cloud *own) {
  Call call = {.own = *own,
               .centre = panels_piece(tiles, division, PIECE_CENTRE, MIRRORED_WRITE),
               .dimensions = tiles->formula.dimensions};
  return launch(tiles, &call, true, divide_up(call.dimensions, 64));
}

/* A sparse panel in strips has few entries for its size, so only the first of a block is zeroed.
 * Each later one erases the entries of the full panel before it. */
static MirroredStatus clear_panel(const Tiles *tiles, const Division *division, Call call) {
  if (!call.has_panel || !call.own.first) return span_zero(call.panel.span);
  call.own.first -= division->rows;
  call.tasks = call.own.count = division->rows;
  call.panel = panels_piece(tiles, division, PIECE_OWN, MIRRORED_READ_WRITE);
  call.erases = true;
  return launch_packing(tiles, &call);
}

/* The panel gets that many rows: the points, and then the last one again. */
static MirroredStatus pack(const Tiles *tiles, const Division *division, const Cloud *cloud,
                           size_t rows, ScratchPiece points, ScratchPiece norms) {
  Call call = division->has_panel ? tiles->formula : (Call){.factor = 1};
  call.own = *cloud;
  call.dimensions = tiles->formula.dimensions;
  call.tasks = rows;
  call.is_special = tiles->design.path == PATH_SPARSE;
  call.has_panel = division->has_panel;
  call.has_centre = is_centred(tiles);
  call.panel = part_of_piece(tiles, division, points, rows * call.dimensions, MIRRORED_WRITE);
  call.own_norms = panels_piece(tiles, division, norms, MIRRORED_WRITE);
  if (call.has_centre) call.centre = panels_piece(tiles, division, PIECE_CENTRE, MIRRORED_READ);
  if (cloud->index_bytes) {
    TRY(clear_panel(tiles, division, call));
    call.panel.access = MIRRORED_READ_WRITE;
  }
  return launch_packing(tiles, &call);
}

/* For a user's formula. */
static MirroredStatus make_dense(const Tiles *tiles, const Division *division, Cloud *cloud,
                                 ScratchPiece points, ScratchPiece norms) {
  if (!division->values[points]) return MIRRORED_OK;
  TRY(pack(tiles, division, cloud, cloud->count, points, norms));
  size_t dimensions = tiles->formula.dimensions;
  *cloud = (Cloud){
      .values = part_of_piece(tiles, division, points, cloud->count * dimensions, MIRRORED_READ),
      .count = cloud->count,
      .row_step = dimensions,
      .column_step = 1};
  return MIRRORED_OK;
}

MirroredStatus panels_take_own(const Tiles *tiles, const Division *division, Call *call) {
  if (!division->has_panel)
    return make_dense(tiles, division, &call->own, PIECE_OWN, PIECE_OWN_NORMS);
  size_t rows = round_up(call->own.count, STRIP);
  if (is_centred(tiles)) TRY(find_centre(tiles, division, &call->own));
  TRY(pack(tiles, division, &call->own, rows, PIECE_OWN, PIECE_OWN_NORMS));
  call->has_panel = true;
  call->panel = part_of_piece(tiles, division, PIECE_OWN, rows * call->dimensions, MIRRORED_READ);
  call->own_norms = panels_piece(tiles, division, PIECE_OWN_NORMS, MIRRORED_READ);
  return MIRRORED_OK;
}

static Binding binding_of(Use use) {
  return (Binding){.name = use.name, .span = use.span};
}

MirroredStatus panels_take_others(const Tiles *tiles, const Division *division, Call *call) {
  if (!division->has_panel)
    return make_dense(tiles, division, &call->other, PIECE_OTHERS, PIECE_OTHER_NORMS);
  if (tiles->design.path != PATH_MANY) return MIRRORED_OK;
  Product product = {.type = tiles->type,
                     .op_a = MIRRORED_NO_TRANSPOSE,
                     .op_b = MIRRORED_TRANSPOSE,
                     .m = call->other.count,
                     .n = round_up(call->own.count, STRIP),
                     .k = call->dimensions};
  if (tiles->type == MIRRORED_FLOAT32) {
    product.alpha.floats[0] = 1;
  } else {
    product.alpha.doubles[0] = 1;
  }
  TRY(pack(tiles, division, &call->other, product.m, PIECE_OTHERS, PIECE_OTHER_NORMS));
  Use others = part_of_piece(tiles, division, PIECE_OTHERS, product.m * product.k, MIRRORED_READ);
  Use dots = part_of_piece(tiles, division, PIECE_DOTS, product.m * product.n, MIRRORED_READ);
  TRY(product_run(&product,
                  (Binding[]){binding_of(others), binding_of(call->panel), binding_of(dots)}));
  call->panel = dots;
  call->other_norms = panels_piece(tiles, division, PIECE_OTHER_NORMS, MIRRORED_READ);
  return MIRRORED_OK;
}
