#include "base/object.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

MirroredStatus name_assign(char **name, const char *text) {
  char *copy = strdup(text);
  if (!copy) return FAIL_HOST_MEMORY("a name");
  free(*name);
  *name = copy;
  return MIRRORED_OK;
}
