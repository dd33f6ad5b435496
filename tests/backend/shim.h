/* Stands between the library and the real OpenCL driver, to count calls and to play devices that
 * this machine lacks. The linker sends the calls here: see meson.build. */
#ifndef BACKEND_SHIM_H
#define BACKEND_SHIM_H

#include "support/opencl.h"

typedef struct {
  /* Set these before the context is opened. */
  bool no_driver;
  bool no_float64;
  bool caches_host_memory; /* keeps a buffer over host memory elsewhere until it is mapped */
  cl_device_type type;     /* if not 0; a GPU also has memory of its own */
  cl_uint compute_units;   /* if not 0 */
  const char *version;     /* if not NULL */

  /* If not 0, what these calls return instead of doing their work. */
  cl_int copy_error, launch_error, marker_error, wait_error;

  size_t device_queries, buffers_made, bytes_pinned, bytes_written, bytes_read;
  long events; /* references that have been given out and not released */
} Shim;

extern Shim shim;

#endif
