/* What the parts of the double share. One lock guards all of it. */
#ifndef DOUBLE_DRIVER_H
#define DOUBLE_DRIVER_H

#include <stdbool.h>
#include <stdint.h>

#include "double.h"

#define PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#define TRY(call)                              \
  do {                                         \
    CUresult tried = (call);                   \
    if (tried != CUDA_SUCCESS) return (tried); \
  } while (0)

enum { MAX_DEVICES = 16, MAX_BLOCK_THREADS = 1024, MAX_SHARED_BYTES = 48 << 10 };

typedef struct Context Context;
typedef struct Stream Stream;

/* ---- settings.c ---- */

typedef struct {
  int devices, architecture, multiprocessors, version;
  size_t memory_bytes;
  bool defers_pageable, verbose;
} Settings;

extern Settings settings;

void settings_read(void);
int settings_version(void);

/* ---- calls.c ---- */

typedef enum { NEEDS_NOTHING, NEEDS_INIT, NEEDS_CONTEXT, NEEDS_SOUND_CONTEXT } Needs;

typedef struct {
  CUresult result;
  Context *context; /* the current one, from NEEDS_CONTEXT on */
} Call;

/* Starts every entry point: takes the lock until it returns, and declares `call`. */
#define ENTER(needs)                                                            \
  __attribute__((cleanup(call_leave))) Call call = call_enter(__func__, needs); \
  if (call.result != CUDA_SUCCESS) return call.result

#define REQUIRE(condition) \
  if (!(condition)) return refuse(CUDA_ERROR_INVALID_VALUE, "it needs %s", #condition)

Call call_enter(const char *symbol, Needs needs);
void call_leave(const Call *call);
void driver_lock(void);
void driver_unlock(void);

/* Calls the application without the lock, as it may block. Driver calls from it are refused. */
void driver_call_back(CUhostFn function, void *user);
/* Gives up the lock until some other thread's driver_call_back() has ended. */
void driver_await_callback(void);

/* ---- reports.c ---- */

/* The entry point that this thread is in. */
extern _Thread_local const char *current_symbol;

/* An error that a driver reports, and that an application may well handle. Returns result. */
CUresult refuse(CUresult result, const char *format, ...) PRINTF(2);
/* A mistake that a driver need not report. It is printed, and kept for take_findings(). */
void report(const char *format, ...) PRINTF(1);
/* Ends the process, for what the double cannot imitate. */
_Noreturn void stop(const char *format, ...) PRINTF(1);
const char *reports_take(void);

/* These stop rather than fail. The first gives zeros. */
void *allocate(size_t bytes);
void *resize(void *memory, size_t count, size_t size);

/* ---- injection.c ---- */

CUresult injection_count_call(const char *symbol);
CUresult injection_count_kernel(void);
size_t injection_calls(const char *symbol);
void injection_fail_call(const char *symbol, size_t nth, CUresult result);
void injection_fail_kernel(size_t nth, CUresult result);

/* ---- objects.c ---- */

typedef enum { CONTEXT, STREAM, EVENT, MODULE, FUNCTION, KINDS } Kind;

/* The first member of all that has a handle. It is never freed, and its handle is never reused, so
 * any use after its end is seen. */
typedef struct Object {
  Kind kind;
  bool alive;
  size_t number;
  Context *context;
  struct Object *next;                    /* of the same context */
  void (*release)(struct Object *object); /* optional: frees what it holds */
} Object;

extern CudaDoubleCounts counts;

void *object_create(Kind kind, size_t bytes, Context *context);
void object_destroy(Object *object);
void *object_handle(const Object *object);
/* Alive or not; NULL if it never was one of this kind. */
void *object_behind(Kind kind, const void *handle);
/* A live one that, unless owner is NULL, belongs to owner. */
CUresult object_find(Kind kind, const void *handle, const Context *owner, Object **object);

/* ---- contexts.c ---- */

struct Context {
  Object object;
  CUdevice device;
  bool is_primary;
  size_t retains;
  CUresult fault; /* sticky */
  Object *objects;
  Stream *streams;
};

/* Alive or not; NULL if the thread has none. */
Context *context_current(void);
/* Reports it, and makes all later work and calls in the context fail. */
void context_fault(Context *context, CUresult result, const char *format, ...) PRINTF(3);

/* ---- devices.c ---- */

CUresult device_check(CUdevice device);

#endif
