#include "dlpack/tensor.h"

#include <inttypes.h>

#include <mirrored/dlpack.h>

#include "base/numbers.h"

/* ---- Types ---- */

TensorType tensor_type_of(MirroredType type) {
  static const uint8_t codes[] = {
      [MIRRORED_INT8] = CODE_INT,          [MIRRORED_UINT8] = CODE_UINT,
      [MIRRORED_INT16] = CODE_INT,         [MIRRORED_UINT16] = CODE_UINT,
      [MIRRORED_INT32] = CODE_INT,         [MIRRORED_UINT32] = CODE_UINT,
      [MIRRORED_INT64] = CODE_INT,         [MIRRORED_UINT64] = CODE_UINT,
      [MIRRORED_FLOAT32] = CODE_FLOAT,     [MIRRORED_FLOAT64] = CODE_FLOAT,
      [MIRRORED_COMPLEX64] = CODE_COMPLEX, [MIRRORED_COMPLEX128] = CODE_COMPLEX};
  return (TensorType){codes[type], (uint8_t)(8 * type_info(type)->size), 1};
}

static MirroredStatus read_type(TensorType given, MirroredType *type) {
  if (given.lanes != 1)
    return FAIL_ARGUMENT("its elements have %u lanes, and an array's have 1", given.lanes);
  for (*type = MIRRORED_INT8; *type <= MIRRORED_COMPLEX128; ++*type) {
    TensorType ours = tensor_type_of(*type);
    if (ours.code == given.code && ours.bits == given.bits) return MIRRORED_OK;
  }
  static const char *const names[] = {[CODE_INT] = "int",
                                      [CODE_UINT] = "uint",
                                      [CODE_FLOAT] = "float",
                                      [CODE_BFLOAT] = "bfloat",
                                      [CODE_COMPLEX] = "complex"};
  if (given.code == CODE_BOOL) return FAIL_ARGUMENT("an array cannot hold bool; view it as uint8");
  if (given.code < COUNT_OF(names) && names[given.code])
    return FAIL_ARGUMENT("an array cannot hold %s%u", names[given.code], given.bits);
  return FAIL_ARGUMENT("an array cannot hold the type with code %u and %u bits", given.code,
                       given.bits);
}

/* ---- Devices ---- */

TensorPlace tensor_place_of(const MirroredContext *context, MirroredSide side) {
  static const int32_t places[] = {[MIRRORED_LANGUAGE_C] = PLACE_CPU,
                                   [MIRRORED_LANGUAGE_OPENCL] = PLACE_OPENCL,
                                   [MIRRORED_LANGUAGE_CUDA] = PLACE_CUDA};
  const DeviceProperties *properties = executor_properties(context_executor(context, side));
  int32_t type = places[properties->language];
  return (TensorPlace){type, type == PLACE_CPU ? 0 : (int32_t)properties->index};
}

MirroredStatus mirrored_context_dlpack_device(const MirroredContext *context, MirroredSide side,
                                              int32_t *type, int32_t *id) {
  REQUIRE(context);
  REQUIRE(type);
  REQUIRE(id);
  TRY(context_resolve_side(context, &side));
  TensorPlace place = tensor_place_of(context, side);
  *type = place.type;
  *id = place.id;
  return MIRRORED_OK;
}

static bool is_on_host(TensorPlace place) {
  return place.type == PLACE_CPU || place.type == PLACE_CUDA_PINNED ||
         place.type == PLACE_ROCM_PINNED;
}

MirroredStatus tensor_check_stream(TensorPlace place, const void *stream) {
  if (!stream || !is_on_host(place)) return MIRRORED_OK;
  return FAIL_ARGUMENT("memory on the host has no stream; pass NULL");
}

/* Libraries do not agree on the numbers of OpenCL's devices, so there the buffer's context decides,
 * when it is borrowed. Managed memory always has the number 0. */
static MirroredStatus read_side(const MirroredContext *context, TensorPlace place,
                                MirroredSide *side) {
  TensorPlace ours = tensor_place_of(context, MIRRORED_DEVICE);
  *side = is_on_host(place) ? MIRRORED_HOST : MIRRORED_DEVICE;
  if (*side == MIRRORED_HOST || (place.type == PLACE_CUDA_MANAGED && ours.type == PLACE_CUDA) ||
      (place.type == ours.type && (place.id == ours.id || place.type == PLACE_OPENCL)))
    return MIRRORED_OK;
  if (place.type == PLACE_CUDA || place.type == PLACE_CUDA_MANAGED || place.type == PLACE_OPENCL)
    return FAIL_ARGUMENT("it is on %s:%d, but the context is on %s",
                         place.type == PLACE_OPENCL ? "opencl" : "cuda", place.id,
                         context->resource);
  return FAIL_ARGUMENT("it is on a device of type %d, but the context is on %s", place.type,
                       context->resource);
}

/* ---- Shapes and strides ---- */

static MirroredStatus read_shape(const Tensor *tensor, TensorLayout *layout) {
  if (tensor->ndim < 0 || tensor->ndim > ARRAY_MAX_NDIM)
    return FAIL_ARGUMENT("an array has 0 to %d dimensions, not %d", ARRAY_MAX_NDIM, tensor->ndim);
  if (tensor->ndim && !tensor->shape)
    return FAIL_ARGUMENT("the shape is NULL, but ndim is %d", tensor->ndim);
  size_t room = PTRDIFF_MAX / type_info(layout->type)->size;
  layout->ndim = tensor->ndim;
  layout->count = 1;
  for (int axis = 0; axis < tensor->ndim; axis++) {
    int64_t extent = tensor->shape[axis];
    if (extent < 0) return FAIL_ARGUMENT("extent %d is negative: %" PRId64, axis, extent);
    if ((uint64_t)extent > room)
      return FAIL_ARGUMENT("the shape overflows at extent %d, which is %" PRId64, axis, extent);
    layout->shape[axis] = (size_t)extent;
    room /= size_max((size_t)extent, 1);
    layout->count *= (size_t)extent;
  }
  return MIRRORED_OK;
}

/* Of a tensor that is not empty. The stride of an extent of 1 means nothing. */
static MirroredStatus read_strides(const Tensor *tensor, TensorLayout *layout) {
  const int64_t size = (int64_t)type_info(layout->type)->size;
  int64_t dense = 1;
  layout->bytes = (size_t)size;
  for (int axis = layout->ndim; axis-- > 0; dense *= tensor->shape[axis]) {
    if (layout->shape[axis] == 1) continue;
    int64_t stride = tensor->strides ? tensor->strides[axis] : dense;
    layout->is_dense &= stride == dense;
    int64_t reach = 0;
    bool overflows = __builtin_mul_overflow(stride, size, &layout->steps[axis]) ||
                     __builtin_mul_overflow(layout->steps[axis], tensor->shape[axis] - 1, &reach);
    uint64_t distance = reach < 0 ? -(uint64_t)reach : (uint64_t)reach;
    if (overflows || distance > PTRDIFF_MAX - layout->bytes)
      return FAIL_ARGUMENT("stride %d, which is %" PRId64 ", overflows", axis, stride);
    layout->bytes += distance;
    if (reach < 0) layout->lead += distance;
  }
  return MIRRORED_OK;
}

static MirroredStatus read_memory(const Tensor *tensor, bool is_address, TensorLayout *layout) {
  if (!tensor->data) return FAIL_ARGUMENT("data is NULL");
  uint64_t base = is_address ? (uintptr_t)tensor->data : 0;
  uint64_t first = 0;
  if (tensor->byte_offset > PTRDIFF_MAX - layout->bytes ||
      __builtin_add_overflow(base, tensor->byte_offset, &first) ||
      first > UINTPTR_MAX - layout->bytes)
    return FAIL_ARGUMENT("byte_offset %" PRIu64 " overflows", tensor->byte_offset);
  if (first < layout->lead)
    return FAIL_ARGUMENT("its negative strides reach %" PRIu64 " bytes before its memory",
                         layout->lead - first);
  layout->is_aligned = first % type_part_size(layout->type) == 0;
  layout->buffer =
      is_address ? (char *)tensor->data + tensor->byte_offset - layout->lead : tensor->data;
  layout->offset = is_address ? 0 : first - layout->lead;
  return MIRRORED_OK;
}

MirroredStatus tensor_read(const MirroredContext *context, const Tensor *tensor,
                           TensorLayout *layout) {
  *layout = (TensorLayout){.is_dense = true, .is_aligned = true};
  TRY(read_side(context, tensor->place, &layout->side));
  TRY(read_type(tensor->type, &layout->type));
  TRY(read_shape(tensor, layout));
  if (!layout->count) return MIRRORED_OK;
  TRY(read_strides(tensor, layout));
  return read_memory(tensor,
                     layout->side == MIRRORED_HOST ||
                         context_device(context)->properties.buffers_are_addresses,
                     layout);
}

MirroredStatus tensor_refuse_layout(const Tensor *tensor, const TensorLayout *layout) {
  int64_t dense = 1;
  for (int axis = layout->ndim; !layout->is_dense && axis-- > 0; dense *= tensor->shape[axis])
    if (layout->shape[axis] != 1 && tensor->strides[axis] != dense)
      return FAIL_ARGUMENT("stride %d is %" PRId64 ", but an array is row-major with no gaps, and "
                           "needs %" PRId64 " there; allow a copy",
                           axis, tensor->strides[axis], dense);
  return FAIL_ARGUMENT("its first element is not aligned to the %zu bytes that %s needs; allow a "
                       "copy",
                       type_part_size(layout->type), type_info(layout->type)->name);
}
