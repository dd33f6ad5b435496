/* Every built-in kernel compiles to a cubin with no register spills, for the architecture that
 * TEST_ARCHITECTURE names. A debug context is dressed as a CUDA one whose compiler keeps what it
 * made and then refuses, so this needs no driver and runs nothing. */
#include <stdlib.h>

#include "../../../backends/cuda/device.h"
#include "device/context.h"
#include "stream/pairwise/program.h"
#include "support/folders.h"
#include "support/harness.h"

static const char compiled_marker[] = "compiled, and refused on purpose";

static Nvrtc nvrtc;
static Text cubin;

/* Of the functions in ptxas's report. */
static size_t count_spilling(const char *source) {
  Text log = {0};
  text_free(&cubin);
  ASSERT_OK(nvrtc_compile(&nvrtc, &(Source){source, "--ptxas-options=-v ", false}, &cubin, &log));
  ASSERT_THAT(memcmp(cubin.data, "\177ELF", 4) == 0, "the binary is not a cubin");
  static const char stores[] = " bytes spill stores";
  static const char none[] = " 0 bytes spill stores, 0 bytes spill loads";
  size_t reported = 0, spilling = 0;
  for (const char *at = text_string(&log); (at = strstr(at, stores)); at++, reported++)
    spilling += strncmp(at - 2, none, strlen(none)) != 0;
  ASSERT_THAT(reported, "ptxas says nothing of spills: %s", text_string(&log));
  text_free(&log);
  return spilling;
}

static MirroredStatus compile_and_refuse(Device *device, const Source *source, Text *binary,
                                         Program **program) {
  (void)device, (void)binary, (void)program;
  ASSERT_THAT(count_spilling(source->text) == 0, "this spills:\n%s",
              strstr(source->text, "MirroredWords;"));
  return FAIL(MIRRORED_ERROR_COMPILE, "%s", compiled_marker);
}

static void dress_context(Strategy strategy) {
  const char *architecture = getenv("TEST_ARCHITECTURE");
  int wanted = architecture ? (int)strtol(architecture, NULL, 10) : 90;
  ASSERT_OK(nvrtc_find(NEWEST_TOOLKIT, wanted, &nvrtc));
  ck_assert_int_eq(nvrtc.target.architecture, wanted);
  setenv("CUDA_CACHE_DISABLE", "1", 1); /* NVRTC's own cache would skip ptxas */
  setenv("MIRRORED_CACHE_DIR", test_folder(), 1);

  static Backend backend;
  MirroredContext *context = NULL;
  ASSERT_OK(mirrored_context_create("debug", &context));
  test_use_context(context);
  Executor *executor = context_executor(context, MIRRORED_DEVICE);
  backend = *executor->device->backend;
  backend.compile = compile_and_refuse;
  backend.multiply = NULL;
  executor->device->backend = &backend;
  executor->device->properties.dialect = &cuda_dialect;
  executor->strategy = strategy;
  executor->group_size = 256;
}

/* A call either reaches the compiler, or is not for that type. */
static bool reaches_compiler(MirroredStatus status) {
  if (status == MIRRORED_ERROR_ARGUMENT) return false;
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, status, compiled_marker);
  return true;
}

#define ASSERT_COMPILES(call) ASSERT_FAILS(MIRRORED_ERROR_COMPILE, call, compiled_marker)

static bool has_instruction(const char *ptx) {
  return memmem(cubin.data, cubin.length, ptx, strlen(ptx)) != NULL;
}

static MirroredArray *square(MirroredType type) {
  MirroredArray *array = NULL;
  ASSERT_OK(mirrored_array_create(test_context(), type, 2, (size_t[]){2, 2}, &array));
  TEST_DEFER(array);
  return array;
}

TEST_LOOP(the_algebra_of_each_type_has_no_spills, HOST_ONLY, TYPE_COUNT) {
  dress_context(STRATEGY_ATOMICS);
  MirroredType type = (MirroredType)_i;
  MirroredArray *x = square(type), *y = square(type), *z = square(type);
  MirroredScalar two = mirrored_scalar_integer(2), result;
  ASSERT_COMPILES(mirrored_array_fill(two, x));
  ASSERT_COMPILES(mirrored_array_scale(two, x));
  ASSERT_COMPILES(mirrored_array_axpy(two, x, y));
  ASSERT_COMPILES(mirrored_array_axpby(two, x, two, y));
  ASSERT_COMPILES(mirrored_array_axpbypcz(two, x, two, y, two, z));
  ASSERT_COMPILES(mirrored_array_dot(x, y, &result));
  for (MirroredType to = 0; to <= MIRRORED_COMPLEX128; to++)
    ASSERT_COMPILES(mirrored_array_cast(x, square(to)));

  size_t optional = 0;
  for (MirroredUnary op = 0; op <= MIRRORED_UNARY_LOG; op++)
    optional += reaches_compiler(mirrored_array_unary(op, x, y));
  for (MirroredBinary op = 0; op <= MIRRORED_BINARY_MAX; op++)
    optional += reaches_compiler(mirrored_array_binary(op, x, y, z));
  for (MirroredReduction op = 0; op <= MIRRORED_REDUCE_NORM_INFINITY; op++)
    optional += reaches_compiler(mirrored_array_reduce(op, x, &result));
  optional += reaches_compiler(
      mirrored_array_gemm(MIRRORED_NO_TRANSPOSE, MIRRORED_TRANSPOSE, two, x, y, two, z));
  if (type_is_complex(type))
    ASSERT_COMPILES(mirrored_array_unary(MIRRORED_UNARY_ABS, x, square(type_info(type)->part)));
  ck_assert_uint_eq(optional, type_is_integer(type) ? 12 : type_is_complex(type) ? 16 : 20);
}

TEST(sweeps_use_wide_accesses_and_reduce_by_shuffles, HOST_ONLY) {
  dress_context(STRATEGY_ATOMICS);
  MirroredScalar result;
  MirroredArray *x = square(MIRRORED_FLOAT32), *y = square(MIRRORED_FLOAT32);
  ASSERT_COMPILES(mirrored_array_axpy(mirrored_scalar_real(2), x, y));
  ck_assert(has_instruction("ld.global.v4.") && has_instruction("st.global.v4."));
  ck_assert(!has_instruction("shfl.sync"));
  ASSERT_COMPILES(mirrored_array_dot(square(MIRRORED_FLOAT64), square(MIRRORED_FLOAT64), &result));
  ck_assert(has_instruction("shfl.sync"));
  ck_assert(has_instruction("ld.global.v2.") || has_instruction("ld.global.nc.v2."));
}

TEST_LOOP(a_loop_has_no_spills_and_atomics_only_if_it_has_no_colours, HOST_ONLY, 2) {
  dress_context(_i ? STRATEGY_COLOURS : STRATEGY_ATOMICS);
  MirroredSet *set = NULL;
  MirroredMap *map = NULL;
  MirroredDat *x = NULL, *y = NULL;
  MirroredParloop *loop = NULL;
  ASSERT_OK(mirrored_set_create(test_context(), 2, &set));
  TEST_DEFER(set);
  ASSERT_OK(mirrored_map_create(set, set, square(MIRRORED_INT32), &map));
  TEST_DEFER(map);
  ASSERT_OK(mirrored_dat_create(set, MIRRORED_FLOAT64, 3, &x));
  TEST_DEFER(x);
  ASSERT_OK(mirrored_dat_create(set, MIRRORED_FLOAT64, 1, &y));
  TEST_DEFER(y);
  ASSERT_OK(mirrored_parloop_create(set, "edge",
                                    "void edge(const double x[2][3], double *y, double *most) {"
                                    "  y[0] += x[1][2], y[1] += x[0][1], most[3] = x[0][0];"
                                    "}",
                                    &loop));
  TEST_DEFER(loop);
  ASSERT_OK(mirrored_parloop_add_dat(loop, x, map, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_dat(loop, y, map, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_add_global(loop, square(MIRRORED_FLOAT64), MIRRORED_MAX));
  ASSERT_COMPILES(mirrored_parloop_run(loop));
  ck_assert_int_eq(has_instruction("global.add.f64"), !_i);
  ck_assert(!has_instruction(".cas."));
}

TEST_LOOP(nor_has_one_over_a_subset_of_columns_with_a_located_reduction, HOST_ONLY, 2) {
  dress_context(_i ? STRATEGY_COLOURS : STRATEGY_ATOMICS);
  MirroredSet *base = NULL, *columns = NULL, *subset = NULL;
  MirroredMap *map = NULL;
  MirroredDat *y = NULL;
  MirroredParloop *loop = NULL;
  ASSERT_OK(mirrored_set_create(test_context(), 2, &base));
  TEST_DEFER(base);
  ASSERT_OK(mirrored_set_create_extruded(base, 9, true, &columns));
  TEST_DEFER(columns);
  ASSERT_OK(mirrored_set_create_subset(columns, square(MIRRORED_INT32), &subset));
  TEST_DEFER(subset);
  ASSERT_OK(mirrored_map_create_extruded(columns, base, square(MIRRORED_INT32), (int64_t[]){1, 2},
                                         (int64_t[]){0, 1}, &map));
  TEST_DEFER(map);
  ASSERT_OK(mirrored_map_allow_negative(map));
  ASSERT_OK(mirrored_dat_create(base, MIRRORED_FLOAT64, 3, &y));
  TEST_DEFER(y);
  ASSERT_OK(mirrored_parloop_create(subset, "facet",
                                    "void facet(int *at, double y[4], double *most, int *place) {"
                                    "  for (int i = 0; i < 4; i++)"
                                    "    y[i] = most[i] = at[1] * i, place[i] = at[0];"
                                    "}",
                                    &loop));
  TEST_DEFER(loop);
  ASSERT_OK(mirrored_parloop_set_region(loop, MIRRORED_REGION_INTERIOR_FACETS));
  ASSERT_OK(mirrored_parloop_add_index(loop, MIRRORED_INDEX_ELEMENT, MIRRORED_INT32));
  ASSERT_OK(mirrored_parloop_add_index(loop, MIRRORED_INDEX_LAYER, MIRRORED_INT32));
  ASSERT_OK(mirrored_parloop_join(loop, 2));
  ASSERT_OK(mirrored_parloop_add_component(loop, y, 1, map, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_add_located(loop, square(MIRRORED_FLOAT64), square(MIRRORED_INT32),
                                         MIRRORED_MAX));
  ASSERT_COMPILES(mirrored_parloop_run(loop));
  ck_assert_int_eq(has_instruction("global.add.f64"), !_i);
  ck_assert(has_instruction("shfl.sync"));
}

TEST_LOOP(a_sparse_matrix_has_no_spills_and_no_atomics, HOST_ONLY, 4) {
  dress_context(STRATEGY_ATOMICS);
  MirroredType type = (MirroredType)(MIRRORED_FLOAT32 + _i);
  MirroredSet *set = NULL;
  MirroredMatrix *a = NULL;
  ASSERT_OK(mirrored_set_create(test_context(), 4, &set));
  TEST_DEFER(set);
  ASSERT_OK(mirrored_matrix_create(set, set, test_array(MIRRORED_INT32, 5, NULL),
                                   square(MIRRORED_INT32), square(type), &a));
  TEST_DEFER(a);
  MirroredScalar two = mirrored_scalar_integer(2);
  ASSERT_COMPILES(
      mirrored_matrix_multiply(MIRRORED_NO_TRANSPOSE, two, a, square(type), two, square(type)));
  ck_assert(has_instruction("st.shared.") && !has_instruction("atom."));
  ASSERT_COMPILES(mirrored_matrix_read_diagonal(a, square(type)));
}

static const struct {
  FormulaKind kind;
  MirroredType type;
  MirroredSummation summation;
  bool is_sparse;
  size_t dimensions, columns;
} pairwise_cases[] = {
    {FORMULA_GAUSSIAN, MIRRORED_FLOAT32, MIRRORED_SUMMATION_PLAIN, false, 3, 1},
    {FORMULA_LAPLACIAN, MIRRORED_FLOAT32, MIRRORED_SUMMATION_COMPENSATED, false, 32, 16},
    {FORMULA_POLYNOMIAL, MIRRORED_FLOAT32, MIRRORED_SUMMATION_WIDE, false, 8, 4},
    {FORMULA_MATERN_5_2, MIRRORED_FLOAT64, MIRRORED_SUMMATION_COMPENSATED, false, 16, 8},
    {FORMULA_GAUSSIAN, MIRRORED_FLOAT32, MIRRORED_SUMMATION_PLAIN, false, 128, 1},
    {FORMULA_MATERN_3_2, MIRRORED_FLOAT64, MIRRORED_SUMMATION_PLAIN, false, 128, 8},
    {FORMULA_GAUSSIAN, MIRRORED_FLOAT32, MIRRORED_SUMMATION_PLAIN, true, 128, 4},
};

TEST_LOOP(a_pairwise_product_has_no_spills_and_no_private_memory, HOST_ONLY,
          LENGTH(pairwise_cases)) {
  dress_context(STRATEGY_ATOMICS);
  Executor *executor = context_executor(test_context(), MIRRORED_DEVICE);
  const PairProblem problem = {.formula.kind = pairwise_cases[_i].kind,
                               .type = pairwise_cases[_i].type,
                               .summation = pairwise_cases[_i].summation,
                               .dimensions = pairwise_cases[_i].dimensions,
                               .columns = pairwise_cases[_i].columns,
                               .is_sparse = {pairwise_cases[_i].is_sparse}};
  Design design = design_choose(executor, &problem);
  Kernels kernels;
  ASSERT_COMPILES(program_for_sums(executor, &problem, &design, &kernels));
  ck_assert(!has_instruction("st.local.") && !has_instruction("atom."));
  ck_assert_int_eq(has_instruction("ex2.approx.ftz.f32"),
                   problem.type == MIRRORED_FLOAT32 && problem.formula.kind != FORMULA_POLYNOMIAL);
  ck_assert_int_eq(has_instruction("ld.shared.v"), design.path == PATH_FEW);
  if (design.path == PATH_MANY)
    ASSERT_COMPILES(program_for_packing(executor, problem.type, &kernels));
}

TEST(a_planted_spill_is_seen, HOST_ONLY) {
  dress_context(STRATEGY_ATOMICS);
  static const char source[] =
      "namespace mirrored {\n"
      "extern \"C\" __global__ void __launch_bounds__(1024) crowded(volatile double *data) {\n"
      "  double held[64];\n"
      "  _Pragma(\"unroll\") for (int i = 0; i < 64; i++) held[i] = data[i];\n"
      "  _Pragma(\"unroll\") for (int i = 0; i < 64; i++) data[i] = held[63 - i];\n"
      "}\n";
  ck_assert_uint_eq(count_spilling(source), 1);
}
