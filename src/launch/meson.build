library_sources += files(
  'adapter.c',
  'element.c',
  'job.c',
  'outline.c',
  'source.c',
  'tokens.c',
)
library_texts += {'launch_common_text': files('kernels/common.h')}
