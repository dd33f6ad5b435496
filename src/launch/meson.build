library_sources += files(
  'adapter.c',
  'element.c',
  'estimate.c',
  'evaluate.c',
  'job.c',
  'locals.c',
  'outline.c',
  'preview.c',
  'settings.c',
  'source.c',
  'tokens.c',
)
library_texts += {'launch_common_text': files('kernels/common.h')}
