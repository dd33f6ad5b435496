/* Makes one of the library's fallible steps fail, and keeps account of what it allocates. The
 * library has no hook for this: the linker sends its calls here (see meson.build), and a device
 * gets a copy of its backend's table with other functions in it. */
#ifndef FAULTS_FAULTS_H
#define FAULTS_FAULTS_H

#include <mirrored/context.h>

typedef enum {
  FAULT_HOST_MEMORY,   /* malloc and its kin */
  FAULT_DEVICE_MEMORY, /* a backend's allocating, borrowing and sharing */
  FAULT_COPY,          /* a copy, or the fence that orders one */
  FAULT_LAUNCH,        /* a kernel, a BLAS call or a fill */
  FAULT_BUILD,         /* any step of obtaining a program, its allocations included */
  FAULT_DRIVER,        /* a call of CUDA's or OpenCL's */
  FAULT_ALLOCATOR,     /* for a story's own allocator to ask about */
  FAULT_KINDS,
} Fault;

typedef struct {
  Fault kind;
  size_t nth;   /* counting from 1; with 0, nothing fails */
  bool lasting; /* the later ones in the same call fail too */
} FaultPlan;

typedef struct {
  size_t chances[FAULT_KINDS]; /* steps that could have failed */
  const char *struck;          /* the name of the last that did, or NULL */
  MirroredStatus status;       /* what that one stands for */
  bool was_tried_again;        /* another of its kind followed in the same call */
} FaultRecord;

/* Starts a new record. */
void faults_plan(FaultPlan next);
FaultRecord faults_record(void);

/* Only between these two is anything counted, failed or tracked, on whichever thread. */
void faults_enter(void);
void faults_leave(void);

/* Counts a step, and says whether it is to fail. */
bool fault_strikes(Fault kind, const char *name, MirroredStatus status);

/* Both give back what they are given, and ignore NULL. */
void *faults_track(void *block);
void *faults_untrack(void *block);

/* Whether a tracked block is left and, if so, the plan under which it was made. Forgets them all.
 */
bool faults_take_leak(FaultPlan *culprit);

/* backends.c: lets the context's backends fail. */
void faults_wrap_backends(MirroredContext *context);

/* backends.c: so that the next use of each kernel loads or builds it. No object may hold one. */
void faults_forget_programs(MirroredContext *context);

/* backends.c: whether this thread is obtaining a program. */
bool faults_are_building(void);

/* drivers.c: lets CUDA's functions fail. Call it before the first context is opened. */
void faults_wrap_cuda(void);

/* drivers.c: the name of one of those that has not failed yet, or NULL. */
const char *faults_spared_cuda_call(void);

#endif
