/* Statuses, error messages and the library's version. */
#ifndef MIRRORED_STATUS_H
#define MIRRORED_STATUS_H

#include <mirrored/export.h>

MIRRORED_BEGIN_DECLS

/* What a call returns. After a failure, mirrored_last_error() says more. */
typedef enum {
  MIRRORED_OK = 0,
  MIRRORED_ERROR_ARGUMENT,      /* a bad value, or a call out of order */
  MIRRORED_ERROR_BUSY,          /* conflicts with a held pointer, or with work that has not ended */
  MIRRORED_ERROR_MEMORY,        /* on either side, or within a budget */
  MIRRORED_ERROR_UNAVAILABLE,   /* no such backend, device, feature or compiler; or no MPI */
  MIRRORED_ERROR_COMPILE,       /* the message has the compiler's log */
  MIRRORED_ERROR_DEVICE,        /* the driver failed, or an earlier failure lost the values */
  MIRRORED_ERROR_FORBIDDEN,     /* needs a copy where copies are forbidden */
  MIRRORED_ERROR_COMMUNICATION, /* MPI failed, or the ranks are out of step */
  MIRRORED_ERROR_CANCELLED,     /* by a progress function */
} MirroredStatus;

/* Such as "ok" or "busy"; "" for a value that is not a status. [constant] */
MIRRORED_API const char *mirrored_status_name(MirroredStatus status);

/* Describes this thread's latest failure: the object, the cause and the remedy. The text belongs to
 * the thread, and its next failure replaces it.
 * [as above | never fails | no copy | local] */
MIRRORED_API const char *mirrored_last_error(void);

/* For a binding's own failures: makes a copy of text this thread's latest error.
 * [keeps nothing | never fails | no copy | local] */
MIRRORED_API void mirrored_record_error(const char *text);

/* The version of the library that is running, as "major.minor.patch". [constant] */
MIRRORED_API const char *mirrored_version(void);

MIRRORED_END_DECLS

#endif
