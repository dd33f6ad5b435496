/* Copies and fills. When each blocks follows "API synchronization behavior" in the driver API's
 * reference. */
#include <stdio.h>
#include <string.h>

#include "allocations.h"

/* One end of a copy: in the allocation with that id or, with none, in pageable memory. */
typedef struct {
  uint64_t address, id;
  unsigned char *pageable;
} End;

typedef struct {
  Work work;
  End to, from; /* a fill has no `from` */
  size_t bytes;
  unsigned char value;
  unsigned char staged[];
} Copy;

static CUresult end_within(const Allocation *allocation, uint64_t address, size_t bytes, End *end) {
  size_t offset = address - allocation->address;
  *end = (End){address, allocation->id, NULL};
  if (bytes <= allocation->bytes - offset) return CUDA_SUCCESS;
  return refuse(CUDA_ERROR_INVALID_VALUE, "%zu bytes at byte %zu of an allocation of %zu", bytes,
                offset, allocation->bytes);
}

static CUresult device_end(const Context *context, CUdeviceptr address, size_t bytes, End *end) {
  const Allocation *allocation = memory_at(address);
  if (!allocation) return refuse(CUDA_ERROR_INVALID_VALUE, "%#llx is not allocated", address);
  if (!allocation->is_pinned && allocation->context != context)
    return refuse(CUDA_ERROR_INVALID_VALUE, "the memory belongs to another context");
  return end_within(allocation, address, bytes, end);
}

static CUresult host_end(const void *host, size_t bytes, End *end) {
  uint64_t address = (uintptr_t)host;
  REQUIRE(host && !memory_is_device_address(address));
  const Allocation *allocation = memory_at(address);
  if (allocation) return end_within(allocation, address, bytes, end);
  *end = (End){.pageable = (unsigned char *)host};
  return CUDA_SUCCESS;
}

/* NULL after a fault. */
static unsigned char *reach(const Copy *copy, End end, bool writes) {
  if (end.pageable) return end.pageable;
  Allocation *allocation = memory_at(end.address);
  if (!allocation || allocation->id != end.id) {
    context_fault(copy->work.point.stream->object.context, CUDA_ERROR_ILLEGAL_ADDRESS,
                  "%s %s memory that was freed while it was queued", copy->work.name,
                  writes ? "writes" : "reads");
    return NULL;
  }
  races_check(&copy->work, allocation, end.address, copy->bytes, writes);
  return allocation->data + (end.address - allocation->address);
}

static void run_copy(Work *work) {
  const Copy *copy = (const Copy *)work;
  const unsigned char *from = reach(copy, copy->from, false);
  unsigned char *to = from ? reach(copy, copy->to, true) : NULL;
  if (to) memmove(to, from, copy->bytes);
}

static void run_fill(Work *work) {
  const Copy *copy = (const Copy *)work;
  unsigned char *to = reach(copy, copy->to, true);
  if (to) memset(to, copy->value, copy->bytes);
}

static Copy *create_copy(End to, End from, size_t bytes, bool stages) {
  Copy *copy = allocate(sizeof *copy + (stages ? bytes : 0));
  *copy = (Copy){.work.run = run_copy, .to = to, .from = from, .bytes = bytes};
  snprintf(copy->work.name, sizeof copy->work.name, "%s of %zu bytes", current_symbol, bytes);
  if (stages) copy->from.pageable = memcpy(copy->staged, from.pageable, bytes);
  return copy;
}

/* A blocking upload from pageable memory waits for the stream and stages the data. It may return
 * before they arrive, and so here it does. */
static CUresult upload(Context *context, CUdeviceptr device, const void *host, size_t bytes,
                       CUstream handle, bool blocks) {
  Stream *stream = NULL;
  End to = {0}, from = {0};
  TRY(stream_use(context, handle, &stream));
  if (bytes == 0) return CUDA_SUCCESS;
  TRY(device_end(context, device, bytes, &to));
  TRY(host_end(host, bytes, &from));
  bool stages = from.pageable && (blocks || !settings.defers_pageable);
  if (blocks && stages) clock_wait(&stream->clock);
  work_queue(stream, &create_copy(to, from, bytes, stages)->work);
  if (blocks && !stages) clock_wait(&stream->clock);
  return context->fault;
}

static CUresult download(Context *context, void *host, CUdeviceptr device, size_t bytes,
                         CUstream handle, bool blocks) {
  Stream *stream = NULL;
  End to = {0}, from = {0};
  TRY(stream_use(context, handle, &stream));
  if (bytes == 0) return CUDA_SUCCESS;
  TRY(host_end(host, bytes, &to));
  TRY(device_end(context, device, bytes, &from));
  work_queue(stream, &create_copy(to, from, bytes, false)->work);
  if (blocks || (to.pageable && !settings.defers_pageable)) clock_wait(&stream->clock);
  return context->fault;
}

/* It never blocks. */
static CUresult copy_on_device(Context *context, CUdeviceptr target, CUdeviceptr source,
                               size_t bytes, CUstream handle) {
  Stream *stream = NULL;
  End to = {0}, from = {0};
  TRY(stream_use(context, handle, &stream));
  if (bytes == 0) return CUDA_SUCCESS;
  TRY(device_end(context, target, bytes, &to));
  TRY(device_end(context, source, bytes, &from));
  if (target < source + bytes && source < target + bytes)
    report("%s got ranges of %zu bytes that overlap", current_symbol, bytes);
  work_queue(stream, &create_copy(to, from, bytes, false)->work);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount) {
  ENTER(NEEDS_SOUND_CONTEXT);
  return upload(call.context, dstDevice, srcHost, ByteCount, NULL, true);
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount,
                              CUstream hStream) {
  ENTER(NEEDS_SOUND_CONTEXT);
  return upload(call.context, dstDevice, srcHost, ByteCount, hStream, false);
}

CUresult cuMemcpyDtoH_v2(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount) {
  ENTER(NEEDS_SOUND_CONTEXT);
  return download(call.context, dstHost, srcDevice, ByteCount, NULL, true);
}

CUresult cuMemcpyDtoHAsync_v2(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount,
                              CUstream hStream) {
  ENTER(NEEDS_SOUND_CONTEXT);
  return download(call.context, dstHost, srcDevice, ByteCount, hStream, false);
}

CUresult cuMemcpyDtoD_v2(CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount) {
  ENTER(NEEDS_SOUND_CONTEXT);
  return copy_on_device(call.context, dstDevice, srcDevice, ByteCount, NULL);
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount,
                              CUstream hStream) {
  ENTER(NEEDS_SOUND_CONTEXT);
  return copy_on_device(call.context, dstDevice, srcDevice, ByteCount, hStream);
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream) {
  ENTER(NEEDS_SOUND_CONTEXT);
  Stream *stream = NULL;
  End to = {0};
  TRY(stream_use(call.context, hStream, &stream));
  if (N == 0) return CUDA_SUCCESS;
  TRY(device_end(call.context, dstDevice, N, &to));
  Copy *fill = create_copy(to, (End){0}, N, false);
  fill->work.run = run_fill;
  fill->value = uc;
  work_queue(stream, &fill->work);
  return CUDA_SUCCESS;
}
