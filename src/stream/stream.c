/* Making a stream, and setting its operands and devices. */
#include "stream/stream.h"

#include <stdlib.h>

#include "device/census.h"

static MirroredStatus check_idle(const MirroredStream *stream) {
  if (!stream->is_running) return MIRRORED_OK;
  return stream_status(stream, FAIL(MIRRORED_ERROR_BUSY, "it is running"));
}

/* ---- Making and setting ---- */

MirroredStatus mirrored_stream_create(MirroredContext *context, const char *name,
                                      MirroredStream **stream) {
  REQUIRE(stream);
  *stream = NULL;
  REQUIRE(context);
  REQUIRE(name);
  MirroredStream *made = calloc(1, sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a stream");
  made->references = 1;
  made->context = context;
  references_add(&context->references);
  MirroredStatus status = name_assign(&made->name, name);
  if (status == MIRRORED_OK) status = devices_assign(&made->devices, 1, &context);
  if (status == MIRRORED_OK) {
    census_add(context, "stream", made, &made->name);
    *stream = made;
  } else {
    mirrored_stream_destroy(made);
  }
  return status;
}

MirroredStatus mirrored_stream_retain(MirroredStream *stream) {
  REQUIRE(stream);
  references_add(&stream->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_stream_destroy(MirroredStream *stream) {
  if (!stream || !references_drop(&stream->references)) return MIRRORED_OK;
  census_remove(stream->context, stream);
  devices_free(&stream->devices);
  for (size_t i = 0; i < stream->count; i++) mirrored_array_destroy(stream->operands[i].array);
  mirrored_context_destroy(stream->context);
  free(stream->name);
  free(stream);
  return MIRRORED_OK;
}

MirroredStatus mirrored_stream_set_devices(MirroredStream *stream, size_t count,
                                           MirroredContext *const *devices) {
  REQUIRE(stream);
  TRY(check_idle(stream));
  return stream_status(stream, devices_assign(&stream->devices, count, devices));
}

static MirroredStatus check_operand(const MirroredStream *stream, size_t index,
                                    StreamOperand operand) {
  const MirroredArray *array = operand.array;
  const MirroredAccess access = operand.access;
  if (index > stream->count)
    return FAIL_ARGUMENT("the stream has %zu operands, so the next is %zu", stream->count,
                         stream->count);
  if (index == STREAM_MAX_OPERANDS)
    return FAIL_ARGUMENT("a stream has at most %d operands", STREAM_MAX_OPERANDS);
  if (array_context(array) != stream->context)
    return FAIL_ARGUMENT("array \"%s\" belongs to another context than the stream",
                         array_label(array));
  if (!access_is_valid(access)) return FAIL_ARGUMENT("%d is not a MirroredAccess", (int)access);
  if (operand.is_shared && access != MIRRORED_READ && !access_is_reduction(access))
    return FAIL_ARGUMENT("a shared array is READ, INC, MIN or MAX, not %s", access_name(access));
  if (!operand.is_shared && access_is_reduction(access))
    return FAIL_ARGUMENT("rows are READ, WRITE or READ_WRITE, not %s", access_name(access));
  if (!operand.is_shared && array->ndim == 0)
    return FAIL_ARGUMENT("array \"%s\" has no dimensions, and so no rows", array_label(array));
  if (access > MIRRORED_INC && type_is_complex(array->type))
    return FAIL_ARGUMENT("MIN and MAX are not for complex types, and array \"%s\" is %s",
                         array_label(array), type_info(array->type)->name);
  return MIRRORED_OK;
}

static MirroredStatus bind_operand(MirroredStream *stream, size_t index, StreamOperand operand) {
  TRY(check_operand(stream, index, operand));
  const char *own_name = operand.array->name;
  TRY(array_share(operand.array, ARRAY_VIEW, &operand.array));
  MirroredStatus status = own_name ? name_assign(&operand.array->name, own_name) : MIRRORED_OK;
  mirrored_array_destroy(status == MIRRORED_OK ? stream->operands[index].array : operand.array);
  TRY(status);
  stream->operands[index] = operand;
  stream->count = size_max(stream->count, index + 1);
  return MIRRORED_OK;
}

static MirroredStatus set_operand(MirroredStream *stream, size_t index, StreamOperand operand) {
  TRY(check_idle(stream));
  TRY_IN(bind_operand(stream, index, operand), "stream \"%s\", operand %zu",
         name_label(stream->name), index);
  return MIRRORED_OK;
}

MirroredStatus mirrored_stream_set_rows(MirroredStream *stream, size_t operand,
                                        MirroredArray *array, MirroredAccess access) {
  REQUIRE(stream);
  REQUIRE(array);
  return set_operand(stream, operand, (StreamOperand){array, access, false});
}

MirroredStatus mirrored_stream_set_shared(MirroredStream *stream, size_t operand,
                                          MirroredArray *array, MirroredAccess access) {
  REQUIRE(stream);
  REQUIRE(array);
  return set_operand(stream, operand, (StreamOperand){array, access, true});
}

MirroredStatus mirrored_stream_set_scratch(MirroredStream *stream, size_t bytes, size_t row_bytes) {
  REQUIRE(stream);
  TRY(check_idle(stream));
  stream->scratch_bytes = bytes;
  stream->scratch_row_bytes = row_bytes;
  return MIRRORED_OK;
}

MirroredStatus mirrored_stream_set_block_rows(MirroredStream *stream, size_t rows) {
  REQUIRE(stream);
  TRY(check_idle(stream));
  stream->block_rows = rows;
  return MIRRORED_OK;
}

MirroredStatus mirrored_stream_set_progress(MirroredStream *stream, MirroredProgress progress,
                                            void *user) {
  REQUIRE(stream);
  TRY(check_idle(stream));
  stream->progress = progress;
  stream->progress_user = user;
  return MIRRORED_OK;
}
