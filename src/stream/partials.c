#include "stream/partials.h"

#include <stdlib.h>

#include "algebra/scalar.h"
#include "array/ban.h"
#include "mesh/values.h"

MirroredStatus partial_create(MirroredContext *context, const MirroredArray *like,
                              MirroredAccess access, MirroredArray **partial) {
  TRY(mirrored_array_create(context, like->type, like->ndim, like->shape, partial));
  mirrored_private_mark_internal(*partial);
  MirroredStatus status = MIRRORED_OK;
  if (array_name(like)) status = mirrored_array_set_name(*partial, array_name(like));
  if (status == MIRRORED_OK && access != MIRRORED_INC) {
    Number identity = {0};
    values_set_identity(like->type, access, &identity, 1);
    status = mirrored_array_fill(scalar_from_number(&identity, like->type), *partial);
  }
  if (status == MIRRORED_OK) return MIRRORED_OK;
  mirrored_array_destroy(*partial);
  *partial = NULL;
  return status;
}

/* Pointers, since the partials are of several contexts and must all be in hand before any counts.
 */
MirroredStatus partials_combine(MirroredArray *const *partials, size_t count, MirroredAccess access,
                                MirroredArray *result) {
  MirroredPointer *pointers = calloc(count + 1, sizeof *pointers);
  if (!pointers) return FAIL_HOST_MEMORY("partial results");
  MirroredStatus status = MIRRORED_OK;
  for (size_t i = 0; i < count && status == MIRRORED_OK; i++)
    if (partials[i])
      status = mirrored_array_acquire(partials[i], MIRRORED_HOST, MIRRORED_READ, &pointers[i]);
  HostAccess total;
  if (status == MIRRORED_OK)
    status = array_status(result, host_access_begin(&total, result->span, MIRRORED_READ_WRITE));
  for (size_t i = 0; i < count && status == MIRRORED_OK; i++)
    if (pointers[i].read)
      values_combine(result->type, access, total.data, pointers[i].read, result->count);
  if (status == MIRRORED_OK) host_access_end(&total);
  for (size_t i = 0; i < count; i++)
    if (pointers[i].side) mirrored_pointer_release(&pointers[i]);
  free(pointers);
  return status;
}
