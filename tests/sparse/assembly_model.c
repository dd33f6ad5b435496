#include "sparse/assembly_model.h"

#include <stdio.h>

enum { MAX_LINES = 64 }; /* of an element matrix */

Lines lines_of(MirroredSet *set, size_t components, MirroredSet *second, size_t second_components) {
  Lines lines = {second ? 2 : 1, {set, second}, {components, second_components}, .first = 0};
  for (size_t k = 0; k < lines.parts; k++) {
    lines.numbers[k] = test_allocate(mirrored_set_size(lines.sets[k]), sizeof(size_t));
    for (size_t row = 0; row < mirrored_set_size(lines.sets[k]); row++) {
      lines.numbers[k][row] = lines.owned;
      lines.total = lines.owned += lines.components[k];
    }
  }
  return lines;
}

Piece piece_of(size_t part, MirroredSet *from, MirroredSet *to, size_t arity, const double *rows) {
  return (Piece){part, test_map("map", from, to, MIRRORED_INT32, arity, rows), arity, rows};
}

static size_t count_pieces(const Form *form, int axis) {
  size_t count = 0;
  while (count < MAX_PIECES && form->pieces[axis][count].map) count++;
  return count;
}

/* ---- The dense matrix ---- */

/* SIZE_MAX stands for no line. Returns how many there are. */
static size_t list_lines(const Model *model, const Form *form, int axis, size_t cell,
                         size_t numbers[MAX_LINES]) {
  const Lines *lines = &model->lines[axis];
  size_t count = 0;
  for (size_t p = 0; p < count_pieces(form, axis); p++) {
    const Piece *piece = &form->pieces[axis][p];
    for (size_t k = 0; k < piece->arity; k++) {
      const double row = piece->rows[cell * piece->arity + k];
      for (size_t c = 0; c < lines->components[piece->part]; c++)
        numbers[count++] = row < 0 ? SIZE_MAX : lines->numbers[piece->part][(size_t)row] + c;
    }
  }
  return count;
}

/* READ only notes the entries. */
void model_assemble(Model *model, const Form *form, MirroredAccess access) {
  for (size_t cell = 0; cell < (form->cells ? form->cells : mirrored_set_size(form->set)); cell++) {
    size_t rows[MAX_LINES], columns[MAX_LINES];
    const size_t height = list_lines(model, form, ROWS, cell, rows);
    const size_t width = list_lines(model, form, COLUMNS, cell, columns);
    const double code = 10000 * (form->elements ? form->elements[cell] : (double)cell) +
                        (form->layers ? 1000 * form->layers[cell] : 0);
    for (size_t k = 0; k < height * width; k++) {
      const size_t row = rows[k / width], column = columns[k % width];
      if (row == SIZE_MAX || column == SIZE_MAX) continue;
      const size_t at = row * model->lines[COLUMNS].total + column;
      if (access == MIRRORED_READ) {
        model->is_entry[at] = true;
      } else if (!model->is_masked[ROWS][row] && !model->is_masked[COLUMNS][column]) {
        if (access == MIRRORED_WRITE) model->values[at] = 0;
        model->values[at] += model->factor_values[0] + model->factor_values[1] * (code + (double)k);
      }
    }
  }
}

static void note_diagonal(Model *model) {
  const Lines *rows = &model->lines[ROWS], *columns = &model->lines[COLUMNS];
  for (size_t k = 0; k < MAX_PARTS && rows->sets[k]; k++)
    for (size_t e = 0; rows->sets[k] == columns->sets[k] && e < mirrored_set_size(rows->sets[k]);
         e++)
      for (size_t i = 0; i < rows->components[k]; i++)
        for (size_t j = 0; j < columns->components[k]; j++)
          model->is_entry[(rows->numbers[k][e] + i) * columns->total + columns->numbers[k][e] + j] =
              true;
}

/* ---- The library's ---- */

static void add_form(Model *model, const Form *form) {
  model_assemble(model, form, MIRRORED_READ);
  for (size_t i = 0; i < count_pieces(form, ROWS); i++) {
    for (size_t j = 0; j < count_pieces(form, COLUMNS); j++) {
      const Piece *row = &form->pieces[ROWS][i], *column = &form->pieces[COLUMNS][j];
      ASSERT_OK(mirrored_sparsity_add(model->sparsity, form->set, form->region, row->part, row->map,
                                      column->part, column->map));
    }
  }
}

Model model_create(Lines rows, Lines columns, size_t count, const Form *forms) {
  Model model = {.lines = {rows, columns},
                 .factors = TEST_DOUBLES(1, 1),
                 .factor_values = {1, 1},
                 .is_masked = {test_allocate(rows.total, 1), test_allocate(columns.total, 1)},
                 .values = test_allocate(rows.total * columns.total, sizeof(double)),
                 .is_entry = test_allocate(rows.total * columns.total, sizeof(bool))};
  ASSERT_OK(mirrored_sparsity_create(rows.parts, rows.sets, rows.components, columns.parts,
                                     columns.sets, columns.components, &model.sparsity));
  TEST_DEFER(model.sparsity);
  note_diagonal(&model);
  for (size_t i = 0; i < count; i++) add_form(&model, &forms[i]);
  ASSERT_OK(mirrored_matrix_create_from_sparsity(model.sparsity, MIRRORED_FLOAT64, &model.matrix));
  TEST_DEFER(model.matrix);
  ASSERT_OK(mirrored_matrix_set_name(model.matrix, "a"));
  return model;
}

void model_set_factors(Model *model, double constant, double slope) {
  model->factor_values[0] = constant;
  model->factor_values[1] = slope;
  test_write_numbers(model->factors, model->factor_values);
}

MirroredParloop *model_loop(const Model *model, const Form *form, MirroredAccess access) {
  size_t counts[2], sizes[2] = {0}, parts[2][MAX_PIECES];
  MirroredMap *maps[2][MAX_PIECES];
  for (int axis = ROWS; axis <= COLUMNS; axis++) {
    counts[axis] = count_pieces(form, axis);
    for (size_t p = 0; p < counts[axis]; p++) {
      const Piece *piece = &form->pieces[axis][p];
      parts[axis][p] = piece->part;
      maps[axis][p] = piece->map;
      sizes[axis] += piece->arity * model->lines[axis].components[piece->part];
    }
  }
  char source[512];
  snprintf(source, sizeof source,
           "#define M %zu\n#define N %zu\n"
           "void fill(double a[M][N], const double *factors, int element%s) {\n"
           "  for (int i = 0; i < M; i++)\n"
           "    for (int j = 0; j < N; j++)\n"
           "      a[i][j] += factors[0] + factors[1] * (10000 * element %s + i * N + j);\n"
           "}\n",
           sizes[ROWS], sizes[COLUMNS], form->layers ? ", int layer" : "",
           form->layers ? "+ 1000 * layer" : "");
  MirroredParloop *loop = test_loop(form->set, "fill", source, 0, NULL);
  ASSERT_OK(mirrored_parloop_set_region(loop, form->region));
  ASSERT_OK(mirrored_parloop_add_mixed_matrix(loop, model->matrix, counts[ROWS], parts[ROWS],
                                              maps[ROWS], counts[COLUMNS], parts[COLUMNS],
                                              maps[COLUMNS], access));
  ASSERT_OK(mirrored_parloop_add_global(loop, model->factors, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_index(loop, MIRRORED_INDEX_ELEMENT, MIRRORED_INT32));
  if (form->layers)
    ASSERT_OK(mirrored_parloop_add_index(loop, MIRRORED_INDEX_LAYER, MIRRORED_INT32));
  return loop;
}

MirroredParloop *model_run(Model *model, const Form *form, MirroredAccess access) {
  MirroredParloop *loop = model_loop(model, form, access);
  ASSERT_OK(mirrored_parloop_run(loop));
  model_assemble(model, form, access);
  return loop;
}

void model_mask(Model *model, MirroredParloop *loop, size_t row_multiple, size_t column_multiple) {
  const size_t multiples[] = {row_multiple, column_multiple};
  MirroredArray *lists[2];
  for (int axis = ROWS; axis <= COLUMNS; axis++) {
    const Lines *lines = &model->lines[axis];
    int64_t *owned = test_allocate(lines->owned, sizeof *owned);
    size_t count = 0;
    for (size_t number = lines->total; number-- > 0;) {
      model->is_masked[axis][number] = multiples[axis] && number % multiples[axis] == 0;
      if (model->is_masked[axis][number] && number - lines->first < lines->owned)
        owned[count++] = (int64_t)(number - lines->first);
    }
    lists[axis] = count ? test_array(MIRRORED_INT64, count, owned) : NULL;
  }
  ASSERT_OK(mirrored_parloop_mask_matrix(loop, 0, lists[ROWS], lists[COLUMNS]));
}

/* ---- Comparing ---- */

/* The dense matrix's column for each of the library's, ghosts too. */
static const double *number_columns(const Model *model) {
  const Lines *lines = &model->lines[COLUMNS];
  MirroredSet *columns = mirrored_matrix_column_set(model->matrix);
  ASSERT_THAT(mirrored_set_size(columns) == lines->owned, "the number of columns is wrong");
  double *numbers =
      test_allocate(lines->owned + mirrored_set_ghost_count(columns), sizeof *numbers);
  for (size_t i = 0; i < lines->owned; i++) numbers[i] = (double)(lines->first + i);
  MirroredDat *dat = test_dat("numbers", columns, MIRRORED_FLOAT64, 1, numbers);
  ASSERT_OK(mirrored_dat_mark_ghosts(dat, false));
  ASSERT_OK(mirrored_dat_update_ghosts(dat));
  return test_read_numbers(mirrored_dat_local(dat));
}

void check_entries(const Model *model, const bool *is_entry, const double *values) {
  const Lines *rows = &model->lines[ROWS];
  const size_t width = model->lines[COLUMNS].total;
  const double *numbers = number_columns(model);
  const double *starts = test_read_numbers(mirrored_matrix_starts(model->matrix));
  const double *indices = test_read_numbers(mirrored_matrix_indices(model->matrix));
  const double *found = test_read_numbers(mirrored_matrix_values(model->matrix));
  ASSERT_THAT(mirrored_set_size(mirrored_matrix_row_set(model->matrix)) == rows->owned,
              "the number of rows is wrong");
  for (size_t i = 0; i < rows->owned; i++) {
    const size_t row = rows->first + i, first = (size_t)starts[i], end = (size_t)starts[i + 1];
    size_t expected = 0;
    for (size_t column = 0; column < width; column++) expected += is_entry[row * width + column];
    ASSERT_THAT(end - first == expected, "row %zu has %zu entries, not %zu", row, end - first,
                expected);
    for (size_t k = first; k < end; k++) {
      const size_t column = (size_t)numbers[(size_t)indices[k]], at = row * width + column;
      ASSERT_THAT(k == first || indices[k] > indices[k - 1], "row %zu does not ascend", row);
      ASSERT_THAT(is_entry[at], "row %zu has an entry in column %zu", row, column);
      ASSERT_THAT(found[k] == values[at], "row %zu, column %zu is %g, not %g", row, column,
                  found[k], values[at]);
    }
  }
}
