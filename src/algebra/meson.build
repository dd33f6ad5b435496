library_sources += files(
  'builtin.c',
  'elementwise.c',
  'expression.c',
  'generate.c',
  'matrix.c',
  'product.c',
  'reduce.c',
  'scalar.c',
  'statements.c',
  'sweep.c',
)
library_texts += {
  'algebra_arithmetic_text': files('kernels/arithmetic.h'),
  'algebra_operations_text': files('kernels/operations.h'),
  'algebra_product_text': files('kernels/product.h'),
  'algebra_squares_text': files('kernels/squares.h'),
  'algebra_sweep_text': files('kernels/sweep.h'),
}
