/* Copies between a Dat and a local Vec. */
#include "petsc/plex/plex.h"
#include "petsc/scalars.h"

#include <stdio.h>

/* Collective. */
static PetscErrorCode check_pair(const Field *field, MirroredDat *dat, Vec local, Faults *faults) {
  PetscFunctionBegin;
  const char *name = *mirrored_dat_name(dat) ? mirrored_dat_name(dat) : "(unnamed)";
  const MirroredType type = mirrored_array_type(mirrored_dat_owned(dat));
  PetscInt size;
  PetscCall(VecGetLocalSize(local, &size));
  snprintf(faults->subject, sizeof faults->subject, "Dat \"%s\" as field %" PetscInt_FMT, name,
           field->number);
  if (type != SCALAR_TYPE)
    faults_note(faults, "it is %s, but PetscScalar is %s", mirrored_type_name(type),
                mirrored_type_name(SCALAR_TYPE));
  if (mirrored_dat_set(dat) != field->nodes->set)
    faults_note(faults, "it is not on the set that MirroredPlexGetNodes gives for the field");
  if (mirrored_dat_components(dat) != (size_t)field->components)
    faults_note(faults, "it has %zu components, but the field has %" PetscInt_FMT,
                mirrored_dat_components(dat), field->components);
  if (size != field->storage)
    faults_note(faults,
                "the Vec has %" PetscInt_FMT " entries here, but a local Vec of the section has "
                "%" PetscInt_FMT,
                size, field->storage);
  PetscCall(faults_raise(faults));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Collective. values has room for each index, and starts with the owned rows. */
static PetscErrorCode spread(const Field *field, PetscScalar *values, Vec local) {
  PetscFunctionBegin;
  const Nodes *nodes = field->nodes;
  const PetscInt width = field->components;
  PetscScalar *entries;
  PetscCall(VecGetArray(local, &entries));
  for (PetscInt index = 0; index < nodes->count; index++) {
    const PetscInt row = nodes->rows[index];
    if (row != NO_ROW && row < nodes->owned)
      PetscCall(
          PetscArraycpy(&entries[field->offsets[index]], &values[(size_t)row * width], width));
  }

  /* The Dat's ghosts would not do, since an overlap has more. */
  for (PetscInt component = 0; component < width; component++) {
    for (PetscInt index = 0; index < nodes->count; index++)
      values[index] = entries[field->offsets[index] + component];
    PetscCall(PetscSFBcastBegin(nodes->sf, MPIU_SCALAR, values, values, MPI_REPLACE));
    PetscCall(PetscSFBcastEnd(nodes->sf, MPIU_SCALAR, values, values, MPI_REPLACE));
    for (PetscInt index = 0; index < nodes->count; index++)
      entries[field->offsets[index] + component] = values[index];
  }
  PetscCall(VecRestoreArray(local, &entries));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode MirroredPlexDatToLocal(MirroredPlex *plex, PetscSection section, PetscInt field,
                                      MirroredDat *dat, Vec local) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(plex);
  CHECK_NOT_NULL(dat);
  CHECK_NOT_NULL(local);
  Faults faults = {.comm = plex->comm};
  Field *found;
  PetscCall(plex_get_field(plex, section, field, &found));
  PetscCall(check_pair(found, dat, local, &faults));

  MirroredArray *owned = mirrored_dat_owned(dat);
  PetscScalar *values;
  PetscCall(PetscMalloc1((size_t)found->nodes->count * found->components, &values));
  faults_check(&faults,
               mirrored_array_read(owned, mirrored_array_count(owned) * sizeof *values, values));
  PetscErrorCode code = faults_raise(&faults);
  if (!code) code = spread(found, values, local);
  PetscCall(PetscFree(values));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode field_load(const Field *field, Vec local, MirroredDat *dat, Faults *faults) {
  PetscFunctionBegin;
  MirroredArray *owned = mirrored_dat_owned(dat);
  const bool is_real = mirrored_array_type(owned) == REAL_TYPE;
  const PetscScalar *entries;
  const PetscInt *offsets;
  MirroredPointer rows;
  PetscCall(VecGetArrayRead(local, &entries));
  PetscCall(ISGetIndices(field->row_offsets, &offsets));
  if (faults_check(faults, mirrored_array_acquire(owned, MIRRORED_HOST, MIRRORED_WRITE, &rows))) {
    size_t at = 0;
    for (PetscInt row = 0; row < field->nodes->owned; row++)
      for (PetscInt component = 0; component < field->components; component++, at++) {
        const PetscScalar value = entries[offsets[row] + component];
        if (is_real)
          ((PetscReal *)rows.write)[at] = PetscRealPart(value);
        else
          ((PetscScalar *)rows.write)[at] = value;
      }
    faults_check(faults, mirrored_pointer_release(&rows));
  }
  PetscCall(ISRestoreIndices(field->row_offsets, &offsets));
  PetscCall(VecRestoreArrayRead(local, &entries));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode MirroredPlexLocalToDat(MirroredPlex *plex, PetscSection section, PetscInt field,
                                      Vec local, MirroredDat *dat) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(plex);
  CHECK_NOT_NULL(local);
  CHECK_NOT_NULL(dat);
  Faults faults = {.comm = plex->comm};
  Field *found;
  PetscCall(plex_get_field(plex, section, field, &found));
  PetscCall(check_pair(found, dat, local, &faults));
  PetscCall(field_load(found, local, dat, &faults));
  PetscCall(faults_raise(&faults));
  PetscFunctionReturn(PETSC_SUCCESS);
}
