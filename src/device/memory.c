/* The application's control of a context's pools. */
#include "device/context.h"

MirroredStatus mirrored_context_trim(MirroredContext *context) {
  REQUIRE(context);
  pool_trim(&context->pools[0]);
  pool_trim(&context->pools[1]);
  return MIRRORED_OK;
}

/* The sides go on sharing only if both can reach what the allocator returns. */
static void apply_allocators(MirroredContext *context) {
  const DeviceProperties *properties = &context_device(context)->properties;
  Allocator host = context->allocators[0];
  Allocator device = context->allocators[1];
  context->one_buffer = properties->shares_own_memory &&
                        (!host.allocate || properties->shares_any_memory) &&
                        (!device.allocate || properties->buffers_are_addresses);
  if (context->one_buffer && host.allocate) {
    device = host;
    device.kind = FOREIGN_SHARED;
  }
  context->pools[0].allocator = host;
  context->pools[1].allocator = device;
}

MirroredStatus mirrored_context_set_allocator(MirroredContext *context, MirroredSide side,
                                              MirroredAllocate allocate,
                                              MirroredDeallocate deallocate, void *user) {
  REQUIRE(context);
  TRY(context_resolve_side(context, &side));
  if (allocate || deallocate) {
    REQUIRE(allocate);
    REQUIRE(deallocate);
  }
  if (context->storages)
    return FAIL(MIRRORED_ERROR_BUSY, "the context has arrays; set its allocator before making any");
  TRY(mirrored_context_trim(context));
  context->allocators[side_index(side)] = (Allocator){
      allocate, deallocate, user, side == MIRRORED_HOST ? FOREIGN_HOST : FOREIGN_DEVICE};
  apply_allocators(context);
  return MIRRORED_OK;
}
