library_sources += files('export.c', 'gather.c', 'import.c', 'tensor.c')
library_texts += {'dlpack_gather_text': files('kernels/gather.h')}
