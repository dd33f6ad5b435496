#include "algebra/product.h"

#include <string.h>

#include "algebra/builtin.h"
#include "launch/job.h"
#include "launch/source.h"

extern const char algebra_product_text[];
extern const char algebra_sweep_text[];

static MirroredStatus begin(Job *job, MirroredSide side, const Product *product,
                            const Binding *const matrices[3]) {
  job_init(job, matrices[0]->span.storage->context, side);
  MirroredAccess output = product->reads_c ? MIRRORED_READ_WRITE : MIRRORED_WRITE;
  for (size_t i = 0; i < 3; i++)
    job_add(job, matrices[i]->span, i < 2 ? MIRRORED_READ : output, matrices[i]->name);
  return job_begin(job);
}

/* ---- By the backend ---- */

static MirroredStatus enqueue_product(Device *device, const void *work, Fence **done) {
  return device->backend->multiply(device, work, done);
}

static MirroredStatus run_in_backend(MirroredSide side, Product product, const Binding *matrices) {
  Job job;
  TRY(begin(&job, side, &product, (const Binding *[]){&matrices[0], &matrices[1], &matrices[2]}));
  product.a = (Matrix){job.buffers[0], job.offsets[0]};
  product.b = (Matrix){job.buffers[1], job.offsets[1]};
  product.c = (Matrix){job.buffers[2], job.offsets[2]};
  return job_end(&job, job_enqueue(&job, enqueue_product, &product));
}

/* ---- By our own kernel ---- */

enum { TILE = 32 };

/* A matrix as the product sees it. */
typedef struct {
  uint64_t row, column; /* elements to the next one */
  uint64_t conjugates;
} Factor;

/* The kernel's words, in the order of word_names. */
typedef struct {
  uint64_t m, n, k;
  Factor a, b;
  Number alpha, beta;
} Words;

static const char *const word_names[] = {
    "m", "n", "k", "a_row", "a_column", "conjugates_a", "b_row", "b_column", "conjugates_b"};

enum { WORD_COUNT = sizeof(Words) / sizeof(uint64_t) };

typedef struct {
  const Executor *executor;
  size_t type;
} Recipe;

static MirroredStatus generate(const void *bytes, ProgramSource *source) {
  const Recipe *recipe = bytes;
  MirroredType type = (MirroredType)recipe->type;
  size_t group_size = recipe->executor->group_size;
  Frame frame = {recipe->executor, 3, WORD_COUNT, type_is_complex(type)};
  Text *text = &source->text;
  source_begin(source, &frame);
  text_add(text, algebra_sweep_text);
  builtin_write_arithmetic(text, type);
  source_open_run(source, &frame, group_size);
  text_line(text, "enum { GROUP_SIZE = %zu, TILE = %d };", group_size, TILE);
  for (int i = 0; i < 3; i++)
    text_line(text, "MIRRORED_GLOBAL Value *%c = MIRRORED_OPERAND(Value, %d);", 'a' + i, i);
  for (size_t i = 0; i < COUNT_OF(word_names); i++)
    text_line(text, "const size_t %s = MIRRORED_PARAMETER(%zu);", word_names[i], i);
  text_line(text, "MIRRORED_NUMBER(alpha, Value, %zu);", offsetof(Words, alpha) / sizeof(uint64_t));
  text_line(text, "MIRRORED_NUMBER(beta, Value, %zu);", offsetof(Words, beta) / sizeof(uint64_t));
  text_add(text, algebra_product_text);
  text_line(text, "}");
  return MIRRORED_OK;
}

/* rows and columns are those of op(matrix). */
static Factor factor(MirroredTranspose op, size_t rows, size_t columns) {
  if (op == MIRRORED_NO_TRANSPOSE) return (Factor){columns, 1, false};
  return (Factor){1, rows, op == MIRRORED_CONJUGATE_TRANSPOSE};
}

static Factor transposed(Factor factor) {
  return (Factor){factor.column, factor.row, factor.conjugates};
}

static MirroredStatus run_kernel(Executor *executor, MirroredSide side, const Product *product,
                                 const Binding *matrices) {
  Kernels kernels;
  Recipe recipe = {executor, product->type};
  TRY(programs_from_recipe(&executor->programs, generate, &recipe, sizeof recipe, &kernels));

  Factor a = factor(product->op_a, product->m, product->k);
  Factor b = factor(product->op_b, product->k, product->n);
  Words words = {product->m, product->n, product->k, a, b, product->alpha, product->beta};
  /* The kernel's lanes lie along the rows of c, so a lone column is computed as its transpose. */
  bool swaps = product->n == 1;
  if (swaps)
    words = (Words){1, words.m, words.k, transposed(b), transposed(a), words.alpha, words.beta};
  uint64_t flat[WORD_COUNT];
  memcpy(flat, &words, sizeof flat);
  size_t tiles = divide_up(words.m, TILE) * divide_up(words.n, TILE);
  size_t groups = size_min(tiles, executor_properties(executor)->max_groups);

  Job job;
  TRY(begin(&job, side, product,
            (const Binding *[]){&matrices[swaps], &matrices[!swaps], &matrices[2]}));
  return job_end(&job,
                 job_launch(&job, kernels.run, flat, WORD_COUNT, groups, executor->group_size));
}

/* A BLAS may sum in an order that depends on its threads, so deterministic=on does without. */
MirroredStatus product_run(const Product *product, const Binding *matrices) {
  MirroredContext *context = matrices[0].span.storage->context;
  MirroredSide side = context_active_side(context);
  Executor *executor = context_executor(context, side);
  TRY(source_check_type(executor, product->type));
  if (executor->device->backend->multiply && !context->options.deterministic) {
    MirroredStatus status = run_in_backend(side, *product, matrices);
    if (status != MIRRORED_ERROR_UNAVAILABLE) return status;
  }
  return run_kernel(executor, side, product, matrices);
}
