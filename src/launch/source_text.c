#include "launch/source_text.h"

#include <string.h>

#include "base/error.h"
#include "base/object.h"

MirroredStatus source_text_assign(char **kept, const char *source) {
  if (strncmp(source, "\xFF\xFE", 2) == 0 || strncmp(source, "\xFE\xFF", 2) == 0)
    return FAIL_ARGUMENT("the source is UTF-16 text; save it as UTF-8");
  TRY(name_assign(kept, source));
  char *to = *kept;
  for (const char *from = *kept; *from;) {
    if (strncmp(from, "\xEF\xBB\xBF", 3) == 0) from += 3;
    while (*from && *from != '\r' && *from != '\n') *to++ = *from++;
    if (!*from) break;
    from += from[0] == '\r' && from[1] == '\n' ? 2 : 1;
    *to++ = '\n';
  }
  *to = '\0';
  return MIRRORED_OK;
}
