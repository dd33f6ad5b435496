# The PTX interpreter by itself.
test_programs += {
  'name': 'ptx',
  'sources': files('instructions.c', 'ptx_programs.c', 'ptx_runner.c') + ptx_sources,
  'dependencies': [mirrored_dep, cc.find_library('nvrtc', dirs: cuda_library_folder)],
  'devices': ['host'],
}

# The double of the driver, and so the interpreter too, against planted mistakes.
test_programs += {
  'name': 'cuda-double',
  'sources': files('contexts.c', 'kernels.c', 'memory.c', 'order.c', 'rig.c'),
  'dependencies': [mirrored_dep, cc.find_library('nvrtc', dirs: cuda_library_folder)],
  'devices': ['cuda'],
}
