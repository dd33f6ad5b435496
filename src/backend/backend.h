/* The backend interface. A backend allocates, copies, compiles and launches; it never knows where
 * the current values of an array are. Its functions may be called from any thread at once, except
 * where a comment says otherwise. */
#ifndef BACKEND_BACKEND_H
#define BACKEND_BACKEND_H

#include <mirrored/kernel.h>

#include "backend/dialect.h"
#include "base/clock.h"
#include "base/options.h"
#include "base/text.h"

typedef struct Backend Backend;

/* Each backend casts these three to its own types. */
typedef struct Program Program;
typedef struct Kernel Kernel;

/* A point in the queued work, reference-counted. NULL is a point that has been passed, and is all
 * that a backend gives whose work is done when the call returns. */
typedef struct Fence Fence;

/* A user's own kernel has a grid of this many dimensions, of which some may have the extent 1. */
enum { GRID_AXES = 3 };

/* What a device lets the local variables of a kernel take. */
typedef struct {
  size_t bytes;
  bool is_per_group; /* else for each work-item */
  bool is_measured;  /* inspect() tells the truth about them */
} LocalLimit;

enum { GPU_LOCAL_BYTES = 512 << 10 }; /* the most that CUDA gives a thread */

/* Queried once, when the device is opened. */
typedef struct {
  char name[128];
  size_t index; /* the N of "backend:N" */
  bool is_cpu;
  bool has_float64;
  bool has_atomics64;
  bool buffers_are_addresses;
  bool shares_own_memory; /* the host may use MEMORY_DEVICE at its address whenever work is done */
  bool shares_any_memory; /* ... and share() works */
  bool times_queue;       /* read_times() knows the fences of work on the compute queue */
  size_t compute_units;
  size_t memory_bytes;
  size_t free_bytes;     /* of memory that is not the host's, as far as the driver says; else 0 */
  size_t largest_buffer; /* 0 for no limit */
  size_t pinned_bytes;   /* how much is worth pinning */
  size_t max_group_size; /* work-items that can share a barrier */
  size_t max_groups;     /* more in one launch gain nothing */
  size_t max_group_extents[GRID_AXES], max_grid_groups[GRID_AXES];
  LocalLimit locals;
  const Dialect *dialect;
  MirroredLanguage language;
  /* Goes before a user's own kernel. It defines MIRRORED_REQUIRE(condition, text), a static
   * assertion, and MIRRORED_TYPE_OF(value): the MirroredType of a number or of each of its parts,
   * else -1. */
  const char *own_prelude;
} DeviceProperties;

/* The first member of each backend's own device. */
typedef struct {
  const Backend *backend;
  DeviceProperties properties;
} Device;

typedef enum {
  MEMORY_NONE, /* not the backend's to free */
  MEMORY_DEVICE,
  MEMORY_PINNED,
  MEMORY_BORROWED, /* from borrow() or share() */
} MemoryKind;

typedef struct {
  MemoryKind kind;
  void *buffer;  /* what copies and kernels take */
  char *address; /* where the host finds it, if it can */
  size_t bytes;
} Memory;

enum { COPY_MAX_FENCES = 3 };

typedef struct {
  MirroredSide to;
  char *host;
  void *buffer;
  size_t offset; /* into buffer */
  size_t bytes;
  Fence *after[COPY_MAX_FENCES];
} Copy;

/* What fits in the 1024 bytes of parameters that OpenCL promises. */
enum { LAUNCH_MAX_BUFFERS = 52, LAUNCH_MAX_WORDS = 76 };

typedef struct {
  void *const *buffers; /* any may be NULL */
  size_t buffer_count;
  const uint64_t *words;
  size_t word_count;
  size_t groups, group_size;
} Launch;

typedef struct {
  const void *value; /* of a buffer, where it is */
  size_t bytes;
} GridParameter;

/* Where buffers are addresses, each array's parameter is that of its first element. Otherwise it is
 * the buffer, and after the last argument come the arrays' offsets in bytes, as 64-bit words. */
typedef struct {
  const GridParameter *parameters;
  size_t count;
  unsigned ndim;
  size_t items[GRID_AXES], group[GRID_AXES]; /* none is 0, and the groups fill the grid */
  /* For MIRRORED_LANGUAGE_C, whose kernels are MirroredKernelFunctions. With a function there is no
   * Kernel. */
  void *const *arguments;
  MirroredKernelFunction function;
  void *user;
} GridLaunch;

typedef struct {
  const char *text;
  const char *flags; /* the user's: words, with a space after each */
  bool is_own;       /* it starts with own_prelude, and not with the dialect's */
} Source;

typedef struct {
  size_t local_bytes;               /* of one work-item */
  size_t max_group_size;            /* SIZE_MAX where a group is a loop */
  size_t required_group[GRID_AXES]; /* zeros if the kernel takes any */
} KernelFacts;

/* The bytes of one element of any type, and then zeros. */
typedef union {
  uint64_t words[2];
  uint32_t bits32;
  uint16_t bits16;
  uint8_t bits8;
  float floats[2];
  double doubles[2];
} Number;

/* Row-major, with no gaps. */
typedef struct {
  void *buffer;
  size_t offset; /* in bytes */
} Matrix;

/* c = alpha op_a(a) op_b(b) + beta c, where c is m by n and op_a(a) is m by k. None of those is
 * zero, the type is no integer, and c overlaps neither a nor b. */
typedef struct {
  MirroredType type;
  MirroredTranspose op_a, op_b;
  size_t m, n, k;
  Number alpha, beta;
  bool reads_c; /* if not, beta is zero and c may hold anything */
  Matrix a, b, c;
} Product;

/* The extents of a and b as they are stored. */

static inline size_t product_rows_of_a(const Product *product) {
  return product->op_a == MIRRORED_NO_TRANSPOSE ? product->m : product->k;
}

static inline size_t product_columns_of_a(const Product *product) {
  return product->op_a == MIRRORED_NO_TRANSPOSE ? product->k : product->m;
}

static inline size_t product_columns_of_b(const Product *product) {
  return product->op_b == MIRRORED_NO_TRANSPOSE ? product->n : product->k;
}

static inline bool product_is_gemv(const Product *product) {
  return product->n == 1 && product->op_b != MIRRORED_CONJUGATE_TRANSPOSE;
}

typedef enum { PAGES_CLOSED, PAGES_READABLE, PAGES_WRITABLE } PageAccess;

typedef enum { READING_KNOWN, READING_PENDING, READING_UNKNOWN } Reading;

/* How the compute queue stands to another queue, from now on. */
typedef enum {
  ORDER_BEFORE,     /* the other's later work waits for all that is on the compute queue */
  ORDER_AFTER,      /* the reverse */
  ORDER_AFTER_LAST, /* likewise, but a CUDA stream may have been destroyed, or be another thread's
                     */
} Order;

struct Backend {
  const char *name;
  /* With no device: UNAVAILABLE, and the reason. */
  MirroredStatus (*count_devices)(size_t *count);
  /* Optional: the device that "auto" should take, if there is one that beats the host. */
  bool (*find_accelerator)(size_t *index);
  /* options->device is in range or unset. queue is the application's own, or NULL. */
  MirroredStatus (*open)(const Options *options, void *queue, Device **device);
  void (*close)(Device *device);
  /* Optional: the driver's handles. */
  void *(*native)(Device *device, MirroredNative which);

  /* MEMORY_DEVICE or, if pinned_bytes allows, MEMORY_PINNED. Never zero bytes. */
  MirroredStatus (*allocate)(Device *device, MemoryKind kind, size_t bytes, Memory *memory);
  /* Checks that the application's buffer is of this device and has that many bytes. */
  MirroredStatus (*borrow)(Device *device, void *buffer, size_t bytes, Memory *memory);
  /* With shares_any_memory: a buffer that is the host memory at address. */
  MirroredStatus (*share)(Device *device, void *address, size_t bytes, Memory *memory);
  /* No queued work uses the memory. */
  void (*free)(Device *device, const Memory *memory);
  /* Optional: sets what the host may do to whole pages from allocate(). Turns on array/guard.h. */
  void (*protect)(void *address, size_t bytes, PageAccess access);

  /* Runs beside the compute queue, ordered only by copy->after. */
  MirroredStatus (*copy)(Device *device, const Copy *copy, Fence **done);
  /* These three run in order on the compute queue. With fences, launches come one at a time. */
  MirroredStatus (*zero)(Device *device, void *buffer, size_t offset, size_t bytes, Fence **done);
  MirroredStatus (*launch)(Device *device, Kernel *kernel, const Launch *launch, Fence **done);
  MirroredStatus (*launch_grid)(Device *device, Kernel *kernel, const GridLaunch *launch,
                                Fence **done);
  /* Optional: likewise, by a BLAS. UNAVAILABLE, with no message and nothing done, leaves this
   * product to a generated kernel. */
  MirroredStatus (*multiply)(Device *device, const Product *product, Fence **done);

  /* Everything besides the Source that decides a binary. This and the next three come one at a
   * time. */
  MirroredStatus (*describe_compiler)(Device *device, Text *description);
  /* Fails with the compiler's log. binary, unless NULL, gets what load() takes, or stays empty. */
  MirroredStatus (*compile)(Device *device, const Source *source, Text *binary, Program **program);
  MirroredStatus (*load)(Device *device, const char *binary, size_t bytes, Program **program);
  /* The kernel belongs to the program. */
  MirroredStatus (*find_kernel)(Program *program, const char *name, Kernel **kernel);
  void (*unload)(Program *program);
  MirroredStatus (*inspect)(Device *device, Kernel *kernel, KernelFacts *facts);

  /* The rest is for backends that give fences, and is never called with a NULL one. */

  /* A fence after all that is on the compute queue, the application's work included. */
  MirroredStatus (*mark)(Device *device, Fence **done);
  /* Likewise, and before all that comes later, with a time that read_times() knows. */
  MirroredStatus (*tick)(Device *device, Fence **done);
  /* When a tick ran or, with options->is_timed, a copy, by a clock of the device's own. It never
   * waits, and sets no message. */
  Reading (*read_times)(Device *device, Fence *fence, Interval *when);
  /* Holds back later work on the compute queue until fence is passed. */
  MirroredStatus (*follow)(Device *device, Fence *fence);
  /* Optional: queue is one of the application's, on this device, and is not NULL. */
  MirroredStatus (*order)(Device *device, void *queue, Order order);
  /* Once work has failed, this and all later work give DEVICE. */
  MirroredStatus (*wait)(Device *device, Fence *fence);
  MirroredStatus (*finish)(Device *device);
  void (*retain)(Fence *fence);
  void (*release)(Fence *fence);
};

/* In the order in which "auto" tries them. One that was not built has only a name. */
const Backend *backend_at(size_t index);

/* ARGUMENT for a name that is no backend; UNAVAILABLE for one that was not built. */
MirroredStatus backend_find(const char *name, const Backend **backend);

/* Always built: it also runs the host side of every other backend. */
extern const Backend host_backend;

#endif
