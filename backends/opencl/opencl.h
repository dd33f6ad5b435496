/* What the files of the OpenCL backend share. It needs OpenCL 1.2, and looks up the two SVM
 * functions of 2.0 at run time. A Fence is a cl_event. */
#ifndef OPENCL_OPENCL_H
#define OPENCL_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdatomic.h>

#include "backend/backend.h"

typedef enum {
  BUFFERS_DRIVER,   /* wherever the driver puts them */
  BUFFERS_IN_PLACE, /* over our own host memory, which a CPU device works on directly */
  BUFFERS_SVM,      /* over fine-grained shared virtual memory */
} BufferSource;

typedef struct OpenCL {
  Device base;
  cl_device_id id;
  cl_context context;
  cl_command_queue compute; /* in order */
  cl_command_queue copies;  /* out of order where the device allows */
  bool has_ptx_atomics;     /* NVIDIA's instructions that add floats and doubles */
  cl_command_queue ticks;   /* these two are clock.c's, and NULL until it needs them */
  cl_mem dial;
  cl_mem dealer; /* dealer.c's, or NULL */
  BufferSource buffers;
  void *(CL_API_CALL *svm_allocate)(cl_context, cl_bitfield, size_t, cl_uint);
  void(CL_API_CALL *svm_free)(cl_context, void *);
  /* Counts released buffers, since a new one may get the handle of an old one. */
  atomic_size_t releases;
  /* The error of queued work that failed. After it, no buffer can be trusted. */
  atomic_int fault;
  bool has_used_clblast;
  struct OpenCL *next_watched; /* in the list of exit.c */
} OpenCL;

/* discovery.c: devices are numbered through all platforms. */
MirroredStatus opencl_count_devices(size_t *count);
bool opencl_find_accelerator(size_t *index);
/* This rank's GPU, else its device among those like the first. */
size_t opencl_default_device(void);
MirroredStatus opencl_device_at(size_t index, cl_device_id *id);
MirroredStatus opencl_read_properties(OpenCL *opencl);

/* Appends a string that clGetDeviceInfo gives. */
void opencl_device_text(cl_device_id id, cl_device_info which, Text *text);

/* errors.c: OK, or the status and message for the error of the named call. */
MirroredStatus opencl_check(cl_int error, const char *call);

/* exit.c: the first is for after a compilation, and the second for when the device closes. */
void opencl_drain_at_exit(OpenCL *opencl);
void opencl_forget_at_exit(const OpenCL *opencl);

/* memory.c */
MirroredStatus opencl_choose_buffers(OpenCL *opencl, ZeroCopy wish);
MirroredStatus opencl_allocate(Device *device, MemoryKind kind, size_t bytes, Memory *memory);
MirroredStatus opencl_borrow(Device *device, void *buffer, size_t bytes, Memory *memory);
MirroredStatus opencl_share(Device *device, void *address, size_t bytes, Memory *memory);
void opencl_free(Device *device, const Memory *memory);

/* queue.c */
MirroredStatus opencl_check_fault(OpenCL *opencl);
MirroredStatus opencl_copy(Device *device, const Copy *copy, Fence **done);
MirroredStatus opencl_zero(Device *device, void *buffer, size_t offset, size_t bytes, Fence **done);
MirroredStatus opencl_mark(Device *device, Fence **done);
MirroredStatus opencl_follow(Device *device, Fence *fence);
MirroredStatus opencl_order(Device *device, void *queue, Order order);
MirroredStatus opencl_wait(Device *device, Fence *fence);
MirroredStatus opencl_finish(Device *device);
void opencl_retain(Fence *fence);
void opencl_release(Fence *fence);

/* clock.c */
MirroredStatus opencl_tick(Device *device, Fence **done);
Reading opencl_read_times(Device *device, Fence *fence, Interval *when);
void opencl_free_clock(const OpenCL *opencl);

/* blas.c, in a build with CLBlast. Its cache holds on to every context that it has seen, until the
 * second of these. */
MirroredStatus opencl_multiply(Device *device, const Product *product, Fence **done);
void opencl_leave_clblast(const OpenCL *opencl);

/* dealer.c: a device may get none. The options are for compiling generated kernels. */
MirroredStatus opencl_make_dealer(OpenCL *opencl);
const char *opencl_dealer_options(const OpenCL *opencl);

/* dialect.c */
extern const Dialect opencl_dialect;

/* program.c */
MirroredStatus opencl_describe_compiler(Device *device, Text *description);
MirroredStatus opencl_compile(Device *device, const Source *source, Text *binary,
                              Program **program);
MirroredStatus opencl_load(Device *device, const char *binary, size_t bytes, Program **program);
MirroredStatus opencl_find_kernel(Program *program, const char *name, Kernel **kernel);
void opencl_unload(Program *program);
MirroredStatus opencl_launch(Device *device, Kernel *kernel, const Launch *launch, Fence **done);
MirroredStatus opencl_launch_grid(Device *device, Kernel *kernel, const GridLaunch *launch,
                                  Fence **done);
MirroredStatus opencl_inspect(Device *device, Kernel *kernel, KernelFacts *facts);

#endif
