/* OpenCL without Mirrored, on the device that a Mirrored context opened. */
#ifndef HARNESS_RAW_OPENCL_H
#define HARNESS_RAW_OPENCL_H

#include <CL/cl.h>
#include <mirrored/context.h>

MIRRORED_BEGIN_DECLS

/* The context's own queue, where device pointers may be used. */
cl_command_queue queue_of(const MirroredContext *context);

/* An in-order queue in a new OpenCL context, so that a peer shares only the device with us. */
cl_command_queue queue_beside(const MirroredContext *context);

cl_context context_of(cl_command_queue queue);
cl_device_id device_of(cl_command_queue queue);

cl_kernel build_kernel(cl_command_queue queue, const char *source, const char *name);

/* data must outlive the buffer: a CPU device works on it in place, with its huge pages. */
cl_mem buffer_from(cl_command_queue queue, void *data, size_t bytes);

MIRRORED_END_DECLS

#endif
