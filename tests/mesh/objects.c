#include "objects.h"

// clang-format off
#define EACH_PART(X)                                                                  \
  X(INT8, int8_t) X(UINT8, uint8_t) X(INT16, int16_t) X(UINT16, uint16_t)             \
  X(INT32, int32_t) X(UINT32, uint32_t) X(INT64, int64_t) X(UINT64, uint64_t)         \
  X(FLOAT32, float) X(FLOAT64, double) X(COMPLEX64, float) X(COMPLEX128, double)
// clang-format on

static size_t count_numbers(const MirroredArray *array) {
  return mirrored_array_count(array) * (mirrored_array_type(array) >= MIRRORED_COMPLEX64 ? 2 : 1);
}

void test_write_numbers(MirroredArray *array, const double *numbers) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(array, MIRRORED_HOST, MIRRORED_WRITE, &pointer));
  size_t count = count_numbers(array);
#define STORE(type, T)                               \
  if (mirrored_array_type(array) == MIRRORED_##type) \
    for (size_t i = 0; i < count; i++) ((T *)pointer.write)[i] = (T)numbers[i];
  EACH_PART(STORE)
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

double *test_read_numbers(MirroredArray *array) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(array, MIRRORED_HOST, MIRRORED_READ, &pointer));
  size_t count = count_numbers(array);
  double *numbers = test_allocate(count, sizeof *numbers);
#define LOAD(type, T)                                \
  if (mirrored_array_type(array) == MIRRORED_##type) \
    for (size_t i = 0; i < count; i++) numbers[i] = (double)((const T *)pointer.read)[i];
  EACH_PART(LOAD)
  ASSERT_OK(mirrored_pointer_release(&pointer));
  return numbers;
}

MirroredArray *test_table(MirroredType type, size_t rows, size_t columns, const double *numbers) {
  MirroredArray *array = NULL;
  ASSERT_OK(mirrored_array_create(test_context(), type, 2, (size_t[]){rows, columns}, &array));
  TEST_DEFER(array);
  if (numbers) test_write_numbers(array, numbers);
  return array;
}

MirroredSet *test_set(const char *name, size_t size) {
  MirroredSet *set = NULL;
  ASSERT_OK(mirrored_set_create(test_context(), size, &set));
  TEST_DEFER(set);
  ASSERT_OK(mirrored_set_set_name(set, name));
  return set;
}

MirroredDat *test_wrap(const char *name, MirroredSet *set, MirroredArray *array) {
  MirroredDat *dat = NULL;
  ASSERT_OK(mirrored_dat_wrap(set, array, &dat));
  TEST_DEFER(dat);
  ASSERT_OK(mirrored_dat_set_name(dat, name));
  return dat;
}

MirroredDat *test_dat(const char *name, MirroredSet *set, MirroredType type, size_t components,
                      const double *numbers) {
  MirroredDat *dat = NULL;
  ASSERT_OK(mirrored_dat_create(set, type, components, &dat));
  TEST_DEFER(dat);
  ASSERT_OK(mirrored_dat_set_name(dat, name));
  if (numbers) test_write_numbers(mirrored_dat_owned(dat), numbers);
  return dat;
}

MirroredMap *test_map(const char *name, MirroredSet *from, MirroredSet *to, MirroredType type,
                      size_t arity, const double *numbers) {
  MirroredArray *values = test_table(type, mirrored_set_size(from), arity, numbers);
  MirroredMap *map = NULL;
  ASSERT_OK(mirrored_map_create(from, to, values, &map));
  TEST_DEFER(map);
  ASSERT_OK(mirrored_map_set_name(map, name));
  return map;
}

size_t *test_permutation(size_t count, uint64_t seed) {
  size_t *order = test_allocate(count, sizeof *order);
  for (size_t i = 0; i < count; i++) {
    size_t other = test_random(&seed, i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  return order;
}

double *test_triangles(size_t side, size_t *triangles) {
  *triangles = 2 * (side - 1) * (side - 1);
  double *nodes = test_allocate(3 * *triangles, sizeof *nodes);
  const size_t corners[] = {0, 1, side, 1, side + 1, side};
  double *next = nodes;
  for (size_t y = 0; y + 1 < side; y++)
    for (size_t x = 0; x + 1 < side; x++)
      for (size_t i = 0; i < LENGTH(corners); i++) *next++ = (double)(y * side + x + corners[i]);
  return nodes;
}

static MirroredStatus add_arguments(MirroredParloop *loop, size_t count,
                                    const TestArgument *arguments) {
  MirroredStatus status = MIRRORED_OK;
  for (const TestArgument *next = arguments; count-- && status == MIRRORED_OK; next++)
    status = next->global ? mirrored_parloop_add_global(loop, next->global, next->access)
                          : mirrored_parloop_add_dat(loop, next->dat, next->map, next->access);
  return status;
}

MirroredParloop *test_loop(MirroredSet *set, const char *name, const char *source, size_t count,
                           const TestArgument *arguments) {
  MirroredParloop *loop = NULL;
  ASSERT_OK(mirrored_parloop_create(set, name, source, &loop));
  TEST_DEFER(loop);
  ASSERT_OK(add_arguments(loop, count, arguments));
  return loop;
}

MirroredStatus test_run(MirroredSet *set, const char *name, const char *source, size_t count,
                        const TestArgument *arguments) {
  MirroredParloop *loop = NULL;
  MirroredStatus status = mirrored_parloop_create(set, name, source, &loop);
  if (status == MIRRORED_OK) status = add_arguments(loop, count, arguments);
  if (status == MIRRORED_OK) status = mirrored_parloop_run(loop);
  ASSERT_OK(mirrored_parloop_destroy(loop));
  return status;
}
