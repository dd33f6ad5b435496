#include "petsc/vec/formulas.h"

#include <stdio.h>
#include <stdlib.h>

#include "mesh/transport.h"

#if defined(PETSC_USE_COMPLEX)
static const char prelude[] = "#define ABS cabs\n#define REAL creal\n#define CONJ conj\n";
#elif defined(PETSC_USE_REAL_SINGLE)
static const char prelude[] = "#define ABS fabsf\n#define REAL\n#define CONJ\n";
#else
static const char prelude[] = "#define ABS fabs\n#define REAL\n#define CONJ\n";
#endif

typedef struct Compiled {
  struct Compiled *next;
  const Formula *formula;
  MirroredExpression *expression;
} Compiled;

struct Formulas {
  Formulas *next;
  size_t references;
  MirroredContext *context;
  MirroredArray *nothing; /* bound between runs, so that no Vec's memory is kept alive */
  Compiled *compiled;
};

/* The last acquired first. */
static Formulas *all_formulas;

/* Takes them out of the list. */
static Formulas *take(const MirroredContext *context) {
  Formulas **link = &all_formulas;
  while (*link && (*link)->context != context) link = &(*link)->next;
  Formulas *found = *link;
  if (found) *link = found->next;
  return found;
}

PetscErrorCode formulas_acquire(MirroredContext *context, Formulas **formulas) {
  PetscFunctionBegin;
  *formulas = take(context);
  if (!*formulas) {
    MirroredArray *nothing = NULL;
    CALL_LOCAL(mirrored_array_create(context, SCALAR_TYPE, 1, (size_t[]){0}, &nothing));
    *formulas = malloc(sizeof **formulas);
    if (!*formulas) mirrored_array_destroy(nothing);
    PetscCheck(*formulas, PETSC_COMM_SELF, PETSC_ERR_MEM, "the host has no memory for a Vec");
    **formulas = (Formulas){.context = context, .nothing = nothing};
  }
  (*formulas)->references++;
  (*formulas)->next = all_formulas;
  all_formulas = *formulas;
  PetscFunctionReturn(PETSC_SUCCESS);
}

void formulas_release(Formulas *formulas) {
  if (--formulas->references) return;
  take(formulas->context);
  while (formulas->compiled) {
    Compiled *compiled = formulas->compiled;
    formulas->compiled = compiled->next;
    mirrored_expression_destroy(compiled->expression);
    free(compiled);
  }
  mirrored_array_destroy(formulas->nothing);
  free(formulas);
}

MirroredContext *formulas_latest_context(void) {
  return all_formulas ? all_formulas->context : NULL;
}

static MirroredStatus find_expression(Formulas *formulas, const Formula *formula,
                                      MirroredExpression **expression) {
  for (const Compiled *compiled = formulas->compiled; compiled; compiled = compiled->next) {
    *expression = compiled->expression;
    if (compiled->formula == formula) return MIRRORED_OK;
  }
  char *source = NULL;
  Compiled *made = malloc(sizeof *made);
  if (!made || asprintf(&source, "%s%s", prelude, formula->statements) < 0) {
    free(made);
    return mirrored_private_fail(MIRRORED_ERROR_MEMORY, "the host has no memory for an expression");
  }
  MirroredStatus status =
      mirrored_expression_create(formulas->context, formula->name, source, expression);
  free(source);
  *made = (Compiled){formulas->compiled, formula, *expression};
  if (status == MIRRORED_OK) formulas->compiled = made;
  if (status != MIRRORED_OK) free(made);
  return status;
}

static MirroredStatus bind_result(MirroredExpression *expression, Result result,
                                  MirroredArray *results, size_t place) {
  MirroredArray *cell = NULL;
  MirroredStatus status = mirrored_array_view(results, place, 1, &cell);
  if (status == MIRRORED_OK)
    status = mirrored_expression_set_reduction(expression, result.name, result.op, cell);
  mirrored_array_destroy(cell);
  return status;
}

MirroredStatus formula_run(const Formula *formula, const Loans *loans, const PetscScalar *scalars,
                           MirroredArray *results, size_t first) {
  Formulas *formulas = loans->owner->formulas;
  MirroredExpression *expression = NULL;
  MirroredStatus status = find_expression(formulas, formula, &expression);
  size_t bound = 0;
  for (; status == MIRRORED_OK && formula->vecs[bound]; bound++)
    status = mirrored_expression_set_array(expression, formula->vecs[bound], loans->arrays[bound],
                                           loans->loans[bound].access);
  for (size_t i = 0; status == MIRRORED_OK && formula->scalars[i]; i++)
    status = mirrored_expression_set_scalar(expression, formula->scalars[i], SCALAR_TYPE,
                                            scalar_of(scalars[i]));
  for (size_t i = 0; status == MIRRORED_OK && formula->results[i].name; i++)
    status = bind_result(expression, formula->results[i], results, first + i);
  if (status == MIRRORED_OK) status = mirrored_expression_run(expression);
  for (size_t i = 0; i < bound; i++)
    (void)mirrored_expression_set_array(expression, formula->vecs[i], formulas->nothing,
                                        loans->loans[i].access);
  return status;
}
