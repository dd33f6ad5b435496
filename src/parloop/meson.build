library_sources += files(
  'colouring.c',
  'compile.c',
  'distributed.c',
  'layout.c',
  'overlap.c',
  'parloop.c',
  'plan.c',
  'prepare.c',
  'run.c',
  'traversal.c',
  'wrapper.c',
  'wrapper_element.c',
)
library_texts += {'parloop_wrapper_text': files('kernels/wrapper.h')}
