/* Seeded random operations on our Vecs and on standard twins, which must agree. Entries are small
 * whole numbers, so most results are exact and need not be compared at once, which would leave both
 * sides current. */
#include <math.h>
#include <stdio.h>

#include <petsc/private/petscimpl.h>

#include "petsc/vec/line.h"
#include "petsc/vec/operations.h"

enum { VECS = 7, STEPS = 700, MOST_ROWS = 12 };

typedef struct {
  Line line;
  Vec ours[VECS], twins[VECS];
  uint64_t shared, own; /* random states: the same on every rank, and this rank's */
  int seed, step;
  bool was_done[OPERATIONS];
  char story[200]; /* for a failure */
} Model;

static size_t pick(Model *m, size_t bound) {
  return test_random(&m->shared, bound);
}

static void tell(Model *m, const char *what, const size_t *which) {
  snprintf(m->story, sizeof m->story, "seed %d, step %d, %s of Vecs %zu, %zu, %zu", m->seed,
           m->step, what, which[0], which[1], which[2]);
}

static void compare(Model *m, size_t v) {
  check_same(__FILE__, __LINE__, m->story, m->ours[v], m->twins[v], 1e-13);
}

static void compare_numbers(const Model *m, PetscScalar ours, PetscScalar twin) {
  ASSERT_THAT(ours == twin || PetscAbsScalar(ours - twin) <= 1e-12 * fmax(1, PetscAbsScalar(twin)),
              "%s: a result is %.17g%+gi, not %.17g%+gi", m->story, PetscRealPart(ours),
              PetscImaginaryPart(ours), PetscRealPart(twin), PetscImaginaryPart(twin));
}

static bool is_mirrored(Vec vec) {
  PetscBool is;
  PETSC_OK(PetscObjectTypeCompare((PetscObject)vec, VECMIRRORED, &is));
  return is;
}

static void write_entries(Vec vec, size_t first, size_t count, const PetscScalar *values) {
  PetscScalar *entries;
  PETSC_OK(VecGetArray(vec, &entries));
  for (size_t i = 0; i < count; i++) entries[first + i] = values[i];
  PETSC_OK(VecRestoreArray(vec, &entries));
}

/* Writes all or some of the entries, through a pointer of either side or through PETSc. */
static void scribble(Model *m, size_t v, bool is_whole) {
  size_t rows = (size_t)m->line.rows, first = is_whole ? 0 : test_random(&m->own, rows + 1);
  size_t count = is_whole ? rows : test_random(&m->own, rows - first + 1);
  PetscScalar values[MOST_ROWS];
  for (size_t i = 0; i < count; i++) {
    double real = (double)test_random(&m->own, 9) - 4;
    values[i] = NUMBER(real, (double)test_random(&m->own, 3) - 1);
  }
  write_entries(m->twins[v], first, count, values);
  size_t route = test_random(&m->own, 3);
  if (route == 0 || !is_mirrored(m->ours[v]))
    write_entries(m->ours[v], first, count, values);
  else
    test_store(test_view(vec_array(m->ours[v]), first, count),
               route == 1 ? MIRRORED_HOST : MIRRORED_DEVICE, values);
}

/* Makes a Vec small and whole again. */
static void settle(Model *m, size_t v, bool is_exact) {
  PetscReal low, high;
  PETSC_OK(VecMin(m->twins[v], NULL, &low)); /* unlike a norm, these leave no cached value */
  PETSC_OK(VecMax(m->twins[v], NULL, &high));
  if (is_exact && low > -100 && high < 100 && pick(m, 16)) return;
  compare(m, v);
  scribble(m, v, true);
}

static PetscScalar pick_scalar(Model *m) {
  const PetscScalar scalars[] = {0, 1, -1, 2, NUMBER(-3, 2)};
  return scalars[pick(m, LENGTH(scalars))];
}

static void operate(Model *m, const size_t *which) {
  Operation operation = (Operation)pick(m, OPERATIONS);
  tell(m, operation_name(operation), which);
  Operands ours = {.count = 1 + (PetscInt)pick(m, MOST_OPERANDS)};
  for (size_t i = 0; i < MOST_OPERANDS; i++) ours.a[i] = pick_scalar(m);
  Operands twins = ours;
  ours.w = m->ours[which[0]], ours.x = m->ours[which[1]], ours.y = m->ours[which[2]];
  twins.w = m->twins[which[0]], twins.x = m->twins[which[1]], twins.y = m->twins[which[2]];
  /* PETSc's own VecMDot may hand a Vec that follows itself to the BLAS, with a stride of 0. */
  for (size_t i = 0, v = which[1]; i < MOST_OPERANDS; i++) {
    size_t last = v;
    while (v == last || (v == which[0] && (operation == MAXPY || operation == MAXPBY)))
      v = pick(m, VECS);
    ours.many[i] = m->ours[v], twins.many[i] = m->twins[v];
  }
  /* Which aliases PETSc refuses depends on its version. */
  if (operation_apply(operation, &twins)) {
    ASSERT_THAT(which[0] == which[1] || which[0] == which[2] || which[1] == which[2], "%s: %s",
                m->story, test_petsc_error());
    return;
  }
  ASSERT_THAT(!operation_apply(operation, &ours), "%s: %s", m->story, test_petsc_error());
  for (size_t i = 0; i < MOST_OPERANDS; i++) compare_numbers(m, ours.results[i], twins.results[i]);
  m->was_done[operation] = true;
  settle(m, which[0], operation < FIRST_INEXACT);
}

/* Reads ghosts. */
static void run_stencil(Model *m, const size_t *which) {
  if (which[0] == which[1]) return;
  tell(m, "the stencil", which);
  PETSC_OK(line_multiply(&m->line, m->twins[which[1]], m->twins[which[0]]));
  PETSC_OK(line_run(&m->line, m->ours[which[1]], m->ours[which[0]]));
  settle(m, which[0], true);
}

/* w[rows] = a x[rows] + w[rows] + 1, where each rank picks its own rows. */
static void update_part(Model *m, const size_t *which) {
  if (which[0] == which[1]) return;
  tell(m, "sub-vectors", which);
  size_t rows = (size_t)m->line.rows, stride = 1 + pick(m, 2);
  size_t first = test_random(&m->own, rows + 1);
  size_t count = test_random(&m->own, (rows - first) / stride + 1);
  PetscScalar a = pick_scalar(m);
  IS part;
  PETSC_OK(ISCreateStride(PETSC_COMM_WORLD, (PetscInt)count, m->line.first + (PetscInt)first,
                          (PetscInt)stride, &part));
  double norms[2];
  for (int twin = 0; twin < 2; twin++) {
    Vec *vecs = twin ? m->twins : m->ours, w, x;
    PETSC_OK(VecGetSubVector(vecs[which[0]], part, &w));
    PETSC_OK(VecGetSubVector(vecs[which[1]], part, &x));
    PETSC_OK(VecAXPY(w, a, x));
    PETSC_OK(VecShift(w, 1));
    norms[twin] = vec_norm(w, NORM_1);
    PETSC_OK(VecRestoreSubVector(vecs[which[1]], part, &x));
    PETSC_OK(VecRestoreSubVector(vecs[which[0]], part, &w));
  }
  compare_numbers(m, norms[0], norms[1]);
  PETSC_OK(ISDestroy(&part));
  settle(m, which[0], true);
}

/* Ours may come from PETSc's cache; the twin's never does. */
static void compare_norms(Model *m, size_t v) {
  static const NormType types[] = {NORM_1, NORM_2, NORM_INFINITY};
  NormType type = types[pick(m, LENGTH(types))];
  PETSC_OK(PetscObjectStateIncrease((PetscObject)m->twins[v]));
  compare_numbers(m, vec_norm(m->ours[v], type), vec_norm(m->twins[v], type));
}

static void take_step(Model *m) {
  size_t which[3];
  for (size_t i = 0; i < 3; i++) which[i] = i > 0 && !pick(m, 8) ? which[i - 1] : pick(m, VECS);
  switch (pick(m, 14)) {
  case 0:
    tell(m, "a pointer write", which);
    scribble(m, which[0], false);
    break;
  case 1:
  case 2: run_stencil(m, which); break;
  case 3: update_part(m, which); break;
  case 4: /* ranks need not agree */
    ASSERT_OK(mirrored_context_set_offloading(test_context(), test_random(&m->own, 3) > 0));
    break;
  default: operate(m, which);
  }
  if (pick(m, 2)) compare_norms(m, which[0]);
  if (!pick(m, 6)) compare(m, pick(m, VECS));
}

static void create_vecs(Model *m) {
  const Line *line = &m->line;
  size_t rows = (size_t)line->rows;
  m->ours[0] = line_vec(line, NULL);
  m->ours[1] = line_vec(line, NULL);
  m->ours[2] = vec_duplicate(m->ours[0]);
  MirroredArray *both = test_array(PetscMirroredScalarType(), 2 * rows, NULL);
  for (size_t half = 0; half < 2; half++) {
    PETSC_OK(VecCreateMirroredWithArray(PETSC_COMM_WORLD, test_view(both, half * rows, rows),
                                        &m->ours[3 + half]));
    test_defer_petsc(m->ours[3 + half]);
  }
  m->ours[5] = vec_of_type(PETSC_COMM_WORLD, line->rows, VECMIRRORED);
  m->ours[6] = CAN_MIX_TYPES ? line_standard_vec(line) : vec_duplicate(m->ours[5]);
  for (size_t v = 0; v < VECS; v++) m->twins[v] = line_standard_vec(line);
}

/* With odd seeds, rank 1 is empty. */
static void run_model(int seed) {
  Model m = {.seed = seed,
             .shared = (uint64_t)seed,
             .own = (uint64_t)seed + 1000 + 100 * (uint64_t)my_rank};
  m.line = line_create(seed % 2 && my_rank == 1 ? 0 : 7 + 2 * my_rank, (Weights){1, -2, 0});
  create_vecs(&m);
  for (size_t v = 1; v < VECS; v++) scribble(&m, v, true);
  for (m.step = 0; m.step < STEPS; m.step++) take_step(&m);
  for (size_t v = 0; v < VECS; v++) compare(&m, v);
  for (Operation op = 0; op < OPERATIONS; op++)
    ASSERT_THAT(m.was_done[op], "seed %d never does %s", m.seed, operation_name(op));
}

TEST(random_operations_agree_with_standard_vecs, FAST_DEVICES) {
  run_model(rank_count);
}

TEST(more_random_operations_agree_where_stale_values_show, DEBUG_ONLY) {
  run_model(11 + rank_count);
}
