/* An application's own CUDA calls, beside the library's. Only where TEST_WITH_CUDA is defined. */
#ifndef SUPPORT_CUDA_DRIVER_H
#define SUPPORT_CUDA_DRIVER_H

#include "cuda/double/double.h"
#include "support/harness.h"

/* A function of this run's driver, the double or the real one, under its name in cuda.h:
 * CU(cuMemAlloc)(&address, 8). */
#define CU(name) ((__typeof__(&(name)))test_cuda_function(TEST_QUOTE(name)))
#define TEST_QUOTE(text) #text

void (*test_cuda_function(const char *symbol))(void);

#define ASSERT_CU(call) ASSERT_CU_GIVES(CUDA_SUCCESS, call)
#define ASSERT_CU_GIVES(result, call) test_check_cuda(__FILE__, __LINE__, #call, result, call)

void test_check_cuda(const char *file, int line, const char *call, CUresult expected,
                     CUresult result);

/* The double's controls, for CUDA_DOUBLE_ONLY tests. After each test, a finding that was not taken
 * fails it, and so does anything that is left in the driver. */
const CudaDouble *test_cuda_double(void);

/* The double has findings, with every one of these fragments. It takes them. */
#define ASSERT_FOUND(...) \
  test_check_findings(__FILE__, __LINE__, (const char *[]){__VA_ARGS__, NULL})

void test_check_findings(const char *file, int line, const char *const *fragments);

/* Makes the CUDA context of a Mirrored context current, until test_cuda_pop(). Gives its stream. */
CUstream test_cuda_push(MirroredContext *context);
void test_cuda_pop(void);

/* Device memory in a CUDA context, which starts as a copy of data. */
void *test_cuda_allocate(CUcontext context, size_t bytes, const void *data);
void test_cuda_free(CUcontext context, void *memory);

/* The same in test_context(), freed after the test. */
void *test_cuda_buffer(size_t bytes, const void *data);

/* ---- For the harness itself ---- */

/* Loads the double, so that "libcuda.so.1" names it from then on. */
void cuda_double_select(void);

/* Runs all work, and says why the test must fail; "" if it need not. */
const char *cuda_double_verdict(void);

#endif
