/* The objects that a sequence of public calls has made, and a model of their values. The model has
 * no sides: wherever a value is read, it must be the one that was last written.
 *
 * Values are small whole numbers, so every result is exact. No list ever shrinks, and a handle that
 * has been destroyed is NULL, which is then passed on as a bad argument. */
#ifndef FUZZ_CALLS_WORLD_H
#define FUZZ_CALLS_WORLD_H

#include <mirrored/mirrored.h>

#include "../fuzz.h"

enum {
  LARGE_ROWS = 600, /* enough for whole pages, which `debug` protects */
  MAX_VALUES = 2 * LARGE_ROWS,
  MAX_ARRAYS = 64,
  MAX_OBJECTS = 24, /* of each other kind */
  MAX_POINTERS = 3,
};

typedef struct {
  double *values;
  MirroredType type; /* FLOAT64 or INT32 */
  size_t bound;      /* integers are mostly below it */
  bool is_foreign;   /* it belongs to the other context */
  void *lent[2];     /* the host and device memory that is borrowed, or NULL */
  bool is_taken;     /* the library has host memory of ours to give back */
  size_t pins;
} Store;

typedef struct {
  Store *store;
  size_t first, rows, columns;
} Region;

typedef struct {
  MirroredArray *handle;
  Region region;
  size_t retains;
  bool borrows;
} Array;

typedef struct {
  MirroredPointer pointer, stale_copy;
  Region region; /* with no store while nothing is held */
} Pointer;

typedef struct Set Set;
struct Set {
  MirroredSet *handle;
  size_t size;
  const Set *base;      /* of a subset */
  bool has[LARGE_ROWS]; /* for a subset, by the elements of its base */
};

typedef struct {
  MirroredMap *handle;
  const Set *from, *to;
  Region region;
} Map;

typedef struct {
  MirroredDat *handle;
  const Set *set;
  Region region;
} Dat;

typedef struct {
  MirroredParloop *handle;
  size_t kernel;
  const Set *set;
  const Map *map;
  const Dat *y, *x;
  Region sum;
} Loop;

typedef struct {
  MirroredMatrix *handle;
  size_t rows, columns;
  Region starts, indices, values;
} Sparse;

/* Why a call may fail: a bit for each status. */
enum {
  WRONG = 1 << MIRRORED_ERROR_ARGUMENT,
  BUSY = 1 << MIRRORED_ERROR_BUSY,
  SHORT = 1 << MIRRORED_ERROR_MEMORY,
  CANCELLED = 1 << MIRRORED_ERROR_CANCELLED,
};

typedef struct {
  Input input;
  MirroredContext *context, *other; /* context is NULL once it has been destroyed */
  bool has_budget;                  /* so that a call may find no room, unless it `fits` */
  bool fits;
  unsigned must, may; /* the reasons that the next call has to fail, and those that it may have */
  size_t store_count, array_count, set_count, map_count, dat_count, loop_count, sparse_count;
  Store stores[MAX_ARRAYS];
  Array arrays[MAX_ARRAYS];
  Pointer pointers[MAX_POINTERS];
  Set sets[MAX_OBJECTS];
  Map maps[MAX_OBJECTS];
  Dat dats[MAX_OBJECTS];
  Loop loops[MAX_OBJECTS];
  Sparse sparses[MAX_OBJECTS];
} World;

/* ---- world.c ---- */

static inline size_t region_count(Region region) {
  return region.rows * region.columns;
}

static inline double *region_values(Region region) {
  return region.store->values + region.first;
}

static inline size_t region_bytes(Region region) {
  return region_count(region) * mirrored_type_size(region.store->type);
}

bool regions_overlap(Region a, Region b);
bool regions_are_equal(Region a, Region b);

/* Whether its values are small enough for products and sums of them to be exact. */
bool region_is_tame(Region region);

/* Whether all its values are from 0 up to the bound. */
bool region_is_below(Region region, size_t bound);

/* Between the model and memory of the region's type. */
void region_export(Region region, void *memory);
void region_check(Region region, const void *memory);

/* Gives the model new values. */
void region_draw(World *world, Region region);

static inline void expect(World *world, bool condition, unsigned reason) {
  if (condition) world->must |= reason;
}

static inline void allow(World *world, bool condition, unsigned reason) {
  if (condition) world->may |= reason;
}

/* Whether a held pointer is in the way. */
bool is_busy(const World *world, Region region, bool writes);

/* For work that can run in blocks: a budget is no excuse, unless pins or pointers take it up. */
void expect_room(World *world);

/* Checks the status against what was expected and allowed, which it forgets, and that a failure has
 * a message. Returns whether the call succeeded, so that the model is to follow it. */
#define CALL(world, call) (error_set("%s", ""), judge(world, call, #call, __FILE__, __LINE__))
bool judge(World *world, MirroredStatus status, const char *call, const char *file, int line);

/* ---- Choosing operands. None of these gives NULL, but the handle may be. ---- */

size_t choose_rows(World *world);
Array *any_array(World *world);
Array *new_array(World *world, MirroredType type, size_t rows, size_t columns, size_t bound);

/* Mostly one of that type and shape, which it makes if need be, and now and then any. */
Array *fitting_array(World *world, MirroredType type, size_t rows, size_t columns, size_t bound);

/* Expects a refusal unless the array is of this context, and has that type and number of elements.
 */
void expect_array(World *world, const Array *array, MirroredType type, size_t count);

/* Gives the model's region, and if it can the array, these values. */
void array_assign(World *world, Array *array, const double *values);

/* One that is not a subset. */
Set *any_set(World *world);

/* ---- The steps. Each makes one call, after any that its operands need. ---- */

void step_create(World *world), step_view(World *world), step_retain(World *world);
void step_destroy_array(World *world), step_read(World *world), step_write(World *world);
void step_acquire(World *world), step_release(World *world), step_move(World *world);
void step_update(World *world), step_reduce(World *world);
void step_dat(World *world), step_loop(World *world), step_run(World *world);
void step_rebind(World *world), step_sparse(World *world), step_multiply(World *world);
void step_zero_rows(World *world), step_diagonal(World *world);
void step_pin(World *world), step_stream(World *world);

/* For the end of a sequence. */
void pointer_release(World *world, Pointer *held);
void array_check(World *world, const Array *array);
void array_destroy(World *world, Array *array);

#endif
