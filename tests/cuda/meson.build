# NVRTC opens its library of built-ins by name, which an RPATH serves and a RUNPATH does not.
nvrtc_dep = declare_dependency(
  dependencies: cc.find_library('nvrtc', dirs: cuda_library_folder),
  link_args: ['-Wl,--disable-new-dtags', '-Wl,-rpath,' + cuda_library_folder],
)

# The PTX interpreter by itself.
test_programs += {
  'name': 'ptx',
  'sources': files('instructions.c', 'ptx_programs.c', 'ptx_runner.c') + ptx_sources,
  'dependencies': [mirrored_dep, nvrtc_dep],
  'devices': ['host'],
}

# The double of the driver, and so the interpreter too, against planted mistakes.
test_programs += {
  'name': 'cuda-double',
  'sources': files('contexts.c', 'kernels.c', 'memory.c', 'order.c', 'rig.c'),
  'dependencies': [mirrored_dep, nvrtc_dep],
  'devices': ['cuda'],
}
