/* Each cell's nodes. They are read with DMPlexVecGetClosure from a Vec of tags, so symmetries and
 * closure permutations mean just what they do to PETSc. */
#include "petsc/plex/plex.h"

typedef struct {
  const MirroredPlex *plex;
  DM dm;
  const Field *field;
  const Nodes *nodes;
  Faults *faults;
  Vec tags; /* 1 + index * components + component for the field's entries, and 0 for the others */
  PetscInt first_edge, end_edge; /* of those whose nodes we must reverse ourselves */
  bool reads_cones;              /* a cell's nodes are just those of its cone */
} Reader;

static PetscErrorCode create_tags(Reader *reader) {
  PetscFunctionBegin;
  const Field *field = reader->field;
  const PetscInt entries = reader->nodes->count * field->components;
  if ((PetscReal)entries >= 1 / PETSC_MACHINE_EPSILON)
    faults_note(reader->faults, "its %" PetscInt_FMT " values are more than a PetscReal can count",
                entries);
  PetscScalar *tags;
  PetscCall(VecCreateSeq(PETSC_COMM_SELF, field->storage, &reader->tags));
  PetscCall(VecGetArray(reader->tags, &tags));
  for (PetscInt entry = 0; entry < entries; entry++) {
    const PetscInt at = field->offsets[entry / field->components] + entry % field->components;
    if (tags[at] != 0)
      faults_note(reader->faults, "two dofs have offset %" PetscInt_FMT "; is the section set up?",
                  at);
    tags[at] = (PetscReal)(entry + 1);
  }
  PetscCall(VecRestoreArray(reader->tags, &tags));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- A field with no symmetries ---- */

/* The most nodes on one point of that depth. */
static PetscErrorCode most_nodes(const Reader *reader, PetscInt depth, PetscInt *most) {
  PetscFunctionBegin;
  const PetscInt *first = reader->nodes->first;
  PetscInt start, end;
  PetscCall(DMPlexGetDepthStratum(reader->dm, depth, &start, &end));
  *most = 0;
  for (PetscInt point = start; point < end; point++)
    *most = PetscMax(*most, first[point + 1] - first[point]);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Nodes can lie along an edge in only one way. How they lie on a face, only symmetries can say. */
static PetscErrorCode find_unoriented_edges(Reader *reader) {
  PetscFunctionBegin;
  const Field *field = reader->field;
  PetscSectionSym symmetries;
  PetscInt fields, depth, on_vertex, on_edge, on_face = 0;
  PetscCall(PetscSectionGetNumFields(field->section, &fields));
  PetscCall(fields > 0 ? PetscSectionGetFieldSym(field->section, field->number, &symmetries)
                       : PetscSectionGetSym(field->section, &symmetries));
  PetscCall(DMPlexGetDepth(reader->dm, &depth));
  if (symmetries || depth < 2) PetscFunctionReturn(PETSC_SUCCESS);

  PetscCall(most_nodes(reader, 0, &on_vertex));
  PetscCall(most_nodes(reader, 1, &on_edge));
  if (depth > 2) PetscCall(most_nodes(reader, 2, &on_face));
  if (on_face > 1)
    faults_note(reader->faults,
                "a face has %" PetscInt_FMT " nodes, but no symmetries say how its cells see them; "
                "use a PetscFE or PetscSectionSetFieldSym, or set the field's components",
                on_face);
  if (on_edge > 1 && on_vertex > 1)
    faults_note(reader->faults,
                "vertices have %" PetscInt_FMT " nodes and edges %" PetscInt_FMT
                ", with no symmetries; if those are components, say so with "
                "PetscSectionSetFieldComponents",
                on_vertex, on_edge);
  if (on_edge > 1)
    PetscCall(DMPlexGetDepthStratum(reader->dm, 1, &reader->first_edge, &reader->end_edge));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode orient_edges(const Reader *reader, PetscInt cell, PetscInt arity,
                                   PetscInt *indices) {
  PetscFunctionBegin;
  PetscInt size, *closure = NULL;
  PetscCall(DMPlexGetTransitiveClosure(reader->dm, cell, PETSC_TRUE, &size, &closure));
  for (PetscInt i = 0; i < 2 * size; i += 2) {
    const PetscInt point = closure[i], orientation = closure[i + 1];
    if (point < reader->first_edge || point >= reader->end_edge || orientation >= 0) continue;
    const PetscInt first = reader->nodes->first[point], last = reader->nodes->first[point + 1] - 1;
    for (PetscInt j = 0; j < arity; j++)
      if (indices[j] >= first && indices[j] <= last) indices[j] = first + last - indices[j];
  }
  PetscCall(DMPlexRestoreTransitiveClosure(reader->dm, cell, PETSC_TRUE, &size, &closure));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- A linear field on a mesh of cells and vertices, whose cones are far quicker to read ---- */

/* With one field on such a mesh, PETSc's closures have no symmetries and no permutation. */
static PetscErrorCode choose_cones(Reader *reader) {
  PetscFunctionBegin;
  PetscInt fields, depth, on_vertex, on_cell;
  PetscCall(PetscSectionGetNumFields(reader->field->section, &fields));
  PetscCall(DMPlexGetDepth(reader->dm, &depth));
  if (depth != 1 || fields > 1) PetscFunctionReturn(PETSC_SUCCESS);
  PetscCall(most_nodes(reader, 0, &on_vertex));
  PetscCall(most_nodes(reader, 1, &on_cell));
  reader->reads_cones = on_vertex == 1 && on_cell == 0;
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode read_cone(const Reader *reader, PetscInt cell, PetscInt room,
                                PetscInt *indices, PetscInt *count) {
  PetscFunctionBegin;
  const PetscInt *first = reader->nodes->first, *cone;
  PetscInt size;
  PetscCall(DMPlexGetConeSize(reader->dm, cell, &size));
  PetscCall(DMPlexGetCone(reader->dm, cell, &cone));
  *count = 0;
  for (PetscInt i = 0; i < size; i++) {
    if (first[cone[i]] == first[cone[i] + 1]) continue;
    if (*count < room) indices[*count] = first[cone[i]];
    ++*count;
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Reading ---- */

/* The entry that a tag stands for, or -1 if a symmetry has scaled it. */
static PetscInt entry_of(const Reader *reader, PetscScalar tag) {
  const PetscReal real = PetscRealPart(tag);
  if (!(real >= 1 && real <= (PetscReal)(reader->nodes->count * reader->field->components)))
    return -1;
  return tag == (PetscReal)(PetscInt)real ? (PetscInt)real - 1 : -1;
}

/* Stores the indices of the cell's first `room` nodes, and counts them all. */
static PetscErrorCode read_cell(const Reader *reader, PetscInt cell, PetscInt room,
                                PetscInt *indices, PetscInt *count) {
  if (reader->reads_cones) return read_cone(reader, cell, room, indices, count);
  PetscFunctionBegin;
  const PetscInt components = reader->field->components;
  PetscSection section = reader->field->section;
  PetscInt size, component = 0, index = 0;
  PetscScalar *tags = NULL;
  PetscCall(DMPlexVecGetClosure(reader->dm, section, reader->tags, cell, &size, &tags));
  *count = 0;
  for (PetscInt i = 0; i < size; i++) {
    if (tags[i] == 0) continue;
    const PetscInt entry = entry_of(reader, tags[i]);
    if (component == 0) index = entry / components;
    if (entry < 0)
      faults_note(reader->faults,
                  "cell %" PetscInt_FMT " sees a dof with its sign flipped, as in H(div) and "
                  "H(curl) elements, which a map cannot express",
                  cell);
    else if (entry != index * components + component)
      faults_note(reader->faults,
                  "the closure of cell %" PetscInt_FMT " does not keep a node's %" PetscInt_FMT
                  " components together and in order, which a map cannot express",
                  cell, components);
    if (++component < components) continue;
    if (*count < room) indices[*count] = index;
    ++*count;
    component = 0;
  }
  PetscCall(DMPlexVecRestoreClosure(reader->dm, section, reader->tags, cell, &size, &tags));
  if (reader->end_edge > reader->first_edge)
    PetscCall(orient_edges(reader, cell, PetscMin(room, *count), indices));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode tabulate(Reader *reader, PetscInt *arity, PetscInt **table) {
  PetscFunctionBegin;
  const MirroredPlex *plex = reader->plex;
  PetscCall(create_tags(reader));
  PetscCall(find_unoriented_edges(reader));
  PetscCall(choose_cones(reader));
  PetscCall(faults_raise(reader->faults));

  PetscInt room = 0, count, least = PETSC_MAX_INT, most = 0;
  if (plex->cell_count > 0) PetscCall(read_cell(reader, plex->cell_points[0], 0, NULL, &room));
  PetscCall(PetscMalloc1((size_t)plex->cell_count * room + 1, table));
  for (PetscInt cell = 0; cell < plex->cell_count; cell++) {
    PetscCall(
        read_cell(reader, plex->cell_points[cell], room, *table + (size_t)cell * room, &count));
    least = PetscMin(least, count);
    most = PetscMax(most, count);
  }
  if (plex->cell_count > 0 && most == 0) faults_note(reader->faults, "its cells have no dofs");
  PetscCall(plex_agree_on_size(plex, reader->faults, "nodes", least, most, arity));
  *arity = PetscMax(*arity, 1); /* a mesh may be empty */
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode closure_tabulate(const MirroredPlex *plex, DM dm, const Field *field, Nodes *nodes,
                                Faults *faults, PetscInt **table) {
  PetscFunctionBegin;
  Reader reader = {.plex = plex, .dm = dm, .field = field, .nodes = nodes, .faults = faults};
  PetscErrorCode code = tabulate(&reader, &nodes->arity, table);
  PetscCall(VecDestroy(&reader.tags));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}
