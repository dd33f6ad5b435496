/* libFuzzer's entry to the target that FUZZ_TARGET names. */
#include "fuzz.h"

#ifndef FUZZ_TARGET
#define FUZZ_TARGET fuzz_calls
#endif

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  fuzz_is_thorough = true;
  FUZZ_TARGET((Input){bytes, size});
  return 0;
}
