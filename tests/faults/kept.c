/* The objects that a story keeps, and short ways to make them. */
#include "kept.h"

typedef struct {
  void *handle;
  MirroredStatus (*destroy)(void *);
  MirroredArray *values;
} Kept;

static Kept kept[MAX_KEPT];
static size_t kept_count;

void story_keep(void *handle, MirroredStatus (*destroy)(void *), MirroredArray *values) {
  EXPECT(handle && kept_count < MAX_KEPT);
  kept[kept_count++] = (Kept){handle, destroy, values};
}

MirroredArray *kept_values(size_t number) {
  return kept[number].values;
}

static void destroy(Kept *object) {
  if (object->handle) STEP(object->destroy(object->handle));
  *object = (Kept){0};
}

void story_destroy(void *handle) {
  size_t i = 0;
  while (i < kept_count && kept[i].handle != handle) i++;
  EXPECT(i < kept_count);
  destroy(&kept[i]);
}

void kept_destroy_all(void) {
  while (kept_count) destroy(&kept[--kept_count]);
}

/* ---- Making ---- */

MirroredContext *story_open(const char *resource) {
  MAKE(context, story_context, mirrored_context_create(resource, &story_context));
  faults_wrap_backends(story_context);
  return story_context;
}

static MirroredArray *make_array(MirroredType type, int ndim, const size_t *shape,
                                 const double *numbers) {
  MirroredArray *array = NULL;
  MAKE(array, array, mirrored_array_create(story_context, type, ndim, shape, &array));
  if (numbers) test_write_numbers(array, numbers);
  return array;
}

MirroredArray *story_table(MirroredType type, size_t rows, size_t columns, const double *numbers) {
  return make_array(type, 2, (size_t[]){rows, columns}, numbers);
}

MirroredArray *story_list(MirroredType type, size_t count, const double *numbers) {
  return make_array(type, 1, &count, numbers);
}

MirroredArray *story_view(MirroredArray *base, size_t first, size_t rows) {
  MirroredArray *view = NULL;
  MAKE(array, view, mirrored_array_view(base, first, rows, &view));
  return view;
}

MirroredSet *story_set(size_t size) {
  MirroredSet *set = NULL;
  MAKE(set, set, mirrored_set_create(story_context, size, &set));
  return set;
}

MirroredMap *story_map(MirroredSet *from, MirroredSet *to, size_t arity, const double *numbers) {
  MirroredArray *values = story_table(MIRRORED_INT32, mirrored_set_size(from), arity, numbers);
  MirroredMap *map = NULL;
  MAKE(map, map, mirrored_map_create(from, to, values, &map));
  return map;
}

MirroredDat *story_dat(MirroredSet *set, const double *numbers) {
  MirroredDat *dat = NULL;
  MAKE(dat, dat, mirrored_dat_create(set, MIRRORED_FLOAT64, 1, &dat));
  if (numbers) test_write_numbers(mirrored_dat_owned(dat), numbers);
  return dat;
}

MirroredParloop *story_loop(MirroredSet *set, const char *name, const char *source, size_t count,
                            const TestArgument *arguments) {
  MirroredParloop *loop = NULL;
  MAKE(parloop, loop, mirrored_parloop_create(set, name, source, &loop));
  for (const TestArgument *a = arguments; a < arguments + count; a++)
    STEP(a->dat ? mirrored_parloop_add_dat(loop, a->dat, a->map, a->access)
                : mirrored_parloop_add_global(loop, a->global, a->access));
  return loop;
}
