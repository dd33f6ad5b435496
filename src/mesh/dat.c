#include "mesh/dat.h"

#include <stdlib.h>

#include "array/history.h"
#include "device/census.h"
#include "mesh/halo.h"

MirroredStatus mirrored_dat_create(MirroredSet *set, MirroredType type, size_t components,
                                   MirroredDat **dat) {
  REQUIRE(dat);
  *dat = NULL;
  REQUIRE(set);
  MirroredArray *array = NULL;
  TRY_IN(mirrored_array_create(set->context, type, 2, (size_t[]){set->rows, components}, &array),
         "a Dat on set \"%s\"", set_label(set));
  MirroredStatus status = mirrored_dat_wrap(set, array, dat);
  if (*dat && (*dat)->halo) halo_set_state((*dat)->halo, true, false); /* zeros on every rank */
  mirrored_array_destroy(array);
  return status;
}

MirroredStatus mirrored_dat_wrap(MirroredSet *set, MirroredArray *array, MirroredDat **dat) {
  REQUIRE(dat);
  *dat = NULL;
  REQUIRE(set);
  REQUIRE(array);
  TRY(set_check_rows(set, array));
  size_t components = 1;
  for (int axis = 1; axis < array->ndim; axis++) components *= array->shape[axis];
  if (!components)
    return FAIL_ARGUMENT("a Dat on set \"%s\" needs 1 or more components, not 0", set_label(set));

  MirroredDat *made = malloc(sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a Dat");
  *made = (MirroredDat){.references = 1, .set = set, .components = components};
  references_add(&set->references);
  MirroredStatus status = mirrored_array_view(array, 0, set->size, &made->owned);
  if (made->owned) made->owned->role = ARRAY_PART;
  if (status == MIRRORED_OK) status = array_share(array, ARRAY_PART, &made->local);
  if (status == MIRRORED_OK && array->name) status = mirrored_dat_set_name(made, array->name);
  if (status == MIRRORED_OK && set->transport) status = halo_attach(made);
  if (status == MIRRORED_OK) {
    *dat = made;
    census_remove(set->context, made->owned);
    census_add(set->context, "Dat", made, &made->local->name);
  } else {
    mirrored_dat_destroy(made);
  }
  return status;
}

MirroredStatus mirrored_dat_retain(MirroredDat *dat) {
  REQUIRE(dat);
  references_add(&dat->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_dat_destroy(MirroredDat *dat) {
  if (!dat || !references_drop(&dat->references)) return MIRRORED_OK;
  census_remove(dat->set->context, dat);
  if (dat->halo) halo_detach(dat);
  array_release_part(dat->owned);
  array_release_part(dat->local);
  mirrored_set_destroy(dat->set);
  free(dat);
  return MIRRORED_OK;
}

MirroredStatus mirrored_dat_set_name(MirroredDat *dat, const char *name) {
  REQUIRE(dat);
  REQUIRE(name);
  char *second = NULL;
  TRY(name_assign(&second, name));
  MirroredStatus status = name_assign(&dat->local->name, name);
  if (status == MIRRORED_OK) {
    free(dat->owned->name);
    dat->owned->name = second;
    span_label(dat->local->span, "", name);
  } else {
    free(second);
  }
  return status;
}

const char *mirrored_dat_name(const MirroredDat *dat) {
  return dat ? name_or_empty(dat->local->name) : "";
}

MirroredSet *mirrored_dat_set(const MirroredDat *dat) {
  return dat ? dat->set : NULL;
}

size_t mirrored_dat_components(const MirroredDat *dat) {
  return dat ? dat->components : 0;
}

MirroredArray *mirrored_dat_owned(MirroredDat *dat) {
  return dat ? dat->owned : NULL;
}

MirroredArray *mirrored_dat_local(MirroredDat *dat) {
  return dat ? dat->local : NULL;
}
