/* The fields of sections that a plex has been asked for. */
#include "petsc/plex/plex.h"

#include <stdio.h>

typedef struct {
  MirroredPlex *plex;
  Faults faults;
  DM dm;             /* the plex's, or its coordinate DM */
  PetscSection dofs; /* of the field alone */
  Field *field;      /* these two are NULL once the plex has them */
  Nodes *nodes;
  PetscInt *table;
} Builder;

/* A coordinate section may lack fields, and its closure permutation is the coordinate DM's. */
static PetscErrorCode recognise_coordinates(Builder *builder) {
  PetscFunctionBegin;
  DM dm = builder->plex->dm;
  Vec coordinates;
  PetscSection section;
  PetscCall(DMGetCoordinatesLocal(dm, &coordinates));
  if (!coordinates) PetscFunctionReturn(PETSC_SUCCESS);
  PetscCall(DMGetCoordinateSection(dm, &section));
  if (section != builder->field->section) PetscFunctionReturn(PETSC_SUCCESS);
  PetscCall(DMGetCoordinateDM(dm, &builder->dm));
  PetscCall(DMGetCoordinateDim(dm, &builder->field->components));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Collective. */
static PetscErrorCode select_field(Builder *builder) {
  PetscFunctionBegin;
  Field *field = builder->field;
  PetscInt fields;
  PetscCall(PetscSectionGetNumFields(field->section, &fields));
  PetscCall(PetscSectionGetStorageSize(field->section, &field->storage));
  builder->dofs = field->section;
  field->components = 1;
  if (field->number < 0 || field->number >= PetscMax(fields, 1)) {
    faults_note(&builder->faults, "the section has %" PetscInt_FMT " fields", fields);
  } else if (fields > 0) {
    PetscCall(PetscSectionGetField(field->section, field->number, &builder->dofs));
    PetscCall(PetscSectionGetFieldComponents(field->section, field->number, &field->components));
  }
  PetscCall(recognise_coordinates(builder));
  if (field->components < 1)
    faults_note(&builder->faults, "it has %" PetscInt_FMT " components", field->components);
  PetscCall(faults_raise(&builder->faults));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Collective. Gives each node its index and its offset. */
static PetscErrorCode index_nodes(Builder *builder) {
  PetscFunctionBegin;
  Field *field = builder->field;
  Nodes *nodes = builder->nodes;
  const PetscInt points = builder->plex->point_count, components = field->components;
  PetscInt start, end, size = 0;
  PetscCall(PetscSectionGetChart(field->section, &start, &end));
  for (PetscInt point = start, dofs; point < end; point++) {
    PetscCall(PetscSectionGetDof(builder->dofs, point, &dofs));
    size += PetscMax(dofs, 0);
    if (dofs != 0 && (point < 0 || point >= points))
      faults_note(&builder->faults,
                  "it has dofs on point %" PetscInt_FMT ", but the DM has %" PetscInt_FMT " points",
                  point, points);
  }
  PetscCall(PetscCalloc1(points + 1, &nodes->first));
  PetscCall(PetscMalloc1(size / components, &field->offsets));

  for (PetscInt point = 0; point < points; point++) {
    PetscInt dofs = 0, offset = 0;
    if (point >= start && point < end) PetscCall(PetscSectionGetDof(builder->dofs, point, &dofs));
    if (dofs != 0) PetscCall(PetscSectionGetOffset(builder->dofs, point, &offset));
    if (dofs < 0 || offset < 0 || offset > field->storage - dofs)
      faults_note(&builder->faults,
                  "point %" PetscInt_FMT " has %" PetscInt_FMT " dofs at offset %" PetscInt_FMT
                  "; the section must be a local one, and set up",
                  point, dofs, offset);
    else if (dofs % components != 0)
      faults_note(&builder->faults,
                  "point %" PetscInt_FMT " has %" PetscInt_FMT
                  " dofs, which are not whole nodes of %" PetscInt_FMT " components",
                  point, dofs, components);
    else
      for (PetscInt i = 0; i < dofs; i += components) field->offsets[nodes->count++] = offset + i;
    nodes->first[point + 1] = nodes->count;
  }
  PetscCall(faults_raise(&builder->faults));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode list_row_offsets(Field *field) {
  PetscFunctionBegin;
  const Nodes *nodes = field->nodes;
  PetscInt *offsets;
  PetscCall(PetscMalloc1(nodes->local, &offsets));
  for (PetscInt index = 0; index < nodes->count; index++)
    if (nodes->rows[index] != NO_ROW) offsets[nodes->rows[index]] = field->offsets[index];
  PetscCall(ISCreateGeneral(PETSC_COMM_SELF, nodes->local, offsets, PETSC_OWN_POINTER,
                            &field->row_offsets));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode build(Builder *builder) {
  PetscFunctionBegin;
  MirroredPlex *plex = builder->plex;
  Field *field = builder->field;
  Nodes *nodes = builder->nodes;
  PetscCall(select_field(builder));
  PetscCall(index_nodes(builder));
  PetscCall(closure_tabulate(plex, builder->dm, field, nodes, &builder->faults, &builder->table));
  PetscCall(nodes_number(plex, nodes, builder->table));
  PetscCall(nodes_find_alike(plex, nodes, builder->table, &builder->faults, &field->nodes));
  if (!field->nodes) {
    PetscCall(nodes_connect(plex, nodes, builder->table, &builder->faults));
    nodes->next = plex->nodes;
    field->nodes = plex->nodes = nodes;
    builder->nodes = NULL;
  }
  PetscCall(list_row_offsets(field));
  field->next = plex->fields;
  plex->fields = field;
  builder->field = NULL;
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode plex_get_field(MirroredPlex *plex, PetscSection section, PetscInt number,
                              Field **field) {
  PetscFunctionBegin;
  if (!section) PetscCall(DMGetLocalSection(plex->dm, &section));
  PetscCheck(section, plex->comm, PETSC_ERR_ARG_WRONGSTATE, "the DM has no section");
  for (*field = plex->fields; *field; *field = (*field)->next)
    if ((*field)->section == section && (*field)->number == number)
      PetscFunctionReturn(PETSC_SUCCESS);

  Builder builder = {.plex = plex, .faults.comm = plex->comm, .dm = plex->dm};
  snprintf(builder.faults.subject, sizeof builder.faults.subject,
           "nodes of field %" PetscInt_FMT " of a section", number);
  PetscCall(PetscNew(&builder.field));
  PetscCall(PetscNew(&builder.nodes));
  PetscCall(PetscObjectReference((PetscObject)section));
  *builder.field = (Field){.section = section, .number = number};
  PetscErrorCode code = build(&builder);
  PetscCall(PetscFree(builder.table));
  PetscCall(nodes_destroy(builder.nodes));
  PetscCall(field_destroy(builder.field));
  PetscCall(code);
  *field = plex->fields;
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode field_destroy(Field *field) {
  PetscFunctionBegin;
  if (!field) PetscFunctionReturn(PETSC_SUCCESS);
  PetscCall(ISDestroy(&field->row_offsets));
  PetscCall(PetscFree(field->offsets));
  PetscCall(PetscSectionDestroy(&field->section));
  PetscCall(PetscFree(field));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode MirroredPlexGetNodes(MirroredPlex *plex, PetscSection section, PetscInt field,
                                    MirroredSet **nodes, MirroredMap **closure, IS *offsets) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(plex);
  Field *found;
  PetscCall(plex_get_field(plex, section, field, &found));
  if (nodes) *nodes = found->nodes->set;
  if (closure) *closure = found->nodes->map;
  if (offsets) *offsets = found->row_offsets;
  PetscFunctionReturn(PETSC_SUCCESS);
}
