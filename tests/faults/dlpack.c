/* Stories of tensors that leave and come back. A failed import must leave its tensor alone, since
 * the call is repeated with it. */
#include "dlpack/abi.h"
#include "story.h"

static VersionedTensor *export(MirroredArray *array, MirroredSide side) {
  VersionedTensor *tensor = NULL;
  STEP(mirrored_array_to_dlpack(array, side, MIRRORED_READ_WRITE, NULL, &tensor));
  return tensor;
}

STORY(a_tensor_is_written_through_an_import, FAST_DEVICES, USUAL_FAULTS & ~ONLY(BUILD), NULL) {
  for (MirroredSide side = MIRRORED_HOST; side <= MIRRORED_DEVICE; side++) {
    MirroredArray *x = STORY_DOUBLES(1, 2, 3), *y = NULL;
    VersionedTensor *tensor = export(x, side);
    MirroredSide away = tensor->tensor.place.type == PLACE_CPU ? MIRRORED_DEVICE : MIRRORED_HOST;
    MAKE(array, y,
         mirrored_array_from_dlpack(story_context, tensor, MIRRORED_DLPACK_EXCLUSIVE, NULL, &y));
    MirroredPointer pointer;
    STEP(mirrored_array_acquire(y, away, MIRRORED_READ_WRITE, &pointer));
    test_pointer_store(story_context, &pointer, sizeof(double), &(double){7});
    STEP(mirrored_pointer_release(&pointer));
    story_destroy(y);
    EXPECT_VALUES(x, 7, 2, 3);
  }
}

STORY(a_legacy_tensor_is_shared, FAST_DEVICES, USUAL_FAULTS & ~ONLY(BUILD), NULL) {
  MirroredArray *x = STORY_DOUBLES(1, 2, 3), *y = NULL;
  LegacyTensor *tensor = NULL;
  STEP(mirrored_array_share_device(x, NULL));
  STEP(mirrored_array_to_dlpack_legacy(x, MIRRORED_DEVICE, MIRRORED_READ_WRITE, NULL, &tensor));
  MAKE(array, y, mirrored_array_from_dlpack_legacy(story_context, tensor, 0, NULL, &y));
  MirroredArray *middle = story_view(y, 1, 1);
  STEP(mirrored_array_write(middle, sizeof(double), &(double){7}));
  story_destroy(middle);
  story_destroy(y);
  EXPECT_VALUES(x, 1, 7, 3);
}

STORY(a_strided_tensor_is_copied, FAST_DEVICES, USUAL_FAULTS, NULL) {
  MirroredArray *x = STORY_DOUBLES(1, 2, 3), *y = NULL;
  VersionedTensor *tensor = export(x, MIRRORED_DEVICE);
  tensor->tensor.shape[0] = tensor->tensor.strides[0] = 2;
  MAKE(array, y,
       mirrored_array_from_dlpack(story_context, tensor, MIRRORED_DLPACK_MAY_COPY, NULL, &y));
  EXPECT_VALUES(y, 1, 3);
  EXPECT_VALUES(x, 1, 2, 3);
}
