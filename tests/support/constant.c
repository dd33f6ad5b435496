#include "support/constant.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/folders.h"
#include "support/harness.h"

MirroredStatus compute_constant(MirroredContext *context, int value) {
  char source[32];
  snprintf(source, sizeof source, "x = %d;", value);
  MirroredArray *x = NULL;
  MirroredExpression *expression = NULL;
  ASSERT_OK(mirrored_array_create(context, MIRRORED_INT32, 1, (size_t[]){3}, &x));
  ASSERT_OK(mirrored_expression_create(context, "constant", source, &expression));
  ASSERT_OK(mirrored_expression_set_array(expression, "x", x, MIRRORED_WRITE));
  MirroredStatus status = mirrored_expression_run(expression);
  double expected = status == MIRRORED_OK ? value : 0;
  ASSERT_VALUES(x, expected, expected, expected);
  ASSERT_OK(mirrored_expression_destroy(expression));
  ASSERT_OK(mirrored_array_destroy(x));
  return status;
}

const char *use_empty_cache(void) {
  const char *folder = test_path(test_folder(), "cache");
  setenv("MIRRORED_CACHE_DIR", folder, 1);
  return folder;
}
