/* Statuses, error messages and the library's version. */
#ifndef MIRRORED_STATUS_H
#define MIRRORED_STATUS_H

#include <mirrored/export.h>

MIRRORED_BEGIN_DECLS

typedef enum {
  MIRRORED_OK = 0,
  MIRRORED_ERROR_ARGUMENT,
  MIRRORED_ERROR_BUSY, /* conflicts with a pointer that is still held */
  MIRRORED_ERROR_MEMORY,
  MIRRORED_ERROR_UNAVAILABLE, /* no such backend, device or device feature */
  MIRRORED_ERROR_COMPILE,
  MIRRORED_ERROR_DEVICE,
  MIRRORED_ERROR_FORBIDDEN, /* needs a copy where copies are forbidden */
  MIRRORED_ERROR_COMMUNICATION,
  MIRRORED_ERROR_CANCELLED, /* by a progress function */
} MirroredStatus;

/* Describes this thread's latest failure: the object, the cause and the remedy. */
MIRRORED_API const char *mirrored_last_error(void);

/* The version of the library that is running, as "major.minor.patch". */
MIRRORED_API const char *mirrored_version(void);

MIRRORED_END_DECLS

#endif
